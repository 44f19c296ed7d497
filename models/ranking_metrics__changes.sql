{{ ranking_metrics.changes_model(ref('ranking_metrics', 'ranking_metrics__query_daily')) }}
