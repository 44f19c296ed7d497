version: 2

macros:
  - name: summary_model
    description: >
      The body of ranking_metrics__summary. Call it in a model of your own to have that table for a further surface.
    arguments:
      - &query_daily
        name: query_daily
        type: relation
        description: A ref() of the surface's per-query model.
      - &surface
        name: surface
        type: optional[string]
        description: The name in this surface's vars, ranking_metrics__<surface>__<name>. None for the package's own models.

  - name: comparison_model
    description: >
      The body of ranking_metrics__comparison. Call it in a model of your own to have that table for a further surface.
    arguments:
      - *query_daily
      - *surface

  - name: movers_model
    description: >
      The body of ranking_metrics__movers. Call it in a model of your own to have that table for a further surface.
    arguments:
      - *query_daily
      - *surface

  - name: definitions_model
    description: >
      The body of ranking_metrics__definitions. Call it in a model of your own to have that table for a further surface.
    arguments:
      - *query_daily
      - *surface
