{#
    dbt-spark turns ANSI mode off, and a cast then turns text that it cannot read into null: a rank into "not shown".
    It would also read a number as a time in seconds, even if it counts milliseconds.
    Spark substitutes ${name} even within a literal.
#}
{% macro spark__dialect_overrides() %}
    {% set strict = "coalesce(CAST, if(({0}) is null, null, raise_error(concat('Not a KIND: ', cast({0} as string)))))" %}
    {% do return({
        'double': 'cast({0} as double)',
        'given_double': strict.replace('CAST', 'cast({0} as double)').replace('KIND', 'number'),
        'date': strict.replace('CAST', 'cast({0} as date)').replace('KIND', 'date'),
        'timestamp': strict.replace('CAST', "if(typeof({0}) rlike 'int|float|double|decimal', null, cast({0} as timestamp))").replace('KIND', 'time'),
        'text': 'cast({0} as string)',
        'instant_as_text': "date_format({0}, 'yyyy-MM-dd HH:mm:ss.SSSSSSxxx')",
        'in_calendar': "{0} between date '0001-01-01' and date '9999-12-31'",
        'bytewise': 'cast({0} as binary)',
        'any_value': 'first({0})',
        'backslash_escapes': true,
        'more_escapes': {'${': '$\\{'},
        'raise_error': 'case when {condition} then raise_error({message} || {detail}) else 0 end',
        'hex_integer': 'cast(conv({0}, 16, 10) as bigint)',
        'allow_depth': 'set spark.sql.analyzer.maxIterations = 400',
        'stored_apart': ['rm_adjusted_tests', 'rm_alerts'],
        'integers': '(select explode(sequence(1, {0})) as n) as {1}',
        'arrays': {
            'as_json': "get_json_object(to_json(array({0})), '$[0]')",
            'from_json': "from_json({0}, 'array<string>', map('mode', 'FAILFAST'))",
            'length': 'size({0})',
            'join': 'lateral view outer posexplode({0}) elements as place, item',
            'element': 'elements.item',
            'position': 'elements.place + 1',
        },
        'equals_digit': "{0} = '{1}'",
        'rank_masks': {
            'bit': 'shiftleft(cast(1 as bigint), cast({0} & 63 as int))',
            'block': 'shiftright({0}, 6)',
            'count': 'bit_count({0})',
        },
        'varies': 'count({0}) > 0 and (count({0}) < count(*) or min({0}) <> max({0}))',
        'reruns_ctes': true,
        'overwrites_partitions': true,
        'refresh_drops_first': true,
        'plain_table': 'using parquet ',
    }) %}
{% endmacro %}


{# The adapter's own way gives the driver's names: INT_TYPE over Thrift, and over ODBC a Python class such as STR. #}
{% macro spark__describe_select(select) %}
    {% set columns = run_query('describe query ' ~ select).columns %}
    {% do return(dict(zip(columns['col_name'], columns['data_type']))) %}
{% endmacro %}
