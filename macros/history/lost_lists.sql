{# Which stored lists the source still has. It reads both tables' ids, so only a full refresh and an added column ask. #}

{# For each of the given days that is stored: `n_stored` lists, `n_source` lists, and `n_matched` in both. #}
{% macro _list_counts(plan, stored, days) %}
    {% set sql, days = plan.sql, days | select('in', stored.days) | list %}
    {% if not days %}
        {% do return({}) %}
    {% endif %}
    {% set ranker = ranking_metrics._role_value(sql, 'name', plan.roles.ranker) if 'ranker' in plan.roles
        else ranking_metrics._default_ranker(plan) %}
    {% set ids %}
{% call ranking_metrics._cte('rm_id_rows', 'A row of the source or a stored list, with the ids of its list.', 'rescanned') %}
    select
        {{ sql.date.format(plan.roles.query_date) }} as list_day,
        {{ ranker }} as list_ranker,
        {{ sql.text.format(plan.roles.query_id) }} as list_id,
        1 as in_source,
        0 as is_stored
    from {{ plan.results }}
    where {{ ranking_metrics._on_days(plan.roles, plan.types, days) }}
    union all
    select
        query_date as list_day,
        {{ sql.text.format('ranker') }} as list_ranker,
        {{ sql.text.format('query_id') }} as list_id,
        0 as in_source,
        1 as is_stored
    from {{ stored.relation }}
    where _is_left_out = 0 and {{ ranking_metrics._in_days('query_date', days) }}
{% endcall %},

{% call ranking_metrics._cte('rm_list_places', 'A list, and where it is found.', 'rescanned') %}
    select
        list_day,
        max(in_source) as ever_in_source,
        max(is_stored) as ever_stored
    from rm_id_rows
    group by list_day, list_ranker, list_id
{% endcall %}
    {% endset %}
    {% do return(ranking_metrics._by_day(
        ranking_metrics._with([ids]) ~ '\n\nselect list_day, sum(ever_stored) as n_stored, sum(ever_in_source) as n_source, '
        ~ 'sum(ever_stored * ever_in_source) as n_matched from rm_list_places group by list_day',
        ['n_stored', 'n_source', 'n_matched']
    )) %}
{% endmacro %}


{# Late rows outlive their day if rows expire by when they were loaded. #}
{% macro _is_remnant(count) %}
    {% do return(4 * count.n_source < count.n_stored) %}
{% endmacro %}


{#
    The days whose lists have been given other ids upstream, so that keeping the stored ones would count each twice.
    One day without a match can be chance.
#}
{% macro _renamed_days(counts) %}
    {% set days = [] %}
    {% for day, count in counts.items() if count.n_source and not count.n_matched and not ranking_metrics._is_remnant(count) %}
        {% do days.append(day) %}
    {% endfor %}
    {% do return(days if days | length > 1 else []) %}
{% endmacro %}
