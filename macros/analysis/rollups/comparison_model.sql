{% macro comparison_model(query_daily, surface=none) %}
    {% if not ranking_metrics._is_configured(surface, also_needs='baseline') %}
        {% do return(config(enabled=false)) %}
    {% endif %}
    {% do ranking_metrics._configure_table(apart=['rm_adjusted_tests']) %}
    {% set plan = ranking_metrics._model_plan(surface, reads_inputs=false) %}
    {% set days = ranking_metrics._whole_setting('window_days', surface, 1, 100000) %}
    {% set study = ranking_metrics._as_comparison(
        dict(ranking_metrics._model_study(plan, ranking_metrics._segment_groups()), family=['group_1'], n_looks=days),
        ranking_metrics._setting('baseline', surface),
        ranking_metrics._model_design(plan),
    ) %}
    {% set window = ranking_metrics._window(query_daily, surface) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% do ranking_metrics._guard_segments(plan, query_daily, window.range) %}
    {% set ctes = [ranking_metrics._segmented_ctes(plan, with_tiers=true)] + ranking_metrics._comparison_ctes(study, 'rm_segmented_rows', 'rm_stored') %}
    {% do return(ranking_metrics._over_window(plan, query_daily, window, ctes, 'rm_comparison')) %}
{% endmacro %}


{% macro _model_design(plan) %}
    {% do return(ranking_metrics._setting('design', plan.surface) or ('unpaired' if 'unit' in plan.roles else 'paired')) %}
{% endmacro %}
