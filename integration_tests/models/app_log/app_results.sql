{{ ranking_metrics.from_events(
    searches=ref('app_searches'),
    search_columns={'query_id': 'search_id', 'doc_ids': 'skus', 'unit': 'user_id'},
    events=ref('app_events'),
    event_columns={'query_id': 'search_id', 'doc_id': 'sku', 'action': 'event_name', 'unit': 'user_id', 'amount': 'price'},
    grades={'click': 1, 'purchase': 3},
    within_hours=24,
    keep=['query_text', 'ranker'],
) }}
