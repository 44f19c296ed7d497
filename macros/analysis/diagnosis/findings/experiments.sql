{# The experiments that ran during the window, each over all its own days. #}
{% macro _experiment_health_ctes(plan, query_daily, window) %}
    {%- set experiments = [] %}
    {%- for experiment in ranking_metrics._scheduled_experiments(plan, query_daily) if experiment.state != 'planned' %}
        {%- do experiments.extend([experiment] if experiment.start <= window.range[1] and (experiment.end or window.range[0]) >= window.range[0] else []) %}
    {%- endfor %}
    {%- if experiments %}
{{ (
    ranking_metrics._assignment_ctes(plan, query_daily, ranking_metrics._stored_columns(plan, query_daily), experiments)
    + [ranking_metrics._experiment_look_ctes(every_day=false), ranking_metrics._nodes_cte(), ranking_metrics._split_ctes()]
) | map('trim') | join(',\n\n') }},

{% call ranking_metrics._cte('rm_experiment_units', 'A unit of an experiment, and whether it was in the baseline and in an arm that is compared, after any ramp.') %}
    select
        dated.experiment,
        max(case when dated.arm = experiments.baseline and dated.query_date >= experiments.split_from then 1 else 0 end) as in_baseline,
        max(case when arms.arm is not null and dated.query_date >= experiments.split_from then 1 else 0 end) as in_arm,
        max(case when arms.arm is not null then 1 else 0 end) as ever_in_arm
    from rm_unit_days as dated
    inner join rm_experiments as experiments on dated.experiment = experiments.experiment
    left join rm_arms as arms on dated.experiment = arms.experiment and dated.arm = arms.arm
    group by dated.experiment, dated.unit
{% endcall %},

{% call ranking_metrics._cte('rm_experiment_tallies', 'An experiment with lists, and its units.') %}
    select
        experiment,
        sum(greatest(in_baseline, in_arm)) as n_units,
        sum(in_baseline * in_arm) as n_crossed_units,
        max(ever_in_arm) as has_arm
    from rm_experiment_units
    group by experiment
{% endcall %},

{% call ranking_metrics._cte('rm_empty_arms', 'An experiment with a named arm that has no list, and one such arm.') %}
    select
        arms.experiment,
        min(arms.arm) as arm
    from rm_named_arms as arms
    left join rm_arm_days as dated on arms.experiment = dated.experiment and arms.arm = dated.arm
    where dated.arm is null
    group by arms.experiment
{% endcall %},
{% endif %}
{% call ranking_metrics._cte('rm_experiment_health', 'An experiment, with what could be wrong with it.') %}
    {%- if experiments %}
    select
        experiments.experiment_name,
        splits.srm_p,
        tallies.n_units,
        case when experiments.split_by = 'unit' then tallies.n_crossed_units end as n_crossed_units,
        coalesce(empty_arms.arm, case when tallies.has_arm = 0 then 'any arm but the baseline' end) as empty_arm
    from rm_experiments as experiments
    left join rm_splits as splits on experiments.experiment = splits.experiment
    left join rm_experiment_tallies as tallies on experiments.experiment = tallies.experiment
    left join rm_empty_arms as empty_arms on experiments.experiment = empty_arms.experiment
    {%- else %}
    {{ ranking_metrics._select_constants(
        [{}], {'experiment_name': 'text', 'srm_p': 'double', 'n_units': 'integer', 'n_crossed_units': 'integer', 'empty_arm': 'text'}
    ) }}
    {%- endif %}
{% endcall %}
{% endmacro %}
