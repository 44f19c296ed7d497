{# rm_event_rows: a row for each event, with its grade and the key of its search. The grade is null for an action without one. #}
{% macro _event_ctes(plan) %}
    {%- set sql, roles, forms = plan.sql, plan.event_roles, plan.id_forms %}
    {%- set action, grades = sql.text.format(roles.action), [] %}
    {%- for name, grade in plan.grades.items() %}
        {%- do grades.append('when ' ~ ranking_metrics._text(name) ~ ' then ' ~ grade) %}
    {%- endfor %}
    {%- set columns = {
        'query_key': forms.query_id.format(roles.get('query_id', 'null')),
        'doc_key': forms.doc_id.format(roles.doc_id),
        'action_name': action,
        'grade': sql.double.format('case ' ~ action ~ ' ' ~ grades | join(' ') ~ ' end'),
        'occurred_at': sql.timestamp.format(roles.occurred_at),
        'amount': sql.given_double.format(roles.amount) if 'amount' in roles else sql.double.format('null'),
        'loaded_at': ranking_metrics._arrival_time(sql, roles, 'occurred_at'),
    } %}
    {#- Trackers write these for an event without an id, and all such events would be taken for one. #}
    {%- set event_id = "nullif(nullif(" ~ sql.text ~ ", ''), '(not set)')" %}
    {%- do columns.update({'event_id': event_id.format(roles.event_id)} if 'event_id' in roles else {}) %}
    {%- set carried = columns | reject('eq', 'query_key') | list %}
    {%- do columns.update({'unit_key': forms.unit.format(roles.unit)} if plan.by_unit else {}) %}
    {%- set events = 'rm_first_sent_rows' if 'event_id' in roles else 'rm_logged_event_rows' %}
{% call ranking_metrics._cte('rm_logged_event_rows', 'An event, with a column for each role.', 'rescanned') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._aliased(columns)) }}
    from {{ plan.events }}{{ ranking_metrics._recent_rows_only(plan, roles.occurred_at, plan.event_types.get('occurred_at')) }}
{% endcall %},
    {%- if 'event_id' in roles %}

{{ ranking_metrics._first_sent_cte(sql, columns | list) | trim }},
    {%- endif %}
    {%- if plan.by_unit %}

{{ ranking_metrics._attribution_ctes(plan, events, carried) | trim }}
    {%- else %}

{% call ranking_metrics._cte('rm_event_rows', 'An event, with the search that it names.', 'rescanned') %}
    select * from {{ events }}
{% endcall %}
    {%- endif %}
{% endmacro %}


{# A copy that was sent later becomes an exact one, so that no later search can take it. BigQuery cannot partition by a float. #}
{% macro _first_sent_cte(sql, names) %}
    {%- set copies = 'over (partition by event_id, doc_key, action_name, ' ~ sql.text.format('amount') ~ ' order by '
        ~ ranking_metrics._nulls_last(['occurred_at', 'query_key']) ~ ' rows between unbounded preceding and current row)' %}
    {%- set columns = dict(zip(names, names)) %}
    {%- for name in ['query_key', 'occurred_at', 'unit_key'] if name in names %}
        {%- do columns.update({name: 'case when event_id is null then ' ~ name ~ ' else first_value(' ~ name ~ ') ' ~ copies ~ ' end'}) %}
    {%- endfor %}
{% call ranking_metrics._cte('rm_first_sent_rows', 'The same, with the search, time and unit of the earliest row that has its event_id.', 'long') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._aliased(columns)) }}
    from rm_logged_event_rows
{% endcall %}
{% endmacro %}


{# Rows of one search that agree in these are one event, logged more than once. #}
{% macro _event_identity(plan) %}
    {% do return(['doc_key', 'action_name', 'occurred_at', 'amount'] + (['event_id'] if 'event_id' in plan.event_roles else [])) %}
{% endmacro %}


{# The last moment at which an event counts for the search in `table`. #}
{% macro _deadline(plan, table) %}
    {% do return(plan.sql.seconds_later.format(table ~ '.searched_at', ranking_metrics._within_seconds(plan))) %}
{% endmacro %}


{% macro _within_seconds(plan) %}
    {% do return((plan.within_hours * 3600) | round | int) %}
{% endmacro %}
