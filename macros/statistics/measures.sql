{# Measures go by their number, from 1. They stay side by side in columns while rows are many, and become rows once rows are few. #}

{% macro _measure_columns(study, prefix='') %}
    {% set columns = [] %}
    {% for measure in study.measures %}
        {% do columns.append(ranking_metrics._measure_value(study, measure, prefix) ~ ' as measure_' ~ loop.index) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{# A column without bounds may be anything that a user computed. #}
{% macro _measure_value(study, measure, prefix) %}
    {% set value = study.sql.double.format(prefix ~ measure.column) %}
    {% do return(ranking_metrics._if_finite(value) if measure.bounds[0] is none else value) %}
{% endmacro %}


{#
    Templates by name, with those whose name holds {side} repeated for each side.
    {other} is the other side and {is_baseline} the side's number. What depends on the measure is left to fill in:
    {m} is its number, and {sign} a minus if lower is better.
#}
{% macro _for_sides(templates, sides) %}
    {% set filled = [] %}
    {% for name, template in templates.items() %}
        {% for side in (sides if '{side}' in name else ['']) %}
            {% do filled.append((
                name.format(side=side),
                template.format(side=side, other='' if side else 'base_', is_baseline=1 if side else 0, m='{m}', sign='{sign}')
            )) %}
        {% endfor %}
    {% endfor %}
    {% do return(dict(filled)) %}
{% endmacro %}


{# A select list with each template once for each side and measure: {'total': 'sum(x_{m})'} gives sum(x_1) as total_1, and so on. #}
{% macro _for_measures(study, templates, sides=none) %}
    {% set columns = [] %}
    {% for name, template in ranking_metrics._for_sides(templates, sides or ranking_metrics._sides(study)).items() %}
        {% for measure in study.measures %}
            {% do columns.append(template.format(m=loop.index, sign='-' if measure.direction == 'lower' else '') ~ ' as ' ~ name ~ '_' ~ loop.index) %}
        {% endfor %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{# Turns columns into rows: the template, filled in for the measure that a row of _measure_numbers stands for. #}
{% macro _of_measure(study, template) %}
    {% set choices = [] %}
    {% for number in range(1, study.measures | length + 1) %}
        {% do choices.append(template.format(m=number)) %}
    {% endfor %}
    {% do return(ranking_metrics._choice('measures.n', choices)) %}
{% endmacro %}


{% macro _measure_numbers(study) %}
    {% do return(ranking_metrics._integers(study.measures | length, 'measures')) %}
{% endmacro %}


{# The name, label or direction of the measure whose number is in the column `number`. #}
{% macro _measure_text(study, field, number='measure') %}
    {% set texts = [] %}
    {% for measure in study.measures %}
        {% do texts.append(ranking_metrics._text(measure[field])) %}
    {% endfor %}
    {% do return(study.sql.text.format(ranking_metrics._choice(number, texts))) %}
{% endmacro %}


{# The lowest (`end` 0) or highest (1) value of the measure whose number is in the column `number`, or null. #}
{% macro _measure_bound(study, end, number) %}
    {% set bounds = [] %}
    {% for measure in study.measures %}
        {% do bounds.append(study.sql.double.format('null' if measure.bounds[end] is none else measure.bounds[end])) %}
    {% endfor %}
    {% do return(ranking_metrics._choice(number, bounds)) %}
{% endmacro %}


{# A difference with the sign that makes it positive when it is an improvement. #}
{% macro _gain(study, difference, number='measure') %}
    {% set signs = [] %}
    {% for measure in study.measures %}
        {% do signs.append({'higher': '1', 'lower': '-1'}[measure.direction]) %}
    {% endfor %}
    {% do return(difference ~ (' * ' ~ ranking_metrics._choice(number, signs) if '-1' in signs else '')) %}
{% endmacro %}
