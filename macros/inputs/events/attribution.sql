{#
    Gives each event with no query_id the same unit's latest earlier search that showed the document.
    Joining such events to all of those searches would be quadratic for a bot. So both go on one timeline, which is sorted once.
#}
{% macro _attribution_ctes(plan, events, carried) %}
    {%- set timeline, forms = 'partition by unit_key, doc_key', plan.id_forms %}
{% call ranking_metrics._cte('rm_loose_moments', 'A moment at which a unit acted on a document, with no query_id.') %}
    select distinct
        unit_key,
        doc_key,
        occurred_at
    from {{ events }}
    where query_key is null and grade is not null and occurred_at is not null
{% endcall %},

{% call ranking_metrics._cte('rm_loose_pairs', 'A unit and a document that have such a moment.') %}
    select distinct
        unit_key,
        doc_key
    from rm_loose_moments
{% endcall %},

{% call ranking_metrics._cte('rm_showings', 'A document that a search showed to a unit.', 'rescanned') %}
    select
        {{ forms.unit.format('shown.unit') }} as unit_key,
        {{ ranking_metrics._shown_doc_key(plan) }} as doc_key,
        {{ forms.query_id.format('shown.query_id') }} as query_key,
        shown.searched_at
    from rm_shown_rows as shown
    where shown.query_id is not null and shown.searched_at is not null
{% endcall %},

{% call ranking_metrics._cte('rm_timeline', 'A showing of such a document to its unit, or one of the moments.') %}
    select
        shown.unit_key,
        shown.doc_key,
        shown.searched_at as happened_at,
        shown.query_key,
        0 as is_event
    from rm_showings as shown
    inner join rm_loose_pairs as pairs on shown.unit_key = pairs.unit_key and shown.doc_key = pairs.doc_key
    union all
    select
        unit_key,
        doc_key,
        occurred_at as happened_at,
        null as query_key,
        1 as is_event
    from rm_loose_moments
{% endcall %},

{% call ranking_metrics._cte('rm_spells', 'The same, numbered so that a showing and the moments until the next have one number.') %}
    select
        rm_timeline.*,
        count(query_key) over ({{ timeline }} order by happened_at, is_event, query_key rows between unbounded preceding and current row) as spell
    from rm_timeline
{% endcall %},

{% call ranking_metrics._cte('rm_owners', 'The same, with the search that began its spell.') %}
    select
        unit_key,
        doc_key,
        happened_at,
        is_event,
        first_value(query_key) over ({{ timeline }}, spell order by is_event rows between unbounded preceding and current row) as owner_key
    from rm_spells
{% endcall %},

{% call ranking_metrics._cte('rm_event_rows', 'An event, with the search that it names or that its unit gives it.', 'long') %}
    select
        {{ ranking_metrics._lines(['query_key'] + carried) }}
    from {{ events }}
    where query_key is not null
    union all
    select
        owners.owner_key as query_key,
        {{ ranking_metrics._lines(ranking_metrics._each('events.{0}', carried)) }}
    from {{ events }} as events
    left join rm_owners as owners
        on
            events.unit_key = owners.unit_key and events.doc_key = owners.doc_key
            and events.occurred_at = owners.happened_at and owners.is_event = 1
    where events.query_key is null
{% endcall %}
{% endmacro %}
