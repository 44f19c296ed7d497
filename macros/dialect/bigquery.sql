{#
    An outer join needs a plain equality, and to_json_string() spells a null of any type as a value.
    A full refresh drops the table first if its clustering has changed.
#}
{% macro bigquery__dialect_overrides() %}
    {% do return({
        'double': 'cast({0} as float64)',
        'integer': 'cast({0} as int64)',
        'text': 'cast({0} as string)',
        'instant_as_text': 'cast({0} as string)',
        'seconds_later': 'timestamp_add({0}, interval {1} second)',
        'bytewise': 'cast({0} as bytes)',
        'null_safe_equals': 'to_json_string({0}) = to_json_string({1})',
        'backslash_escapes': true,
        'more_keywords': ['at', 'current', 'groups', 'hash', 'interval', 'lookup', 'new', 'no', 'partition', 'range', 'rows', 'set'],
        'raise_error': 'case when {condition} then error({message} || {detail}) else 0 end',
        'hex_integer': "cast('0x' || {0} as int64)",
        'integers': '(select n from unnest(generate_array(1, {0})) as n) as {1}',
        'arrays': {
            'as_json': 'coalesce(json_value(to_json_string({0})), to_json_string({0}))',
            'from_json': "coalesce(json_value_array({0}), error('Not a JSON array of ids: ' || {0}))",
            'length': 'array_length({0})',
            'join': 'left join unnest({0}) as item with offset as place',
            'element': 'item',
            'position': 'place + 1',
        },
        'with_optional_date': 'select * from {0} full outer union all by name (select cast(null as date) as query_date limit 0)',
        'unsafe_configs': ['partitions', 'hours_to_expiration', 'partition_expiration_days'],
        'overwrites_partitions': true,
        'refresh_drops_first': true,
    }) %}
{% endmacro %}


{# An array's dtype is that of its elements. #}
{% macro bigquery__describe_select(select) %}
    {% set types = {} %}
    {% for column in adapter.get_column_schema_from_query(select) %}
        {% do types.update({column.name: column.data_type}) %}
    {% endfor %}
    {% do return(types) %}
{% endmacro %}
