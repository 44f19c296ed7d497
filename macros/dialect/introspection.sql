{# What the warehouse can tell about an input before it is read. #}

{# False while parsing, and under `dbt compile --no-introspect`, which has no connection. #}
{% macro _can_query() %}
    {% do return(execute and invocation_args_dict.get('introspect', true)) %}
{% endmacro %}


{# False for a CTE, an ephemeral model, and a model that `dbt compile` meets before it was ever built. #}
{% macro _can_inspect(relation) %}
    {% if not ranking_metrics._can_query() %}
        {% do return(false) %}
    {% endif %}
    {% if relation is string %}
        {% set part = '(?:"[^".]+"|`[^`.]+`|\\w+)' %}
        {% if not modules.re.fullmatch('(?:' ~ part ~ '\\.){1,2}(?:' ~ part ~ ')$', relation) %}
            {% do return(false) %}
        {% endif %}
        {% set parts = relation.replace('"', '').replace('`', '').split('.') %}
        {% set path = parts if parts | length == 3 else [target.database] + parts %}
    {% elif relation.is_cte %}
        {% do return(false) %}
    {% else %}
        {% set path = [relation.database, relation.schema, relation.identifier] %}
    {% endif %}
    {% do return(flags.WHICH in ('run', 'build') or adapter.get_relation(*path) is not none) %}
{% endmacro %}


{# The lower-case name and the engine's type of each selected column. #}
{% macro _describe(relation, columns='*') %}
    {% set select = 'select ' ~ columns ~ ' from ' ~ relation ~ ' where 1 = 0 limit 0' %}
    {% set answers = ranking_metrics._answers_about(relation) %}
    {% if select not in answers %}
        {% set described = adapter.dispatch('describe_select', 'ranking_metrics')(select) if ranking_metrics._is_supported()
            else ranking_metrics.default__describe_select(select) %}
        {% do answers.update({select: dict(zip(described | map('lower'), described.values()))}) %}
    {% endif %}
    {% do return(answers[select]) %}
{% endmacro %}


{% macro default__describe_select(select) %}
    {% set types = {} %}
    {% for column in adapter.get_column_schema_from_query(select) %}
        {% do types.update({column.name: column.dtype}) %}
    {% endfor %}
    {% do return(types) %}
{% endmacro %}
