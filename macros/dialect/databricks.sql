{# dbt-databricks takes the rest from spark.sql and spark_storage.sql. #}
{% macro databricks__dialect_overrides() %}
    {% do return(dict(ranking_metrics.spark__dialect_overrides(), overwrites_partitions=false, allow_depth=none, plain_table='')) %}
{% endmacro %}


{#
    On a SQL warehouse, insert_overwrite can replace the whole table, depending on a flag of the project.
    delete+insert is one atomic `insert ... replace on`, on warehouses and on runtimes from 17.1. On older ones it is
    two statements, and the delete would remove the stored lists that the insert has yet to read.
    The adapter's second way of materializing rebuilds a table empty and then fills it. After a failure between the two,
    the next run would take the empty table for all of history.
#}
{% macro databricks__day_table_config(lookups) %}
    {% if ranking_metrics._is_writing() and not adapter.has_dbr_capability('replace_on') %}
        {% do ranking_metrics._fail(
            'the models need a SQL warehouse, or Databricks Runtime 17.1 or later, to replace a day in one step. Nothing was written.'
        ) %}
    {% endif %}
    {% if ranking_metrics._is_writing() and should_full_refresh() and adapter.behavior.use_materialization_v2.no_warn %}
        {% do ranking_metrics._fail(
            'under the flag use_materialization_v2, a full refresh that fails would leave ' ~ model.name ~ ' empty. Nothing was written. '
            ~ 'Turn the flag off for this run, or use a backfill.'
        ) %}
    {% endif %}
    {% do return({'incremental_strategy': 'delete+insert', 'unique_key': 'query_date', 'partition_by': ['query_date'], 'file_format': 'delta'}) %}
{% endmacro %}


{# The adapter drops a shallow clone before it rebuilds it, even on Delta. #}
{% macro databricks__table_traits() %}
    {% do return(ranking_metrics.default__table_traits()) %}
{% endmacro %}


{% macro databricks__delete_days(relation, days) %}
    {% do ranking_metrics.default__delete_days(relation, days) %}
{% endmacro %}
