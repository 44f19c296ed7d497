{% macro explain_change(scores, before=none, after=none, metrics=none, by=[], measures=none, confidence=0.95) %}
    {% do ranking_metrics._known_names('argument', kwargs, ['before', 'after', 'metrics', 'by', 'measures', 'confidence']) %}
    {% set study = ranking_metrics._call_study(scores, metrics, measures, [], 'list', 0, confidence, 0, {}) %}
    {% set names = by if by is mapping else ranking_metrics._names('by', by or []) | reject('equalto', 'query_key') | list %}
    {% set segments = ranking_metrics._named_columns('by', 'segment', names, ['all', 'ranker', 'query_key']) %}
    {% set periods = [ranking_metrics._period('before', before), ranking_metrics._period('after', after)] %}
    {% if periods[0][1] >= periods[1][0] %}
        {% do ranking_metrics._refuse('after', periods[1] | join(' to '), 'a period that starts when before has ended (' ~ periods[0][1] ~ ')') %}
    {% endif %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}

    {% set needed = ['query_date'] + ([] if by is mapping else segments.values() | list) %}
    {% do ranking_metrics._inspect_scores(dict(study, groups=dict(zip(needed, needed))), scores) %}
    {% set values = ranking_metrics._each(ranking_metrics._role_value(study.sql, 'name', '{0}'), segments.values()) %}
    {% do return(ranking_metrics._statement(
        ranking_metrics._change_ctes(study, scores, dict(zip(segments, values)), periods), 'select * from rm_changes'
    )) %}
{% endmacro %}


{% macro _period(name, given) %}
    {% if given is not sequence or given is string or given is mapping or given | length != 2 %}
        {% do ranking_metrics._refuse(name, given, "a first and a last day, such as ['2026-03-01', '2026-03-07']") %}
    {% endif %}
    {% do return(ranking_metrics._day_range('the first day of ' ~ name, given[0], 'the last day of ' ~ name, given[1])) %}
{% endmacro %}
