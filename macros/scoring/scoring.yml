version: 2

macros:
  - name: query_metrics
    description: >
      A select with a row for each list: its keys and segments, status, problem, n_results, n_relevant and a column for each
      metric. With judgments the default metrics include recall@10 and judged@10. Options go by keyword: min_grade, tie_break,
      population, repeated_docs, if_no_relevant, if_unjudged, max_grade and rbp_persistence.
    arguments:
      - &results
        name: results
        type: any
        description: A ref(), a source() or the name of a CTE, with a row for each result.
      - name: metrics
        type: optional[list[string]]
        description: Up to 100 names such as ap@10. By default ap, rr, ndcg, precision and hit at 10.
      - &columns
        name: columns
        type: optional[dict[string, string]]
        description: A column or SQL expression for each role that is not at its default. The roles are query_id, rank or score, is_relevant or grade, doc_id, doc_title, query_date, ranker, query_key, unit and weight. A column called ranker, query_date or query_key must be mapped, or its role set to none.
      - &judgments
        name: judgments
        type: any
        description: A second relation, which then supplies every label, R and the ideal ranking.
      - &judgment_columns
        name: judgment_columns
        type: optional[dict[string, string]]
        description: A column or expression for the roles query_key, doc_id, doc_title, grade and query_date of the judgments.
      - &segments
        name: segments
        type: any
        description: A list of columns, or a mapping of name to expression, each constant within a list.
      - name: measures
        type: optional[dict[string, any]]
        description: Your own measures by name, each with sql, an aggregate over the list's rows, and optionally label, direction and total. Each becomes a column.

  - name: ranked
    description: >
      The first step of average precision: the shown rows of the valid lists down to rank k, with rank, grade, is_relevant and
      relevant_so_far, and doc_id and doc_title if they are mapped. It takes the options of query_metrics.
    arguments:
      - *results
      - &k
        name: k
        type: int
        description: The cutoff, from 1 to 100,000. 10 by default.
      - *columns
      - *judgments
      - *judgment_columns
      - *segments

  - name: precision_at_relevant
    description: >
      The second step of average precision: the relevant rows of ranked, with precision_at_rank.
    arguments:
      - *results
      - *k
      - *columns
      - *judgments
      - *judgment_columns
      - *segments

  - name: ap_per_query
    description: >
      The last step of average precision: a row for each list, with status, n_relevant and AP@k. It takes the options of
      query_metrics.
    arguments:
      - *results
      - *k
      - name: denominator
        type: string
        description: relevant (the default) divides by R and names the column ap; capped by min(R, k), as ap_capped; hits by the hits in the top k, as ap_hits.
      - *columns
      - *judgments
      - *judgment_columns
      - *segments
