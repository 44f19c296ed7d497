{{ ranking_metrics.experiment_days_model(ref('ranking_metrics', 'ranking_metrics__query_daily')) }}
