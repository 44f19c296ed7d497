{# Which lists are in which arm of which experiment. Experiments are rows, so the SQL is as deep for fifty as for one. #}
{% macro _assignment_ctes(plan, query_daily, stored_columns, experiments) %}
    {% set ranges = [] %}
    {% for experiment in experiments if experiment.last_day %}
        {% do ranges.append((experiment.start, experiment.last_day)) %}
    {% endfor %}
    {% do return([
        ranking_metrics._definition_ctes(plan, experiments),
        ranking_metrics._stored_scores_cte(
            plan, query_daily, stored_columns, ranking_metrics._in_ranges('query_date', ranges | unique | list), 'rm_experiment_rows'
        ),
        ranking_metrics._arm_ctes(plan),
    ]) %}
{% endmacro %}


{% macro _definition_ctes(plan, experiments) %}
    {%- set date, rows, arms = modules.datetime.date, [], [] %}
    {%- for experiment in experiments %}
        {%- set number = loop.index %}
        {%- do rows.append(dict(
            experiment,
            experiment=number,
            experiment_name=experiment.name,
            arm_source=experiment.arm,
            deciding_metric=experiment.metric,
            start_day=experiment.start,
            end_day=experiment.end,
            planned_days=(date.fromisoformat(experiment.end) - date.fromisoformat(experiment.start)).days + 1 if experiment.end else none,
            takes_any_arm=0 if experiment.arms else 1
        )) %}
        {%- for arm in ([experiment.baseline] + (experiment.arms or []) + experiment.split | list) | unique(case_sensitive=true) %}
            {%- set meant = experiment.split.get(arm) %}
            {%- do arms.append({
                'experiment': number, 'arm': arm, 'is_listed': 1 if arm in (experiment.arms or []) else 0, 'meant': meant,
                'pair_share': meant / (meant + experiment.split[experiment.baseline]) if meant else 0,
            }) %}
        {%- endfor %}
    {%- endfor %}
{% call ranking_metrics._cte('rm_experiments', 'An experiment, as it is defined.', 'stored') %}
    {{ ranking_metrics._select_constants(rows, {
        'experiment': 'integer', 'experiment_name': 'text', 'baseline': 'text', 'arm_source': 'text', 'takes_any_arm': 'integer',
        'deciding_metric': 'text', 'start_day': 'date', 'end_day': 'date', 'planned_days': 'integer', 'split_from': 'date',
        'due_day': 'date', 'split_by': 'text', 'state': 'text', 'holdup': 'text', 'digest': 'text',
    }) }}
{% endcall %},

{% call ranking_metrics._cte('rm_named_arms', 'An arm that a definition names, with the share of units that it was meant to have.', 'stored') %}
    {{ ranking_metrics._select_constants(arms, {'experiment': 'integer', 'arm': 'text', 'is_listed': 'integer', 'meant': 'double', 'pair_share': 'double'}) }}
{% endcall %}
{% endmacro %}


{# n_active counts lists where no unit is mapped: the query key that stands in for it is in every arm. #}
{% macro _arm_ctes(plan) %}
    {%- set arm %}case experiments.arm_source when 'ranker' then lists.ranker
        {%- for name in plan.segments %} when '{{ name }}' then lists._segment_{{ loop.index }}{% endfor %} end
    {%- endset %}
{% call ranking_metrics._cte('rm_assigned_rows', 'A list, once for each experiment in which it has an arm.', 'rescanned') %}
    select
        lists.*,
        experiments.experiment as _experiment,
        experiments.arm_source as _arm_source,
        experiments.takes_any_arm as _takes_any_arm,
        experiments.split_from as _split_from,
        experiments.split_by as _split_by,
        {{ arm }} as _arm
    from rm_experiment_rows as lists
    cross join rm_experiments as experiments
    where
        lists.query_date between experiments.start_day and coalesce(experiments.end_day, lists.query_date)
        and {{ arm }} <> '(none)'
{% endcall %},

{% call ranking_metrics._cte('rm_unit_days', 'A unit in an arm on a day, and what it adds to the count for the split that day.') %}
    select
        _experiment as experiment,
        _arm as arm,
        unit,
        query_date,
        {{ '1' if 'unit' in plan.roles else 'count(*)' }} as n_present,
        case
            when _split_by = 'list' then count(case when query_date >= _split_from then 1 end)
            when query_date = min(case when query_date >= _split_from then query_date end) over (partition by _experiment, _arm, unit) then 1
            else 0
        end as n_counted
    from rm_assigned_rows
    group by _experiment, _arm, _split_from, _split_by, unit, query_date
{% endcall %},

{% call ranking_metrics._cte('rm_arm_days', 'An arm on a day with lists: its units, and those that it gained for the split.', 'stored') %}
    select
        experiment,
        arm,
        query_date,
        sum(n_present) as n_active,
        sum(n_counted) as n_new_units
    from rm_unit_days
    group by experiment, arm, query_date
{% endcall %},

{% call ranking_metrics._cte('rm_known_arms', 'An arm that is named, or one that is seen.') %}
    select
        experiment,
        arm,
        is_listed,
        pair_share
    from rm_named_arms
    union all
    select
        experiment,
        arm,
        0 as is_listed,
        0 as pair_share
    from rm_arm_days
{% endcall %},

{% call ranking_metrics._cte('rm_arms', "An arm that is compared with its experiment's baseline, and the share of the two that a split gives it.", 'stored') %}
    select
        arms.experiment,
        arms.arm,
        experiments.baseline,
        nullif(max(arms.pair_share), 0) as meant_share
    from rm_known_arms as arms
    inner join rm_experiments as experiments on arms.experiment = experiments.experiment
    where arms.arm <> experiments.baseline and (arms.is_listed = 1 or experiments.takes_any_arm = 1)
    group by arms.experiment, arms.arm, experiments.baseline
{% endcall %}
{% endmacro %}
