{#
    Leaving a unit out moves a mean by (sum - mean * weight) / (total weight - weight), so the jackknife takes one pass over
    the units. Each squared shift is scaled by m / (m + 1), where m is the effective number of the other units: the usual
    (n - 1) / n, in the form that stays unbiased under uneven weights. With equal weights the error is the t-test's.
    Shifts are kept multiplied by the weight of their mean, so that those of several days add up.
#}
{% macro _jackknife_ctes(study) %}
    {%- set lines, for_measures = ranking_metrics._lines, ranking_metrics._for_measures %}
    {%- set units = 'rm_pairs' if study.design == 'paired' else 'rm_unit_sums' %}
    {%- set by_day = study.by_day and study.design != 'paired' %}
    {%- set peers = ' over (partition by ' ~ (study.cell + (['observed_on'] if by_day else [])) | join(', ') ~ ')' %}
    {%- set residual = '({side}sum_{m} - {side}peer_mean_{m} * {side}weight_{m})' %}
    {%- set shift = residual ~ ' / nullif(sqrt(power({side}peer_weight_{m} - {side}weight_{m}, 2)'
        ~ ' + abs({side}peer_squares_{m} - {side}weight_{m} * {side}weight_{m})), 0)' %}
    {%- set of_peers = {
        '{side}peer_mean': 'sum({side}sum_{m})' ~ peers ~ ' / nullif(sum({side}weight_{m})' ~ peers ~ ', 0)',
        '{side}peer_weight': 'sum({side}weight_{m})' ~ peers,
        '{side}peer_squares': 'sum({side}weight_{m} * {side}weight_{m})' ~ peers,
    } %}
    {%- do of_peers.update({'{side}peer_past': 'sum(past_{m} * {side}weight_{m})' ~ peers} if study.adjusted else {}) %}
{% call ranking_metrics._cte('rm_units_with_peers', 'The same, beside the totals of its cell' ~ (' that day.' if by_day else '.')) %}
    select
        {{ lines([units ~ '.*'] + for_measures(study, of_peers)) }}
    from {{ units }}
{% endcall %},

{% call ranking_metrics._cte('rm_unit_shifts', 'A unit in a cell: how far it lies from the mean, and how far the mean moves without it.') %}
    {%- if study.design == 'unpaired' %}
    {{ ranking_metrics._arm_shifts(study, shift) | trim }}
    {%- else %}
    select
        {{ lines(['rm_units_with_peers.*'] + for_measures(study, {'residual': residual, 'shift': 'peer_weight_{m} * ' ~ shift})) }}
    from rm_units_with_peers
    {%- endif %}
{% endcall %}
{% endmacro %}


{#
    Both arms give a day the weight Wa * Wb / (Wa + Wb), which makes the difference of their means the arm's coefficient in
    a regression with a term for each day. Otherwise a ramp would pass drift off as an effect.
    A unit that is alone in its arm that day has no peers to differ from, so it is set against the other arm.
#}
{% macro _arm_shifts(study, shift) %}
    {%- set scaled = 'coalesce(sum({other}peer_weight_{m} / nullif(peer_weight_{m} + base_peer_weight_{m}, 0) * {0}), 0)' %}
    {%- set if_alone = '({side}peer_mean_{m} - {other}peer_mean_{m}) / sqrt(1 + {other}peer_squares_{m} / nullif(power({other}peer_weight_{m}, 2), 0))' %}
    {%- set keys = study.cell + ['unit'] + (['observed_on'] if study.running else []) %}
    {%- set shift = '{side}peer_weight_{m} * case when {side}weight_{m} < {side}peer_weight_{m} then ' ~ shift ~ ' else ' ~ if_alone ~ ' end' %}
    {%- set sums = {
        '{side}sum': scaled.replace('{0}', 'units.{side}sum_{m}'),
        '{side}weight': scaled.replace('{0}', 'units.{side}weight_{m}'),
        '{side}shift': scaled.replace('{0}', shift),
    } %}
    {%- do sums.update(ranking_metrics._past_shifts(scaled, shift) if study.adjusted else {}) %}
    select
        {{ ranking_metrics._lines(keys + ranking_metrics._each('sum(units.{0}) as {0}', study.counts) + ranking_metrics._for_measures(study, sums)) }}
    from rm_units_with_peers as units
    group by {{ keys | join(', ') }}
{% endmacro %}
