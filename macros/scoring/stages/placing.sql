{#
    Gives each row its rank, where the log does not hold it as it is to be scored.
    Later stages read the CTE that _placed() names.
#}

{% macro _placing_ctes(plan) %}
    {% do return([
        ranking_metrics._order_by_score_ctes(plan) if 'score' in plan.roles else '',
        ranking_metrics._collapse_ctes(plan) if plan.options.repeated_docs == 'collapse' else '',
    ]) %}
{% endmacro %}


{% macro _placed(plan) %}
    {% if plan.options.repeated_docs == 'collapse' %}
        {% do return('rm_collapsed_rows') %}
    {% endif %}
    {% do return('rm_ordered_rows' if 'score' in plan.roles else 'rm_rows') %}
{% endmacro %}


{% macro _carried_columns(plan) %}
    {% do return(plan.list_keys + plan.attributes | list + plan.row_columns) %}
{% endmacro %}


{# dense_rank() gives a repeated row the rank of its twin, so that the two count once. #}
{% macro _order_by_score_ctes(plan) %}
    {%- set sql, columns = plan.sql, ranking_metrics._carried_columns(plan) %}
    {%- set by_label = {'best': 'tie_label desc nulls last', 'worst': 'tie_label asc nulls first'}.get(plan.options.tie_break) %}
    {%- set order = ['score desc nulls last', by_label, sql.bytewise.format(sql.text.format('doc_id')) ~ ' desc nulls last'] %}
    {%- if by_label %}
{% call ranking_metrics._cte('rm_labelled_rows', 'A row, with the label of its document, which breaks ties.', reuse='long') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._each('results.{0}', columns + ['score'])) }},
        {%- if plan.has_judgments %}
        labels.grade as tie_label
    from rm_rows as results
    left join rm_labels as labels on {{ ranking_metrics._on_judgments(plan, 'results', 'labels', by_doc=true) }}
        {%- else %}
        case
            when results.doc_id is null then results.grade
            else max(results.grade) over (partition by {{ ranking_metrics._each('results.{0}', plan.list_keys) | join(', ') }}, results.doc_id)
        end as tie_label
    from rm_rows as results
        {%- endif %}
{% endcall %},
{% endif %}
{% call ranking_metrics._cte('rm_ordered_rows', 'A row, with the rank that its score gives it.', reuse='long') %}
    select
        {{ ranking_metrics._lines(columns) }},
        case
            when {{ sql.double.format('score') }} <= {{ sql.double.format("'Infinity'") }} then {{ sql.integer.format(
                'dense_rank() over (partition by ' ~ plan.list_keys | join(', ') ~ ' order by ' ~ order | select | join(', ') ~ ')'
            ) }}
            when score is not null then {{ ranking_metrics._markers().nan_position }}
        end as rank
    from {{ 'rm_labelled_rows' if by_label else 'rm_rows' }}
{% endcall %}
{% endmacro %}


{# A repeat becomes a row that was not shown, which keeps its label. The rest move up by the repeats above them, and gaps stay. #}
{% macro _collapse_ctes(plan) %}
    {%- set columns, list = ranking_metrics._carried_columns(plan), plan.list_keys | join(', ') %}
{% call ranking_metrics._cte('rm_marked_rows', 'A row, marked if its document was shown higher up too.', reuse='long') %}
    select
        {{ ranking_metrics._lines(columns) }},
        rank as logged_rank,
        case when doc_id is not null and rank > min(rank) over (partition by {{ list }}, doc_id) then 1 else 0 end as is_repeat
    from {{ 'rm_ordered_rows' if 'score' in plan.roles else 'rm_rows' }}
{% endcall %},

{% call ranking_metrics._cte('rm_collapsed_rows', 'A row, moved up past the repeats above it. A repeat has no rank.', reuse='long') %}
    select
        {{ ranking_metrics._lines(columns) }},
        logged_rank,
        case
            when is_repeat = 0 then {{ plan.sql.integer.format('logged_rank') }}
                - dense_rank() over (partition by {{ list }} order by logged_rank nulls last)
                + dense_rank() over (partition by {{ list }}, is_repeat order by logged_rank nulls last)
        end as rank
    from rm_marked_rows
{% endcall %}
{% endmacro %}
