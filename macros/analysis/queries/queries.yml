version: 2

macros:
  - name: worst_queries
    description: >
      A select of the query keys that lose the most, for each ranker, group and metric, with the columns of
      ranking_metrics__queries apart from previous_value and the window. Where a metric has no best value, as DCG and
      your own measures have none, a key loses what it falls short of its ranker's mean in the group.
    arguments:
      - name: scores
        type: any
        description: The output of query_metrics, as a ref(), a source() or the name of a CTE. It must hold the metrics.
      - name: metrics
        type: optional[list[string]]
        description: Up to 100 names such as ap@10. By default ap, rr, ndcg, precision and hit at 10.
      - name: group_by
        type: list[string]
        description: Columns of the scores. The ranker is always one.
      - name: limit
        type: int
        description: The most keys for each ranker, group and metric, 1,000 by default.
      - name: measures
        type: any
        description: Further numeric columns of the scores, as for summarize.
      - name: has_judgments
        type: optional[bool]
        description: >
          Whether the labels came from judgments. If so, a key with nothing relevant loses nothing. If not, a search without a
          click missed one document. By default, whether the var ranking_metrics__judgments is set.
      - name: rbp_persistence
        type: optional[float]
        description: As the scores were made with. By default the var of that name, or 0.8.

  - name: queries_model
    description: >
      The body of ranking_metrics__queries. Call it in a model of your own to have that table for a further surface.
    arguments:
      - name: query_daily
        type: relation
        description: A ref() of the surface's per-query model.
      - name: surface
        type: optional[string]
        description: The name in this surface's vars, ranking_metrics__<surface>__<name>. None for the package's own models.
