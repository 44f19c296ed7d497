{% macro experiment_days_model(query_daily, surface=none) %}
    {% do return(ranking_metrics._experiment_model(query_daily, surface, ranking_metrics._experiment_day_ctes, 'rm_daily_answers')) %}
{% endmacro %}


{% macro _experiment_day_ctes(plan, experiments) %}
    {% set study = ranking_metrics._experiment_study(plan, experiments, ranking_metrics._model_study(plan).confidence, every_day=true) %}
    {% set answers %}
{% call ranking_metrics._cte('rm_arm_results', 'An arm and a metric, as they stood after a day.') %}
    select
        {{ ranking_metrics._lines(
            ranking_metrics._each('experiments.{0}', ['experiment', 'experiment_name', 'deciding_metric', 'digest'])
            + ranking_metrics._each('found.{0}', ['arm', 'segment', 'observed_on', 'estimate', 'ci_low', 'ci_high'])
            + ranking_metrics._experiment_measure_columns(study, 'found.measure')
        ) }},
        case when found.r is null then 'ended' else 'running' end as state,
        {{ ranking_metrics._experiment_verdict() }} as verdict
    from rm_verdicts as found
    inner join rm_experiments as experiments on found.experiment = experiments.experiment
    left join rm_splits as splits on found.experiment = splits.experiment and found.observed_on = splits.observed_on and splits.arm_number = 1
    left join rm_silences as silences
        on found.experiment = silences.experiment and found.arm = silences.arm and silences.place = 1 and found.observed_on >= silences.known_on
    where {{ ranking_metrics._is_reported(study, 'found.measure') }}
{% endcall %},

{{ ranking_metrics._decision_ctes(['experiment', 'arm', 'observed_on']) | trim }},

{% call ranking_metrics._cte('rm_daily_answers', 'The same, under the names of the table.') %}
    select
        experiment_name as experiment,
        arm,
        metric,
        observed_on as query_date,
        estimate as delta,
        ci_low,
        ci_high,
        verdict,
        {{ study.sql.text.format('decision') }} as decision,
        digest as _inputs
    from rm_decisions
{% endcall %}
    {% endset %}
    {% do return(ranking_metrics._experiment_ctes(plan, study) + ranking_metrics._experiment_check_ctes(plan, study) + [answers]) %}
{% endmacro %}
