# An example project: a shop's search log, generated in SQL, scored by the package.
name: search_example
profile: search_example
config-version: 2

model-paths: [models]
macro-paths: [macros]

flags:
  send_anonymous_usage_stats: false

models:
  search_example:
    +materialized: table

vars:
  ranking_metrics__results: search_results
  ranking_metrics__columns: {query_id: search_id, query_date: searched_at, query_key: query_text, ranker: ranker, rank: slot, doc_id: sku, doc_title: title}
  ranking_metrics__judgments: judgments
  ranking_metrics__judgment_columns: {query_key: query_text, doc_id: sku, doc_title: title}
  ranking_metrics__metrics: [ndcg@10, ap@10, rr@10, judged@10]
  ranking_metrics__measures:
    latency_ms: {sql: "max(latency_ms)", label: Latency (ms), direction: lower}
  ranking_metrics__segments: [device, locale]
  ranking_metrics__baseline: bm25
  ranking_metrics__experiments:
    # A winner that a guardrail stops: hybrid ranks better, and is 45 ms slower.
    - name: hybrid_launch
      baseline: bm25
      arms: [hybrid]
      start: 2025-09-01
      end: 2025-09-28
      split: {bm25: 40, hybrid: 30}
      split_by: list
      guardrails: {latency_ms: 20}
    - name: neural_pilot
      baseline: bm25
      arms: [neural]
      start: 2025-09-01
      end: 2025-09-21
      split: {bm25: 40, neural: 30}
      split_by: list
      guardrails: {latency_ms: 20}
    # The planted broken split: the log has only three searches of neural for every four of bm25.
    - name: neural_launch
      baseline: bm25
      arms: [neural]
      start: 2025-10-06
      end: 2025-11-02
      split: {bm25: 50, neural: 50}
      split_by: list

  # A second surface, whose labels are clicks and purchases (models/app_log).
  ranking_metrics__app__results: app_results
  ranking_metrics__app__columns: {ranker: ranker, query_key: query_text, unit: unit, doc_id: doc_id, grade: grade}
  ranking_metrics__app__metrics: [rr@10, hit@10]
