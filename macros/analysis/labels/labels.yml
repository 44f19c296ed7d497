version: 2

macros:
  - name: corrected
    description: >
      A select with a row for each ranker, group and metric: the mean that trusted labels would give over all query keys, with
      its interval, estimated from cheap labels for every key and trusted labels for a random part of them. With a baseline
      it is a comparison, with a delta and a verdict. Each key counts once. cheap_value and gold_value (or cheap_delta and
      gold_delta) are what each kind of labels says alone, from n_keys and n_gold_keys keys.
    arguments:
      - name: scores
        type: any
        description: The output of query_metrics under the cheap labels, as a ref(), a source() or the name of a CTE.
      - name: gold_scores
        type: any
        description: The same under the trusted labels. Lists whose status is unjudged are left out of the sample.
      - name: metrics
        type: optional[list[string]]
        description: Names such as ndcg@10, which both inputs must hold. By default ap, rr, ndcg, precision and hit at 10.
      - name: baseline
        type: optional[string]
        description: The ranker to compare the others with, key by key.
      - name: group_by
        type: list[string]
        description: Columns of both inputs. The ranker is always one.
      - name: confidence
        type: float
        description: The level of the intervals, 0.95 by default.
      - name: all_pairs
        type: bool
        description: Whether to compare all pairs of rankers, as compare does without a baseline.
