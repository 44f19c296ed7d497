{# The evidence that stored scores cannot give. It comes from scoring a sample of recent lists again under other settings. #}

{# rm_sampled_rows, for some of each ranker's recent lists. They are drawn by a hash of the id, so that every run draws the same. #}
{% macro _random_sample_ctes(plan, query_daily, window) %}
    {%- set days, size = ranking_metrics._recent_days(query_daily, plan.surface, window), ranking_metrics._whole_setting('diagnostics_sample', plan.surface, 1, 10 ** 9) %}
{% call ranking_metrics._cte('rm_sampled_lists', 'A list that is drawn to be scored again.') %}
    select query_id
    from (
        select
            query_id,
            row_number() over (partition by ranker order by {{ ranking_metrics._draw_order('query_id') }}) as draw
        from {{ query_daily }}
        where {{ ranking_metrics._in_days('query_date', days) }} and n_results > 0
    ) as recent_lists
    where draw <= {{ size }}
{% endcall %},

{{ ranking_metrics._sampled_rows_cte(plan, query_daily, days) | trim }}
{% endmacro %}


{% macro _rescored_means_cte(plan, name, metrics, options={}) %}
    {% do return(ranking_metrics._means_cte(plan, name, metrics, 'rm_scores', ranking_metrics._scoring_ctes(ranking_metrics._sample_plan(plan, metrics, options)))) %}
{% endmacro %}


{# Above 1, which only DCG reaches, the gap is a share of the best value. #}
{% macro _tie_ctes(plan, metrics) %}
    {%- set study, columns = {'measures': metrics, 'sql': plan.sql}, metrics | map(attribute='column') | list %}
    {%- set gap = 'abs(best_value - worst_value) / greatest(best_value, 1)' %}
{{ ranking_metrics._rescored_means_cte(plan, 'rm_best_means', metrics, {'tie_break': 'best'}) }},

{{ ranking_metrics._rescored_means_cte(plan, 'rm_worst_means', metrics, {'tie_break': 'worst'}) }},

{% call ranking_metrics._cte('rm_tie_bounds', 'A ranker and a metric, with its means when tied results are in their best order and in their worst.') %}
    select
        best.ranker,
        {{ ranking_metrics._measure_text(study, 'name', 'measures.n') }} as metric,
        {{ ranking_metrics._measure_text(study, 'label', 'measures.n') }} as metric_label,
        {{ ranking_metrics._choice('measures.n', ranking_metrics._each('best.{0}_mean', columns)) }} as best_value,
        {{ ranking_metrics._choice('measures.n', ranking_metrics._each('worst.{0}_mean', columns)) }} as worst_value
    from rm_best_means as best
    inner join rm_worst_means as worst on best.ranker = worst.ranker
    cross join {{ ranking_metrics._measure_numbers(study) }}
{% endcall %},

{% call ranking_metrics._cte('rm_tie_gaps', 'The same, with the gap between them. The widest of each ranker has place 1.') %}
    select
        rm_tie_bounds.*,
        {{ gap }} as gap,
        row_number() over (partition by ranker order by floor({{ gap }} * 1e9 + 0.5) desc, {{ plan.sql.bytewise.format('metric') }}) as place
    from rm_tie_bounds
    where best_value is not null
{% endcall %}
{% endmacro %}


{#
    rm_ranker_coverage: each ranker's judged@k. Where every label is a relevant one, as with a held-out set or with clicks and nulls,
    no label means not relevant, and there is no row. In a log that holds its own labels, a list with more labels than
    relevant documents shows that this is not so, which needs no raw rows.
#}
{% macro _coverage_ctes(plan, judged, is_stored) %}
    {%- set about, count = 'One row, which counts labels that are not relevant ones.', 'select count(*) as n_irrelevant\n' %}
    {%- if not is_stored %}
{{ ranking_metrics._rescored_means_cte(plan, 'rm_sampled_coverage', [judged]) }},
{% endif %}
    {%- if not plan.has_judgments %}
        {%- set steps, source = ([], 'from rm_stored\nwhere ' ~ judged.column ~ ' * least(n_results, ' ~ judged.k ~ ') > n_relevant + 0.5') if is_stored
            else ([ranking_metrics._rows_cte(ranking_metrics._sample_plan(plan, [judged]))], 'from rm_rows\nwhere not (' ~ plan.relevant ~ ')') %}
{{ ranking_metrics._nested_cte('rm_label_tallies', about, steps, count ~ source) }},
{% endif %}
{% call ranking_metrics._cte('rm_ranker_coverage', 'A ranker, with the share of its results that have a label, and the best such share.') %}
    select
        means.ranker,
        means.{{ judged.column }}_mean as coverage,
        max(means.{{ judged.column }}_mean) over () as best_coverage
    from {{ 'rm_ranker_means' if is_stored else 'rm_sampled_coverage' }} as means
    cross join {{ 'rm_judgment_tallies' if plan.has_judgments else 'rm_label_tallies' }} as labels
    where labels.n_irrelevant > 0
{% endcall %}
{% endmacro %}
