{#
    dbt cannot list the vars that are set, so the likely misspellings of each setting are looked up one by one. A surface's
    first model does that as it runs. Without `results` it never runs, so that one name is checked while parsing.
#}
{% macro _warn_of_misspelt_vars(surface) %}
    {% if execute %}
        {% set names = ranking_metrics._default_settings() | list + ranking_metrics._default_options() | list %}
    {% else %}
        {% set names = ['results'] if ranking_metrics._setting('results', surface) is none else [] %}
    {% endif %}

    {% set prefixes = ['ranking_metrics__', 'ranking_metrics_', 'ranking_metric__', 'ranking_metric_'] %}
    {% set scopes = [surface ~ '__', surface ~ '_'] if surface else [''] %}
    {% for name in names %}
        {% set meant = ranking_metrics._var_name(name, surface) %}
        {% for spelling in ranking_metrics._spellings(name) %}
            {% for scope in scopes %}
                {# For a surface called `judgment`, judgment_columns is a setting of the first surface, and no slip. #}
                {% for prefix in prefixes if not (surface and scope ~ spelling in names) %}
                    {% set given = prefix ~ scope ~ spelling %}
                    {% if given != meant and var.has_var(given) %}
                        {% do exceptions.warn('ranking_metrics: the var ' ~ given ~ ' is ignored. Did you mean ' ~ meant ~ '?') %}
                    {% endif %}
                {% endfor %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{# A name as it is and with one word's plural made singular or the reverse, each also with the British `judgement`. #}
{% macro _spellings(name) %}
    {% set words, spellings = name.split('_'), [name] %}
    {% for word in words %}
        {% set other = word[:-1] if word.endswith('s') else word ~ 's' %}
        {% do spellings.append((words[:loop.index0] + [other] + words[loop.index:]) | join('_')) %}
    {% endfor %}
    {% do return((spellings + spellings | map('replace', 'judgment', 'judgement') | list) | unique | list) %}
{% endmacro %}
