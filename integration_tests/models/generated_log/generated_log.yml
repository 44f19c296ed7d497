models:
  - name: queries
    description: Generated. What shoppers ask an outdoor shop.
    columns:
      - {name: query_text, description: The words typed. One query holds markup.}
      - {name: product, description: The kind of product that is asked for.}
      - {name: popularity, description: 1 for the most frequent query.}

  - name: candidates
    description: Generated. The twenty products that a ranker can return for each query, with the truth that a real log lacks.
    columns:
      - {name: query_text, description: The query.}
      - {name: popularity, description: The query's popularity.}
      - {name: sku, description: The product.}
      - {name: title, description: Its made-up name.}
      - {name: true_grade, description: "How well the product answers the query, from 0 to 3."}
      - {name: is_new, description: Whether the product is new to the shop. New products are less often judged.}

  - name: searches
    description: Generated. One row for each search of 60 days. Logging was down for most of 2025-10-15.
    columns:
      - {name: search_id, description: The search.}
      - {name: searched_at, description: When it began.}
      - {name: query_text, description: The query. Its traffic follows Zipf's law.}
      - {name: ranker, description: "`bm25`, `hybrid` or `neural`, drawn for each search."}
      - {name: device, description: "`desktop`, `mobile` or `tablet`."}
      - {name: locale, description: "`en-US`, `en-GB` or `en-AU`. It has no effect on quality."}
      - {name: is_filtered_to_nothing, description: Whether the shopper's filters left no result.}

  - name: search_results
    description: >
      Generated. The log that the package scores: one row for each result shown, or one for a search with none.
      `hybrid` and `neural` are better than `bm25`, except that from 2025-09-22 `neural` is worse on mobile.
      `hybrid` shows more unjudged products than the others, and is much slower.
    columns:
      - {name: search_id, description: The search.}
      - {name: searched_at, description: When it began.}
      - {name: query_text, description: The query.}
      - {name: ranker, description: The ranker that answered.}
      - {name: device, description: The shopper's device.}
      - {name: locale, description: The shopper's locale.}
      - {name: latency_ms, description: How long the search took.}
      - {name: slot, description: "The position, from 1 to 10. Null if nothing was shown."}
      - {name: sku, description: The product shown.}
      - {name: title, description: Its made-up name.}

  - name: judgments
    description: Generated. Relevance labels for most of the candidates of most queries.
    columns:
      - {name: query_text, description: The query.}
      - {name: sku, description: The product.}
      - {name: title, description: Its made-up name.}
      - {name: grade, description: From 0 (not relevant) to 3 (just what was asked for).}
