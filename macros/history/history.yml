version: 2

macros:
  - name: query_daily_model
    description: >
      The body of ranking_metrics__query_daily, with its configuration. A run scores the days that are due and keeps the rest.
      Call it in a model of your own to have that table for a further surface.
    arguments:
      - &surface
        name: surface
        type: optional[string]
        description: The name in this surface's vars, ranking_metrics__<surface>__<name>. None for the package's own models.

  - name: daily_model
    description: >
      The body of ranking_metrics__daily, with its configuration. A run rolls up the days that the per-query table has gained
      or changed, and removes those that it has lost. Call it in a model of your own to have that table for a further surface.
    arguments:
      - name: query_daily
        type: relation
        description: A ref() of the surface's per-query model.
      - *surface

  - name: test_no_unscored_days
    description: >
      Names the backfill that scores the source's older days which have no scores. Warns, unless the var test_severity is error.

  - name: forget_days
    description: >
      Deletes a range of days from the incremental tables. Run it with dbt run-operation.
      The scores of a day whose raw rows have expired cannot be made again.
    arguments:
      - name: start
        type: string
        description: The first day to delete, as 2026-01-31.
      - name: end
        type: string
        description: The last day to delete.
      - name: models
        type: optional[list[string]]
        description: The names of a further surface's per-query and daily models. By default, the package's own two.
