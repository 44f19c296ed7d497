{% macro duckdb__dialect_overrides() %}
    {% do return({
        'double': 'cast({0} as double)',
        'timestamp': "case when typeof({0}) <> 'TIMESTAMP' and regexp_matches(cast({0} as varchar), " ~ ranking_metrics._zone_pattern()
            ~ ") then timezone('UTC', cast({0} as timestamptz)) else cast({0} as timestamp) end",
        'date_of_time': 'cast({0} as date)',
        'in_calendar': "{0} between '0001-01-01' and '9999-12-31'",
        'bytewise': '{0} collate "binary"',
        'cte_reuse': {'rescanned': 'not materialized ', 'filtered': 'not materialized '},
        'raise_error': 'case when {condition} then error({message} || {detail}) else 0 end',
        'hex_integer': "cast('0x' || {0} as bigint)",
        'integers': 'generate_series(1, {0}) as {1} (n)',
        'arrays': {
            'as_json': "(to_json({0}) ->> '$')",
            'from_json': 'cast(cast({0} as json) as varchar[])',
            'length': 'len({0})',
            'join': '',
            'element': 'unnest({0})',
            'position': 'unnest(case when len({0}) > 0 then generate_series(1, len({0})) else [null] end)',
        },
        'equals_digit': "{0} = '{1}'",
        'rank_masks': {
            'bit': '(cast(1 as ubigint) << cast({0} & 63 as ubigint))',
            'block': '({0} >> 6)',
            'count': 'bit_count({0})',
        },
        'kth_value': {'lowest': 'min({column}, {most})[{k}]', 'highest': 'max({column}, {most})[{k}]'},
    }) %}
{% endmacro %}


{% macro duckdb__day_table_config(lookups) %}
    {% do return({'incremental_strategy': 'delete+insert', 'unique_key': 'query_date'}) %}
{% endmacro %}
