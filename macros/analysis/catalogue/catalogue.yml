version: 2

macros:
  - name: catalogue_metrics
    description: >
      A select with a row for each ranker, group and metric: coverage@k and gini@k of the catalogue, novelty@k if it has a
      popularity, and diversity@k if it has a category. Columns: ranker, the groups, metric, value, n_queries and n_invalid.
    arguments:
      - name: results
        type: any
        description: A ref(), a source() or the name of a CTE, with a row for each result. It needs no labels.
      - name: k
        type: int
        description: The cutoff, from 1 to 100,000. 10 by default.
      - name: columns
        type: optional[dict[string, string]]
        description: The roles of the results, as for query_metrics but without weight. doc_id is needed, and labels are ignored.
      - name: catalogue
        type: any
        description: A relation with a row for each item that could be shown.
      - name: catalogue_columns
        type: optional[dict[string, string]]
        description: A column or SQL expression for doc_id, and optionally for popularity (the share of users who know the item) and category.
      - name: group_by
        type: any
        description: A list of columns of the results, or a mapping of name to expression, each constant within a list. query_date stands for that role.
