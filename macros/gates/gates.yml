version: 2

# dbt cannot see the arguments of a test under tests/generic, and warns if they are listed.
macros:
  - name: test_no_regression
    description: |
      A release gate on a comparison, or on scores and a baseline. Fails if a ranker is significantly worse by more than the
      margin. Also fails if there is nothing to check, if a side has too few units or scores 0 on every list, if over a
      quarter of the lists are invalid, and, when paired, on any invalid lists or missing keys.

      - `metric`: a name such as ap@10.
      - `margin`: the loss that is tolerated, 0 by default.
      - `strict`: if true, fails unless the whole interval shows a loss of at most the margin.
      - `segment`, `segment_value`: check each value of a segment, or one value.
      - `rankers`: the rankers to check, each of which must be there. By default, all that are.
      - `max_invalid_lists`, `max_missing_keys`: allowances of a paired gate, 0 by default. The first also excuses invalid lists
        that would be taken for ranks that start at 0.
      - `min_units`: the fewest units that each side must have, 2 by default.
      - `experiment`: on the experiments table, the experiment to check. The gate then also fails on a broken split,
        `rankers` names arms, and `metric` is by default the one that decides.
      - `baseline`, `design`: how to compare scores. On a comparison, what its rows must have.
      - `direction`: higher or lower, for a measure of your own whose direction the tested rows do not hold.

  - name: test_metric_at_least
    description: |
      A release gate on a summary or on scores. Fails if a ranker's mean is worse than the threshold or null, if it scores 0 on
      every list, if over a quarter of its lists are invalid, or if there is nothing to check.

      - `metric`: a name such as ap@10.
      - `threshold`: the worst mean that passes. Where lower is better, that is the highest.
      - `strict`: if true, the worse end of the interval must reach the threshold.
      - `segment`, `segment_value`: check each value of a segment, or one value.
      - `rankers`: the rankers to check, each of which must be there. By default, all that are.
      - `direction`: as for no_regression.

  - name: test_no_drop
    description: |
      Fails if the newest day has an alert, or if its labels or scores have stopped, and prints the messages. It warns if
      that day cannot be checked yet.

      - `cause`: mix or quality, to fail on those alone. Stopped labels and scores count as quality.
