{# A unit's sides are set against each other day by day, so that drift under a ramp cannot pass for a difference. #}
{% macro _unit_mean_ctes(study) %}
    {%- set lines, for_measures, sides = ranking_metrics._lines, ranking_metrics._for_measures, ['', 'base_'] %}
    {%- set peers = ' over (partition by ' ~ (study.cell + (['observed_on'] if study.by_day else [])) | join(', ') ~ ')' %}
    {%- set counted = 'counted * ' if study.answered else '' %}
    {%- set of_days = {
        '{side}day_mean': '{side}sum_{m} / nullif({side}weight_{m}, 0)',
        'shared': 'case when unit is not null and weight_{m} > 0 and base_weight_{m} > 0 then weight_{m} + base_weight_{m} else 0 end',
    } %}
    {%- set of_units = {
        '{side}mean': 'sum(shared_{m} * {side}day_mean_{m}) / nullif(sum(shared_{m}), 0)',
        '{side}scored': 'sum(' ~ counted ~ 'case when {side}weight_{m} > 0 then 1 else 0 end)',
        'traffic': 'sum(shared_{m})',
    } %}
    {%- if study.answered %}
        {%- do of_units.update({'pooled': ranking_metrics._pooled_pair_variance()} if ranking_metrics._long_tailed(study) else {}) %}
    {%- endif %}
    {%- if ranking_metrics._checks_pairs(study) %}
        {%- do of_days.update(ranking_metrics._overall_day_columns(peers)) %}
        {%- do of_units.update(ranking_metrics._overall_unit_totals()) %}
    {%- endif %}
{% call ranking_metrics._cte('rm_unit_days', "A unit in a cell on a day: each side's mean, and the weight of both if both have one.") %}
    select
        {{ lines(['rm_unit_sums.*'] + for_measures(study, of_days, sides) + ([ranking_metrics._busyness(peers) ~ ' as busyness'] if study.answered else [])) }}
    from rm_unit_sums
{% endcall %},

{% call ranking_metrics._cte('rm_unit_totals' if study.answered else 'rm_unit_means', "A unit in a cell: each side's mean over the days that they share.") %}
    select
        {{ lines(study.cell + ['unit'] + ranking_metrics._each('sum(' ~ counted ~ 'unit_days.{0}) as {0}', study.counts) + for_measures(study, of_units, sides)) }}
        {%- if study.answered %},
        {{ lines(
            ranking_metrics._aliased(ranking_metrics._answer_totals())
            + ranking_metrics._each('sum(unit_days.{0}) as all_{0}', study.counts | list + ['answers', 'base_answers'])
            + for_measures(study, {'{side}all_sum': 'sum({side}sum_{m})', '{side}all_weight': 'sum({side}weight_{m})'}, sides)
        ) }}
        {%- endif %}
    from rm_unit_days{{ ' as unit_days' if study.counts or study.answered }}
    group by {{ study.cell | join(', ') }}, unit
{% endcall %}
    {%- if study.answered %},

{{ ranking_metrics._across_day_ctes(study, of_units) | trim }}
    {%- endif %}
{% endmacro %}


{#
    An offline run may cross midnight, so a unit whose sides never met on a day is paired across days if a side answered
    each unit once, or if the sides share no day in the cell, which leaves no unit any busyness.
    Live traffic never looks like one answer each: chance gives exactly one to under half of the units.
#}
{% macro _across_day_ctes(study, of_units) %}
    {%- set of_cell, count = ' over (partition by ' ~ study.cell | join(', ') ~ ')', 'count(case when {0} then 1 end) over (partition by baseline, ranker)' %}
    {%- set fewer, if_across = 'least(all_answers, all_base_answers)', 'case when is_across = 1 then {0} else totals.{1} end' %}
    {%- set counts = {'shared_answers': fewer, 'n_apart': fewer} %}
    {%- for side in ['', 'base_'] %}
        {%- do counts.update({side ~ 'answers': 'all_' ~ side ~ 'answers', side ~ 'span': 'all_' ~ side ~ 'answers'}) %}
    {%- endfor %}
    {%- set measures = {
        '{side}mean': '{side}all_sum_{m} / nullif({side}all_weight_{m}, 0)',
        '{side}scored': 'case when {side}all_weight_{m} > 0 then 1 else 0 end',
        'traffic': '2 * least(all_weight_{m}, base_all_weight_{m})',
    } %}
    {%- set of_measures = {} %}
    {%- for name in of_units %}
        {%- do of_measures.update({name: if_across.format(measures[name], name ~ '_{m}') if name in measures else 'totals.' ~ name ~ '_{m}'}) %}
    {%- endfor %}
{% call ranking_metrics._cte('rm_dated_units', 'The same, with whether it is paired across days.') %}
    select
        rm_unit_totals.*,
        case
            when
                unit is not null and shared_answers = 0
                and count(case when shared_answers = 0 and {{ fewer }} > 0 then 1 end){{ of_cell }} > 0
                and (
                    sum(busyness){{ of_cell }} = 0
                    or {{ count.format(fewer ~ ' = 1') }}
                    > 0.8 * {{ count.format('all_answers + all_base_answers > 0') }}
                    or {{ count.format('all_answers = 1 and all_base_answers = 1') }}
                    > 0.8 * least(
                        {{ count.format('all_answers > 0') }},
                        {{ count.format('all_base_answers > 0') }}
                    )
                )
                then 1
            else 0
        end as is_across
    from rm_unit_totals
{% endcall %},

{% call ranking_metrics._cte('rm_unit_means', "A unit in a cell: each side's mean over the days that count for it.") %}
    select
        {{ ranking_metrics._lines(study.cell + ['unit', 'busyness'] + ranking_metrics._for_measures(study, of_measures, ['', 'base_'])) }}
        {%- for name in (study.counts | list + counts | list) | unique %},
        {{ if_across.format(counts.get(name, 'all_' ~ name), name) }} as {{ name }}
        {%- endfor %}
    from rm_dated_units as totals
    where is_across = 1 or totals.span + totals.base_span > 0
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
    real changes. So the p-value is the smaller of that test's and this one's; calibration/intervals.py measures the result.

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
