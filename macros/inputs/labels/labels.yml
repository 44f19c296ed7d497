version: 2

macros:
  - name: judgments_from_votes
    description: >
      A select of judgments with one row for each query key and document, from a table with a row for each vote.
      Columns: query_key, doc_id, grade, n_votes and agreement.
    arguments:
      - &votes
        name: votes
        type: any
        description: A ref(), a source() or the name of a CTE, with a row for each grade that a judge gave.
      - &vote_columns
        name: columns
        type: optional[dict[string, string]]
        description: A column or SQL expression for query_key, doc_id, grade, judge and judged_at, and for query_date if the judgments have dates.
      - name: rule
        type: string
        description: How several votes become one grade. It is median (the default; the lower of two), mean, latest or max.
      - name: prefer
        type: list[string]
        description: Judges whose votes alone count, on the pairs where one of them voted.

  - name: judge_agreement
    description: >
      A select with a row for each judge other than the reference: n_pairs, agreement, Cohen's kappa, binary_kappa and
      mean_difference, on the pairs that both judged.
    arguments:
      - *votes
      - name: reference
        type: string
        description: The judge to compare the others with.
      - *vote_columns
      - name: min_grade
        type: optional[float]
        description: The lowest grade that binary_kappa takes as relevant. By default any grade above 0 is.

  - name: sample_keys
    description: >
      A select of query keys drawn at random, the same on every run and engine, to give trusted labels to.
      Columns: query_key and place.
    arguments:
      - name: relation
        type: any
        description: A ref(), a source() or the name of a CTE that holds every key, such as the scores.
      - name: size
        type: optional[int]
        description: The number of keys to draw. A larger sample holds every smaller one.
      - name: share
        type: optional[float]
        description: In place of size, each key's chance of being drawn. A key then stays in the sample as others come and go.
      - name: query_key
        type: string
        description: The column or SQL expression that gives the key, query_key by default.
      - name: seed
        type: int
        description: Another seed gives another sample.

  - name: position_bias
    description: >
      A select with a row for each rank to k: its propensity, which is how often a result is clicked there for each click that
      it would get at rank 1. Columns: rank, propensity, relative_error, n_pairs and reason.
    arguments:
      - &results
        name: results
        type: any
        description: A ref(), a source() or the name of a CTE, with a row for each result that was shown, clicked or not.
      - &result_columns
        name: columns
        type: optional[dict[string, string]]
        description: The roles of the results, as for query_metrics but without weight. doc_id is needed, and a label above 0 is a click.
      - name: k
        type: int
        description: The deepest rank, from 2 to 50. 10 by default.

  - name: judgments_from_clicks
    description: >
      A select of judgments whose grade is a click rate freed of position bias.
      Columns: query_key, doc_id, grade, exposure and n_clicks.
    arguments:
      - *results
      - name: position_bias
        type: any
        description: A relation with the columns rank and propensity, such as the output of position_bias, or a list of propensities from rank 1 on.
      - *result_columns
      - name: min_exposure
        type: float
        description: The summed propensity below which a pair stays unjudged. It is 0 by default, as any more favours the ranker that was live.
