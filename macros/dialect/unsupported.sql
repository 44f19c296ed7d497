{#
    An adapter without a dialect here gets portable SQL from the macros, and no models. That includes one that inherits
    a supported adapter's macros: dbt would hand Redshift the arrays, bit strings and locks of Postgres, which it lacks.
#}
{% macro _is_supported() %}
    {% do return(
        adapter.type() in ['bigquery', 'clickhouse', 'databricks', 'duckdb', 'postgres', 'snowflake', 'spark', 'trino']
        or ranking_metrics._one_of('ranking_metrics__inherit_dialect', var('ranking_metrics__inherit_dialect', false), [true, false])
    ) %}
{% endmacro %}


{#
    What standard SQL leaves open, and would get wrong without a word. A bare varchar has a length on some engines, and on
    Redshift so has dbt's string type. No SQL sorts by bytes everywhere, so a query that needs to checks that the engine does.
#}
{% macro default__dialect_overrides() %}
    {% set text = 'cast({0} as ' ~ ('varchar(max)' if adapter.type() == 'redshift' else dbt.type_string() | trim | lower) ~ ')' %}
    {% set message = "'ranking_metrics: equal scores are ordered by the bytes of doc_id, and this database sorts text otherwise. "
        ~ "Map rank instead of score, or give doc_id a binary collation. The id was '" %}
    {% do return({
        'text': text,
        'bytewise': "case when ({0} || 'B') < ({0} || 'a') then {0} else " ~ text.format('cast(' ~ message ~ ' || {0} as integer)') ~ ' end',
        'backslash_escapes': none,
    }) %}
{% endmacro %}
