{# SQL for a sentence in which {column:form} stands for a value. The forms are count, percent, score, day and text. #}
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
                else ranking_metrics._score_digits(value) if form == 'score'
                else ranking_metrics._digits(value, {'count': 0}[form])
            ) %}
        {% endif %}
    {% endfor %}
    {% do return(dbt.concat(pieces)) %}
{% endmacro %}


{# Three decimals, or six for a rare event's rate, which three would show as 0. #}
{% macro _score_digits(value) %}
    {% set size = 'abs(' ~ value ~ ')' %}
    {% do return([
        'case when ' ~ value ~ " <= -0.0000005 then '-' else '' end",
        'case when ' ~ size ~ ' between 0.0000005 and 0.0005 then ' ~ dbt.concat(ranking_metrics._digits(size, 6))
        ~ ' else ' ~ dbt.concat(ranking_metrics._digits(size, 3)) ~ ' end',
    ]) %}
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
