version: 2

models:
  - name: ranking_metrics__definitions
    description: >
      What the numbers mean: a row for each metric, with its formula in words and every policy in force. Show it beside a
      dashboard.
    columns:
      - name: metric
        description: "{{ doc('ranking_metrics__metric') }}"
      - name: metric_label
        description: "{{ doc('ranking_metrics__metric_label') }}"
      - name: column_name
        description: The metric's column in ranking_metrics__query_daily.
      - name: direction
        description: "{{ doc('ranking_metrics__direction') }}"
      - name: formula
        description: The formula in words.
      - name: relevance
        description: What counts as relevant.
      - name: r_source
        description: Where R, the number of relevant documents, comes from.
      - name: ordering
        description: How a list is put in order.
      - name: tie_break
        description: How equal scores are ordered.
      - name: population
        description: Which lists are scored.
      - name: repeated_docs
        description: What happens to a document that is shown twice.
      - name: if_no_relevant
        description: What happens to a list with no relevant document.
      - name: if_unjudged
        description: What happens to a list whose key has no judgments.
      - name: max_grade
        description: The top of the grade scale, for err.
      - name: rbp_persistence
        description: The chance of reading on, for rbp.
      - name: average_over
        description: What counts once in a mean, and with what weight.
      - name: intervals
        description: The confidence level, the unit and the method of the intervals.
