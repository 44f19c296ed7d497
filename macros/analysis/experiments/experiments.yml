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

  - name: plan_experiment
    description: >
      A select with a row for each metric and number of weeks: what an experiment of that length could detect, judged from the
      newest whole days of the scores. Its columns are metric, metric_label, direction, per, weeks, n_units (of both arms),
      baseline_value, min_detectable_delta, min_detectable_relative and variance_reduction. The figures are null for a
      length that the scores do not cover.
    arguments:
      - name: scores
        type: any
        description: A table or a view of dated scores, such as a ref() of ranking_metrics__query_daily.
      - name: metrics
        type: optional[list[string]]
        description: The metrics to plan for, as for summarize. With a unit, lists is added.
      - name: measures
        type: any
        description: >
          Your own measures: names from the var ranking_metrics__measures, or a mapping of name to its settings, with total or sql.
      - name: weeks
        type: list[integer]
        description: The lengths to plan for, by default 1, 2 and 4.
      - name: share
        type: float
        description: The arm's share of the units, 0.5 by default. The baseline has the rest.
      - name: confidence
        type: float
        description: The experiment's confidence, 0.95 by default.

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
