{{ ranking_metrics.queries_model(ref('ranking_metrics', 'ranking_metrics__query_daily')) }}
