{% macro from_events(searches, search_columns=none, events=none, event_columns=none, grades=none, within_hours=24, keep=[], late_days=none) %}
    {% set given = ranking_metrics._event_plan(searches, search_columns, events, event_columns, grades, within_hours, keep, late_days, kwargs) %}
    {% if not execute %}
        {# An incremental table that lacks _event_settings must gain it, or no change would ever be seen. #}
        {% do config(on_schema_change='append_new_columns') if given.late_days is not none %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% set plan = ranking_metrics._prepare_events(given) %}
    {% do return(ranking_metrics._statement(
        [ranking_metrics._search_ctes(plan), ranking_metrics._event_ctes(plan), ranking_metrics._ambiguity_ctes(plan), ranking_metrics._labelled_result_ctes(plan)],
        'select * from rm_labelled_rows\nwhere ' ~ ranking_metrics._is_unambiguous(plan) ~ ranking_metrics._from_first_day(plan, 'query_date')
    )) %}
{% endmacro %}


{# Events are added up before they meet the results, so that the work grows with the sum of the two and not with their product. #}
{% macro _labelled_result_ctes(plan) %}
    {%- set sql, lines, result = plan.sql, ranking_metrics._lines, ranking_metrics._result_of_search(plan) %}
    {%- set of_search = {'unit': 'unit'} if 'unit' in plan.search_roles else {} %}
    {%- for name in plan.keep %}
        {%- do of_search.update({ranking_metrics._column_name(name): 'kept_' ~ name}) %}
    {%- endfor %}
{% call ranking_metrics._cte('rm_counted_events', 'An event that came in time, once however often it was logged.') %}
    select
        searches.query_id,
        events.doc_key,
        max(events.grade) as grade,
        events.amount,
        max(events.loaded_at) as loaded_at
    from rm_event_rows as events
    inner join rm_search_times as searches on events.query_key = searches.query_key
    where events.grade is not null and events.occurred_at between searches.searched_at and {{ ranking_metrics._deadline(plan, 'searches') }}
    group by searches.query_id, {{ ranking_metrics._each('events.{0}', ranking_metrics._event_identity(plan)) | join(', ') }}
{% endcall %},

{% call ranking_metrics._cte('rm_deeds', 'A search and a document that have such events: their best grade and their total amount.') %}
    select
        query_id,
        doc_key,
        max(grade) as grade,
        sum(amount) as amount,
        max(loaded_at) as loaded_at
    from rm_counted_events
    group by query_id, doc_key
{% endcall %},

{% call ranking_metrics._cte('rm_labels', 'The same if the search showed the document, with its first rank.') %}
    select
        deeds.query_id,
        min(shown.rank) as rank,
        max(deeds.grade) as grade,
        max(deeds.amount) as amount,
        max(deeds.loaded_at) as loaded_at
    from rm_shown_rows as shown
    inner join rm_deeds as deeds on shown.query_id = deeds.query_id and {{ ranking_metrics._shown_doc_key(plan) }} = deeds.doc_key
    group by deeds.query_id, deeds.doc_key
{% endcall %},

{% call ranking_metrics._cte('rm_last_events', 'A search that has events, and when the last of them arrived.') %}
    select
        query_id,
        max(loaded_at) as loaded_at
    from rm_labels
    group by query_id
{% endcall %},

{% call ranking_metrics._cte('rm_result_rows', 'A result, or a search that showed nothing.', 'rescanned') %}
    select
        {{ lines(ranking_metrics._each('searches.{0}', ['query_id', 'query_date'] + of_search.values() | list)) }},
        {{ lines(ranking_metrics._aliased({'rank': result.rank, 'doc_id': result.doc_id}, 'searches')) }},
        case when last_events.loaded_at > searches.loaded_at then last_events.loaded_at else searches.loaded_at end as loaded_at
    from rm_distinct_search_rows as searches
    {{ sql.lookup_join }} rm_last_events as last_events on searches.query_id = last_events.query_id{{ result.join }}
{% endcall %},

{% call ranking_metrics._cte('rm_labelled_rows', 'The same, with its label.', 'rescanned') %}
    select
        results.query_id,
        results.query_date,
        results.rank,
        results.doc_id,
        coalesce(labels.grade, 0) as grade,
        {{ 'coalesce(labels.amount, 0)' if 'amount' in plan.event_roles else sql.double.format('null') }} as amount,
        results.loaded_at
        {%- for name, column in of_search.items() %},
        results.{{ column }}{{ ' as ' ~ name if name != column }}
        {%- endfor %},
        {#- On every row, it would take more room than all the other columns. #}
        case when coalesce(results.rank, 1) <= 1 then {{ sql.text.format(ranking_metrics._text(tojson(ranking_metrics._event_settings(plan), sort_keys=true))) }} end as _event_settings
    from rm_result_rows as results
    {{ sql.lookup_join }} rm_labels as labels on results.query_id = labels.query_id and results.rank = labels.rank
{% endcall %}
{% endmacro %}
