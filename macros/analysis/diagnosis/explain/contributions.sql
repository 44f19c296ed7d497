{# A plan that scores one list on one metric. Rank masks are off, because they leave no sum to follow down the list. #}
{% macro _list_plan(model_plan, list, metric) %}
    {% set prepared = ranking_metrics._prepare_for_days(model_plan, (list.query_date, list.query_date)) %}
    {% set plan = ranking_metrics._variant(prepared, {
        'metrics': [metric], 'is_model': false, 'options': dict(prepared.options, population='results'), 'sql': dict(prepared.sql, rank_masks=none),
    }) %}
    {% set tests = [
        ranking_metrics._in_days(ranking_metrics._day_column(plan.roles, plan.types), [list.query_date]),
        ranking_metrics._has_id('(' ~ plan.roles.query_id ~ ')', plan.types.query_id, list.query_id),
    ] %}
    {% if 'ranker' in plan.roles %}
        {% do tests.append(ranking_metrics._role_value(plan.sql, 'name', plan.roles.ranker) ~ ' = ' ~ ranking_metrics._text(list.ranker)) %}
    {% endif %}
    {% do return(ranking_metrics._with_judgments_of(dict(plan, one_pass=false, row_filter=tests | join(' and ')), 'rm_rows', plan.key_column)) %}
{% endmacro %}


{% macro _explained_columns() %}
    {% do return(['status', 'problem', 'n_results', 'n_relevant', 'score', 'rank', 'doc_id', 'grade', 'is_relevant', 'score_so_far']) %}
{% endmacro %}


{#
    The list's rows and its key's relevant judgments, each with the list's score and the score earned down to its rank.

    The first sum in a metric's formula is what the ranks earn, and the rest scale it. So the score so far is the metric's
    own formula, with that sum stopped at the rank and the others left at their totals.
#}
{% macro _select_explained_rows(plan) %}
    {%- set sql, metric = plan.sql, plan.metrics[0] %}
    {%- set first_sum = (metric.formula | string).split('{')[1].split('}')[0] %}
    {%- set earned = plan.sums | selectattr('name', 'equalto', first_sum) | first %}
    {%- set scales = ['n_relevant'] + plan.sums | rejectattr('name', 'equalto', first_sum) | map(attribute='column') | list %}
    {%- if earned.slots %}
        {%- set earners = '(select distinct entries.rank, entries.grade from rm_entries as entries) as slots' %}
        {%- set running = ranking_metrics._aggregate(dict(plan, roles={}), earned, 'rank') %}
    {%- else %}
        {%- set earners = 'rm_ordered_documents' if ranking_metrics._rank_windows(plan) or (earned.windows and not plan.has_judgments) else 'rm_documents' %}
        {%- set running = ranking_metrics._aggregate(plan, earned, 'rank') %}
    {%- endif %}
    {%- set has_ids = 'doc_id' in plan.roles %}
    {%- set steps %}
{% call ranking_metrics._cte('rm_entries', 'A row of the list, or a relevant judgment of its key.') %}
    select
        results.rank,
        {{ sql.text.format('results.doc_id' if has_ids else 'null') }} as doc_id,
        {%- if plan.has_judgments %}
        labels.grade
    from {{ ranking_metrics._placed(plan) }} as results
    left join rm_labels as labels on {{ ranking_metrics._on_judgments(plan, 'results', 'labels', by_doc=true) }}
    union all
    select
        null as rank,
        {{ sql.text.format('doc_id') }} as doc_id,
        grade
    from rm_labels
    where {{ plan.relevant }}
        {%- else %}
        {{ 'case when results.doc_id is null then results.grade else max(results.grade) over (partition by results.doc_id) end' if has_ids else 'results.grade' }} as grade
    from {{ ranking_metrics._placed(plan) }} as results
        {%- endif %}
{% endcall %},

{% call ranking_metrics._cte('rm_earnings', 'A rank, with what the list has earned down to it.') %}
    select
        rank,
        coalesce({{ running }} over (order by rank rows between unbounded preceding and current row), 0) as {{ earned.column }}
    from {{ earners }}
    where rank >= 1
{% endcall %},

{% call ranking_metrics._cte('rm_running_sums', 'A rank, with the totals that scale those earnings.') %}
    select
        {{ ranking_metrics._lines(['earnings.*'] + ranking_metrics._each('totals.{0}', scales)) }}
    from rm_earnings as earnings
    cross join rm_list_totals as totals
{% endcall %},

{% call ranking_metrics._cte('rm_running_scores', 'A rank, with the score down to it.') %}
    select
        rank as earning_rank,
        {{ plan.formulas[metric.column] }} as score_so_far
    from rm_running_sums
{% endcall %},

{% call ranking_metrics._cte('rm_explained_entries', 'An entry, with the score of the list and the score so far.') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._each('scores.{0}', ['status', 'problem', 'n_results', 'n_relevant'])) }},
        scores.{{ metric.column }} as score,
        entries.rank,
        entries.doc_id,
        entries.grade,
        case when entries.{{ plan.relevant }} then 1 else 0 end as is_relevant,
        running.score_so_far
    from rm_entries as entries
    cross join rm_scores as scores
    left join rm_running_scores as running on entries.rank = running.earning_rank
{% endcall %}
    {%- endset %}
    {%- do return(ranking_metrics._statement(
        ranking_metrics._scoring_ctes(plan) + [steps],
        'select ' ~ ranking_metrics._explained_columns() | join(', ') ~ '\nfrom rm_explained_entries\norder by rank nulls last, ' ~ sql.bytewise.format('doc_id')
    )) %}
{% endmacro %}
