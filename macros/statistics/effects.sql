{#
    Why a mean changed. A breakdown sorts the observations by some value. With w a value's share of the weight and m its mean,
    before (0) and after (1), and M the mean of the two overall means, the value's effect on the overall mean is the sum of

        quality = (w0 + w1) / 2 * (m1 - m0)        mix = (w1 - w0) * ((m0 + m1) / 2 - M)

    Over one breakdown the effects add up to the change. Each w * m is kept as one number, the value's `part`, which is
    0 and not unknown in a period that lacks the value.

    rm_broken_down_rows has the columns of `cell`, breakdown, breakdown_value, is_baseline (1 before), weight and the measures.
#}
{% macro _effect_ctes(study, cell) %}
    {%- set lines, keys = ranking_metrics._lines, cell + ['breakdown', 'breakdown_value'] %}
    {%- set peers = ' over (partition by ' ~ (cell + ['breakdown', 'measure']) | join(', ') ~ ')' %}
    {%- set of_side = 'coalesce(sum(case when is_baseline = {is_baseline} and measure_{m} is not null then X end), 0)' %}
{% call ranking_metrics._cte('rm_value_sums', 'A value of a breakdown, with the sums of each measure before and after.') %}
    select
        {{ lines(keys + ranking_metrics._for_measures(study, {
            '{side}sum': of_side.replace('X', 'weight * measure_{m}'), '{side}weight': of_side.replace('X', 'weight'),
        }, ['', 'base_'])) }}
    from rm_broken_down_rows
    group by {{ keys | join(', ') }}
{% endcall %},

{% call ranking_metrics._cte('rm_value_totals', 'A value and a measure, with the same sums.') %}
    select
        {{ lines(keys + ['measures.n as measure']) }}
        {%- for name in ['sum', 'weight', 'base_sum', 'base_weight'] %},
        {{ ranking_metrics._of_measure(study, name ~ '_{m}') }} as total_{{ name }}
        {%- endfor %}
    from rm_value_sums
    cross join {{ ranking_metrics._measure_numbers(study) }}
{% endcall %},

{# A value is `is_pooled` if one period lacks it, so that it cannot be compared with itself. -#}
{% call ranking_metrics._cte('rm_value_shares', 'The same, with its share of the weight and its part of the overall mean.') %}
    select
        {{ lines(keys + ['measure', 'case when least(total_weight, total_base_weight) = 0 then 1 else 0 end as is_pooled']) }}
        {%- for side in ['', 'base_'] %},
        total_{{ side }}weight / nullif(sum(total_{{ side }}weight){{ peers }}, 0) as {{ side }}weight_share,
        total_{{ side }}sum / nullif(sum(total_{{ side }}weight){{ peers }}, 0) as {{ side }}part,
        sum(total_{{ side }}sum){{ peers }} / nullif(sum(total_{{ side }}weight){{ peers }}, 0) as {{ side }}overall
        {%- endfor %}
    from rm_value_totals
    where total_weight + total_base_weight > 0
{% endcall %},

{% call ranking_metrics._cte('rm_value_effects', 'The same, with its effect, and how much of that is quality.') %}
    select
        rm_value_shares.*,
        part - base_part - (overall + base_overall) / 2 * (weight_share - base_weight_share) as effect,
        {{ ranking_metrics._quality_effect('{0}') }} as quality
    from rm_value_shares
{% endcall %}
{% endmacro %}


{# `read` is how a column of rm_value_shares is read. A value that one period lacks has no quality effect. #}
{% macro _quality_effect(read) %}
    {% set share, part = read.format('weight_share'), read.format('part') %}
    {% set base_share, base_part = read.format('base_weight_share'), read.format('base_part') %}
    {% do return(
        '(' ~ share ~ ' + ' ~ base_share ~ ') / 2'
        ~ ' * coalesce(' ~ part ~ ' / nullif(' ~ share ~ ', 0) - ' ~ base_part ~ ' / nullif(' ~ base_share ~ ', 0), 0)'
    ) %}
{% endmacro %}


{#
    The quality effect of several rows of rm_value_effects, as an aggregate. The pooled values count as one:
    taken one by one, a real drop among queries that are asked once, or that are new each day, would all pass for mix.
#}
{% macro _joint_quality() %}
    {% do return('sum(quality * (1 - is_pooled)) + ' ~ ranking_metrics._quality_effect('sum({0} * is_pooled)')) %}
{% endmacro %}
