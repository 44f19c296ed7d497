{% macro event_outcomes(searches, search_columns=none, events=none, event_columns=none, grades=none, within_hours=24, keep=[]) %}
    {% set given = ranking_metrics._event_plan(searches, search_columns, events, event_columns, grades, within_hours, keep, none, kwargs) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% set plan = ranking_metrics._prepare_events(given) %}
    {% do return(ranking_metrics._statement(
        [ranking_metrics._search_ctes(plan), ranking_metrics._event_ctes(plan), ranking_metrics._ambiguity_ctes(plan), ranking_metrics._outcome_ctes(plan)],
        'select * from rm_outcome_rows\nwhere ' ~ ranking_metrics._is_unambiguous(plan)
    )) %}
{% endmacro %}


{% macro _outcome_ctes(plan) %}
    {#- BigQuery cannot partition by a float. #}
    {%- set identity = ranking_metrics._each('events.{0}', ['query_key'] + ranking_metrics._event_identity(plan) | reject('eq', 'amount') | list)
        + [plan.sql.text.format('events.amount')] %}
{% call ranking_metrics._cte('rm_shown_document_rows', 'A document that a search showed, at any rank.', 'long') %}
    select distinct
        {{ plan.id_forms.query_id.format('shown.query_id') }} as query_key,
        {{ ranking_metrics._shown_doc_key(plan) }} as doc_key
    from rm_shown_rows as shown
{% endcall %},

{% call ranking_metrics._cte('rm_outcome_rows', 'An event: counted, or else the first reason to leave it out.', 'long') %}
    select
        events.query_key as query_id,
        events.doc_key as doc_id,
        events.action_name as action,
        events.occurred_at,
        events.amount,
        case
            when events.grade is null then 'other_action'
            when events.doc_key is null or events.occurred_at is null then 'incomplete'
            when searches.searched_at is null then 'no_search'
            when documents.doc_key is null then 'not_shown'
            when events.occurred_at < searches.searched_at then 'before_search'
            when events.occurred_at > {{ ranking_metrics._deadline(plan, 'searches') }} then 'too_late'
            when row_number() over (partition by {{ identity | join(', ') }} order by events.loaded_at) > 1 then 'repeated'
            else 'counted'
        end as outcome
    from rm_event_rows as events
    left join rm_search_times as searches on events.query_key = searches.query_key
    left join rm_shown_document_rows as documents on events.query_key = documents.query_key and events.doc_key = documents.doc_key
{% endcall %}
{% endmacro %}
