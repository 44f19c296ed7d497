version: 2

macros:
  - name: diagnostics_model
    description: The whole body of a model like `ranking_metrics__diagnostics`, with its configuration.
    arguments:
      - &query_daily
        name: query_daily
        type: relation
        description: A `ref()` to the model that `query_daily_model` makes for the same surface.
      - &surface
        name: surface
        type: optional[string]
        description: A further surface, whose vars are `ranking_metrics__<surface>__<name>`. Without it, the package's own vars apply.
      - name: experiments
        type: optional[string]
        description: For a further surface that has experiments, the name of their model, if it is not `<surface>_experiments`.

  - name: label_queue_model
    description: The whole body of a model like `ranking_metrics__label_queue`, with its configuration. The surface must map `doc_id`.
    arguments:
      - *query_daily
      - *surface

  - name: explain
    description: >
      An operation that prints one list rank by rank, with what each rank adds to a metric and the relevant documents that were
      missed. It finds the list in the per-query table and scores its raw rows again.
    arguments:
      - name: query_id
        type: any
        description: The list's id, as a whole number or as text. Quote text that looks like a number, such as "007".
      - name: ranker
        type: optional[string]
        description: Needed if several rankers have a list with this id.
      - name: query_date
        type: optional[string]
        description: A day written as 2026-01-31. Needed if several days have a list with this id.
      - name: metric
        type: optional[string]
        description: Any metric, stored or not. By default the first of those configured.
      - *surface
      - name: query_daily
        type: optional[string]
        description: With `surface`, the name of that surface's per-query model.
