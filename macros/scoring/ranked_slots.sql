{# rm_ranked_slots: the slots to k of the valid lists, with the credit that scoring gives each. #}

{% macro _ranked_plan(results, k, columns, judgments, judgment_columns, segments, options) %}
    {% set cutoff = ranking_metrics._cutoff('k', k) %}
    {# Asking for judged keeps the labels that earn nothing, so that every slot can show its grade. #}
    {% set plan = ranking_metrics._plan(results, ['ap@' ~ cutoff, 'judged@' ~ cutoff], columns, judgments, judgment_columns, segments, options) %}
    {% if not execute %}
        {% do return(plan) %}
    {% endif %}
    {# A key that a ranker left out has no slots, and its id could be that of a real list. #}
    {% do return(dict(ranking_metrics._prepare(plan), one_pass=false, options=dict(plan.options, population='results'))) %}
{% endmacro %}


{% macro _ranked_ctes(plan) %}
    {%- set doc_id = ['doc_id'] if 'doc_id' in plan.roles else [] %}
    {%- set title = ['doc_title'] if 'doc_title' in plan.roles else [] %}
    {%- set list_columns = ranking_metrics._identity_columns(plan) %}
    {%- for name in plan.segments %}
        {%- do list_columns.append(ranking_metrics._column_name(name)) %}
    {%- endfor %}
    {%- set ranked %}
{% call ranking_metrics._cte('rm_slots', 'A rank of a list, down to the cutoff.') %}
    select
        {{ ranking_metrics._lines(plan.list_keys + doc_id + ['rank'] + ranking_metrics._each('max({0}) as {0}', title)) }}
    from {{ ranking_metrics._placed(plan) }}
    where rank between 1 and {{ plan.metrics[0].k }}
    group by {{ (plan.list_keys + doc_id + ['rank']) | join(', ') }}
{% endcall %},

{% call ranking_metrics._cte('rm_credited_slots', 'A rank of a valid list, with the label that it earns.') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._each('scores.{0}', list_columns) + ranking_metrics._each('slots.{0}', doc_id + title)) }},
        {{ plan.sql.integer.format('slots.rank') }} as rank,
        {{ plan.sql.double.format('documents.grade') }} as grade
    from rm_slots as slots
    inner join rm_scores as scores on {{ ranking_metrics._on('slots', 'scores', plan.list_keys, plan.nullable_keys) }}
    left join rm_documents as documents on {{ ranking_metrics._on('slots', 'documents', plan.list_keys + ['rank'], plan.nullable_keys) }}
    where scores.status <> 'invalid'
{% endcall %},

{% call ranking_metrics._cte('rm_ranked_slots', 'A rank of a valid list, with the hits down to it.') %}
    select
        rm_credited_slots.*,
        coalesce({{ plan.relevant }}, false) as is_relevant,
        {{ ranking_metrics._relevant_so_far(plan) }} as relevant_so_far
    from rm_credited_slots
{% endcall %}
    {%- endset %}
    {%- do return(ranking_metrics._scoring_ctes(plan) + [ranked]) %}
{% endmacro %}
