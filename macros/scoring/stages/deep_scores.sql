{#
    The fast path for deep lists that are ordered by score, where the dialect's `kth_value` needs no sort. Sorting is most of
    their cost, and no metric reads a rank below its cutoff. So the rows that score less than the last one that counts are all
    given the list's last rank, unsorted.
#}

{# The deepest rank that a metric reads, if the fast path applies. Collapsing repeats would move lower rows up. #}
{% macro _sorted_depth(plan) %}
    {% set cutoffs = plan.sums | map(attribute='k') | list %}
    {% set can_pick = plan.sql.kth_value and not plan.sql.kth_value.sorts_all %}
    {% set applies = can_pick and cutoffs and none not in cutoffs and plan.options.repeated_docs == 'keep_slot' %}
    {% do return(cutoffs | max if applies and cutoffs | max <= 100 else none) %}
{% endmacro %}


{# From the CTE `rows` to rm_cut_rows. #}
{% macro _threshold_ctes(plan, rows, depth) %}
    {%- set keys, same_list = plan.list_keys | join(', '), ranking_metrics._on('results', 'lists', plan.list_keys, plan.nullable_keys) %}
{% call ranking_metrics._cte('rm_deep_lists', 'A list with many more rows than count.') %}
    select {{ keys }}
    from {{ rows }}
    group by {{ keys }}
    having count(*) > {{ 4 * depth }}
{% endcall %},

{% call ranking_metrics._cte('rm_deep_results', 'A result of such a list, once however often it is logged.') %}
    select distinct
        {{ ranking_metrics._lines(ranking_metrics._each('results.{0}', plan.list_keys + ['doc_id', 'score'])) }}
    from {{ rows }} as results
    inner join rm_deep_lists as lists on {{ same_list }}
    where results.score is not null
{% endcall %},

{% call ranking_metrics._cte('rm_thresholds', 'Such a list, with its number of ranks and the lowest score that counts.') %}
    select
        {{ ranking_metrics._lines(plan.list_keys) }},
        count(*) as n_ranks,
        {{ plan.sql.kth_value.highest.format(column='score', k=depth, most=depth) }} as lowest_score
    from rm_deep_results
    group by {{ keys }}
{% endcall %},

{% call ranking_metrics._cte('rm_cut_rows', "A row, with its list's last rank if it scores too low to count.", reuse='rescanned') %}
    select
        results.*,
        case when results.score < lists.lowest_score then lists.n_ranks end as last_rank
    from {{ rows }} as results
    left join rm_thresholds as lists on {{ same_list }}
{% endcall %}
{% endmacro %}
