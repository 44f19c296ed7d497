{# What position_bias and judgments_from_clicks share: how often each document of a key was shown and clicked at each rank. #}

{# The plan of a scoring that is run for its checks alone, so that an invalid list counts here no more than in a mean. #}
{% macro _click_plan(results, columns) %}
    {% set roles = ranking_metrics._with_roles(columns, ['doc_id']) %}
    {% if roles.get('weight') is not none %}
        {% do ranking_metrics._fail('columns maps weight, but clicks are counted with every list once. Remove it.') %}
    {% endif %}
    {% set plan = ranking_metrics._plan(results, ['hit@1'], roles, none, none, none, {}) %}
    {% do ranking_metrics._refuse_ignored_columns(results, 'columns', ranking_metrics._unclaimed_roles(['unit'], columns, plan.roles)) %}
    {% do return(ranking_metrics._prepare(plan) if execute else plan) %}
{% endmacro %}


{# From the results to rm_click_counts, and rm_log_totals, which _is_sound_log reads. #}
{% macro _click_ctes(plan) %}
    {%- set lines, keys, double = ranking_metrics._lines, plan.list_keys, plan.sql.double %}
    {%- set counts %}
    {%- set weight = 'coalesce(units.list_weight, 1)' if 'unit' in plan.roles else '1' %}
    {%- if 'unit' in plan.roles %}
{{ ranking_metrics._unit_weight_ctes(plan.sql) | trim }},
{% endif %}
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

{% call ranking_metrics._cte('rm_click_counts', 'A document of a query key at a rank, with its impressions and clicks, weighted and plain. Invalid lists are kept apart.', 'stored') %}
    select
        lists.query_key,
        shown.doc_id,
        shown.rank,
        lists.problem,
        {{ double.format('sum(' ~ weight ~ ')') }} as n_shown,
        {{ double.format('sum(shown.is_clicked * ' ~ weight ~ ')') }} as n_clicked,
        count(*) as n_impressions,
        sum(shown.is_clicked) as n_clicks
    from rm_impressions as shown
    inner join rm_scores as lists on {{ ranking_metrics._on('shown', 'lists', keys, plan.nullable_keys) }}
    {%- if 'unit' in plan.roles %}
    left join rm_unit_weights as units on lists.unit = units.unit
    {%- endif %}
    where shown.rank is not null and lists.query_key is not null
    group by lists.query_key, shown.doc_id, shown.rank, lists.problem
{% endcall %},

{% call ranking_metrics._cte('rm_log_totals', 'The whole log.') %}
    select
        sum(n_impressions) as n_all_impressions,
        sum(n_clicks) as n_clicked_impressions,
        sum(case when problem is not null then n_impressions end) as n_invalid_impressions,
        min(problem) as some_problem
    from rm_click_counts
{% endcall %}
    {%- endset %}
    {%- do return(ranking_metrics._scoring_ctes(plan) + [counts]) %}
{% endmacro %}


{#
    No unit weighs more than ten typical ones, so that a bot cannot bend the curve. Typical is the geometric mean of the units'
    numbers of lists, which a few bots hardly move. A list with no unit is a unit of its own. Clicks have no say in the weights.
#}
{% macro _unit_weight_ctes(sql) %}
{% call ranking_metrics._cte('rm_unit_sizes', 'A unit with its number of lists, or all the lists that have no unit.') %}
    select
        unit,
        {{ sql.double.format('case when unit is null then 1 else count(*) end') }} as n_lists,
        case when unit is null then count(*) else 1 end as n_units
    from rm_scores
    group by unit
{% endcall %},

{% call ranking_metrics._cte('rm_unit_weights', 'A unit, with the weight of each of its lists.') %}
    select
        unit,
        least(1, 10 * exp(sum(ln(n_lists)) over () / sum(n_units) over ()) / n_lists) as list_weight
    from rm_unit_sizes
{% endcall %}
{% endmacro %}


{# A condition on rm_log_totals that holds, or fails the query where the log could only give a wrong answer. #}
{% macro _is_sound_log(sql) %}
    {% do return(
        sql.raise_error.format(
            condition='2 * n_invalid_impressions > n_all_impressions',
            message=ranking_metrics._text('ranking_metrics: most of the results are in invalid lists. '),
            detail='some_problem',
        ) ~ '\n        + ' ~ sql.raise_error.format(
            condition='n_clicked_impressions = n_all_impressions',
            message=ranking_metrics._text(
                'ranking_metrics: click rates need a row for each result that was shown, clicked or not. Every result here is clicked, of '
            ),
            detail=sql.text.format(sql.integer.format('n_all_impressions')),
        ) ~ ' = 0'
    ) %}
{% endmacro %}
