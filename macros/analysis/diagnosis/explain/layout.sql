{# What explain prints. #}

{% macro _explanation_lines(explanation) %}
    {% set metric, score, stored = explanation.metric, explanation.score, explanation.stored_score %}
    {% set lines = [
        explanation.list,
        metric.name ~ (' has no value, so the list is left out of its means.' if score is none else ' = %.4f' % score),
        metric.words,
        'Status: ' ~ explanation.status ~ '. Results shown: ' ~ explanation.n_results ~ '. Relevant documents known (R): ' ~ explanation.n_relevant ~ '.',
    ] %}
    {% if stored is not none and (score is none or (score - stored) | abs > 1e-9 * [stored, 1] | max) %}
        {% do lines.append('The stored score is %.4f: the rows, labels or settings have changed since the list was scored.' % stored) %}
    {% endif %}

    {% set ranks = [] %}
    {% for slot in explanation.slots %}
        {% do ranks.append([
            slot.rank,
            ranking_metrics._shown_id(slot.doc_id),
            '-' if slot.grade is none else ranking_metrics._short_number(slot.grade),
            '-' if slot.contribution is none else '%.4f' % slot.contribution,
            'repeats rank ' ~ slot.repeats if slot.repeats else 'relevant' if slot.is_relevant else 'unjudged' if slot.grade is none else '',
        ]) %}
    {% endfor %}
    {% if ranks %}
        {% do lines.extend([''] + ranking_metrics._aligned([['rank', 'doc_id', 'grade', 'contribution', '']] + ranks)) %}
    {% endif %}

    {% set missed, most = [], 20 %}
    {% for document in explanation.missed[:most] %}
        {% do missed.append([
            ranking_metrics._shown_id(document.doc_id),
            ranking_metrics._short_number(document.grade),
            'at rank ' ~ document.rank if document.rank else 'not shown'
        ]) %}
    {% endfor %}
    {% set count = explanation.missed | length %}
    {% do lines.extend(['', 'Relevant documents missed: ' ~ count ~ (', of which the ' ~ most ~ ' with the highest grades are' if count > most else '')]) %}
    {% do return(lines + (ranking_metrics._aligned([['doc_id', 'grade', '']] + missed) if missed else [])) %}
{% endmacro %}


{% macro _aligned(rows) %}
    {% set widths, lines = [], [] %}
    {% for column in zip(*rows) %}
        {% do widths.append(column | map('string') | map('length') | max) %}
    {% endfor %}
    {% for row in rows %}
        {% set cells = [] %}
        {% for cell, width in zip(row, widths) %}
            {% do cells.append((cell | string).ljust(width)) %}
        {% endfor %}
        {% do lines.append((cells | join('  ')).rstrip()) %}
    {% endfor %}
    {% do return(lines) %}
{% endmacro %}


{# Quotes show a stray space, and escapes keep a control character from acting on the terminal. #}
{% macro _shown_id(id) %}
    {% do return('-' if id is none else id if id and id == id.strip() and id.isprintable() else ranking_metrics._quoted(id)) %}
{% endmacro %}


{# A list prints its text in quotes and with escapes. #}
{% macro _quoted(value) %}
    {% do return(([value | string] | string)[1:-1]) %}
{% endmacro %}
