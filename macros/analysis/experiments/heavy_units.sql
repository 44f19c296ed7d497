{#
    One bot can outweigh a thousand people. So on a day when a unit weighs over 20 times the typical one (the geometric mean),
    it is scaled down to that bar. With n units the bar is sqrt(n) if that is higher, where it alone is as noisy as all the others.
    The rule sees neither arms nor scores, and only that day, so that a later day changes no earlier look.

    Without a mapped unit nothing is capped: the query key stands in for it, and a popular query is no bot.
#}
{% macro _heavy_unit_ctes(plan) %}
    {%- set sql, day = ranking_metrics._dialect(), ' over (partition by lists._experiment, lists.query_date)' %}
    {%- set weight = sql.double.format('sum(lists.weight)') %}
{% call ranking_metrics._cte('rm_unit_weights', "A unit of an experiment's arms on a day, with its weight and the most that it may have.") %}
    select
        lists._experiment as experiment,
        lists.query_date,
        lists.unit,
        {{ weight }} as unit_weight,
        exp(avg(ln({{ weight }})){{ day }}) * greatest(sqrt({{ sql.double.format('count(*)' ~ day) }}), 20) as most_weight
    from rm_assigned_rows as lists
    left join rm_named_arms as named on lists._experiment = named.experiment and lists._arm = named.arm
    where lists.weight > 0 and (lists._takes_any_arm = 1 or named.arm is not null){{ '' if 'unit' in plan.roles else ' and 1 = 0' }}
    group by lists._experiment, lists.query_date, lists.unit
{% endcall %},

{% call ranking_metrics._cte('rm_heavy_days', 'A unit on a day on which it is capped.', 'stored') %}
    select * from rm_unit_weights
    where unit_weight > most_weight
{% endcall %}
{% endmacro %}


{% macro _capped_units_cte() %}
    {%- set sql = ranking_metrics._dialect() %}
{% call ranking_metrics._cte('rm_capped_units', "A unit that was capped, with its place among its experiment's by weight.") %}
    select
        experiment,
        {{ sql.text.format('unit') }} as capped_unit,
        count(*) over (partition by experiment) as n_capped_units,
        row_number() over (partition by experiment order by sum(unit_weight) desc, {{ sql.bytewise.format(sql.text.format('unit')) }}) as place
    from rm_heavy_days
    group by experiment, unit
{% endcall %}
{% endmacro %}
