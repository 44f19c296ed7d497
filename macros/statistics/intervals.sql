{#
    A plain percentile interval is too short with few or uneven units. So the width is the jackknife's, with Student's t
    on the effective number of units, and the bootstrap percentiles say how that width is shared between the two sides.
    With a long tail, the side that the estimate is skewed to reaches further still; calibration/intervals.py measures the result.
#}
{% macro _mean_interval_ctes(study) %}
    {%- set unanimous, long_tailed = ranking_metrics._if_unanimous(study), ranking_metrics._long_tailed(study) %}
    {%- set stretch = ' * case when ' ~ long_tailed ~ ' and skew {0} 0 then 1 + 10 * skew * skew else 1 end' if long_tailed else '' %}
{% call ranking_metrics._cte('rm_leaning_estimates', "An estimate, with its measure's bounds and the share of its interval that lies below it.") %}
    select
        estimates.*,
        {{ ranking_metrics._lines(ranking_metrics._bound_columns(study)) }},
        {%- if study.resamples %}
        case
            when percentiles.high - percentiles.low > {{ ranking_metrics._rounding_noise() }}
                then least(greatest(percentiles.low / (percentiles.low - percentiles.high), 0), 1)
            else 0.5
        end as share_below
    from rm_t_quantiles as estimates
    {{ study.sql.lookup_join }} rm_percentiles as percentiles on estimates.cell = percentiles.cell and estimates.measure = percentiles.measure
        {%- else %}
        0.5 as share_below
    from rm_t_quantiles as estimates
        {%- endif %}
{% endcall %},

{% call ranking_metrics._cte('rm_uncut_intervals', 'The same, with its interval. Units that all agree get exact bounds, as they show no spread.') %}
    select
        rm_leaning_estimates.*,
        estimate - case when standard_error = 0 then {{ unanimous.below }} else 2 * t_fixed * standard_error * share_below{{ stretch.format('<') }} end as low,
        estimate + case when standard_error = 0 then {{ unanimous.above }} else 2 * t_fixed * standard_error * (1 - share_below){{ stretch.format('>') }} end as high
    from rm_leaning_estimates
{% endcall %},

{{ ranking_metrics._cut_interval_cte('lower_bound', 'upper_bound') | trim }}
{% endmacro %}


{#
    A difference's interval is its t-test's, at the error rate of rm_adjusted_tests, so it leaves out 0 when the verdict says so.
    Where a second test gave the p-value and the two part, the end nearer to 0 follows the p-value: ln p grows about as t squared.
    The other end of a paired interval adds Fieller's term for uneven weights, as heavy units that tie hide how far it may lie.
#}
{% macro _delta_interval_ctes(study) %}
    {%- set unanimous, is_shown = ranking_metrics._if_unanimous(study), ranking_metrics._is_shown(study) %}
    {%- set leans = study.design == 'paired' and not study.proxied %}
{% call ranking_metrics._cte('rm_bounded_estimates', "An estimate, with its measure's bounds and the t that its test asks for.") %}
    select
        estimates.*,
        {{ ranking_metrics._lines(ranking_metrics._bound_columns(study)) }},
        {{ ranking_metrics._t_of_look() if study.look_keys else 't_fixed' }} as t_needed
    from rm_t_quantiles as estimates
{% endcall %},

{% call ranking_metrics._cte('rm_reaches', 'The same, with how far its interval reaches. Units that all agree get exact bounds, as they show no spread.') %}
    select
        rm_bounded_estimates.*,
        {%- for end, sign in [('below', '<'), ('above', '>')] %}
        case
            when standard_error = 0 then {{ unanimous[end] }}
            {%- if leans %}
            when estimate {{ sign }} 0 and lean {{ sign }} 0 then t_needed * (standard_error + t_needed * abs(lean))
            {%- endif %}
            else t_needed * standard_error
        end as {{ end }},
        {%- endfor %}
        case
            when standard_error > 0 then (t_needed + t_power) * standard_error
            when standard_error = 0 and {{ unanimous.below }} = 0 and {{ unanimous.above }} = 0 then 0
        end as min_detectable_delta,
        case when {{ is_shown }} then sqrt(ln({{ study.sql.double.format(ranking_metrics._error_rate(study)) }}) / ln(p_adjusted)) end as share_in_doubt
    from rm_bounded_estimates
{% endcall %},

{% call ranking_metrics._cte('rm_uncut_intervals', 'The same, with its interval.') %}
    select
        rm_reaches.*
        {%- for name, end, sign in [('low', 'estimate - below', '>'), ('high', 'estimate + above', '<')] %},
        case
            when estimate {{ sign }} 0 and {{ is_shown }} and not coalesce({{ end }}, 0) {{ sign }} 0 then estimate * (1 - share_in_doubt)
            when {{ end }} {{ sign }} 0 and not {{ is_shown }} then 0
            else {{ end }}
        end as {{ name }}
        {%- endfor %}
    from rm_reaches
{% endcall %},

{{ ranking_metrics._cut_interval_cte('lower_bound - upper_bound', 'upper_bound - lower_bound') | trim }}
{% endmacro %}


{% macro _bound_columns(study) %}
    {% set bound = ranking_metrics._measure_bound %}
    {% do return([bound(study, 0, 'estimates.measure') ~ ' as lower_bound', bound(study, 1, 'estimates.measure') ~ ' as upper_bound']) %}
{% endmacro %}


{% macro _cut_interval_cte(lowest, highest) %}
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
    {% set rate = double.format(ranking_metrics._error_rate(study)) if study.design == 'mean' else 'error_rate' %}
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
