{{ ranking_metrics.query_daily_model(surface='app') }}
