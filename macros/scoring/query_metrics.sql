{% macro query_metrics(results, metrics=none, columns=none, judgments=none, judgment_columns=none, segments=none, measures=none) %}
    {% set plan = ranking_metrics._plan(results, metrics, columns, judgments, judgment_columns, segments, kwargs, measures) %}
    {% do return(ranking_metrics._select_scores(plan)) %}
{% endmacro %}
