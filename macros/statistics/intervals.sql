{#
    A plain percentile interval is too short with few or uneven units. So the width is the jackknife's, with Student's t
    on the effective number of units, and the bootstrap percentiles say how that width is shared between the two sides.
#}
{% macro _interval_ctes(study) %}
    {%- set estimates, t, tail = ('rm_look_bounds', 't_look', 'look_tail') if study.look_keys else ('rm_t_quantiles', 't_fixed', 'fixed_tail') %}
    {%- set is_mean, width = study.design == 'mean', '2 * ' ~ t ~ ' * standard_error' %}
    {%- set p_value = 'least({0} / error_share, 1)' if study.look_keys else 'least({0}, 1)' %}
    {%- set unanimous = ranking_metrics._if_unanimous(study) %}
    {%- set lowest, highest = ('lower_bound', 'upper_bound') if is_mean else ('lower_bound - upper_bound', 'upper_bound - lower_bound') %}
{% call ranking_metrics._cte('rm_leaning_estimates', "An estimate, with its measure's bounds and the share of its interval that lies below it.") %}
    select
        estimates.*,
        {{ ranking_metrics._measure_bound(study, 0, 'estimates.measure') }} as lower_bound,
        {{ ranking_metrics._measure_bound(study, 1, 'estimates.measure') }} as upper_bound,
        {%- if study.resamples %}
        case
            when percentiles.high - percentiles.low > {{ ranking_metrics._rounding_noise() }}
                then least(greatest(percentiles.low / (percentiles.low - percentiles.high), 0), 1)
            else 0.5
        end as share_below
    from {{ estimates }} as estimates
    {{ study.sql.lookup_join }} rm_percentiles as percentiles on estimates.cell = percentiles.cell and estimates.measure = percentiles.measure
        {%- else %}
        0.5 as share_below
    from {{ estimates }} as estimates
        {%- endif %}
{% endcall %},

{% call ranking_metrics._cte('rm_uncut_intervals', 'The same, with its interval. Units that all agree get exact bounds, as they show no spread.') %}
    select
        rm_leaning_estimates.*,
        {%- if not is_mean %}
        case
            when standard_error is null then null
            when estimate = 0 then 1
            when standard_error = 0 then {{ p_value.format(unanimous.p_value) }}
            else {{ p_value.format(tail) }}
        end as p_value,
        case
            when standard_error > 0 then ({{ t }} + t_power) * standard_error
            when standard_error = 0 and {{ unanimous.below }} = 0 and {{ unanimous.above }} = 0 then 0
        end as min_detectable_delta,
        {%- endif %}
        estimate - case when standard_error = 0 then {{ unanimous.below }} else {{ width }} * share_below end as low,
        estimate + case when standard_error = 0 then {{ unanimous.above }} else {{ width }} * (1 - share_below) end as high
    from rm_leaning_estimates
{% endcall %},

{% call ranking_metrics._cte('rm_intervals', 'A cell and a measure: the estimate, and its interval cut to what is possible.') %}
    select
        rm_uncut_intervals.*,
        case when low < {{ lowest }} then {{ lowest }} else low end as ci_low,
        case when high > {{ highest }} then {{ highest }} else high end as ci_high
    from rm_uncut_intervals
{% endcall %}
{% endmacro %}


{#
    How far the interval reaches, and the p-value, when n units all agree. A share 1 - (alpha / 2)^(1 / n) of all units could
    differ unseen (Clopper and Pearson). For a mean they could lie at either bound. For a difference within units they could have
    the other sign, as in the sign test; so identical sides keep an interval of no width.
    Separate arms combine their own two intervals (Newcombe), and take Barnard's test.
#}
{% macro _if_unanimous(study) %}
    {% set double = study.sql.double %}
    {% set rate = 'error_rate' if study.look_keys else double.format(ranking_metrics._error_rate(study)) %}
    {% set unseen = '(1 - power(' ~ rate ~ ' / 2, 1 / nullif({0}, 0)))' %}
    {% set reach = ranking_metrics._for_sides({
        '{side}below': unseen.format('{side}effective_units') ~ ' * ({side}mean - lower_bound)',
        '{side}above': unseen.format('{side}effective_units') ~ ' * (upper_bound - {side}mean)',
    }, ['', 'base_']) %}
    {% if study.design == 'mean' %}
        {% do return(reach) %}
    {% endif %}

    {% set flipped = '2 * abs(estimate) * ' ~ unseen.format(double.format('n_units')) %}
    {% set sign_test = ranking_metrics._exp('(1 - ' ~ double.format('n_units') ~ ') * ln(' ~ double.format(2) ~ ')') %}
    {% if study.design == 'paired' %}
        {% do return({'below': flipped, 'above': flipped, 'p_value': sign_test}) %}
    {% endif %}

    {% set either = 'case when n_shared_units = greatest(n_units, base_n_units) then {0} else {1} end' %}
    {% set combined, term = 'sqrt(power({0}, 2) + power({1}, 2))', '{0} * ln(' ~ double.format('{0}') ~ ' / (n_units + base_n_units))' %}
    {% do return({
        'below': either.format(flipped, combined.format(reach.below, reach.base_above)),
        'above': either.format(flipped, combined.format(reach.above, reach.base_below)),
        'p_value': either.format(sign_test, '2 * ' ~ ranking_metrics._exp(term.format('n_units') ~ ' + ' ~ term.format('base_n_units'))),
    }) %}
{% endmacro %}
