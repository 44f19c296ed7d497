{# A number as it is printed for people: a whole one as it is, any other to four places after its leading zeros. #}
{% macro _short_number(given) %}
    {% set value = given | float %}
    {% set decimals = '%.300f' % (value | abs) %}
    {% set zeros = decimals[2:] | length - decimals[2:].lstrip('0') | length if value | abs < 1 else 0 %}
    {% do return(given | int if given == given | int else value | round(zeros + 4)) %}
{% endmacro %}


{# The warehouse's numbers arrive as decimals. #}
{% macro _float_or_none(value) %}
    {% do return(none if value is none else value | float) %}
{% endmacro %}
