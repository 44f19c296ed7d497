version: 2

models:
  - name: ranking_metrics__query_daily
    description: >
      One row of scores for each list: what one ranker returned for one query_id on one day. Incremental, and the only copy of
      history once raw rows expire. It has a column for each configured segment and metric (ap@10 is ap_at_10); the default
      metrics are described here, and those in force in ranking_metrics__definitions. Columns that start with an underscore
      hold the state of scheduled runs.
    data_tests:
      - ranking_metrics.some_list_scored:
          name: ranking_metrics__some_list_scored
      - ranking_metrics.no_invalid_lists:
          name: ranking_metrics__no_invalid_lists
      - ranking_metrics.no_undated_rows:
          name: ranking_metrics__no_undated_rows
      - ranking_metrics.no_unscored_days:
          name: ranking_metrics__no_unscored_days
      - ranking_metrics.judgments_match_results:
          name: ranking_metrics__judgments_match_results
    columns:
      - name: query_date
        description: The day on which the search began.
      - name: ranker
        description: "{{ doc('ranking_metrics__ranker') }}"
      - name: query_id
        description: The search, in the source's own type.
      - name: query_key
        description: What was asked. Judgments attach to it and rankers are paired on it. The query_id unless mapped.
      - name: unit
        description: What intervals take as independent. The query_key unless mapped.
      - name: weight
        description: The list's weight in means. 1 unless mapped.
      - name: status
        description: The first that applies of invalid, unjudged, no_results, no_relevant and scored.
      - name: problem
        description: For an invalid list, the cause and the remedy. Otherwise null.
      - name: n_results
        description: The ranks at which something was shown. Null for an invalid list.
      - name: n_relevant
        description: R, the distinct relevant documents known for the list, shown or not. Null for an invalid list.
      - name: ap_at_10
        description: The sum of precision at each relevant rank in the top 10, over R.
      - name: rr_at_10
        description: One over the rank of the first relevant document in the top 10; 0 if there is none.
      - name: ndcg_at_10
        description: The discounted gain of the top 10, over that of the best order of all known labels.
      - name: precision_at_10
        description: The relevant documents in the top 10, over 10.
      - name: hit_at_10
        description: 1 if the top 10 holds a relevant document, otherwise 0.
      - name: recall_at_10
        description: With judgments. The relevant documents in the top 10, over R.
      - name: judged_at_10
        description: With judgments. The share of the results shown in the top 10 that have a label.
      - name: _is_left_out
        description: Private. 1 if the row stands in for a judged key that the ranker left out.
      - name: _key_judgments
        description: Private. A digest of the judgments of the list's key, to find changes.
      - name: _metrics
        description: Private. The metrics that were configured when the list was scored.
      - name: _segments
        description: Private. The segments that were configured when the list was scored.
      - name: _format_version
        description: "{{ doc('ranking_metrics__format_version') }}"
      - name: _run_id
        description: Private. The run that last wrote the day.
      - name: _settings
        description: Private. The settings that give the scores their meaning, as JSON.
      - name: _loaded_through
        description: Private. The newest loaded_at that the run had seen.
      - name: _day_judgments
        description: Private. A digest of all the judgments that applied to the day.
      - name: _n_labels
        description: Private. The number of labels that applied to the day.
