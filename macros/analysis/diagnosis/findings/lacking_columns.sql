{# rm_lacking_columns, from what the private columns of query_daily say about how the window's lists were scored. #}
{% macro _lacking_column_ctes(plan, query_daily, window) %}
    {%- set sql, choice, metrics = ranking_metrics._dialect(), ranking_metrics._choice, plan.metrics | map(attribute='name') | list %}
    {%- set conditions = ranking_metrics._scored_without(plan, ranking_metrics._describe(query_daily) if ranking_metrics._can_inspect(query_daily) else {}) %}
    {%- set names = ranking_metrics._each("'{0}'", metrics) %}
{% call ranking_metrics._cte('rm_lacking_tallies', 'The window, with the number of lists that were scored without each column.') %}
    select
        {%- for condition in conditions.values() %}
        count(case when {{ condition }} then 1 end) as n_lacking_{{ loop.index }},
        {%- endfor %}
        count(*) as n_lists
    from {{ query_daily }}
    where {{ window.filter }}
{% endcall %},

{% call ranking_metrics._cte('rm_lacking_columns', 'A metric or a segment, with the lists that were scored without it.') %}
    select
        tallies.n_lists,
        {{ sql.text.format(choice('places.n', names)) }} as metric_name,
        {{ sql.text.format(choice('places.n', names + ranking_metrics._each("'the segment {0}'", plan.segments))) }} as shown_name,
        {{ choice('places.n', ranking_metrics._each('tallies.n_lacking_{0}', range(1, conditions | length + 1))) }} as n_lacking
    from rm_lacking_tallies as tallies
    cross join {{ ranking_metrics._integers(conditions | length, 'places') }}
{% endcall %}
{% endmacro %}
