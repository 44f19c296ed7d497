{#
    rm_documents: one row for each document whose label can matter, with its first rank and its highest label.
    Most results earn nothing, so the sorts that metrics need run on a small part of the log.
#}

{% macro _document_ctes(plan) %}
    {% if plan.has_judgments %}
        {% set documents = ranking_metrics._judged_documents_cte(plan) %}
    {% elif 'doc_id' in plan.roles %}
        {% set documents = ranking_metrics._logged_documents_ctes(plan) %}
    {% else %}
        {% set documents %}
rm_documents as (
    {{ ranking_metrics._rows_as_documents(plan) | trim }}
)
        {% endset %}
    {% endif %}
    {% do return([documents, ranking_metrics._sums_ctes(plan)]) %}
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
    {% do return(rank ~ (' >= 1' if none in cutoffs else ' between 1 and ' ~ cutoffs | max)) %}
{% endmacro %}


{# The case is always true. It ties the aggregate to both sides of the join, or DuckDB would group the whole log before joining. #}
{% macro _first_rank_and_label() %}
    {% do return(['min(case when labels.grade is not null then results.rank end) as rank', 'max(labels.grade) as grade']) %}
{% endmacro %}


{% macro _judged_documents_cte(plan) %}
    {%- set keys = ranking_metrics._each('results.{0}', plan.list_keys) %}
    {%- set totals = plan.windows | select('in', ['all_relevant', 'all_nonrelevant']) | list %}
rm_documents as (
    select
        {{ ranking_metrics._lines(
            keys
            + ranking_metrics._first_rank_and_label()
            + ranking_metrics._each('max(labels.{0}) as {0}', totals)
            + ranking_metrics._slots_of_document(plan)
        ) }}
    from {{ ranking_metrics._placed(plan) }} as results
    inner join {{ 'rm_ordered_labels' if totals else 'rm_labels' }} as labels
        on {{ ranking_metrics._on_judgments(plan, 'results', 'labels', by_doc=true) }}
    where
        results.query_id is not null
        and {{ ranking_metrics._can_earn(plan, 'results.rank') }}
        and {{ ranking_metrics._label_matters(plan, 'labels.') }}
    group by {{ keys | join(', ') }}, labels.doc_id
)
{% endmacro %}


{# A document can be labelled on one row and first shown on another, so the rows that can earn are looked up too. #}
{% macro _logged_documents_ctes(plan) %}
    {%- set keys = ranking_metrics._each('results.{0}', plan.list_keys) %}
rm_labels as (
    select
        {{ ranking_metrics._lines(plan.list_keys + ['doc_id', 'max(grade) as grade']) }}
    from rm_rows
    where {{ ranking_metrics._label_matters(plan) }}
    group by {{ plan.list_keys | join(', ') }}, doc_id
),

rm_documents as (
    select
        {{ ranking_metrics._lines(
            keys + ranking_metrics._first_rank_and_label() + ranking_metrics._slots_of_document(plan)
        ) }}
    from {{ ranking_metrics._placed(plan) }} as results
    inner join rm_labels as labels
        on {{ ranking_metrics._on('results', 'labels', plan.list_keys + ['doc_id'], plan.nullable_keys) }}
    where {{ ranking_metrics._can_earn(plan, 'results.rank') }} or {{ ranking_metrics._label_matters(plan, 'results.') }}
    group by {{ keys | join(', ') }}, results.doc_id
    union all
    {{ ranking_metrics._rows_as_documents(plan) | trim }} and doc_id is null
)
{% endmacro %}


{# A row without a doc_id is a document of its own. #}
{% macro _rows_as_documents(plan) %}
    {%- set columns = plan.list_keys + ['rank', 'grade'] %}
    {%- for sum in plan.sums if sum.name == 'judged_slots' and 'doc_id' in plan.roles %}
        {%- do columns.append('case when rank <= ' ~ sum.k ~ ' then 1 else 0 end as ' ~ sum.column) %}
    {%- endfor %}
    select
        {{ ranking_metrics._lines(columns) }}
    from {{ ranking_metrics._placed(plan) }}
    where query_id is not null and {{ ranking_metrics._label_matters(plan) }}
{% endmacro %}


{% macro _slots_of_document(plan) %}
    {% set columns = [] %}
    {% for sum in plan.sums if sum.name == 'judged_slots' %}
        {% do columns.append(ranking_metrics._count_ranks(plan, 'results.rank', sum.k) ~ ' as ' ~ sum.column) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}
