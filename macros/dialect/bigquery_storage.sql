{#
    dbt swaps the partitions that the select returns, in one MERGE.

    BigQuery bills for every row of a column that a query reads, so asking a table for the state of its days would cost more
    as history grows. Each day table has a materialized view with a row for each day, which BigQuery keeps consistent with it.
#}
{% macro bigquery__day_table_config(lookups) %}
    {% do config(
        pre_hook='{{ ranking_metrics._drop_day_view_before_rebuild() }}',
        post_hook='{{ ranking_metrics._create_day_view() }}',
    ) %}
    {% do return({
        'incremental_strategy': 'insert_overwrite',
        'partition_by': {'field': 'query_date', 'data_type': 'date', 'granularity': 'day'},
        'cluster_by': lookups[0],
    }) %}
{% endmacro %}


{% macro bigquery__select_stored_days(relation, columns, counted) %}
    {% set view = ranking_metrics._day_view(relation) %}
    {% set wanted = ['query_date'] + ranking_metrics._each('day{0}', columns) + (['n_rows'] if counted else []) %}
    {% if wanted | reject('in', ranking_metrics._names_in(view)) | list %}
        {% do return(ranking_metrics.default__select_stored_days(relation, columns, counted)) %}
    {% endif %}
    {% do return('select ' ~ wanted | join(', ') ~ ' from ' ~ view) %}
{% endmacro %}


{% macro _day_view(relation) %}
    {% do return(relation.incorporate(path={'identifier': relation.identifier ~ '__days'}, type='materialized_view')) %}
{% endmacro %}


{# From the table's metadata, which is free. Nothing if it does not exist. #}
{% macro _names_in(relation) %}
    {% do return(adapter.get_columns_in_relation(relation) | map(attribute='name') | list) %}
{% endmacro %}


{# A materialized view fails for good once its table is replaced. #}
{% macro _drop_day_view_before_rebuild() %}
    {% if ranking_metrics._is_writing() and not is_incremental() %}
        {% do adapter.drop_relation(ranking_metrics._day_view(this)) %}
    {% endif %}
    {% do return('') %}
{% endmacro %}


{% macro _create_day_view() %}
    {% set is_wanted = ranking_metrics._one_of('ranking_metrics__day_views', var('ranking_metrics__day_views', true), [true, false]) %}
    {% if not ranking_metrics._is_writing() or not is_wanted %}
        {% do return('') %}
    {% endif %}
    {% set view = ranking_metrics._day_view(this) %}
    {% set private = [] %}
    {% for name in ranking_metrics._names_in(this) if name.startswith('_') %}
        {% do private.append(name) %}
    {% endfor %}
    {% set is_current = ranking_metrics._names_in(view) == ['query_date'] + ranking_metrics._each('day{0}', private) + ['n_rows'] %}
    {% do return('' if is_current else
        'create or replace materialized view ' ~ view ~ ' partition by query_date as '
        ~ ranking_metrics.default__select_stored_days(this, private, true) | trim
    ) %}
{% endmacro %}
