exposures:
  - name: ranking_quality
    label: Ranking quality
    type: dashboard
    description: The page that `ranking-metrics report` writes. `dbt build --select +exposure:ranking_quality` builds what it reads.
    owner: {name: search_example}
    depends_on:
      - ref('ranking_metrics', 'ranking_metrics__summary')
      - ref('ranking_metrics', 'ranking_metrics__daily')
      - ref('ranking_metrics', 'ranking_metrics__comparison')
      - ref('ranking_metrics', 'ranking_metrics__movers')
      - ref('ranking_metrics', 'ranking_metrics__diagnostics')
      - ref('ranking_metrics', 'ranking_metrics__definitions')
      - ref('ranking_metrics', 'ranking_metrics__changes')
      - ref('ranking_metrics', 'ranking_metrics__alerts')
      - ref('ranking_metrics', 'ranking_metrics__queries')
      - ref('ranking_metrics', 'ranking_metrics__experiments')
      - ref('ranking_metrics', 'ranking_metrics__experiment_days')
