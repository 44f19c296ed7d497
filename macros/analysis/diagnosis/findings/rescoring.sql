{# The evidence that stored scores cannot give. It comes from scoring a sample of recent lists again under other settings. #}

{% macro _stores_coverage(plan) %}
    {% do return('judged' in plan.metrics | map(attribute='family')) %}
{% endmacro %}


{# rm_sampled_lists: about `size` of each ranker's recent lists, drawn by a hash of the id so that every run draws the same. #}
{% macro _random_lists_ctes(query_daily, days, size) %}
    {%- set sql = ranking_metrics._dialect() %}
{% call ranking_metrics._cte('rm_recent_lists', 'A recent list with results.', reuse='rescanned') %}
    select
        ranker,
        query_id,
        {{ dbt.hash(sql.text.format('query_id')) | trim }} as id_hash
    from {{ query_daily }}
    where {{ ranking_metrics._in_days('query_date', days) }} and n_results > 0
{% endcall %},

{% call ranking_metrics._cte('rm_recent_counts', 'A ranker, with the number of those lists.') %}
    select
        ranker,
        count(*) as n_lists
    from rm_recent_lists
    group by ranker
{% endcall %},

{% call ranking_metrics._cte('rm_sampled_lists', 'A list that is drawn to be scored again.') %}
    select lists.query_id
    from rm_recent_lists as lists
    inner join rm_recent_counts as counts on lists.ranker = counts.ranker
    where {{ sql.double.format(ranking_metrics._hash_integer('lists.id_hash', 1)) }} / {{ 16 ** 7 }} * counts.n_lists < {{ size }}
{% endcall %}
{% endmacro %}


{% macro _rescored_means_cte(plan, name, about, metrics, options={}) %}
    {% set sample = ranking_metrics._sample_plan(plan, metrics, options) %}
    {% do return(ranking_metrics._means_cte(plan, name, about, metrics, 'rm_scores', ranking_metrics._scoring_ctes(sample))) %}
{% endmacro %}


{# rm_widest_tie_gaps: for each ranker, the metric that ties move most. Above 1, which only DCG reaches, the gap is a share of the best value. #}
{% macro _tie_ctes(plan, metrics) %}
    {%- set study, columns = {'measures': metrics, 'sql': plan.sql}, metrics | map(attribute='column') | list %}
    {%- for order in ['best', 'worst'] %}
{{ ranking_metrics._rescored_means_cte(
    plan, 'rm_' ~ order ~ '_means', 'A ranker, with its means when tied results are in their ' ~ order ~ ' order.', metrics, {'tie_break': order}
) }},
{% endfor %}
{% call ranking_metrics._cte('rm_tie_bounds', 'A ranker and a metric, with those two means.') %}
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

{% call ranking_metrics._cte('rm_tie_gaps', 'A ranker and a metric, with the gap between them.') %}
    select
        rm_tie_bounds.*,
        abs(best_value - worst_value) / greatest(best_value, 1) as gap
    from rm_tie_bounds
    where best_value is not null
{% endcall %},

{% call ranking_metrics._cte('rm_placed_gaps', 'A gap, with its place among those of its ranker.') %}
    select
        rm_tie_gaps.*,
        row_number() over (partition by ranker order by floor(gap * 1e9 + 0.5) desc, {{ plan.sql.bytewise.format('metric') }}) as place
    from rm_tie_gaps
{% endcall %},

{% call ranking_metrics._cte('rm_widest_tie_gaps', 'A ranker, with the metric that ties move most.') %}
    select * from rm_placed_gaps
    where place = 1
{% endcall %}
{% endmacro %}


{#
    rm_ranker_coverage: each ranker's judged@k. Where every label is a relevant one, as with a held-out set or with clicks and nulls,
    no label means not relevant, and there is no row. In a log that holds its own labels, a list with more labels than
    relevant documents shows that this is not so, which needs no raw rows.
#}
{% macro _coverage_ctes(plan, judged) %}
    {%- set is_sampled = not ranking_metrics._stores_coverage(plan) %}
    {%- if is_sampled %}
{{ ranking_metrics._rescored_means_cte(plan, 'rm_sampled_coverage', 'A ranker, with the share of its sampled results that have a label.', [judged]) }},
{% endif %}
    {%- if plan.has_judgments %}
        {%- set steps = [ranking_metrics._judgment_rows_cte(plan)] %}
        {%- set evidence = 'from rm_judgment_rows\nwhere not (' ~ plan.relevant ~ ')' %}
    {%- elif is_sampled %}
        {%- set steps = [ranking_metrics._rows_cte(ranking_metrics._sample_plan(plan, [judged]))] %}
        {%- set evidence = 'from rm_rows\nwhere not (' ~ plan.relevant ~ ')' %}
    {%- else %}
        {%- set steps = [] %}
        {%- set evidence = 'from rm_stored\nwhere ' ~ judged.column ~ ' * least(n_results, ' ~ judged.k ~ ') > n_relevant + 0.5' %}
    {%- endif %}
{{ ranking_metrics._nested_cte(
    'rm_negative_labels', 'One row, which says whether any label is not a relevant one.', steps, 'select count(*) as n_found\n' ~ evidence
) }},

{% call ranking_metrics._cte('rm_ranker_coverage', 'A ranker, with the share of its results that have a label, and the best such share.') %}
    select
        means.ranker,
        means.{{ judged.column }}_mean as coverage,
        max(means.{{ judged.column }}_mean) over () as best_coverage
    from {{ 'rm_sampled_coverage' if is_sampled else 'rm_ranker_means' }} as means
    cross join rm_negative_labels as negatives
    where negatives.n_found > 0
{% endcall %}
{% endmacro %}
