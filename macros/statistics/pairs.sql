{# A unit's sides are set against each other day by day, so that drift under a ramp cannot pass for a difference. #}
{% macro _unit_mean_ctes(study) %}
    {%- set lines, for_measures = ranking_metrics._lines, ranking_metrics._for_measures %}
    {%- set peers = ' over (partition by ' ~ (study.cell + (['observed_on'] if study.by_day else [])) | join(', ') ~ ')' %}
    {%- set answers = ranking_metrics._answer_totals() if study.answered else {} %}
    {%- set pools = study.answered and ranking_metrics._long_tailed(study) %}
{% call ranking_metrics._cte('rm_unit_days', "A unit in a cell on a day: each side's mean, and the weight of both if both have one.") %}
    select
        {{ lines(['rm_unit_sums.*'] + for_measures(study, {
            '{side}day_mean': '{side}sum_{m} / nullif({side}weight_{m}, 0)',
            'shared': 'case when unit is not null and weight_{m} > 0 and base_weight_{m} > 0 then weight_{m} + base_weight_{m} else 0 end',
        }, ['', 'base_']) + ([ranking_metrics._busyness(peers) ~ ' as busyness'] if study.answered else [])) }}
    from rm_unit_sums
{% endcall %},

{% call ranking_metrics._cte('rm_unit_means', "A unit in a cell: each side's mean over the days that they share.") %}
    select
        {{ lines(
            study.cell + ['unit'] + ranking_metrics._each('sum(unit_days.{0}) as {0}', study.counts)
            + for_measures(study, dict({
                '{side}mean': 'sum(shared_{m} * {side}day_mean_{m}) / nullif(sum(shared_{m}), 0)',
                '{side}scored': 'count({side}day_mean_{m})',
                'traffic': 'sum(shared_{m})',
            }, **({'pooled': ranking_metrics._pooled_pair_variance()} if pools else {})), ['', 'base_'])
            + ranking_metrics._aliased(answers)
        ) }}
    from rm_unit_days{{ ' as unit_days' if study.counts or answers }}
    group by {{ study.cell | join(', ') }}, unit
{% endcall %}
{% endmacro %}


{# Subtracting unit by unit keeps a small difference exact; subtracting the two sides' variances would lose it in rounding. #}
{% macro _pair_ctes(study) %}
    {%- set lines, for_measures, difference = ranking_metrics._lines, ranking_metrics._for_measures, '(mean_{m} - base_mean_{m})' %}
    {%- set weight = 'case when traffic_{m} > 0 then ' ~ study.sql.double.format(1) ~ ' else 0 end' if study.per_item else 'traffic_{m}' %}
{{ ranking_metrics._unit_mean_ctes(study) | trim }},

{% call ranking_metrics._cte('rm_pairs', 'A unit in a cell, with its weighted difference. One that is no pair has no weight.') %}
    select
        {{ lines(['rm_unit_means.*'] + for_measures(study, {
            'sum': 'case when abs' ~ difference ~ ' >= ' ~ ranking_metrics._rounding_noise() ~ ' * greatest(abs(mean_{m}), 1) then ' ~ weight ~ ' * ' ~ difference ~ ' else 0 end',
            'weight': weight,
        })) }}
    from rm_unit_means
{% endcall %}
{% endmacro %}


{# An aggregate over a unit's days: the variance of its difference, if both sides have the spread that their rows show together. #}
{% macro _pooled_pair_variance() %}
    {% set spread = 'abs(squares_{m} - sum_{m} * day_mean_{m} - base_sum_{m} * base_day_mean_{m})' %}
    {% set n, n_base = 'unit_days.answers', 'unit_days.base_answers' %}
    {% set per_row = ' * power({0} + {1}, 2) / nullif({0}, 0) / nullif({1}, 0) / nullif({0} + {1} - 2, 0)'.format(n, n_base) %}
    {% do return('sum(shared_{m} * ' ~ spread ~ per_row ~ ') / nullif(power(sum(shared_{m}), 2), 0)') %}
{% endmacro %}


{# What a paired comparison counts, as aggregates over rm_pairs. #}
{% macro _pair_counts() %}
    {% do return({
        'n_pairs': 'count(case when weight_{m} > 0 then 1 end)',
        'n_unmatched': 'count(case when weight_{m} = 0 and scored_{m} + base_scored_{m} > 0 then 1 end)',
        'wins': 'count(case when {sign}sum_{m} > 0 then 1 end)',
        'ties': 'count(case when weight_{m} > 0 and sum_{m} = 0 then 1 end)',
        'losses': 'count(case when {sign}sum_{m} < 0 then 1 end)',
        'n_missing': 'count(case when scored_{m} = 0 and base_scored_{m} > 0 then 1 end)',
        'n_extra': 'count(case when scored_{m} > 0 and base_scored_{m} = 0 then 1 end)',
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


{# Both t are 0, which leaves the other test alone, below ten pairs, and where a long tail makes one sign likelier than the other. #}
{% macro _sign_flip_columns(study) %}
    {% set columns = ['sqrt(' ~ study.sql.double.format('least(greatest(n_units - 1, 1), 1000000)') ~ ') as flip_root_n'] %}
    {% set is_even = ' and pooled_variance <= mean_variance' if study.answered and ranking_metrics._long_tailed(study) else '' %}
    {% for name, rest in [('near_t', 'greatest(abs(total) - excess, 0)'), ('far_t', '(abs(total) + excess)')] %}
        {% set spread = 'n_units * (squared_sums - excess * excess) - power(' ~ rest ~ ', 2)' %}
        {% set floored = 'greatest(' ~ spread ~ ', ' ~ ranking_metrics._rounding_noise() ~ ' * squared_sums)' %}
        {% do columns.append(
            'case when n_units >= 10 and squared_sums > 0' ~ is_even ~ ' then ' ~ rest ~ ' * sqrt((n_units - 1) / ' ~ floored ~ ') else 0 end as ' ~ name
        ) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}
