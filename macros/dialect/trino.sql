{#
    Trino compares no text with a time, and a bare `timestamp` would round to milliseconds. A timestamp literal takes its
    precision and its time zone from its text. Without a natural join, no date can be made optional.
    sequence() stops at 10,000, and there can be more resamples. A full refresh drops the table first only if it is the view that `dbt clone` left.
#}
{% macro trino__dialect_overrides() %}
    {% do return({
        'double': 'cast({0} as double)',
        'timestamp': 'case when regexp_like(cast({0} as varchar), ' ~ ranking_metrics._zone_pattern()
            ~ ") then cast({0} as timestamp(6) with time zone) else with_timezone(cast({0} as timestamp(6)), 'UTC') end",
        'time_literal': {'day': 'date {0}', 'instant': 'timestamp {0}'},
        'in_calendar': "{0} between date '0001-01-01' and date '9999-12-31'",
        'more_keywords': ['alter', 'cube', 'describe', 'escape', 'execute', 'extract', 'listagg', 'normalize', 'rollup', 'skip', 'trim', 'values'],
        'raise_error': 'case when {condition} then cast(fail({message} || {detail}) as integer) else 0 end',
        'hex_integer': 'from_base({0}, 16)',
        'integers': "unnest(split(lpad('', {0} - 1, ','), ',')) with ordinality as {1} (blank, n)",
        'arrays': {
            'as_json': "coalesce(json_extract_scalar(cast({0} as json), '$'), json_format(cast({0} as json)))",
            'from_json': 'cast(json_parse({0}) as array(varchar))',
            'length': 'cardinality({0})',
            'join': 'left join unnest({0}) with ordinality as elements (item, place) on true',
            'element': 'elements.item',
            'position': 'elements.place',
        },
        'with_optional_date': 'select * from {0}',
        'stored_apart': ['rm_sampled_rows', 'rm_tie_gaps'],
        'reruns_ctes': true,
        'refresh_drops_first': true,
    }) %}
{% endmacro %}


{#
    The adapter's own way cuts a type's name at its precision, and the time zone comes after that. A zoned timestamp has its date
    in its own zone, but a date that it is compared with starts in the session's. So it does not count as a time, and is cast first.
#}
{% macro trino__describe_select(select) %}
    {% do run_query('prepare rm_described from ' ~ select) %}
    {% set types = {} %}
    {% for column in run_query('describe output rm_described').rows %}
        {% set is_zoned = column['Type'].startswith('timestamp') and column['Type'].endswith('with time zone') %}
        {% do types.update({column['Column Name']: 'zoned timestamp' if is_zoned else column['Type']}) %}
    {% endfor %}
    {% do return(types) %}
{% endmacro %}
