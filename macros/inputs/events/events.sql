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
    {%- set carried = columns | reject('eq', 'query_key') | list %}
    {%- do columns.update({'unit_key': forms.unit.format(roles.unit)} if plan.by_unit else {}) %}
{% call ranking_metrics._cte('rm_logged_event_rows' if plan.by_unit else 'rm_event_rows', 'An event, with a column for each role.', 'rescanned') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._aliased(columns)) }}
    from {{ plan.events }}{{ ranking_metrics._recent_rows_only(plan, roles.occurred_at, plan.event_types.get('occurred_at')) }}
{% endcall %}
    {%- if plan.by_unit %},

{{ ranking_metrics._attribution_ctes(plan, carried) | trim }}
    {%- endif %}
{% endmacro %}


{# Rows of one search that agree in these are one event, logged more than once. #}
{% macro _event_identity() %}
    {% do return(['doc_key', 'action_name', 'occurred_at', 'amount']) %}
{% endmacro %}


{# The last moment at which an event counts for the search in `table`. #}
{% macro _deadline(plan, table) %}
    {% do return(plan.sql.seconds_later.format(table ~ '.searched_at', plan.within_seconds)) %}
{% endmacro %}
