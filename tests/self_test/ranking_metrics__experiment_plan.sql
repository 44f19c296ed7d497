{# What a week of the example's users could detect. #}
{% if ranking_metrics._configure_self_test() %}
{{ ranking_metrics._wrong_answers(
    'experiment_plan',
    {
        'dated_scores': ranking_metrics._example_users().dated_scores,
        'planned': ranking_metrics._select_plan(
            'dated_scores', ranking_metrics._example_experiment_metrics(), [1], 0.5, 0.95, ['2026-03-01', '2026-03-02', '2026-03-08'], true
        ) if execute else ranking_metrics._unrendered(),
    },
    subject=['metric'],
    quantities=['min_detectable_delta'],
) }}
{% endif %}
