{# How each engine stores, reads back and removes whole days. #}

{# The model configuration under which a run replaces the days that it selects and keeps the rest. #}
{% macro _day_table_config(lookups) %}
    {% do return(
        adapter.dispatch('day_table_config', 'ranking_metrics')(lookups) if ranking_metrics._is_supported()
        else ranking_metrics.default__day_table_config(lookups)
    ) %}
{% endmacro %}


{% macro default__day_table_config(lookups) %}
    {% do ranking_metrics._fail(
        'the models do not support the adapter ' ~ adapter.type() ~ ': replacing whole days is not known to be safe on it. '
        ~ 'Unset ranking_metrics__results and call the macros, which are portable SQL, from models of your own.'
    ) %}
{% endmacro %}


{% macro _refuse_config(name, safe_value) %}
    {% do ranking_metrics._fail(
        'the project sets ' ~ name ~ " to '" ~ config.get(name) ~ "' for " ~ model.name ~ ', under which a run could lose or repeat '
        ~ 'stored scores. Nothing was written. In dbt_project.yml, keep that setting to other models, or add +' ~ name ~ ': '
        ~ tojson(safe_value) ~ ' under models: ' ~ model.package_name ~ ': ' ~ model.name ~ '.'
    ) %}
{% endmacro %}


{# `atomic_writes` and `refresh_drops_first` for the current model. They are the dialect's, unless they depend on the table's format. #}
{% macro _table_traits() %}
    {% do return(adapter.dispatch('table_traits', 'ranking_metrics')()) %}
{% endmacro %}


{% macro default__table_traits() %}
    {% do return(ranking_metrics._dialect()) %}
{% endmacro %}


{# A day table's select as the engine must have it. `user_columns` are those whose type the user's log decides. #}
{% macro _day_table_select(select, user_columns=[]) %}
    {% do return(adapter.dispatch('day_table_select', 'ranking_metrics')(select, user_columns)) %}
{% endmacro %}


{% macro default__day_table_select(select, user_columns) %}
    {% do return(select) %}
{% endmacro %}


{# The statements that open a write to a table. #}
{% macro _before_write(relation) %}
    {% do return(adapter.dispatch('before_write', 'ranking_metrics')(relation)) %}
{% endmacro %}


{% macro default__before_write(relation) %}
    {% do return('') %}
{% endmacro %}


{# Tells the engine which days the current model may replace. #}
{% macro _limit_writes_to(days) %}
    {% if ranking_metrics._can_query() %}
        {% do adapter.dispatch('limit_writes_to', 'ranking_metrics')(days) %}
    {% endif %}
{% endmacro %}


{% macro default__limit_writes_to(days) %}
{% endmacro %}


{# For each stored day, columns that are the same on all its rows, and with `counted` its `n_rows`. #}
{% macro _stored_days(relation, columns=[], counted=false) %}
    {% set select = adapter.dispatch('select_stored_days', 'ranking_metrics')(relation, columns, counted) %}
    {% do return(ranking_metrics._by_day(select, columns + (['n_rows'] if counted else []))) %}
{% endmacro %}


{% macro default__select_stored_days(relation, columns, counted) %}
    select {{ (['query_date'] + ranking_metrics._each('max({0}) as day{0}', columns) + (['count(*) as n_rows'] if counted else [])) | join(', ') }}
    from {{ relation }}
    group by query_date
{% endmacro %}


{% macro _delete_days(relation, days) %}
    {% do adapter.dispatch('delete_days', 'ranking_metrics')(relation, days) %}
{% endmacro %}


{% macro default__delete_days(relation, days) %}
    {% call statement('delete_days') %}
        delete from {{ relation }} where {{ ranking_metrics._in_days('query_date', days) }}
    {% endcall %}
{% endmacro %}


{# Not dbt's create_table_as, which would give the copy the model's own location, contract and partitions. #}
{% macro _copy_days(relation, copy, filter) %}
    {% call statement('copy_days') %}
        create table {{ copy }} {{ ranking_metrics._dialect().plain_table }}as select * from {{ relation }} where {{ filter }}
    {% endcall %}
{% endmacro %}


{# Makes `table` from a part of a model's select, and returns what the rest reads. #}
{% macro default__store_apart(table, select) %}
    {% call statement('drop_stored_apart') %}drop table if exists {{ table }}{% endcall %}
    {% call statement('store_apart') %}create table {{ table }} {{ ranking_metrics._dialect().plain_table }}as {{ select }}{% endcall %}
    {% do return(table) %}
{% endmacro %}
