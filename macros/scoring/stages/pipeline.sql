{#
    The one scoring path: every stage in order, ending in rm_scores, which has a row for each list.
    A caller that reads rm_scores alone turns `every_rank` off, and the rows below the cutoffs may then be left unsorted.
#}
{% macro _scoring_ctes(plan, every_rank=true) %}
    {% do return(
        [
            ranking_metrics._rows_cte(plan),
            ranking_metrics._judgment_ctes(plan) if plan.has_judgments else '',
        ]
        + ranking_metrics._placing_ctes(plan, every_rank)
        + [
            ranking_metrics._list_ctes(plan),
            ranking_metrics._clash_ctes(plan) if 'doc_id' in plan.roles else '',
            ranking_metrics._document_ctes(plan) if ranking_metrics._needs_documents(plan) else '',
            ranking_metrics._sums_ctes(plan) if ranking_metrics._needs_documents(plan) else '',
            ranking_metrics._own_measures_cte(plan) if ranking_metrics._own_measures(plan.metrics) else '',
            ranking_metrics._totals_ctes(plan),
            ranking_metrics._score_ctes(plan),
        ]
    ) %}
{% endmacro %}


{% macro _select_scores(plan) %}
    {% do return(ranking_metrics._statement(ranking_metrics._scoring_ctes(ranking_metrics._prepare(plan), every_rank=false), 'select * from rm_scores')) %}
{% endmacro %}


{% macro _score_ctes(plan) %}
    {%- set options, integer = plan.options, plan.sql.integer %}
    {%- set status = "case when problem is not null then 'invalid'"
        ~ (" when top_grade is null then 'unjudged'" if plan.has_judgments else '')
        ~ " when n_results = 0 then 'no_results' when n_relevant = 0 then 'no_relevant' else 'scored' end" %}
    {%- set is_scored = ['problem is null']
        + (['top_grade is not null'] if plan.has_judgments and options.if_unjudged == 'exclude' else [])
        + ([status ~ " <> 'no_relevant'"] if options.if_no_relevant == 'exclude' else []) %}
{% call ranking_metrics._cte('rm_checked_lists', 'A list, with the problem that makes it invalid, if it has one.') %}
    select
        rm_list_totals.*,
        {{ ranking_metrics._problem(plan) }} as problem
    from rm_list_totals
{% endcall %},

{% call ranking_metrics._cte('rm_scores', 'A list, with its status and its metrics.') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._identity_columns(plan)) }},
        {%- for name in plan.segments %}
        segment_{{ name }} as {{ ranking_metrics._column_name(name) }},
        {%- endfor %}
        {{ status }} as status,
        problem,
        {%- if plan.is_model %}
        {{ integer.format('is_left_out' if options.population == 'judgments' else 0) }} as _is_left_out,
        {{ integer.format('digest' if plan.has_judgments else 'null') }} as _key_judgments,
        {%- endif %}
        case when problem is null then {{ integer.format('n_results') }} end as n_results,
        case when problem is null then {{ integer.format('n_relevant') }} end as n_relevant
        {%- for metric in plan.metrics %},
        case when {{ 'problem is null' if metric.unlabelled else is_scored | join(' and ') }} then {{ plan.formulas[metric.column] }} end as {{ metric.column }}
        {%- endfor %}
    from rm_checked_lists
{% endcall %}
{% endmacro %}


{% macro _identity_columns(plan) %}
    {% do return((['query_date'] if 'query_date' in plan.roles else []) + ['ranker', 'query_id', 'query_key', 'unit', 'weight']) %}
{% endmacro %}


{# The columns of query_metrics, in order. #}
{% macro _score_columns(plan) %}
    {% do return(
        ranking_metrics._identity_columns(plan) + plan.segments | list
        + ['status', 'problem', 'n_results', 'n_relevant'] + plan.formulas | list
    ) %}
{% endmacro %}
