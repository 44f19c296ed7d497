{#
    rm_distinct_search_rows: the searches as they are given, with an array or with a row for each result, but without repeats.
    Arrays stay whole, so that a join to a search is made once, and not for each of its results.
#}
{% macro _search_ctes(plan) %}
    {%- set sql, roles, has_arrays = plan.sql, plan.search_roles, 'doc_ids' in plan.search_roles %}
    {%- set columns = {
        'query_id': roles.query_id,
        'query_date': ranking_metrics._search_day(plan),
        'searched_at': sql.timestamp.format(roles.searched_at),
        'loaded_at': ranking_metrics._arrival_time(sql, roles, 'searched_at'),
    } %}
    {%- do columns.update({'unit': roles.unit} if 'unit' in roles else {}) %}
    {%- for name, expression in plan.keep.items() %}
        {%- do columns.update({'kept_' ~ name: expression}) %}
    {%- endfor %}
    {%- set carried = columns | list %}
    {%- do columns.update(
        {'doc_ids': ranking_metrics._as_array(sql, roles.doc_ids, plan.search_types.get('doc_ids'))} if has_arrays
        else {'rank': ranking_metrics._rank_value(sql, roles.rank, plan.search_types.get('rank')), 'doc_id': roles.doc_id}
    ) %}
{% call ranking_metrics._cte('rm_search_rows', 'A row of the searches, with a column for each role.', 'rescanned') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._aliased(columns)) }}
    from {{ plan.searches }}{{ ranking_metrics._recent_rows_only(plan, roles.searched_at, plan.search_types.get('searched_at')) }}
{% endcall %},

{{ (ranking_metrics._first_array_ctes(plan, carried) if has_arrays else ranking_metrics._first_result_ctes(plan, carried)) | trim }},
    {%- set result = ranking_metrics._result_of_search(plan) %}

{% call ranking_metrics._cte('rm_search_times', 'A search, and when it began.', 'rescanned') %}
    select{{ ' distinct' if not has_arrays }}
        query_id,
        {{ plan.id_forms.query_id.format('query_id') }} as query_key,
        searched_at
    from rm_distinct_search_rows
{% endcall %},

{# Unless it holds these rows, Postgres joins first, and then unnests an array once for each event. -#}
{% call ranking_metrics._cte('rm_shown_rows', 'A document that a search showed.', 'filtered') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._each('searches.{0}', ['query_id', 'searched_at'] + (['unit'] if plan.by_unit else []))) }},
        {{ ranking_metrics._lines(ranking_metrics._aliased({'rank': result.rank, 'doc_id': result.doc_id}, 'searches')) }}
    from rm_distinct_search_rows as searches{{ result.join }}
{% endcall %}
{% endmacro %}


{% macro _search_day(plan) %}
    {% set is_time = plan.search_types.get('searched_at') in ('date', 'timestamp') %}
    {% do return((plan.sql.date if is_time else plan.sql.date_of_time).format(plan.search_roles.searched_at)) %}
{% endmacro %}


