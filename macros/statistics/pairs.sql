{# Subtracting unit by unit keeps a small difference exact; subtracting the two sides' variances would lose it in rounding. #}
{% macro _pair_ctes(study) %}
    {%- set lines, for_measures = ranking_metrics._lines, ranking_metrics._for_measures %}
    {%- set traffic, difference = 'weight_{m} + base_weight_{m}', '(mean_{m} - base_mean_{m})' %}
{% call ranking_metrics._cte('rm_unit_means', "A unit in a cell: each side's mean. A unit that either side lacks has no weight as a pair.") %}
    select
        {{ lines(study.cell + ['unit'] + study.counts | list + for_measures(study, {
            '{side}mean': '{side}sum_{m} / nullif({side}weight_{m}, 0)',
            'traffic': traffic,
            'pair_weight': 'case when unit is not null and weight_{m} > 0 and base_weight_{m} > 0 then '
                ~ (study.sql.double.format(1) if study.per_item else traffic) ~ ' else 0 end',
        }, ['', 'base_'])) }}
    from rm_unit_sums
{% endcall %},

{% call ranking_metrics._cte('rm_pairs', 'A unit in a cell, with its weighted difference.') %}
    select
        {{ lines(['rm_unit_means.*'] + for_measures(study, {
            'sum': 'case when abs' ~ difference ~ ' >= ' ~ ranking_metrics._rounding_noise() ~ ' * greatest(abs(mean_{m}), 1) then pair_weight_{m} * ' ~ difference ~ ' else 0 end',
            'weight': 'pair_weight_{m}',
        })) }}
    from rm_unit_means
{% endcall %}
{% endmacro %}


{# What a paired comparison counts, as aggregates over rm_pairs. #}
{% macro _pair_counts() %}
    {% do return({
        'n_pairs': 'count(case when weight_{m} > 0 then 1 end)',
        'n_unmatched': 'count(case when weight_{m} = 0 and coalesce(mean_{m}, base_mean_{m}) is not null then 1 end)',
        'wins': 'count(case when {sign}sum_{m} > 0 then 1 end)',
        'ties': 'count(case when weight_{m} > 0 and sum_{m} = 0 then 1 end)',
        'losses': 'count(case when {sign}sum_{m} < 0 then 1 end)',
        'n_missing': 'count(case when mean_{m} is null and base_mean_{m} is not null then 1 end)',
        'n_extra': 'count(case when mean_{m} is not null and base_mean_{m} is null then 1 end)',
    }) %}
{% endmacro %}


{#
    A second test for pairs. When a heavy unit moved and many did not, the jackknife's test raises too few alarms and misses
    real changes. So the p-value is the smaller of that test's and this one's; calibration.py measures the result.

    If the sides are equal, each weighted difference is as likely to have the other sign. The plain t-test on those
    differences approximates their sum under random signs, unless one term stands out. What uneven weights add to the largest
    term, its excess, is therefore taken apart: the p-value is the mean of two t-tests, one for each sign of the excess.
    With equal weights there is no excess, and both this test and the jackknife's are the paired t-test.
#}
{% macro _sign_flip_totals() %}
    {% set if_even = 'power(max(abs(sum_{m} / nullif(weight_{m}, 0))) * avg(nullif(weight_{m}, 0)), 2)' %}
    {% do return({'squared_sums': 'sum(sum_{m} * sum_{m})', 'excess': 'sqrt(greatest(max(sum_{m} * sum_{m}) - ' ~ if_even ~ ', 0))'}) %}
{% endmacro %}


{# Below ten pairs both t are 0, which leaves the jackknife's test alone. #}
{% macro _sign_flip_columns(study) %}
    {% set columns = ['sqrt(' ~ study.sql.double.format('least(greatest(n_units - 1, 1), 1000000)') ~ ') as flip_root_n'] %}
    {% for name, rest in [('near_t', 'greatest(abs(total) - excess, 0)'), ('far_t', '(abs(total) + excess)')] %}
        {% set spread = 'n_units * (squared_sums - excess * excess) - power(' ~ rest ~ ', 2)' %}
        {% set floored = 'greatest(' ~ spread ~ ', ' ~ ranking_metrics._rounding_noise() ~ ' * squared_sums)' %}
        {% do columns.append(
            'case when n_units >= 10 and squared_sums > 0 then ' ~ rest ~ ' * sqrt((n_units - 1) / ' ~ floored ~ ') else 0 end as ' ~ name
        ) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}
