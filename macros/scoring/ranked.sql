{% macro ranked(results, k=10, columns=none, judgments=none, judgment_columns=none, segments=none) %}
    {% set plan = ranking_metrics._ranked_plan(results, k, columns, judgments, judgment_columns, segments, kwargs) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% do return(ranking_metrics._statement(ranking_metrics._ranked_ctes(plan), 'select * from rm_ranked_slots')) %}
{% endmacro %}
