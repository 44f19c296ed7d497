version: 2

models:
  - name: ranking_metrics__daily
    description: >
      The mean of each metric for each day, ranker and segment value, always over lists, with a jackknife interval.
      Incremental: it follows whatever ranking_metrics__query_daily gains or loses. To add days up, divide the sum of
      value_sum by the sum of weight_sum; an average of value is wrong.
    columns:
      - name: ranker
        description: "{{ doc('ranking_metrics__ranker') }}"
      - name: query_date
        description: The day.
      - name: segment
        description: "{{ doc('ranking_metrics__segment') }}"
      - name: segment_value
        description: "{{ doc('ranking_metrics__segment_value') }}"
      - name: metric
        description: "{{ doc('ranking_metrics__metric') }}"
      - name: metric_label
        description: "{{ doc('ranking_metrics__metric_label') }}"
      - name: value
        description: "{{ doc('ranking_metrics__value') }}"
      - name: ci_low
        description: "{{ doc('ranking_metrics__ci_low') }}"
      - name: ci_high
        description: "{{ doc('ranking_metrics__ci_high') }}"
      - name: n_queries
        description: "{{ doc('ranking_metrics__n_queries') }}"
      - name: n_units
        description: "{{ doc('ranking_metrics__n_units') }}"
      - name: n_no_relevant
        description: "{{ doc('ranking_metrics__n_no_relevant') }}"
      - name: n_no_results
        description: "{{ doc('ranking_metrics__n_no_results') }}"
      - name: n_unjudged
        description: "{{ doc('ranking_metrics__n_unjudged') }}"
      - name: n_invalid
        description: "{{ doc('ranking_metrics__n_invalid') }}"
      - name: value_sum
        description: The sum over the lists of weight times metric.
      - name: weight_sum
        description: The total weight of the lists in the mean.
      - name: is_settled
        description: False on the newest settle_days days, whose labels are still arriving, and on days in the future.
      - name: _format_version
        description: "{{ doc('ranking_metrics__format_version') }}"
      - name: _run_id
        description: Private. The run of the per-query table that the day was made from.
      - name: _n_lists
        description: Private. The lists that the day was made from.
      - name: _settings
        description: Private. A digest of the metrics, segments and confidence that the day was made with, and whether it had settled.
