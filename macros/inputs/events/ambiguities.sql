{# Logs that can be read in two ways, so that either would be a guess. They fail the query. #}

{# The CTEs that look for them. #}
{% macro _ambiguity_ctes(plan) %}
    {%- set text = ranking_metrics._text %}
{{ ranking_metrics._reused_ids_cte(plan) | trim }},

{% call ranking_metrics._cte('rm_ambiguities', 'A kind of ambiguity, in words if the log has it and else null.') %}
    select {{ text(
        'different searches share a query_id. Map an expression that is unique to each search, or leave out the rows '
        ~ 'that are no search of their own, such as later pages. For example, the rows differ in '
    ) }} || min(difference || ' for ' || {{ plan.sql.text.format('query_id') }}) as ambiguity
    from rm_reused_ids
    {%- if ranking_metrics._may_count_a_price_twice(plan) %}
    {%- set best = (plan.grades | dictsort(by='value') | last)[0] %}
    union all
    select case when min(action_name) <> max(action_name) then {{ text(
        'several actions have an amount, so one sale could count more than once. Name those that earn it, by mapping amount to '
        ~ 'case when ' ~ plan.event_roles.action ~ ' = ' ~ text(best) ~ ' then ' ~ plan.event_roles.amount ~ ' end. Amounts were found on '
    ) }} || min(action_name) || ' and ' || max(action_name) end as ambiguity
    from rm_logged_event_rows
    where grade is not null and amount <> 0
    {%- endif %}
{% endcall %}
{% endmacro %}


{# The condition that holds, or fails the query. #}
{% macro _is_unambiguous(plan) %}
    {% set failure = plan.sql.raise_error.format(condition='ambiguity is not null', message="'ranking_metrics: '", detail='ambiguity') %}
    {% do return('(select sum(' ~ failure ~ ') from rm_ambiguities) = 0') %}
{% endmacro %}


{# Trackers put a product's price on its clicks too. An expression that names an action has said which of them earn. #}
{% macro _may_count_a_price_twice(plan) %}
    {% for action in plan.grades if ranking_metrics._text(action) in plan.event_roles.get('amount', '') %}
        {% do return(false) %}
    {% endfor %}
    {% do return('amount' in plan.event_roles) %}
{% endmacro %}


{# Copies of one search agree wherever both have a value. With a row for each result, the row of an empty search stands at rank 1. #}
{% macro _reused_ids_cte(plan) %}
    {%- set sql, has_arrays, values = plan.sql, 'doc_ids' in plan.search_roles, {} %}
    {%- for name, column in ranking_metrics._plain_columns(plan).items() %}
        {%- do values.update({name: sql.text.format(column)}) %}
    {%- endfor %}
    {%- do values.update(
        {'doc_ids': 'case when ' ~ sql.arrays.length.format('doc_ids') ~ ' > 0 then ' ~ sql.arrays.as_json.format('doc_ids') ~ ' end'} if has_arrays
        else {'doc_id': sql.text.format('doc_id')}
    ) %}
{% call ranking_metrics._cte('rm_reused_ids', 'A query_id that was logged more than once, and the first column in which its rows differ, if any.') %}
    select
        query_id,
        case
            {%- for name, value in values.items() %}
            when min({{ value }}) <> max({{ value }}) then {{ ranking_metrics._text(name) }}
            {%- endfor %}
        end as difference
    {%- if has_arrays %}
    from rm_copies
    group by query_id
    {%- else %}
    from rm_search_rows
    where rank >= 1 or (rank is null and doc_id is null)
    group by query_id, coalesce(rank, 1)
    having count(*) > 1
    {%- endif %}
{% endcall %}
{% endmacro %}
