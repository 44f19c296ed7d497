{#
    Postgres cannot hash `is not distinct from`, but it can hash arrays, whose nulls are equal.
    It also badly underestimates the rows of a CTE, and then joins in a quadratic loop. A full join has no such plan.
#}
{% macro postgres__dialect_overrides() %}
    {% do return({
        'text': 'cast({0} as text)',
        'timestamp': "case when pg_typeof({0}) <> cast('timestamp' as regtype) and cast({0} as text) ~ " ~ ranking_metrics._zone_pattern()
            ~ " then timezone('UTC', cast({0} as timestamptz)) else cast({0} as timestamp) end",
        'date_of_time': 'cast({0} as date)',
        'in_calendar': "{0} between '0001-01-01' and '9999-12-31'",
        'bytewise': '{0} collate "C"',
        'null_safe_equals': 'array[{0}] = array[{1}]',
        'any_value': '(array_agg({0}))[1]',
        'cte_reuse': {'stored': 'materialized ', 'rescanned': 'not materialized ', 'filtered': 'materialized '},
        'hex_integer': "cast(cast('x' || {0} as bit(28)) as bigint)",
        'integers': 'generate_series(1, {0}) as {1} (n)',
        'arrays': {
            'as_json': '(to_jsonb({0}) #>> cast(array[] as text[]))',
            'from_json': 'array(select jsonb_array_elements_text(cast({0} as jsonb)))',
            'length': 'cardinality({0})',
            'join': 'left join lateral unnest({0}) with ordinality as elements (item, place) on true',
            'element': 'elements.item',
            'position': 'elements.place',
        },
        'lookup_join': 'full join',
        'planner_settings': 'set local enable_nestloop = off; set local jit = off',
        'unsafe_configs': ['unlogged'],
        'equals_digit': "{0} = '{1}'",
        'rank_masks': {
            'bit': '(cast(1 as bigint) << cast({0} & 63 as integer))',
            'block': '({0} >> 6)',
            'count': 'bit_count(cast({0} as bit(64)))',
        },
        'kth_value': {
            'lowest': '(array_agg({column} order by {column} asc nulls last))[{k}]',
            'highest': '(array_agg({column} order by {column} desc nulls last))[{k}]',
        },
    }) %}
{% endmacro %}


{# The adapter's own way warns about every type that its driver has no name for, such as uuid. Any composite type is a record. #}
{% macro postgres__describe_select(select) %}
    {% set names = run_query(select).column_names %}
    {% set types_sql %}
        select
            {%- for name in names %}
            (
                select case typcategory when 'C' then 'record' when 'A' then 'array' else format_type(oid, null) end
                from pg_catalog.pg_type where oid = pg_typeof(probe.c{{ loop.index }})
            ) as c{{ loop.index }}{{ ',' if not loop.last }}
            {%- endfor %}
        from (select 1) as one
        left join ({{ select }}) as probe ({% for name in names %}c{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %}) on true
    {% endset %}
    {% do return(dict(zip(names, run_query(types_sql).rows[0].values()))) %}
{% endmacro %}


{% macro postgres__day_table_config(lookups) %}
    {% set indexes = [{'columns': ['query_date']}] %}
    {% for columns in lookups %}
        {% do indexes.append({'columns': columns + ['query_date']}) %}
    {% endfor %}
    {% do return({
        'incremental_strategy': 'delete+insert',
        'unique_key': 'query_date',
        'incremental_predicates': ["query_date = any(cast(current_setting('ranking_metrics.due_days') as date[]))"],
        'indexes': indexes,
    }) %}
{% endmacro %}


{# Left alone, dbt's delete scans all history. Its predicates are fixed before the days are known, so they go through a setting. #}
{% macro postgres__limit_writes_to(days) %}
    {% do run_query("set ranking_metrics.due_days = '{" ~ days | join(',') ~ "}'") %}
{% endmacro %}


{#
    The lock makes overlapping runs take turns: otherwise neither's delete sees the other's insert, and a day is stored twice.
    The settings last for the model's transaction. They rule out quadratic joins on underestimated CTEs, the sorting of such CTEs
    for a group by that could hash them, and the compilation of long expressions, which takes longer than it saves.
#}
{% macro postgres__before_write(relation) %}
    {{ ranking_metrics._dialect().planner_settings }};
    set local enable_sort = off;
    select pg_advisory_xact_lock(hashtext({{ ranking_metrics._text('ranking_metrics ' ~ relation) }}))
{% endmacro %}


{# Hops from day to day along the index, so that reading the state does not cost a scan of all history. #}
{% macro postgres__select_stored_days(relation, columns, counted) %}
    {#- Under --empty a relation comes with an alias of its own. #}
    {%- set stored = '(select * from ' ~ relation ~ ') as stored' %}
    {%- set first_row = 'select ' ~ (['query_date'] + columns) | join(', ') ~ ' from ' ~ stored %}
    with recursive days as (
        ({{ first_row }} order by query_date limit 1)
        union all
        select next_day.*
        from days
        cross join lateral ({{ first_row }} where stored.query_date > days.query_date order by query_date limit 1) as next_day
    )

    select
        days.*
        {%- if counted %},
        (select count(*) from {{ stored }} where stored.query_date = days.query_date) as n_rows
        {%- endif %}
    from days
{% endmacro %}
