version: 2

models:
  - name: ranking_metrics__comparison
    description: >
      Each ranker against the baseline over the window, for each metric and segment value. Built when the var baseline is set.
      Paired on query keys, or unpaired when the role unit is mapped.
    columns:
      - name: baseline
        description: "{{ doc('ranking_metrics__baseline') }}"
      - name: ranker
        description: "{{ doc('ranking_metrics__ranker') }}"
      - name: segment
        description: "{{ doc('ranking_metrics__segment') }}"
      - name: segment_value
        description: "{{ doc('ranking_metrics__segment_value') }}"
      - name: metric
        description: "{{ doc('ranking_metrics__metric') }}"
      - name: metric_label
        description: "{{ doc('ranking_metrics__metric_label') }}"
      - name: baseline_value
        description: The baseline's mean over what was compared, which can differ from its mean in the summary.
      - name: value
        description: The ranker's mean over what was compared.
      - name: delta
        description: value minus baseline_value.
      - name: ci_low
        description: The lower end of delta's interval, which leaves out 0 exactly when the verdict is better or worse.
      - name: ci_high
        description: The upper end of delta's interval.
      - name: p_value
        description: Two-sided, for no difference. Null with too few units.
      - name: p_adjusted
        description: p_value after Holm's correction over the rows of one metric and one segment, and after allowing for n_looks.
      - name: verdict
        description: better or worse if p_adjusted is below 1 - confidence, invalid if reason says that there can be no test, otherwise inconclusive.
      - name: n_pairs
        description: The keys that both rankers scored on the same day. Null if unpaired.
      - name: n_unmatched
        description: The other keys that either scored. Null if unpaired.
      - name: wins
        description: The paired keys on which the ranker scored higher. Null if unpaired.
      - name: ties
        description: The paired keys on which the two scored the same. Null if unpaired.
      - name: losses
        description: The paired keys on which the ranker scored lower. Null if unpaired.
      - name: n_missing
        description: The keys that the baseline scored and the ranker did not. Null if unpaired.
      - name: n_invalid
        description: The invalid lists on both sides, which are not compared.
      - name: n_lists
        description: The ranker's valid lists on the days that are compared.
      - name: n_baseline_lists
        description: The baseline's valid lists on those days.
      - name: n_units
        description: The independent units on the ranker's side.
      - name: n_baseline_units
        description: The independent units on the baseline's side.
      - name: min_detectable_delta
        description: The smallest true delta that this much data would detect four times in five.
      - name: design
        description: paired or unpaired.
      - name: n_looks
        description: The daily readings that the verdict allows for. It is window_days for live traffic, and 1 for offline runs.
      - name: reason
        description: Why the verdict is invalid, or that the two rankers ran on different days. Otherwise null.
      - name: window_start
        description: "{{ doc('ranking_metrics__window_start') }}"
      - name: window_end
        description: "{{ doc('ranking_metrics__window_end') }}"
