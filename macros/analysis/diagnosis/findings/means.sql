{# For each ranker, the means and the units of `scores` as the summary counts them. `steps` are the CTEs that make the scores. #}
{% macro _means_cte(plan, name, about, metrics, scores, steps=[]) %}
    {%- set study, columns = ranking_metrics._model_study(plan, metrics=metrics), ['ranker'] %}
    {%- for metric in metrics %}
        {%- set number = loop.index %}
        {%- for figure, formula in {
            'mean': 'sum(sum_{m}) / nullif(sum(weight_{m}), 0)',
            'units': 'count(case when weight_{m} > 0 then 1 end)',
            'effective_units': 'coalesce(' ~ ranking_metrics._effective_units('sum(weight_{m})', 'sum(weight_{m} * weight_{m})') ~ ', 0)',
        }.items() %}
            {%- do columns.append(formula.format(m=number) ~ ' as ' ~ metric.column ~ '_' ~ figure) %}
        {%- endfor %}
    {%- endfor %}
    {%- do return(ranking_metrics._nested_cte(
        name,
        about,
        steps + [ranking_metrics._list_rows_cte(study, scores), ranking_metrics._unit_sum_ctes(study)],
        'select\n    ' ~ ranking_metrics._lines(columns, 4) ~ '\nfrom rm_unit_sums\ngroup by ranker'
    )) %}
{% endmacro %}
