{#
    One bot can outweigh a thousand people. So on a day when a unit weighs over 20 times the typical one (the geometric mean),
    it is scaled down to that bar. With n units the bar is sqrt(n) if that is higher, where it alone is as noisy as all the others.
    The rule sees neither arms nor scores, and only that day, so that a later day changes no earlier look.

    Without a mapped unit nothing is capped: the query key stands in for it, and a popular query is no bot.
#}
{% macro _heavy_unit_ctes(plan) %}
    {%- set sql, day = ranking_metrics._dialect(), ' over (partition by experiment, query_date)' %}
{% call ranking_metrics._cte('rm_unit_weights', "A unit of an experiment's arms on a day, with its weight and the most that it may have.") %}
    select
        experiment,
        query_date,
        unit,
        sum(weight) as unit_weight,
        exp(avg(ln(sum(weight))){{ day }}) * greatest(sqrt({{ sql.double.format('count(*)' ~ day) }}), 20) as most_weight
    from rm_unit_days
    where weight > 0{{ '' if 'unit' in plan.roles else ' and 1 = 0' }}
    group by experiment, query_date, unit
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
