version: 2

macros:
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