{#
    How a select from `rm_distinct_search_rows as searches` gets a row for each result, or one with a null rank where there is
    none: the SQL of its rank and doc_id, and what must end the from clause.
#}
{% macro _result_of_search(plan) %}
    {% set arrays = plan.sql.arrays %}
    {% do return({'rank': 'searches.rank', 'doc_id': 'searches.doc_id', 'join': ''} if 'doc_ids' not in plan.search_roles else {
        'rank': plan.sql.integer.format(arrays.position.format('searches.doc_ids')),
        'doc_id': arrays.element.format('searches.doc_ids'),
        'join': ('' if arrays.join[:1] in ('', ',') else '\n    ') ~ arrays.join.format('searches.doc_ids'),
    }) %}
{% endmacro %}


{# Only the searches that repeat are sorted: sorting them all, arrays included, would cost more than the rest of the query. #}
{% macro _first_array_ctes(plan, carried) %}
    {%- set arrays, lines = plan.sql.arrays, ranking_metrics._lines %}
    {%- set columns = carried + ['doc_ids'] %}
    {%- set order = [
        'case when ' ~ arrays.length.format('copies.doc_ids') ~ ' > 0 then 0 else 1 end',
        'copies.searched_at',
    ] + ranking_metrics._tie_breaks(plan) %}
{% call ranking_metrics._cte('rm_repeated_ids', 'A search that was logged more than once.') %}
    select query_id
    from rm_search_rows
    group by query_id
    having count(*) > 1
{% endcall %},

{% call ranking_metrics._cte('rm_copies', 'A copy of such a search. Number 1 is the earliest that has results.') %}
    select
        {{ lines(ranking_metrics._each('copies.{0}', columns)) }},
        row_number() over (partition by copies.query_id order by {{ ranking_metrics._nulls_last(order) }}) as copy_number
    from rm_search_rows as copies
    inner join rm_repeated_ids as repeats on copies.query_id = repeats.query_id
{% endcall %},

{% call ranking_metrics._cte('rm_distinct_search_rows', 'A search.', 'rescanned') %}
    select
        {{ lines(ranking_metrics._each('searches.{0}', columns)) }}
    from rm_search_rows as searches
    left join rm_repeated_ids as repeats on searches.query_id = repeats.query_id
    where repeats.query_id is null
    union all
    select
        {{ lines(columns) }}
    from rm_copies
    where copy_number = 1
{% endcall %}
{% endmacro %}


{# Impressions may each have a time of their own, so a search takes its time and its unit from the first. #}
{% macro _first_result_ctes(plan, carried) %}
    {%- set of_search = ['query_date', 'searched_at'] + (['unit'] if 'unit' in carried else []) %}
    {%- set order = ranking_metrics._nulls_last(
        ['case when copies.rank is null then 1 else 0 end', 'copies.searched_at', 'copies.rank', 'copies.doc_id'] + ranking_metrics._tie_breaks(plan)
    ) %}
    {#- Only their times tell apart the searches that have no id. #}
    {%- set search = 'copies.query_id, case when copies.query_id is null then copies.searched_at end' %}
    {%- set whole_search = 'over (partition by ' ~ search ~ ' order by ' ~ order ~ ' rows between unbounded preceding and current row)' %}
{% call ranking_metrics._cte('rm_numbered_rows', 'A logged result. Number 1 is the earliest at its rank.', 'long') %}
    select
        {%- for name in carried + ['rank', 'doc_id'] %}
        {{ 'first_value(copies.' ~ name ~ ') ' ~ whole_search ~ ' as ' ~ name if name in of_search else 'copies.' ~ name }},
        {%- endfor %}
        count(copies.rank) {{ whole_search }} as n_shown_so_far,
        row_number() over (partition by {{ search }}, copies.rank order by {{ order }}) as copy_number
    from rm_search_rows as copies
{% endcall %},

{% call ranking_metrics._cte('rm_distinct_search_rows', 'A result, or a search that showed nothing.', 'long') %}
    select
        {{ ranking_metrics._lines(carried) }},
        {{ plan.sql.integer.format('rank') }} as rank,
        case when rank is not null then doc_id end as doc_id
    from rm_numbered_rows
    where copy_number = 1 and (rank is not null or n_shown_so_far = 0)
{% endcall %}
{% endmacro %}


{# What settles which of two copies with the same time and results counts, so that every run picks the same. #}
{% macro _tie_breaks(plan) %}
    {% do return(ranking_metrics._each('copies.{0}', ranking_metrics._plain_columns(plan).values() | list + ['loaded_at'])) %}
{% endmacro %}


{# The unit and the kept columns that can be compared, by the user's name for them. #}
{% macro _plain_columns(plan) %}
    {% set columns = {'unit': 'unit'} if 'unit' in plan.search_roles else {} %}
    {% for name in plan.keep if not ranking_metrics._is_nested(plan.kept_types.get(name, '')) %}
        {% do columns.update({name: 'kept_' ~ name}) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{% macro _nulls_last(order) %}
    {% do return(ranking_metrics._each('{0} nulls last', order) | join(', ')) %}
{% endmacro %}
