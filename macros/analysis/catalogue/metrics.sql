{#
    With n items, of which the one in `place` p from the top has the share s of the impressions, Gini's coefficient is
    1 - sum(s (2p - 1)) / n. That sum is `spread`, to which the unshown items add nothing.
#}
{% macro _catalogue_metric_ctes(plan) %}
    {%- set sql, lines, on = plan.sql, ranking_metrics._lines, ranking_metrics._on %}
    {%- set formulas = {
        'coverage': 'coalesce(sums.n_shown_items, case when cells.n_not_empty = 0 then 0 end) / nullif(whole.n_items, 0)',
        'gini': '1 - sums.spread / nullif(whole.n_items, 0)',
    } %}
    {%- do formulas.update({'novelty': 'means.novelty'} if 'popularity' in plan.item_roles else {}) %}
    {%- do formulas.update({'diversity': 'means.diversity'} if 'category' in plan.item_roles else {}) %}
    {%- set names = ranking_metrics._each("'{0}@" ~ plan.metrics[0].k ~ "'", formulas) %}
    {%- set identity = {'ranker': 'cells.ranker'} %}
    {%- for name, column in plan.groups.items() %}
        {%- do identity.update({ranking_metrics._column_name(name): 'cells.' ~ column}) %}
    {%- endfor %}
    {%- set popularity_check = sql.raise_error.format(
        condition='count(case when not (popularity between 0 and 1) then 1 end) > 0',
        message=ranking_metrics._text('ranking_metrics: popularity must be a share of users, from 0 to 1. The catalogue has '),
        detail=sql.text.format('max(case when not (popularity between 0 and 1) then popularity end)'),
    ) %}
{% call ranking_metrics._cte('rm_catalogue_size', 'The number of items. The query fails here if a popularity is not a share.') %}
    select {{ sql.double.format('count(*) + ' ~ popularity_check) }} as n_items
    from rm_items
{% endcall %},

{% call ranking_metrics._cte('rm_cells', 'A ranker and a group, with its lists counted.') %}
    select
        {{ lines(plan.cell) }},
        {{ sql.integer.format("count(case when status <> 'invalid' then 1 end)") }} as n_queries,
        {{ sql.integer.format("count(case when status = 'invalid' then 1 end)") }} as n_invalid,
        count(*) - count(case when n_results = 0 then 1 end) as n_not_empty
    from rm_scores
    group by {{ plan.cell | join(', ') }}
{% endcall %},

{% call ranking_metrics._cte('rm_catalogue_metrics', 'A ranker, a group and a metric.') %}
    select
        {{ lines(ranking_metrics._aliased(identity, 'cells')) }},
        {{ ranking_metrics._choice('metrics.n', names) }} as metric,
        {{ ranking_metrics._choice('metrics.n', formulas.values() | list) }} as value,
        cells.n_queries,
        cells.n_invalid
    from rm_cells as cells
    cross join rm_catalogue_size as whole
    cross join {{ ranking_metrics._integers(formulas | length, 'metrics') }}
    left join rm_item_sums as sums on {{ on('cells', 'sums', plan.cell, plan.cell[1:]) }}
    {%- if formulas | length > 2 %}
    left join rm_list_means as means on {{ on('cells', 'means', plan.cell, plan.cell[1:]) }}
    {%- endif %}
{% endcall %}
{% endmacro %}
