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


{# A select of `rows`, which are mappings. `types` maps each column to the dialect's cast for it. #}
{% macro _select_constants(rows, types) %}
    {% set sql, columns = ranking_metrics._dialect(), [] %}
    {% for name, type in types.items() %}
        {% set values = [] %}
        {% for row in rows %}
            {% set value = row.get(name) %}
            {% do values.append(sql[type].format('null') if value is none else ranking_metrics._text(value) if type == 'text'
                else sql.date.format("'" ~ value ~ "'") if type == 'date' else value) %}
        {% endfor %}
        {% set choice = ranking_metrics._choice('constants.n', values) %}
        {% do columns.append((choice if type == 'date' else sql[type].format(choice)) ~ ' as ' ~ name) %}
    {% endfor %}
    {% do return('select\n        ' ~ ranking_metrics._lines(columns) ~ '\n    from ' ~ ranking_metrics._integers(rows | length, 'constants')) %}
{% endmacro %}
