{#
    Where traffic is split, only the busy units have pairs, and a ranker may treat the rest otherwise. So the pairs' delta is
    checked against the overall one: the side's coefficient in a regression of all rows with a term for each day.
#}
{% macro _checks_pairs(study) %}
    {% do return(study.answered and not study.proxied) %}
{% endmacro %}


{# The ranker's share of a day's weight, and the day's mean over both sides. #}
{% macro _overall_day_columns(peers) %}
    {% set per_weight = peers ~ ' / nullif(sum(weight_{m} + base_weight_{m})' ~ peers ~ ', 0)' %}
    {% do return({'day_share': 'sum(weight_{m})' ~ per_weight, 'day_level': 'sum(sum_{m} + base_sum_{m})' ~ per_weight}) %}
{% endmacro %}


{# Aggregates over a unit's days: what it adds above and below the line of the overall delta. #}
{% macro _overall_unit_totals() %}
    {% do return({
        'overall_sum': 'sum((1 - day_share_{m}) * (sum_{m} - day_level_{m} * weight_{m})'
            ~ ' - day_share_{m} * (base_sum_{m} - day_level_{m} * base_weight_{m}))',
        'overall_weight': 'sum((1 - day_share_{m}) * weight_{m})',
    }) %}
{% endmacro %}


{% macro _overall_cell_totals() %}
    {% do return({
        'overall_delta': 'sum(overall_sum_{m}) / nullif(sum(overall_weight_{m}), 0)',
        'overall_variance': 'sum(overall_sum_{m} * overall_sum_{m}) / nullif(power(sum(overall_weight_{m}), 2), 0)',
    }) %}
{% endmacro %}


{# Over rm_totals_by_measure, 1 if the two deltas are three standard errors apart, and differ in sign or by a factor of two. #}
{% macro _pairs_mislead() %}
    {% set delta = 'total / nullif(total_weight, 0)' %}
    {% set gap, variance = 'abs(' ~ delta ~ ' - overall_delta)', 'overall_variance + squared_shifts / nullif(power(total_weight, 2), 0)' %}
    {% do return([
        'case when same_input = 0 and n_units >= 10',
        'and ' ~ gap ~ ' > 3 * sqrt(' ~ variance ~ ') + ' ~ ranking_metrics._rounding_noise(),
        'and ' ~ gap ~ ' > least(abs(' ~ delta ~ '), abs(overall_delta)) then 1 else 0 end',
    ] | join('\n            ')) %}
{% endmacro %}
