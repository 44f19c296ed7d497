{# SQL for a sentence in which {column:form} stands for a value. The forms are count, percent, score, signed (a score that may be negative), day and text. #}
{% macro _sentence(template, figure=none) %}
    {% set pieces = [] %}
    {% for part in template.replace('}', '{').split('{') %}
        {% if loop.index is odd %}
            {% do pieces.extend([ranking_metrics._text(part)] if part else []) %}
        {% else %}
            {% set column, form = part.split(':') %}
            {% set value = figure if column == 'figure' else column %}
            {% do pieces.extend(
                [value] if form == 'text'
                else [ranking_metrics._dialect().text.format(value)] if form == 'day'
                else ranking_metrics._digits('100 * ' ~ value, 1) + ["'%'"] if form == 'percent'
                else ['case when ' ~ value ~ " < 0 then '-' else '' end"] + ranking_metrics._digits('abs(' ~ value ~ ')', 4) if form == 'signed'
                else ranking_metrics._digits(value, {'count': 0, 'score': 4}[form])
            ) %}
        {% endif %}
    {% endfor %}
    {% do return(dbt.concat(pieces)) %}
{% endmacro %}


{# The pieces of text of a number from 0 to 1e14, rounded. Engines agree on how they write integers, and on nothing else. #}
{% macro _digits(value, places) %}
    {% set sql, scale = ranking_metrics._dialect(), 10 ** places %}
    {% set scaled = 'floor(least(' ~ sql.double.format(value) ~ ', 1e14)' ~ (' * ' ~ scale if places else '') ~ ' + 0.5)' %}
    {% if not places %}
        {% do return([sql.text.format(sql.integer.format(scaled))]) %}
    {% endif %}
    {% do return([
        sql.text.format(sql.integer.format('floor(' ~ scaled ~ ' / ' ~ scale ~ ')')),
        "'.'",
        'substring(' ~ sql.text.format(scale ~ ' + mod(' ~ sql.integer.format(scaled) ~ ', ' ~ scale ~ ')') ~ ', 2)',
    ]) %}
{% endmacro %}
