{#
    Arrays of ids, through the dialect's entry `arrays`:

    as_json     JSON text, whether {0} is an array, JSON or already the text of it
    from_json   the array of texts in the JSON text {0}. Anything but an array fails the query, or it would pass for an empty one
    length      the number of elements; for a null array, null or below 1
    join        what follows a table in `from`, to give a row for each element of its array {0}, and one row if there is none
    element     in that select, the element
    position    in that select, its place from 1. Both are null in the row of an empty or null array
#}

{# A value as an array. Unless its `family` is known to be one, it goes by way of JSON, and its elements become text. #}
{% macro _as_array(sql, value, family) %}
    {% if family and ranking_metrics._is_array(family) %}
        {% do return(value) %}
    {% endif %}
    {% set text = value if family == 'text' else sql.arrays.as_json.format(value) %}
    {% do return(sql.arrays.from_json.format('coalesce(nullif(nullif(trim(' ~ text ~ "), ''), 'null'), '[]')")) %}
{% endmacro %}
