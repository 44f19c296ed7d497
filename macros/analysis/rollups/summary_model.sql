{% macro summary_model(query_daily, surface=none) %}
    {% if not ranking_metrics._is_configured(surface) %}
        {% do return(config(enabled=false)) %}
    {% endif %}
    {% do ranking_metrics._configure_table() %}
    {% set plan = ranking_metrics._model_plan(surface, reads_inputs=false) %}
    {% set study = ranking_metrics._model_study(plan, ranking_metrics._segment_groups()) %}
    {% set window = ranking_metrics._window(query_daily, surface) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% do ranking_metrics._guard_segments(plan, query_daily, window.range) %}
    {% set ctes = [ranking_metrics._segmented_ctes(plan, with_tiers=true)] + ranking_metrics._summary_ctes(study, 'rm_segmented_rows') %}
    {% do return(ranking_metrics._over_window(plan, query_daily, window, ctes, 'rm_summary')) %}
{% endmacro %}
