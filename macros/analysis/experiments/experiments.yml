version: 2

macros:
  - name: experiments_model
    description: >
      The body of ranking_metrics__experiments. Call it in a model of your own to have that table for a further surface.
    arguments:
      - &query_daily
        name: query_daily
        type: relation
        description: A ref() of the surface's per-query model.
      - &surface
        name: surface
        type: optional[string]
        description: The name in this surface's vars, ranking_metrics__<surface>__<name>. None for the package's own models.

  - name: experiment_days_model
    description: >
      The body of ranking_metrics__experiment_days. Call it in a model of your own to have that table for a further surface.
    arguments:
      - *query_daily
      - *surface

  - name: interleaving
    description: >
      A select with a row for each group and each ranker that was interleaved with the baseline: its wins, ties and losses,
      and its preference with an interval, a p-value and a verdict.
    arguments:
      - name: results
        type: any
        description: The results, as a ref(), a source() or the name of a CTE.
      - name: baseline
        type: string
        description: The team to compare the others with.
      - name: columns
        type: optional[dict[string, string]]
        description: The SQL for each role, as for query_metrics. The role team is the ranker that a row came from.
      - name: group_by
        type: list[string]
        description: Columns of the results that are constant within a list.
      - name: confidence
        type: float
        description: The level of the interval and the verdict, 0.95 by default.
      - name: rankers
        type: optional[list[string]]
        description: The teams to compare with the baseline. By default, every other team.
