{# What the checks of an experiment count: the split, silent arms and heavy units. #}
{% macro _unit_day_cte() %}
{% call ranking_metrics._cte('rm_unit_days', 'A unit in an arm on a day, with its lists and their weight.') %}
    select
        lists._experiment as experiment,
        lists._arm as arm,
        lists.unit,
        lists.query_date,
        count(*) as n_lists,
        {{ ranking_metrics._dialect().double.format('sum(lists.weight)') }} as weight
    from rm_assigned_rows as lists
    inner join rm_arms as arms on lists._experiment = arms.experiment and lists._arm = arms.arm
    group by lists._experiment, lists._arm, lists.unit, lists.query_date
{% endcall %}
{% endmacro %}
