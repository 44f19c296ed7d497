{{ ranking_metrics.summary_model(ref('app_query_daily'), surface='app') }}
