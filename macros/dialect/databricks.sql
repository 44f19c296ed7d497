{# dbt-databricks takes the rest from spark.sql. #}
{% macro databricks__dialect_overrides() %}
    {% do return(dict(ranking_metrics.spark__dialect_overrides(), atomic_writes=true, overwrites_partitions=false, allow_depth=none, plain_table='')) %}
{% endmacro %}


{#
    On a SQL warehouse, insert_overwrite can replace the whole table, depending on a flag of the project.
    delete+insert is one atomic `insert ... replace on`, on warehouses and on runtimes from 17.1. On older ones it is
    two statements, and the delete would remove the stored lists that the insert has yet to read.
#}
{% macro databricks__day_table_config(lookups) %}
    {% if ranking_metrics._is_writing() and not adapter.has_dbr_capability('replace_on') %}
        {% do ranking_metrics._fail(
            'the models need a SQL warehouse, or Databricks Runtime 17.1 or later, to replace a day in one step. Nothing was written.'
        ) %}
    {% endif %}
    {% do return({'incremental_strategy': 'delete+insert', 'unique_key': 'query_date', 'partition_by': ['query_date'], 'file_format': 'delta'}) %}
{% endmacro %}


{% macro databricks__delete_days(relation, days) %}
    {% do ranking_metrics.default__delete_days(relation, days) %}
{% endmacro %}
