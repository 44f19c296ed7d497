{#
    What lists would score on average if their n_relevant documents lay at random among their n_results ranks.

    That is a random order of the same list only if the log holds the whole list and nothing else. The stored scores do not say
    so, but they betray a log of clicks alone, or one with relevant rows that were not shown. It gets no figure.
#}

{# The metrics that have a figure. Judgments count documents that no list shows, and a count of relevant ones settles no gain. #}
{% macro _random_order_metrics(plan) %}
    {% set metrics = [] if plan.has_judgments else plan.metrics | selectattr('random') | list %}
    {% do return(metrics if 'is_relevant' in plan.roles else metrics | rejectattr('graded') | list) %}
{% endmacro %}


{#
    From the CTE of scored `lists` to rm_random_order, which has the columns `groups`, metric, value and random_value.
    Both are weighted means over the same lists. The plan must have a metric of _random_order_metrics.
#}
{% macro _random_order_ctes(plan, lists, groups) %}
    {%- set sql, metrics = ranking_metrics._dialect(), ranking_metrics._random_order_metrics(plan) %}
    {%- set names, values, random_values = [], [], [] %}
{{ ranking_metrics._random_score_ctes(plan, lists, metrics) | trim }},

{% call ranking_metrics._cte('rm_random_means', 'A group of lists, with its means as they are and in a random order.') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._each('lists.{0}', groups)) }}
        {%- for metric in metrics %}
        {%- set score, expected = 'lists.' ~ metric.column, 'expected.' ~ metric.column %}
        {%- set fits = ranking_metrics._fits_random_order(metric, score, expected) %}
        {%- set mean = 'sum(case when ' ~ fits ~ ' then lists.weight * {0} end) / nullif(sum(case when ' ~ fits ~ ' then lists.weight end), 0)' %}
        {%- set telling = 'count(case when lists.n_relevant > 0 then ' ~ score ~ ' end)' %}
        {%- do names.append(ranking_metrics._text(metric.name)) %}
        {%- do values.append('value_' ~ loop.index) %}
        {%- do random_values.append('random_' ~ loop.index) %},
        {{ mean.format(score) }} as {{ values[-1] }},
        {#- One list in a hundred may be a stray. #}
        case
            when 100 * (count({{ score }}) - count(case when {{ fits }} then 1 end)) <= {{ telling }}
                then {{ mean.format(expected) }}
        end as {{ random_values[-1] }}
        {%- endfor %}
    from {{ lists }} as lists
    left join rm_random_scores as expected on {{ ranking_metrics._on('lists', 'expected', ['n_results', 'n_relevant']) }}
    group by {{ ranking_metrics._each('lists.{0}', groups) | join(', ') }}
{% endcall %},

{% call ranking_metrics._cte('rm_random_order', 'A group and a metric, with those two means.') %}
    select
        {{ ranking_metrics._lines(groups) }},
        {{ sql.text.format(ranking_metrics._choice('metrics.n', names)) }} as metric,
        {{ ranking_metrics._choice('metrics.n', values) }} as value,
        {{ ranking_metrics._choice('metrics.n', random_values) }} as random_value
    from rm_random_means
    cross join {{ ranking_metrics._integers(metrics | length, 'metrics') }}
{% endcall %}
{% endmacro %}


{# Whether some order of a whole list gives its score. If all are relevant, every order scores alike; if too few are not, none scores 0. #}
{% macro _fits_random_order(metric, score, expected) %}
    {% set others = 'lists.n_results - lists.n_relevant' %}
    {% set may_miss = 'lists.n_relevant = 0 or ' ~ others ~ ' >= ' ~ (metric.k or ('lists.n_relevant' if metric.family == 'rprec' else 'lists.n_results')) %}
    {% do return([
        score ~ ' is not null',
        expected ~ ' is not null',
        '(' ~ others ~ ' > 0 or abs(' ~ score ~ ' - ' ~ expected ~ ') < 1e-9)',
        '(' ~ score ~ ' > 0 or ' ~ may_miss ~ ')',
    ] | join(' and ')) %}
{% endmacro %}


{# rm_random_scores. A metric that reads more than 1,000 ranks of a list is null for it. #}
{% macro _random_score_ctes(plan, lists, metrics) %}
    {%- set sql, cutoffs = ranking_metrics._dialect(), metrics | map(attribute='k') | list %}
    {%- set depth = 1000 if none in cutoffs else [cutoffs | max, 1000] | min %}
    {%- set relevant, ranks_left = sql.double.format('n_relevant'), '(n_results - ranks.n + 1)' %}
{% call ranking_metrics._cte('rm_list_sizes', 'A number of results and a number of relevant ones that some list has.') %}
    select distinct n_results, n_relevant
    from {{ lists }}
    where n_relevant <= n_results
{% endcall %},

{% call ranking_metrics._cte('rm_rank_chances', 'A rank of such a list, with its chances of being a hit and the first, and the hits expected down to a hit.') %}
    select
        n_results,
        n_relevant,
        {{ sql.double.format('ranks.n') }} as rank,
        {{ relevant }} / nullif(n_results, 0) as hit_chance,
        case
            when {{ ranks_left }} >= greatest(n_relevant, 1) then {{ relevant }} / {{ ranks_left }} * exp(greatest(coalesce(
                sum(case when {{ ranks_left }} > n_relevant then ln(1 - {{ relevant }} / {{ ranks_left }}) end)
                    over (partition by n_results, n_relevant order by ranks.n rows between unbounded preceding and 1 preceding), 0
            ), -200))
        end as first_chance,
        1 + (ranks.n - 1) * ({{ relevant }} - 1) / greatest(n_results - 1, 1) as hits_so_far
    from rm_list_sizes
    cross join {{ ranking_metrics._integers(depth, 'ranks') }}
    where ranks.n <= greatest(n_results, 1)
{% endcall %},

{% call ranking_metrics._cte('rm_random_scores', 'Such a list, with its mean scores over all its orders.') %}
    select
        n_results,
        n_relevant
        {%- for metric in metrics %}
        {%- set over_ranks = 'sum(case when rank <= ' ~ (metric.k or depth) ~ ' then {0} end)' %}
        {%- set value = ranking_metrics._ratio(over_ranks.format(metric.random[0]), metric.random[1]) %}
        {%- set ideal = 'sum(case when rank <= least(n_relevant, {0}) then 1 / ln(rank + 1) end)'.format(metric.k or depth) %},
        case
            when {{ 'least(n_results, {0})'.format(metric.k or 'n_results') }} <= {{ depth }}
                then {{ value.format(k=metric.k, ideal=ideal, rbp_persistence=sql.double.format(plan.options.rbp_persistence)) }}
        end as {{ metric.column }}
        {%- endfor %}
    from rm_rank_chances
    group by n_results, n_relevant
{% endcall %}
{% endmacro %}
