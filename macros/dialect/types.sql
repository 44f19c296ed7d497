{# What the engines' names for types mean. #}

{# `integer`, `text`, `boolean`, `date` or `timestamp` for types that mix freely in comparisons; otherwise the type's own name. #}
{% macro _type_family(type) %}
    {% set name = modules.re.sub('^(?:(?:nullable|lowcardinality)\\()+|\\)+$', '', type | lower) %}
    {% set families = {
        'integer': 'u?(?:tiny|small|big)?int(?:eger|8|16|32|64)?|long',
        'text': 'text|string|(?:varchar|character varying)(?:\\(\\d+)?',
        'boolean': 'bool(?:ean)?',
        'date': 'date(?:32)?',
        'timestamp': '(?:datetime|timestamp).*',
    } %}
    {% for family, pattern in families.items() if modules.re.fullmatch('(?:' ~ pattern ~ ')$', name) %}
        {% do return(family) %}
    {% endfor %}
    {% do return(name) %}
{% endmacro %}


{# Whether a type's family is a native array, under any engine's name for it. #}
{% macro _is_array(family) %}
    {% do return(family.endswith(']') or modules.re.search('^array(?:$|[(<])', family) is not none) %}
{% endmacro %}


{#
    Whether a type's family holds other values: an array, a struct, a map or JSON, under any engine's name for it.
    A variant does not count: it is what Snowflake's flatten gives for a plain id, and its text is that id.
#}
{% macro _is_nested(family) %}
    {% set kinds = 'array|list|struct|record|row|tuple|nested|map|dict|hstore|object|jsonb?|vector' %}
    {% do return(family.endswith(']') or modules.re.search('^(?:' ~ kinds ~ ')(?:_type)?(?:$|[(<])', family) is not none) %}
{% endmacro %}


{# The type family of each selected column. DuckDB's and BigQuery's adapters list a struct's fields in its place, as `name.field`. #}
{% macro _column_families(relation, columns='*') %}
    {% set families = {} %}
    {% for name, type in ranking_metrics._describe(relation, columns).items() %}
        {% do families.update({name.split('.')[0]: 'struct' if '.' in name else ranking_metrics._type_family(type)}) %}
    {% endfor %}
    {% do return(families) %}
{% endmacro %}
