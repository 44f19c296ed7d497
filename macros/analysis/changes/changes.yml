version: 2

macros:
  - name: changes_model
    description: >
      The body of ranking_metrics__changes. Call it in a model of your own to have that table for a further surface.
    arguments: &of_a_surface
      - name: query_daily
        type: relation
        description: A ref() of the surface's per-query model.
      - name: surface
        type: optional[string]
        description: The name in this surface's vars, ranking_metrics__<surface>__<name>. None for the package's own models.

  - name: alerts_model
    description: >
      The body of ranking_metrics__alerts. Call it in a model of your own to have that table for a further surface.
    arguments: *of_a_surface

  - name: alert_series
    description: >
      A select with a row for each settled day of the window, ranker, metric and segment value: its value, the band that alerts
      hold it to, and a status, which is fine, alert, labels_stopped, scores_stopped, too_few_lists or too_little_history.
    arguments: *of_a_surface

  - name: explain_change
    description: >
      A select with the columns of ranking_metrics__changes for any two periods: how each mean changed, and how much of that
      comes from each segment value's quality and from its share of the traffic.
    arguments:
      - name: scores
        type: any
        description: The output of query_metrics with a query_date, as a ref(), a source() or the name of a CTE.
      - name: before
        type: list[string]
        description: The first and the last day of the earlier period.
      - name: after
        type: list[string]
        description: The first and the last day of the later period.
      - name: metrics
        type: optional[list[string]]
        description: Up to 100 names such as ap@10. By default ap, rr, ndcg, precision and hit at 10.
      - name: by
        type: any
        description: The segments, as a list of columns of the scores or a mapping of name to expression. The query key is always one.
      - name: measures
        type: any
        description: Numeric columns of the scores to treat as metrics too, as a list or as a mapping of column to label and direction.
      - name: confidence
        type: float
        description: The level of the intervals, 0.95 by default.
