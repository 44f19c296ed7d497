{# rm_repeated_judgments: one row, with the judged pairs and those of them that were given different grades. #}
{% macro _repeated_judgment_cte(plan) %}
    {%- set keys = plan.label_keys + ['doc_id'] %}
    {%- set ranges %}
{% call ranking_metrics._cte('rm_grade_ranges', 'A judged document of a query key, with its lowest and highest grade.', 'long') %}
    select
        min(grade) as lowest_grade,
        max(grade) as highest_grade
    from rm_judgment_rows
    where {{ ranking_metrics._each('{0} is not null', keys + ['grade']) | join(' and ') }}
    group by {{ keys | join(', ') }}
{% endcall %}
    {%- endset %}
    {%- do return(ranking_metrics._nested_cte(
        'rm_repeated_judgments', 'One row, which counts the pairs whose judgments disagree.', [ranking_metrics._judgment_rows_cte(plan), ranges],
        'select\n    count(*) as n_judged,\n    count(case when lowest_grade < highest_grade then 1 end) as n_disputed\nfrom rm_grade_ranges'
    )) %}
{% endmacro %}
