{# The paired t-test and Holm's correction. #}
{% if ranking_metrics._configure_self_test() %}
{{ ranking_metrics._wrong_answers(
    'comparisons',
    {
        'scores': ranking_metrics._example_scores(['ndcg']),
        'dated_scores': 'select scores.*, ' ~ ranking_metrics._dialect().date.format('null') ~ ' as query_date from scores',
        'compared': ranking_metrics.compare('dated_scores', baseline='old', metrics=['ndcg']),
    },
    subject=['ranker'],
    quantities=['delta', 'p_value', 'p_adjusted', 'wins', 'ties', 'losses'],
) }}
{% endif %}
