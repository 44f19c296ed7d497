{% macro changes_model(query_daily, surface=none) %}
    {% if not ranking_metrics._is_configured(surface) %}
        {% do return(config(enabled=false)) %}
    {% endif %}
    {% do ranking_metrics._configure_table() %}
    {% set plan = ranking_metrics._model_plan(surface, reads_inputs=false) %}
    {% set study, length = ranking_metrics._model_study(plan), ranking_metrics._whole_setting('change_days', surface, 1, 100000) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}

    {% set window = ranking_metrics._settled_window(query_daily, surface) %}
    {% do ranking_metrics._guard_segments(plan, query_daily, window.range) %}
    {% set days = window.days | reverse | list %}
    {# Until there is a day before the newest period, nothing is read. #}
    {% set periods = [(days[:2 * length][-1], days[length]), (days[length - 1], days[0])] if days | length > length else none %}
    {% set segments = ranking_metrics._stored_segments(plan) %}
    {% set stored = ranking_metrics._stored_scores_cte(
        plan, query_daily, ranking_metrics._stored_columns(plan, query_daily), ranking_metrics._in_ranges('query_date', periods or [])
    ) %}
    {% do return(ranking_metrics._statement(
        [stored] + ranking_metrics._change_ctes(study, 'rm_stored', segments, periods or [(ranking_metrics._today(), ranking_metrics._today())] * 2),
        'select * from rm_changes'
    )) %}
{% endmacro %}
