{% macro experiment_days_model(query_daily, surface=none) %}
    {% if not ranking_metrics._is_configured(surface, also_needs='experiments') %}
        {% do return(config(enabled=false)) %}
    {% endif %}
    {% do ranking_metrics._configure_table() %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% set plan = ranking_metrics._model_plan(surface, reads_inputs=false) %}
    {% do return(ranking_metrics._select_experiments(plan, query_daily, ranking_metrics._experiment_day_ctes(plan), 'rm_daily_answers')) %}
{% endmacro %}


{% macro _experiment_day_ctes(plan) %}
    {% set study = ranking_metrics._experiment_study(plan, every_day=true) %}
    {% set answers %}
{% call ranking_metrics._cte('rm_daily_answers', 'An arm and a metric, as they stood after a day.') %}
    select
        experiments.experiment_name as experiment,
        found.arm,
        {{ ranking_metrics._measure_text(study, 'name', 'found.measure') }} as metric,
        found.observed_on as query_date,
        found.estimate as delta,
        found.ci_low,
        found.ci_high,
        {{ ranking_metrics._experiment_verdict() }} as verdict,
        experiments.digest as _inputs
    from rm_verdicts as found
    inner join rm_experiments as experiments on found.experiment = experiments.experiment
    left join rm_splits as splits on found.experiment = splits.experiment and found.observed_on = splits.observed_on
    left join rm_silences as silences
        on found.experiment = silences.experiment and found.arm = silences.arm and silences.place = 1 and found.observed_on >= silences.known_on
{% endcall %}
    {% endset %}
    {% do return(ranking_metrics._experiment_ctes(plan, study) + [answers]) %}
{% endmacro %}
