version: 2

models:
  - name: ranking_metrics__diagnostics
    description: >
      A row for each reason to doubt the scores in the window, with what to do about it. A healthy log has no rows.
    columns:
      - name: finding
        description: The name of the finding, such as `low_label_coverage`. docs/reference.md gives each one's figure and threshold.
      - name: ranker
        description: The ranker that the finding is about; null if it is about all of them.
      - name: metric
        description: The metric that the finding is about, such as `ap@10`; null if it is about none.
      - name: query_date
        description: The day that the finding is about; null unless it is about one day.
      - name: figure
        description: The number that passed the finding's threshold. Shares run from 0 to 1.
      - name: observation
        description: The figure in a sentence.
      - name: why_it_matters
        description: What the finding does to the scores.
      - name: what_to_do
        description: The remedy.
      - name: window_start
        description: The first day of the window.
      - name: window_end
        description: The last day of the window.

  - name: ranking_metrics__label_queue
    description: >
      The unjudged pairs of query key and document that are most worth labelling next, from the newest scored days.
      It is on when documents have ids.
    columns:
      - name: place
        description: The order in which to label, from 1. Among equal priorities the keys take turns.
      - name: query_key
        description: What was asked.
      - name: doc_id
        description: The document to label for it.
      - name: priority
        description: traffic * top_exposure.
      - name: traffic
        description: The total weight of the key's recent lists that have results, over all rankers; 1 if `average_over` is `query_key`.
      - name: top_exposure
        description: The highest exposure that one of the key's rankers gives the document.
      - name: exposure
        description: >
          The mean over the key's rankers of 1 / log2(rank + 1) at the document's first rank, averaged over each ranker's lists.
          A list that does not show it within the queue's depth counts as 0.
      - name: disagreement
        description: The highest exposure that one of the key's rankers gives the document, minus the lowest.
      - name: best_rank
        description: The highest position of the document in the lists that were read.
      - name: n_rankers_showing
        description: The rankers that showed the document within the queue's depth.
      - name: n_rankers
        description: The rankers that have recent results for the key.
      - name: is_key_judged
        description: >
          False if the judgments have nothing for the key. Its first label brings its lists into the means, so label its other
          pairs too. Always true without judgments.
