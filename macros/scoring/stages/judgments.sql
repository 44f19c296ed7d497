{# The judgments: one label for each key and document, and what they imply for each key. #}

{% macro _judgment_ctes(plan) %}
    {%- set keys = plan.label_keys %}
    {%- set windows = ranking_metrics._label_windows(plan, keys) %}
    {%- set known = ranking_metrics._aliased(ranking_metrics._known_aggregates(plan)) + ['max(grade) as top_grade'] + ranking_metrics._typed_key(plan) %}
    {%- if plan.is_model %}
        {%- do known.extend([ranking_metrics._label_digest(plan) ~ ' as digest', 'count(*) as n_labels']) %}
    {%- endif %}
{{ ranking_metrics._labels_cte(plan) | trim }},
{% if windows %}
{% call ranking_metrics._cte('rm_ordered_labels', 'A label, with its place among those of its query key.') %}
    select
        {{ ranking_metrics._lines(['rm_labels.*'] + windows) }}
    from rm_labels
{% endcall %},
{% endif %}
{% call ranking_metrics._cte('rm_known', 'A query key, with what all its labels imply.') %}
    select
        {{ ranking_metrics._lines(keys + known) }}
    from {{ 'rm_ordered_labels' if windows else 'rm_labels' }}
    group by {{ keys | join(', ') }}
{% endcall %}
{% endmacro %}


{% macro _labels_cte(plan) %}
    {%- set keys = plan.label_keys + ['doc_id'] %}
    {%- set titles = ['max(doc_title) as doc_title'] if 'doc_title' in plan.judgment_roles else [] %}
{{ ranking_metrics._judgment_rows_cte(plan) | trim }},

{% call ranking_metrics._cte('rm_labels', 'A judged document of a query key, with its highest grade.') %}
    select
        {{ ranking_metrics._lines(keys + ['max(grade) as grade'] + titles + ranking_metrics._typed_key(plan)) }}
    from rm_judgment_rows
    where {{ ranking_metrics._each('{0} is not null', keys + ['grade']) | join(' and ') }}
    group by {{ keys | join(', ') }}
{% endcall %}
{% endmacro %}


{% macro _judgment_rows_cte(plan) %}
    {%- set roles = plan.judgment_roles %}
{% call ranking_metrics._cte('rm_judgment_rows', 'A row of the judgments, with a column for each role.', reuse='long') %}
    select
        {%- if 'query_date' in roles %}
        {{ plan.sql.date.format(roles.query_date) }} as query_date,
        {%- endif %}
        {{ ranking_metrics._matchable(plan, 'query_key', roles.query_key) }} as query_key,
        {%- if ranking_metrics._typed_key(plan) %}
        {{ roles.query_key }} as typed_key,
        {%- endif %}
        {{ ranking_metrics._matchable(plan, 'doc_id', roles.doc_id) }} as doc_id,
        {%- if 'doc_title' in roles %}
        {{ plan.sql.text.format(roles.doc_title) }} as doc_title,
        {%- endif %}
        {{ ranking_metrics._role_value(plan.sql, 'grade', roles.grade, plan.judgment_types.get('grade')) }} as grade
    {{ ranking_metrics._from_input(plan.judgments, plan.unclaimed.judgments, plan.judgment_filter) }}
{% endcall %}
{% endmacro %}


{# Carries the key in its own type through a group by, to be the id of a list that a ranker left out. #}
{% macro _typed_key(plan) %}
    {% do return([plan.sql.any_value.format('typed_key') ~ ' as typed_key'] if plan.options.population == 'judgments' else []) %}
{% endmacro %}


{# An id in the form in which results and judgments are compared. #}
{% macro _matchable(plan, role, expression) %}
    {% do return(plan.sql.id_text.format(expression) if role in plan.text_ids else expression) %}
{% endmacro %}


{# The condition that joins rows or lists to the judgments of their key, and with `by_doc` of their document. #}
{% macro _on_judgments(plan, results, judgments, by_doc=false) %}
    {% set tests = [ranking_metrics._matchable(plan, 'query_key', results ~ '.' ~ plan.key_column) ~ ' = ' ~ judgments ~ '.query_key'] %}
    {% if 'query_date' in plan.label_keys %}
        {% do tests.append(results ~ '.query_date = ' ~ judgments ~ '.query_date') %}
    {% endif %}
    {% if by_doc %}
        {% do tests.append(ranking_metrics._matchable(plan, 'doc_id', results ~ '.doc_id') ~ ' = ' ~ judgments ~ '.doc_id') %}
    {% endif %}
    {% do return(tests | join(' and ')) %}
{% endmacro %}
