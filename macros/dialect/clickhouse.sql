{#
    A plain cast refuses a null, and a cast to Nullable turns text that it cannot read into one. `strict` does neither.
    A cast would read the number 20260131 as seconds since 1970.
    Adding 0 turns -0.0 into 0.0, which a group by would keep apart. throwIf takes only a constant message, but a failed
    cast to an Enum shows all of its text. A CTE runs again at each use, and along a chain the uses multiply, so those that
    are shorter than the log are materialized. With a single join, a name that both sides have is read from the left.
    clickhouse_select.sql has the settings that these rely on.
#}
{% macro clickhouse__dialect_overrides() %}
    {% set strict = 'cast(if(isNull({0}), null, cast(assumeNotNull({0}) as TYPE)) as Nullable(TYPE))' %}
    {% set strict_time = strict.replace(
        'isNull({0})', "throwIf(match(toTypeName({0}), 'Int|Float|Decimal'), 'ranking_metrics: a number is mapped as a date or time') or isNull({0})"
    ) %}
    {% do return({
        'double': 'cast({0} as Nullable(Float64))',
        'given_double': '(' ~ strict.replace('TYPE', 'Float64') ~ ' + 0)',
        'integer': 'cast({0} as Nullable(Int64))',
        'text': 'cast({0} as Nullable(String))',
        'date': strict_time.replace('TYPE', 'Date32'),
        'timestamp': strict_time.replace('TYPE', 'DateTime64(6)'),
        'instant_as_text': "replaceRegexpOne(toString({0}, 'UTC'), ' (.+)', 'T\\\\1Z')",
        'any_value': 'any({0})',
        'ambiguous_join': '{0} cross join (select 1 as _one) as rm_second_join',
        'backslash_escapes': true,
        'cte_reuse': {'stored': 'materialized ', 'any': 'materialized ' if var('ranking_metrics__fast_paths', true) else ''},
        'atomic_writes': false,
        'overwrites_partitions': true,
        'unsafe_configs': ['inserts_only', 'ttl'],
        'plain_table': 'engine = MergeTree order by query_date ',
        'raise_error': "toInt8(cast(ifNull(if({condition}, {message} || {detail}, ''), '') as Enum8('' = 0)))",
        'hex_integer': 'toInt64(reinterpretAsUInt32(reverse(unhex({0}))))',
        'arrays': {
            'as_json': "if(toTypeName({0}) like 'Array%', toJSONString({0}), toString({0}))",
            'from_json': "JSONExtract(if(throwIf(JSONType({0}) != 'Array', 'ranking_metrics: not a JSON array'), '', {0}), 'Array(Nullable(String))')",
            'length': 'length({0})',
            'join': 'left array join {0} as item, arrayEnumerate({0}) as place',
            'element': 'if(place = 0, null, item)',
            'position': 'nullIf(place, 0)',
        },
        'integers': '(select toInt64(number) as n from numbers(1, {0})) as {1}',
    }) %}
{% endmacro %}


{# The adapter's own way drops Nullable and LowCardinality, and does not see MATERIALIZED and ALIAS columns. #}
{% macro clickhouse__describe_select(select) %}
    {% set columns = run_query(
        'describe (' ~ select ~ ' settings asterisk_include_materialized_columns = 1, asterisk_include_alias_columns = 1)'
        ~ ' settings describe_include_subcolumns = 0, print_pretty_type_names = 0'
    ).columns %}
    {% do return(dict(zip(columns['name'], columns['type']))) %}
{% endmacro %}
