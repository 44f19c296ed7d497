{# Checks of single settings. Each message names what was given and what is allowed. #}

{% macro _fail(message) %}
    {% do exceptions.raise_compiler_error('ranking_metrics: ' ~ message) %}
{% endmacro %}


{% macro _refuse(name, given, allowed) %}
    {% set shown = "'" ~ given ~ "'" if given is string else given | string %}
    {% do ranking_metrics._fail(name ~ ' is ' ~ shown | truncate(200) ~ ', but must be ' ~ allowed ~ '.') %}
{% endmacro %}


{% macro _one_of(name, given, allowed) %}
    {% if given not in allowed %}
        {% do ranking_metrics._refuse(name, given, 'one of: ' ~ allowed | join(', ')) %}
    {% endif %}
    {% do return(given) %}
{% endmacro %}


{% macro _known_names(kind, given, allowed) %}
    {% for name in given if name not in allowed %}
        {% do ranking_metrics._fail('unknown ' ~ kind ~ " '" ~ name ~ "'. Allowed: " ~ allowed | join(', ') ~ '.') %}
    {% endfor %}
{% endmacro %}


{# Numbers may come as text, as they do from env_var(). #}
{% macro _whole_number(name, given, low, high) %}
    {% if not modules.re.fullmatch('-?[0-9]{1,18}', given | string) or given | int < low or given | int > high %}
        {% set range = modules.re.sub('(\\d)(?=(?:\\d{3})+\\b)', '\\1,', low ~ ' to ' ~ high) %}
        {% do ranking_metrics._refuse(name, given, 'a whole number from ' ~ range) %}
    {% endif %}
    {% do return(given | int) %}
{% endmacro %}


{% macro _number(name, given, above=none, below=none) %}
    {% set text = given | string | trim %}
    {% set value = text | float if modules.re.fullmatch('[-+]?(?:[0-9]+\\.?[0-9]*|\\.[0-9]+)(?:[eE][-+]?[0-9]+)?$', text) else none %}
    {% set low, high = (-1e100 if above is none else above), (1e100 if below is none else below) %}
    {% if value is none or value <= low or value >= high %}
        {% set range = '' if above is none else ' above ' ~ above ~ ' and below ' ~ below %}
        {% do ranking_metrics._refuse(name, given, 'a number' ~ range) %}
    {% endif %}
    {% do return(value | int if value == value | int and value | abs < 1e9 else value) %}
{% endmacro %}


{# YAML reads on, off, yes and no as booleans, so what the user typed is lost. #}
{% macro _plain_name(setting, given) %}
    {% if given is boolean or (given is not string and given is not number) or given == '' %}
        {% do ranking_metrics._refuse(setting, given, "a name. Put one such as 'off' or 'true' in quotes") %}
    {% endif %}
    {% do return(given | string) %}
{% endmacro %}


{# One name stands for a list of one. #}
{% macro _names(name, given) %}
    {% set names = [given] if given is string else given %}
    {% if names is mapping or names is not sequence or names | reject('string') | list %}
        {% do ranking_metrics._refuse(name, given, 'a list of names') %}
    {% endif %}
    {% do return(names | list) %}
{% endmacro %}


{% macro _as_list(given) %}
    {% do return([] if given is none else given | list if given is iterable and given is not string else [given]) %}
{% endmacro %}


{% macro _relation(name, given) %}
    {% if not ((given is string and given | trim) or (given is defined and given.identifier is defined)) %}
        {% do ranking_metrics._refuse(name, given if given is defined else none, 'a ref(), a source() or the name of a CTE') %}
    {% endif %}
    {% do return(given) %}
{% endmacro %}
