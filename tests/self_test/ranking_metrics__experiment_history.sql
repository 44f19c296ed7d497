{# An experiment day by day: a confidence sequence, and then the fixed test. #}
{% if ranking_metrics._configure_self_test() %}
{{ ranking_metrics._wrong_answers(
    'experiment_days',
    ranking_metrics._example_experiment(ranking_metrics._experiment_day_ctes, 'rm_daily_answers'),
    subject=['metric', 'query_date'],
    quantities=['delta', 'ci_low'],
) }}
{% endif %}
