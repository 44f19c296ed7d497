{# Of four items, one list shows a and b, and another c and a. #}
{% if ranking_metrics._configure_self_test() %}
{{ ranking_metrics._wrong_answers(
    'catalogue',
    {
        'example_results': ranking_metrics._example_rows(
            ['query_id', 'rank', 'doc_id'], [[1, 1, 'a'], [1, 2, 'b'], [2, 1, 'c'], [2, 2, 'a']]
        ),
        'example_items': ranking_metrics._example_rows(
            ['doc_id', 'popularity', 'category'], [['a', 0.5, 'x'], ['b', 0.125, 'x'], ['c', 0.25, 'y'], ['d', 1, 'y']]
        ),
        'variety': ranking_metrics.catalogue_metrics(
            'example_results', k=2, catalogue='example_items', catalogue_columns={'popularity': 'popularity', 'category': 'category'}
        ),
    },
    subject=['metric'],
    quantities=['value'],
) }}
{% endif %}
