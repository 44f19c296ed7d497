{#
    The dbt configuration of the models. A user's dbt_project.yml outranks a package's config(), so each model checks what it was
    really given: a project-wide +materialized: table would erase history on every run.
#}

{% macro _configure_table() %}
    {% do config(materialized='table', pre_hook='{{ ranking_metrics._before_write() }}') %}
    {% if execute and config.get('materialized') == 'incremental' %}
        {% do ranking_metrics._refuse_config('materialized', 'table') %}
    {% endif %}
{% endmacro %}


{# `lookups` lists the sets of columns, beside the day, by which the table is read. #}
{% macro _configure_day_table(lookups, post_hook=[]) %}
    {% set settings = dict(ranking_metrics._day_table_config(lookups), materialized='incremental', on_schema_change='append_new_columns') %}
    {% do config(
        pre_hook='{{ ranking_metrics._before_write() }}',
        post_hook=post_hook + ['{{ ranking_metrics._mark_finished() }}'],
        **settings
    ) %}
    {% if execute %}
        {% do ranking_metrics._guard_config(settings) %}
    {% endif %}
{% endmacro %}


{% macro _guard_config(settings) %}
    {% set must_stay = ['materialized', 'incremental_strategy', 'unique_key', 'partition_by', 'on_schema_change'] | select('in', settings) | list %}
    {% set must_not_be_added = ['full_refresh', 'incremental_predicates', 'predicates'] + ranking_metrics._dialect().unsafe_configs %}
    {% for name in must_stay + must_not_be_added if (config.get(name) or none) != settings.get(name) %}
        {% do ranking_metrics._refuse_config(name, settings.get(name)) %}
    {% endfor %}
{% endmacro %}


{% macro _refuse_config(name, safe_value) %}
    {% do ranking_metrics._fail(
        'the project sets ' ~ name ~ " to '" ~ config.get(name) ~ "' for " ~ model.name ~ ', under which a run could lose or repeat '
        ~ 'stored scores. Nothing was written. In dbt_project.yml, keep that setting to other models, or add +' ~ name ~ ': '
        ~ tojson(safe_value) ~ ' under models: ' ~ model.package_name ~ ': ' ~ model.name ~ '.'
    ) %}
{% endmacro %}
