{#
    Units differ, and much of that was plain before the comparison began. So each unit's past, x, joins the regression (CUPED):

        estimate = the difference in y - slope * the difference in x

    and each unit's shift becomes that of y - slope * x. The slope is known only once the cell is added up, so the squares and
    products of both shifts are added up first. While chance alone sets the arms' pasts apart, any slope leaves the estimate
    unbiased. If they are further apart, as after an earlier test on the same split, the slope would make a difference of it, and is left out.

    With study.adjusted, rm_observed_rows has past_<number> for each measure. It is never null, and the same in all rows of a unit.
#}

{# The columns that rm_unit_shifts gains, as aggregates over a unit's days. `scaled` and `shift` are those of _arm_shifts. #}
{% macro _past_shifts(scaled, shift) %}
    {% set past_sum, past_mean = 'past_{m} * units.{side}weight_{m}', '(SIDEpeer_past_{m} / nullif(SIDEpeer_weight_{m}, 0))' %}
    {% set of_past = shift.replace('{side}sum_{m}', past_sum).replace('{side}peer_mean_{m}', past_mean.replace('SIDE', '{side}'))
        .replace('{other}peer_mean_{m}', past_mean.replace('SIDE', '{other}')) %}
    {% set centred = '(past_{m} - (peer_past_{m} + base_peer_past_{m}) / nullif(peer_weight_{m} + base_peer_weight_{m}, 0))' %}
    {% do return({
        '{side}past_sum': scaled.replace('{0}', past_sum),
        '{side}past_shift': scaled.replace('{0}', of_past),
        'past_square': 'coalesce(sum(' ~ centred ~ ' * past_{m} * (units.weight_{m} + units.base_weight_{m})), 0)',
        'past_product': 'coalesce(sum(' ~ centred ~ ' * (units.sum_{m} + units.base_sum_{m})), 0)',
    }) %}
{% endmacro %}


{# From rm_totals_by_measure to rm_adjusted_totals, which has the same `columns` and variance_reduction. #}
{% macro _adjustment_ctes(columns) %}
    {%- set gap, past_gap = '(total - base_total)', '(past_total - base_past_total)' %}
    {%- set spread = '(past_squares - ' ~ past_gap ~ ' * ' ~ past_gap ~ ' / nullif(total_weight, 0))' %}
    {%- set share = ranking_metrics._dialect().double.format('unadjusted.{0}n_units') ~ ' / nullif(unadjusted.n_units + unadjusted.base_n_units, 0)' %}
    {%- set left = 'unadjusted.{0}squared_{1} - 2 * slope * {0}crossed_{1} + slope * slope * {0}squared_past_{1}' %}
    {#- A small arm may show too little spread, so this is at least what both arms' pooled spread gives. #}
    {%- set past_variance = 'greatest(squared_past_gaps, past_squares * total_weight / nullif(n_units + base_n_units, 0))' %}
    {#- A slope can fit a few units by luck, so at least 4 / n of the variance counts as unexplained. #}
    {%- set least_left = '4 * unadjusted.{0}squared_{1} / (unadjusted.n_units + unadjusted.base_n_units)' %}
    {%- set floored = 'case when slope is null then unadjusted.{0}squared_{1} else greatest(' ~ left ~ ', ' ~ least_left ~ ') end' %}
    {%- set adjusted = {
        'total': 'unadjusted.total - coalesce(slope * past_gap * ' ~ share.format('base_') ~ ', 0)',
        'base_total': 'unadjusted.base_total + coalesce(slope * past_gap * ' ~ share.format('') ~ ', 0)',
        'squared_shifts': floored.format('', 'shifts'),
        'base_squared_shifts': floored.format('base_', 'shifts'),
        'squared_gaps': floored.format('', 'gaps'),
    } %}
{# An arm whose units all agree is lent a spread later, which a slope would hide. -#}
{% call ranking_metrics._cte('rm_past_slopes', 'The same, with the slope on the past. It is null with too few units, no spread, or unlike pasts.') %}
    select
        rm_totals_by_measure.*,
        {{ past_gap }} as past_gap,
        case
            when
                n_units + base_n_units >= 30
                and {{ spread }} > {{ ranking_metrics._rounding_noise(9) }} * total_weight
                and not ({{ ranking_metrics._is_beyond_chance(past_gap, past_variance) }})
                and least(squared_shifts, base_squared_shifts, squared_gaps) > {{ ranking_metrics._rounding_noise(24) }} * (1 + total * total)
                then (past_products - {{ past_gap }} * {{ gap }} / total_weight) / {{ spread }}
        end as slope
    from rm_totals_by_measure
{% endcall %},

{% call ranking_metrics._cte('rm_adjusted_totals', 'The same, as if both arms had the same past.') %}
    select
        {%- for name in columns %}
        {{ adjusted[name] ~ ' as ' ~ name if name in adjusted else 'unadjusted.' ~ name }},
        {%- endfor %}
        case when slope is not null then 1 - {{ adjusted.squared_gaps }} / unadjusted.squared_gaps end as variance_reduction
    from rm_past_slopes as unadjusted
{% endcall %}
{% endmacro %}
