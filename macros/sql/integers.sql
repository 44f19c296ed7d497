{# Rows that stand for a few constants are numbers, and a case looks each up. A union of them would be a select for each. #}

{# A table for a from clause, whose column n runs from 1 to `count`. #}
{% macro _integers(count, alias) %}
    {% set sql = ranking_metrics._dialect() %}
    {% do return(
        sql.integers.format(count, alias) if sql.integers
        else '(select ' ~ sql.integer.format('generated_number') ~ ' as n from (' ~ ranking_metrics._one_line(dbt.generate_series([count, 2] | max))
            ~ ') as series where generated_number <= ' ~ count ~ ') as ' ~ alias
    ) %}
{% endmacro %}


{# The first of `choices` where `number` is 1, the second where it is 2, and so on. #}
{% macro _choice(number, choices) %}
    {% set branches = [] %}
    {% for choice in choices %}
        {% do branches.append('when ' ~ loop.index ~ ' then ' ~ choice) %}
    {% endfor %}
    {% do return('case ' ~ number ~ ' ' ~ branches | join(' ') ~ ' end') %}
{% endmacro %}
