{# On Trino, a further surface needs the package's incremental strategy under this name. #}
{% macro get_incremental_replace_days_sql(arg_dict) %}
    {{ ranking_metrics.get_incremental_replace_days_sql(arg_dict) }}
{% endmacro %}
