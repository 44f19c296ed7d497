{# What position_bias and judgments_from_clicks share: how often each document of a key was shown and clicked at each rank. #}

{# The plan of a scoring that is run for its checks alone, so that an invalid list counts here no more than in a mean. #}
{% macro _click_plan(results, columns) %}
    {% set roles = dict({'doc_id': 'doc_id'}, **ranking_metrics._expressions('columns', columns)) %}
    {% if 'weight' in roles %}
        {% do ranking_metrics._fail('columns maps weight, but clicks are counted with every list once. Remove it.') %}
    {% endif %}
    {% set plan = ranking_metrics._plan(results, ['hit@1'], roles, none, none, none, {}) %}
    {% do return(ranking_metrics._prepare(plan) if execute else plan) %}
{% endmacro %}


{# From the results to rm_click_counts, and rm_log_totals, which _is_sound_log reads. #}
{% macro _click_ctes(plan) %}
    {%- set lines, keys, double = ranking_metrics._lines, plan.list_keys, plan.sql.double %}
    {%- set counts %}
{% call ranking_metrics._cte('rm_impressions', 'A document of a list, with its first rank and whether it was clicked.', 'long') %}
    select
        {{ lines(keys) }},
        doc_id,
        min(rank) as rank,
        max(case when {{ plan.relevant }} then 1 else 0 end) as is_clicked
    from {{ ranking_metrics._placed(plan) }}
    where doc_id is not null
    group by {{ keys | join(', ') }}, doc_id
{% endcall %},

{% call ranking_metrics._cte('rm_click_counts', 'A document of a query key at a rank, with its impressions and clicks. Invalid lists are kept apart.', 'stored') %}
    select
        lists.query_key,
        shown.doc_id,
        shown.rank,
        lists.problem,
        {{ double.format('count(*)') }} as n_shown,
        {{ double.format('sum(shown.is_clicked)') }} as n_clicked
    from rm_impressions as shown
    inner join rm_scores as lists on {{ ranking_metrics._on('shown', 'lists', keys, plan.nullable_keys) }}
    where shown.rank is not null and lists.query_key is not null
    group by lists.query_key, shown.doc_id, shown.rank, lists.problem
{% endcall %},

{% call ranking_metrics._cte('rm_log_totals', 'The whole log.') %}
    select
        sum(n_shown) as n_impressions,
        sum(n_clicked) as n_clicked_impressions,
        sum(case when problem is not null then n_shown end) as n_invalid_impressions,
        min(problem) as some_problem
    from rm_click_counts
{% endcall %}
    {%- endset %}
    {%- do return(ranking_metrics._scoring_ctes(plan) + [counts]) %}
{% endmacro %}


{# A condition on rm_log_totals that holds, or fails the query where the log could only give a wrong answer. #}
{% macro _is_sound_log(sql) %}
    {% do return(
        sql.raise_error.format(
            condition='2 * n_invalid_impressions > n_impressions',
            message=ranking_metrics._text('ranking_metrics: most of the results are in invalid lists. '),
            detail='some_problem',
        ) ~ '\n        + ' ~ sql.raise_error.format(
            condition='n_clicked_impressions = n_impressions',
            message=ranking_metrics._text(
                'ranking_metrics: click rates need a row for each result that was shown, clicked or not. Every result here is clicked, of '
            ),
            detail=sql.text.format(sql.integer.format('n_impressions')),
        ) ~ ' = 0'
    ) %}
{% endmacro %}
