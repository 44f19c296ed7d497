{# A timestamp's own text has milliseconds at most, in a format that the account can change. #}
{% macro snowflake__dialect_overrides() %}
    {% set type = 'typeof(to_variant({0}))' %}
    {% set has_no_zone = type ~ " in ('TIMESTAMP_NTZ', 'DATE') or (" ~ type ~ " = 'VARCHAR' and regexp_substr(cast({0} as varchar), "
        ~ ranking_metrics._zone_pattern() ~ ') is null)' %}
    {% set in_utc = "cast(to_varchar(cast({0} as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF9') || ' +00:00' as timestamp_tz)" %}
    {% do return({
        'timestamp': 'case when ' ~ has_no_zone ~ ' then ' ~ in_utc ~ ' else cast({0} as timestamp_tz) end',
        'id_text': "regexp_replace(cast({0} as varchar), '^(-?[0-9]+)[.]0+$', '\\\\1')",
        'instant_as_text': "to_varchar({0}, 'YYYY-MM-DD HH24:MI:SS.FF9 TZH:TZM')",
        'seconds_later': 'dateadd(second, {1}, {0})',
        'bytewise': "collate({0}, 'utf8')",
        'backslash_escapes': true,
        'more_keywords': ['current', 'increment', 'row', 'rows', 'sample', 'set', 'start', 'trigger', 'values'],
        'hex_integer': "to_number({0}, 'XXXXXXX')",
        'arrays': {
            'as_json': 'cast(to_variant({0}) as varchar)',
            'from_json': "cast(parse_json(case when {0} like '[%' then {0} else 'Not a JSON array: ' || {0} end) as array)",
            'length': 'array_size({0})',
            'join': ', lateral flatten(input => {0}, outer => true) as elements',
            'element': 'cast(elements.value as varchar)',
            'position': 'elements.index + 1',
        },
        'upper_case_names': true,
    }) %}
{% endmacro %}


{#
    A TIMESTAMP_TZ has its date in its own offset, but a date that it is compared with starts in the session's time zone.
    Bounds on the bare column would select part of a day, so it does not count as a time, and is cast first.
    The connector calls every NUMBER fixed, whatever its scale, so none counts as an integer.
#}
{% macro snowflake__describe_select(select) %}
    {% set types = {} %}
    {% for name, type in ranking_metrics.default__describe_select(select).items() %}
        {% do types.update({name: {'TIMESTAMP_TZ': 'zoned timestamp', 'FIXED': 'exact number'}.get(type, type)}) %}
    {% endfor %}
    {% do return(types) %}
{% endmacro %}


{#
    Snowflake's insert_overwrite replaces the whole table, so days are deleted and inserted in a transaction. By default a failed
    insert leaves that transaction open, and the next model on the same connection would commit the delete alone.
    dbt's default, a transient table, has no Fail-safe, and these tables are the only copy of history.
#}
{% macro snowflake__day_table_config(lookups) %}
    {% if ranking_metrics._is_writing() and snowflake__is_catalog_linked_database is defined %}
        {% do ranking_metrics._guard_snowflake_catalog() %}
    {% endif %}
    {% do config(
        pre_hook='alter session set transaction_abort_on_error = true',
        post_hook='alter session unset transaction_abort_on_error',
    ) %}
    {% do return({
        'incremental_strategy': 'delete+insert', 'unique_key': 'query_date', 'cluster_by': ['query_date'], 'transient': false,
    }) %}
{% endmacro %}


{% macro _guard_snowflake_catalog() %}
    {% if snowflake__is_catalog_linked_database(relation=config.model) %}
        {% do ranking_metrics._fail(
            model.name ~ ' is in a catalog-linked database, where dbt deletes days and inserts them without a transaction, so that '
            ~ 'a failed run would lose them. Nothing was written. Keep its catalog_name to other models.'
        ) %}
    {% endif %}
    {% set stored, wanted = load_relation(this), adapter.build_catalog_relation(config.model).table_format %}
    {% if stored is not none and stored.is_table and stored.table_format != wanted %}
        {% do ranking_metrics._fail(
            this ~ ' has the table format ' ~ stored.table_format ~ ', and is configured as ' ~ wanted ~ '. To change that, dbt would '
            ~ 'drop the table with its history. Nothing was written. Replace the table with a copy in that format or, if the '
            ~ 'source still has every day, drop it.'
        ) %}
    {% endif %}
{% endmacro %}
