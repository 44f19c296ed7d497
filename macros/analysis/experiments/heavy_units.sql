{#
    One bot can outweigh a thousand people, and one order all the others. So on a day when a unit's lists, or one of its totals,
    come to over 20 times what is typical of the other units that have any, they are scaled down to that bar. With n such units
    the bar is sqrt(n) if that is higher, where it alone is as noisy as all the others.
    The rule sees no arms, and only that day, so that a later day changes no earlier look.

    Without a mapped unit nothing is capped: the query key stands in for it, and a popular query is no bot.
#}
{% macro _heavy_unit_ctes(plan, study) %}
    {%- set numbers = range(1, ranking_metrics._sizes(study) | length + 1) | list %}
{% call ranking_metrics._cte('rm_unit_sizes', "A unit of an experiment's arms on a day, with each of its totals and the most that it may be.") %}
    select
        experiment,
        query_date,
        unit,
        {{ ranking_metrics._lines(ranking_metrics._sizes_with_bars(ranking_metrics._each('sum(total_{0})', numbers), 'experiment, query_date')) }}
    from rm_unit_days
    where segment = 'all'{{ '' if 'unit' in plan.roles else ' and 1 = 0' }}
    group by experiment, query_date, unit
{% endcall %},

{% call ranking_metrics._cte('rm_heavy_days', 'A unit on a day on which it is capped, with the share of each total that it keeps.', 'stored') %}
    select
        experiment,
        query_date,
        unit
        {%- for number in numbers %},
        {{ ranking_metrics._kept_share(number) }} as kept_{{ number }}
        {%- endfor %}
    from rm_unit_sizes
    where {{ ranking_metrics._each('abs(size_{0}) > bar_{0}', numbers) | join(' or ') }}
{% endcall %}
{% endmacro %}


{#
    The columns size_<number> and bar_<number> of some aggregates, among the groups that agree in `peers`.
    The typical weight is the geometric mean, which several bots cannot raise. For any other total it is the root of the mean
    square: revenue may be many small amounts and a few large ones, and the large ones are no fault.
#}
{% macro _sizes_with_bars(totals, peers) %}
    {% set double, over, columns = ranking_metrics._dialect().double, ' over (partition by ' ~ peers ~ ')', [] %}
    {% for total in totals %}
        {% set size = 'nullif(abs(' ~ total ~ '), 0)' %}
        {% set term, back = ('ln(' ~ size ~ ')', 'exp({0})') if loop.first else ('power(' ~ size ~ ', 2)', 'sqrt(abs({0}))') %}
        {% set n = double.format('count(' ~ size ~ ')' ~ over) %}
        {% set typical = back.format('(sum(' ~ term ~ ')' ~ over ~ ' - ' ~ term ~ ') / nullif(' ~ n ~ ' - 1, 0)') %}
        {% do columns.extend([total ~ ' as size_' ~ loop.index, typical ~ '\n        * greatest(sqrt(' ~ n ~ '), 20) as bar_' ~ loop.index]) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{# A bot's lists are scaled down with all that is in them. #}
{% macro _kept_share(number) %}
    {% set share = 'case when abs(size_{0}) > bar_{0} then bar_{0} / abs(size_{0}) else 1 end' %}
    {% do return(share.format(1) if number == 1 else 'least(' ~ share.format(1) ~ ', ' ~ share.format(number) ~ ')') %}
{% endmacro %}


{% macro _capped_units_cte(study) %}
    {%- set lost = ranking_metrics._each('1 - kept_{0}', range(1, ranking_metrics._sizes(study) | length + 1)) | join(' + ') %}
{% call ranking_metrics._cte('rm_capped_units', "A unit that was capped, with its place among its experiment's by how much it lost.") %}
    select
        experiment,
        unit as capped_unit,
        count(*) over (partition by experiment) as n_capped_units,
        row_number() over (partition by experiment order by sum({{ lost }}) desc, {{ study.sql.bytewise.format('unit') }} asc) as place
    from rm_heavy_days
    group by experiment, unit
{% endcall %}
{% endmacro %}
