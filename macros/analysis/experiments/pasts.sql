{#
    rm_pasts: what each unit did in the days before an experiment's arms were in use. A unit that was not there has no row,
    and counts as 0. So a mean is given as its distance from the average unit's, and a total as it is.
#}
{% macro _past_ctes(study) %}
    {%- set weight, means = study.sql.double.format('lists.weight'), [] %}
    {%- for measure in ranking_metrics._per_row(study).measures %}
        {%- set value = ranking_metrics._measure_value(study, measure, 'lists.') %}
        {%- set mean = 'sum(' ~ weight ~ ' * ' ~ value ~ ') / nullif(sum(case when ' ~ value ~ ' is not null then ' ~ weight ~ ' end), 0)' %}
        {%- do means.append(mean ~ '\n        - avg(' ~ mean ~ ') over (partition by experiments.experiment) as past_mean_' ~ loop.index) %}
    {%- endfor %}
    {%- set totals = ranking_metrics._each('sum({0})', ranking_metrics._sizes(study)) %}
{% call ranking_metrics._cte('rm_unit_pasts', 'A unit in the days before an experiment, with its means, its totals and their bars.') %}
    select
        experiments.experiment,
        lists.unit,
        {{ ranking_metrics._lines(means + ranking_metrics._sizes_with_bars(totals, 'experiments.experiment')) }}
    from rm_experiment_rows as lists
    cross join rm_experiments as experiments
    where lists.query_date >= experiments.past_from and lists.query_date < experiments.past_before
    group by experiments.experiment, lists.unit
{% endcall %},

{% call ranking_metrics._cte('rm_pasts', 'The same, with its totals capped.', 'stored') %}
    select
        experiment,
        unit,
        {{ ranking_metrics._lines(ranking_metrics._each('past_mean_{0}', range(1, means | length + 1))) }}
        {%- for total in totals %},
        size_{{ loop.index }} * {{ ranking_metrics._kept_share(loop.index) }} as past_total_{{ loop.index }}
        {%- endfor %}
    from rm_unit_pasts
{% endcall %}
{% endmacro %}
