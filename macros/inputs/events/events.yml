version: 2

macros:
  - name: from_events
    description: >
      A select that turns searches and events into results that the package can score: query_id, query_date, rank, doc_id,
      grade, amount, loaded_at, unit if it is mapped, the columns in keep, and the private _event_settings. A search that
      showed nothing has one row, with a null rank.
    arguments:
      - &searches
        name: searches
        type: any
        description: A ref(), a source() or the name of a CTE, with a row for each search or for each result.
      - &search_columns
        name: search_columns
        type: optional[dict[string, string]]
        description: A column or SQL expression for each role that is not a column of its own name. The roles are query_id, searched_at, doc_ids (an array, or JSON text of one) or else doc_id and rank, and optionally unit and loaded_at.
      - &events
        name: events
        type: any
        description: A relation with a row for each action on a document.
      - &event_columns
        name: event_columns
        type: optional[dict[string, string]]
        description: The same for the events. The roles are query_id, doc_id, action, occurred_at, and optionally unit, amount, event_id and loaded_at. With unit, an event needs no query_id.
      - &grades
        name: grades
        type: any
        description: A mapping of each action that counts to its grade.
      - &within_hours
        name: within_hours
        type: float
        description: How long after a search its events count. 24 by default.
      - &keep
        name: keep
        type: any
        description: Columns of the searches to pass on, as a list or as a mapping of name to expression.
      - name: late_days
        type: optional[int]
        description: In an incremental model, the most days by which a search or event can arrive late. A run then reads and writes only the days that can still change.

  - name: event_outcomes
    description: >
      A select with a row for each event, and what from_events does with it when given the same arguments: query_id, doc_id,
      action, occurred_at, amount and outcome. The outcome is counted, other_action, incomplete, no_search, not_shown,
      before_search, too_late or repeated.
    arguments:
      - *searches
      - *search_columns
      - *events
      - *event_columns
      - *grades
      - *within_hours
      - *keep
