{# What the private columns of query_daily say about how the window's lists were scored. A table from an earlier release lacks some. #}

{% macro _lacking_column_ctes(plan, query_daily, window, stored_columns) %}
    {%- set sql, text = ranking_metrics._dialect(), ranking_metrics._text %}
    {%- set conditions = ranking_metrics._scored_without(plan, stored_columns) %}
{% call ranking_metrics._cte('rm_lacking_tallies', 'The window, with the number of lists that were scored without each column.') %}
    select
        {%- for condition in conditions.values() %}
        count(case when {{ condition }} then 1 end) as n_lacking_{{ loop.index }},
        {%- endfor %}
        count(*) as n_lists
    from {{ query_daily }}
    where {{ window.filter }}
{% endcall %},

{% call ranking_metrics._cte('rm_column_names', 'A metric or a segment.') %}
    {%- for name in plan.metrics | map(attribute='name') | list + plan.segments | list %}
    {%- set is_metric = loop.index <= plan.metrics | length %}
    select
        {{ loop.index }} as place,
        {{ sql.text.format(text(name) if is_metric else 'null') }} as metric_name,
        {{ sql.text.format(text(name if is_metric else 'the segment ' ~ name)) }} as shown_name
    {%- if not loop.last %}
    union all
    {%- endif %}
    {%- endfor %}
{% endcall %},

{% call ranking_metrics._cte('rm_lacking_columns', 'A metric or a segment, with the lists that were scored without it.') %}
    select
        column_names.metric_name,
        column_names.shown_name,
        tallies.n_lists,
        case column_names.place
            {%- for _ in conditions %}
            when {{ loop.index }} then tallies.n_lacking_{{ loop.index }}
            {%- endfor %}
        end as n_lacking
    from rm_lacking_tallies as tallies
    cross join rm_column_names as column_names
{% endcall %}
{% endmacro %}
