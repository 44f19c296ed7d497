version: 2

macros:
  - name: summarize
    description: >
      A select with a row for each ranker, group and metric: the mean, its interval over units, and the lists counted by
      status.
    arguments:
      - &scores
        name: scores
        type: any
        description: The output of query_metrics, as a ref(), a source() or the name of a CTE. It must hold the metrics.
      - &metrics
        name: metrics
        type: optional[list[string]]
        description: Up to 100 names such as ap@10. By default ap, rr, ndcg, precision and hit at 10.
      - &group_by
        name: group_by
        type: list[string]
        description: Columns of the scores. The ranker is always one.
      - &average_over
        name: average_over
        type: string
        description: list (the default), where traffic counts, or query_key, where each key counts once.
      - &resamples
        name: resamples
        type: int
        description: The number of bootstrap resamples of a mean, 1,000 by default. With 0 the interval is the jackknife's alone.
      - &confidence
        name: confidence
        type: float
        description: The level of the intervals, 0.95 by default.
      - &seed
        name: seed
        type: int
        description: The same seed gives the same interval on every run and engine.
      - &measures
        name: measures
        type: any
        description: Numeric columns of the scores to treat as metrics too, as a list or as a mapping of column to label and direction.

  - name: compare
    description: >
      A select with a row for each group, metric and ranker other than the baseline, or for each pair: the delta with its interval, p-value,
      Holm's correction and verdict.
    arguments:
      - *scores
      - name: baseline
        type: optional[string]
        description: The ranker to compare the others with. Without one, all pairs are compared, and the better of each is the ranker.
      - *metrics
      - *group_by
      - name: design
        type: string
        description: paired (the default) on query keys, or unpaired for A/B arms.
      - *average_over
      - *resamples
      - *confidence
      - *seed
      - *measures
