version: 2

models:
  - name: ranking_metrics__queries
    description: >
      What to fix first: for each ranker, the query keys that lose the most over the window, because they are frequent, score
      badly, or both. It uses the first metric that runs from 0 to 1.
    columns:
      - name: ranker
        description: "{{ doc('ranking_metrics__ranker') }}"
      - name: place
        description: 1 for the ranker's key with the most lost, up to the var queries_limit.
      - name: query_key
        description: The query.
      - name: metric
        description: "{{ doc('ranking_metrics__metric') }}"
      - name: metric_label
        description: "{{ doc('ranking_metrics__metric_label') }}"
      - name: n_queries
        description: The number of the key's lists in the mean.
      - name: value
        description: The key's mean over the window.
      - name: previous_value
        description: Its mean over the window before, or null if it had no score then.
      - name: zero_results_share
        description: The share of the key's valid lists that showed nothing.
      - name: lost
        description: The sum over the key's lists of weight times the distance from the best score that n_relevant allows.
      - name: lost_share
        description: lost, over that of all the ranker's keys, listed or not.
      - name: window_start
        description: "{{ doc('ranking_metrics__window_start') }}"
      - name: window_end
        description: "{{ doc('ranking_metrics__window_end') }}"
