{# Every metric and a measure, on runs with tied scores and on graded, negative and missing labels. #}
{% if ranking_metrics._configure_self_test() %}
{% set metrics = ranking_metrics._example_metrics() %}
{{ ranking_metrics._wrong_answers(
    'metrics',
    {'scores': ranking_metrics._example_scores(metrics, {'top_score': {'sql': 'max(score)'}})},
    subject=['ranker', 'query_id'],
    quantities=ranking_metrics._metrics(metrics) | map(attribute='column') | list + ['top_score'],
) }}
{% endif %}
