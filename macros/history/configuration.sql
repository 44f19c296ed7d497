{#
    The dbt configuration of the models. A user's dbt_project.yml outranks a package's config(), so each model checks what it was
    really given: a project-wide +materialized: table would erase history on every run.
#}

{# `apart` names the CTEs that an engine may store apart (see stored_apart.sql). #}
{% macro _configure_table(apart=[]) %}
    {% set drops = ranking_metrics._each("{{{{ ranking_metrics._drop_stored_apart('{0}') }}}}", apart) %}
    {% do config(materialized='table', pre_hook='{{ ranking_metrics._pre_hook() }}', post_hook=drops) %}
    {% if execute and config.get('materialized') == 'incremental' %}
        {% do ranking_metrics._refuse_config('materialized', 'table') %}
    {% endif %}
{% endmacro %}


{# `lookups` lists the sets of columns, beside the day, by which the table is read. #}
{% macro _configure_day_table(lookups) %}
    {% set settings = dict(ranking_metrics._day_table_config(lookups), materialized='incremental', on_schema_change='append_new_columns') %}
    {% do config(
        pre_hook='{{ ranking_metrics._pre_hook() }}',
        post_hook=['{{ ranking_metrics._mark_finished() }}', '{{ ranking_metrics._drop_history_copy() }}'],
        **settings
    ) %}
    {% if execute %}
        {% do ranking_metrics._guard_config(settings) %}
    {% endif %}
{% endmacro %}


{% macro _guard_config(settings) %}
    {% set must_stay = ['materialized', 'incremental_strategy', 'unique_key', 'partition_by', 'on_schema_change', 'on_table_exists'] | select('in', settings) | list %}
    {% set must_not_be_added = ['full_refresh', 'incremental_predicates', 'predicates'] + ranking_metrics._dialect().unsafe_configs %}
    {% for name in must_stay + must_not_be_added if (config.get(name) or none) != settings.get(name) %}
        {% do ranking_metrics._refuse_config(name, settings.get(name)) %}
    {% endfor %}
{% endmacro %}


{# Where dbt clones with views, it would replace a table that is cloned onto itself with a view of itself, and drop both. #}
{% macro _pre_hook() %}
    {% if execute and flags.WHICH == 'clone' and defer_relation | string == this | string %}
        {% do ranking_metrics._fail('dbt clone would replace ' ~ this ~ ' with a view of itself. Nothing was written. Clone into another target.') %}
    {% endif %}
    {% do return(ranking_metrics._before_write(this) if ranking_metrics._is_writing() else '') %}
{% endmacro %}
