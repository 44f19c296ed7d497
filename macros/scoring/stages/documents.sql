{#
    rm_documents: one row for each document whose label can matter, with its first rank and its highest label.
    Most results earn nothing, so the sorts that metrics need run on a small part of the log.
#}
{% macro _document_ctes(plan) %}
    {%- if 'doc_id' in plan.roles and not plan.has_judgments %}
{{ ranking_metrics._logged_label_ctes(plan) | trim }},
{% endif %}
{% call ranking_metrics._cte('rm_documents', 'A document of a list whose label can matter, with its first rank and that label.') %}
    {%- if plan.has_judgments %}
    {{ ranking_metrics._select_judged_documents(plan) | trim }}
    {%- elif 'doc_id' in plan.roles %}
    select
        {{ ranking_metrics._lines(
            plan.list_keys + ['min(rank) as rank', 'max(grade) as grade']
            + ranking_metrics._aliased(ranking_metrics._slot_counts(plan, 'judged_slots', 'rank'))
        ) }}
    from rm_showings
    group by {{ plan.list_keys | join(', ') }}, doc_id
    union all
    {{ ranking_metrics._select_rows_as_documents(plan, 'rm_telling_rows') | trim }} and doc_id is null
    {%- else %}
    {{ ranking_metrics._select_rows_as_documents(plan, ranking_metrics._placed(plan)) | trim }}
    {%- endif %}
{% endcall %}
{% endmacro %}


{# Labels that earn nothing are read only for the metrics that count them. #}
{% macro _label_matters(plan, prefix='') %}
    {% if plan.sums | selectattr('slots') | list or 'all_nonrelevant' in plan.windows %}
        {% do return(prefix ~ 'grade is not null') %}
    {% endif %}
    {% set min_grade = plan.options.min_grade %}
    {% do return(prefix ~ (plan.relevant if min_grade is not none and min_grade <= 0 else 'grade > 0')) %}
{% endmacro %}


{% macro _can_earn(plan, rank) %}
    {% set cutoffs = plan.sums | map(attribute='k') | list %}
    {% do return(rank ~ (' >= 1' if none in cutoffs or not cutoffs else ' between 1 and ' ~ cutoffs | max)) %}
{% endmacro %}


{# The case is always true. It ties the aggregate to both sides of the join, or DuckDB would group the whole log before joining. #}
{% macro _select_judged_documents(plan) %}
    {%- set totals = plan.windows | select('in', ['all_relevant', 'all_nonrelevant']) | list %}
    select
        {{ ranking_metrics._lines(
            ranking_metrics._each('results.{0}', plan.list_keys) + ['min(case when labels.grade is not null then results.rank end) as rank']
            + ranking_metrics._each('max(labels.{0}) as {0}', ['grade'] + totals)
            + ranking_metrics._aliased(ranking_metrics._slot_counts(plan, 'judged_slots', 'results.rank'))
        ) }}
    from {{ ranking_metrics._placed(plan) }} as results
    inner join {{ 'rm_ordered_labels' if totals else 'rm_labels' }} as labels
        on {{ ranking_metrics._on_judgments(plan, 'results', 'labels', by_doc=true) }}
    where
        results.query_id is not null
        and {{ ranking_metrics._can_earn(plan, 'results.rank') }}
        and {{ ranking_metrics._label_matters(plan, 'labels.') }}
    group by {{ ranking_metrics._each('results.{0}', plan.list_keys) | join(', ') }}, labels.doc_id
{% endmacro %}


{# A document can be labelled on one row and first shown on another, so the other rows that can earn are looked up too. #}
{% macro _logged_label_ctes(plan) %}
    {%- set columns, rows = plan.list_keys + ['doc_id', 'rank'], ranking_metrics._placed(plan) %}
{% call ranking_metrics._cte('rm_telling_rows', 'A row whose label can matter.') %}
    select
        {{ ranking_metrics._lines(columns + ['grade']) }}
    from {{ rows }}
    where {{ ranking_metrics._label_matters(plan) }}
{% endcall %},

{% call ranking_metrics._cte('rm_showings', 'Such a row, or another of the same document.', reuse='long') %}
    select
        {{ ranking_metrics._lines(columns + ['grade']) }}
    from rm_telling_rows
    where query_id is not null and doc_id is not null
    union all
    select
        {{ ranking_metrics._lines(ranking_metrics._each('results.{0}', columns) + ['labels.grade']) }}
    from {{ rows }} as results
    inner join rm_telling_rows as labels
        on {{ ranking_metrics._on('results', 'labels', plan.list_keys + ['doc_id'], plan.nullable_keys) }}
    where {{ ranking_metrics._can_earn(plan, 'results.rank') }} and not coalesce({{ ranking_metrics._label_matters(plan, 'results.') }}, false)
{% endcall %}
{% endmacro %}


{# A row without a doc_id is a document of its own. #}
{% macro _select_rows_as_documents(plan, rows) %}
    {%- set columns = plan.list_keys + ['rank', 'grade'] %}
    {%- for sum in plan.sums if sum.name == 'judged_slots' and 'doc_id' in plan.roles %}
        {%- do columns.append('case when rank <= ' ~ sum.k ~ ' then 1 else 0 end as ' ~ sum.column) %}
    {%- endfor %}
    select
        {{ ranking_metrics._lines(columns) }}
    from {{ rows }}
    where query_id is not null and {{ ranking_metrics._label_matters(plan) }}
{% endmacro %}
