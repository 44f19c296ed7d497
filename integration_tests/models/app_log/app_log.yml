models:
  - name: app_searches
    description: Generated. Two weeks of searches in the shop's app, which has no judgments.
    columns:
      - {name: search_id, description: The search.}
      - {name: searched_at, description: When it began.}
      - {name: user_id, description: The shopper.}
      - {name: query_text, description: The query.}
      - {name: ranker, description: "`classic`, or the better `personal`. A shopper always gets the same one."}
      - {name: skus, description: "The products shown, in order. One search in twenty shows none."}

  - name: app_events
    description: Generated. Clicks and purchases in the app. Some clicks are logged twice.
    columns:
      - {name: search_id, description: The search that a click came from. Null for a purchase.}
      - {name: user_id, description: The shopper.}
      - {name: sku, description: The product.}
      - {name: event_name, description: "`click` or `purchase`."}
      - {name: occurred_at, description: When it happened.}
      - {name: price, description: What a purchase cost.}

  - name: app_results
    description: The app's searches with a row for each result, graded by its events. The surface `app` reads it.

  - name: app_query_daily
    description: The scores of each search in the app.

  - name: app_summary
    description: The means of the app's rankers, with their intervals.
