{#
    Prediction-powered inference with power tuning. A measure y is known for a random sample of n units, and a proxy f for all N:

        estimate = mean_n(y) + slope * (mean_N(f) - mean_n(f)),   slope = cov(y, f) / var(f), cut to [0, 1]

    Any slope gives the right mean, so a bad proxy costs width and never truth. Each unit counts once. In a paired study,
    y and f are the unit's differences from the baseline.

    The caller writes rm_proxied_units, with a row for each unit of a cell and each measure. It has the cell's columns, measure
    (its number), the columns that the study's counts add up, those of _answer_totals if paired, and:

    is_unit, is_sampled     whether the row is one of the N, and one of the n
    proxy, truth            f, and y if the unit is sampled; in a paired study also base_proxy and base_truth
#}
{% macro _proxied_estimate_ctes(study) %}
    {%- set lines, double, noise = ranking_metrics._lines, study.sql.double, ranking_metrics._rounding_noise() %}
    {%- set is_paired, keys = study.design == 'paired', study.cell + ['measure'] %}
    {%- set f, y = ('proxy - base_proxy', 'truth - base_truth') if is_paired else ('proxy', 'truth') %}
    {%- set of_all, of_sample = 'case when is_unit then {0} end', 'case when is_sampled then {0} end' %}
    {%- set all_f, sampled_f, sampled_y = of_all.format(f), of_sample.format(f), of_sample.format(y) %}
{% call ranking_metrics._cte('rm_proxy_moments', 'A cell and a measure: the moments of the proxy over all units, and of both over the sample.', 'stored') %}
    select
        {{ lines(keys) }},
        dense_rank() over (order by {{ study.cell | join(', ') }}) as cell,
        {%- for name, term in study.counts.items() %}
        sum({{ term }}) as {{ name }},
        {%- endfor %}
        {%- for name, fact in ranking_metrics._answer_facts(study).items() %}
        {{ fact }} as {{ name }},
        {%- endfor %}
        count({{ of_all.format(1) }}) as n_population,
        count({{ sampled_y }}) as n_units,
        count(case when (is_unit and {{ f }} is null) or (is_sampled and {{ y }} is null) then 1 end) as n_gaps,
        {%- for side in ranking_metrics._proxied_sides(study) %}
        avg({{ of_all.format(side ~ 'proxy') }}) as {{ side }}proxy_mean,
        avg({{ of_sample.format(side ~ 'proxy') }}) as {{ side }}sampled_proxy_mean,
        avg(case when is_sampled and {{ y }} is not null then {{ side }}truth end) as {{ side }}sample_mean,
        {%- endfor %}
        {%- for name, values in {'proxy': all_f, 'sampled_proxy': sampled_f, 'sample': sampled_y}.items() %}
        case when max({{ values }}) - min({{ values }}) > {{ noise }} then var_samp({{ values }}) else 0 end as {{ name }}_variance,
        {%- endfor %}
        covar_samp({{ sampled_y }}, {{ sampled_f }}) as sample_covariance
    from rm_proxied_units
    group by {{ keys | join(', ') }}
{% endcall %},

{# Units that lack the measure are no random part of the rest, so with such gaps the proxy's mean is that of other units. -#}
{%- set uses_proxy = 'n_units >= ' ~ ranking_metrics._smallest_sample() ~ ' and n_units < n_population and n_gaps = 0 and sampled_proxy_variance > 0' %}
{%- set of_difference = '({0} - base_{0})' if is_paired else '{0}' %}
{% call ranking_metrics._cte('rm_slopes', 'The same, with the weight that the proxy gets. It is null where the sample stands alone.') %}
    select
        rm_proxy_moments.*,
        {{ of_difference.format('proxy_mean') }} as proxy_estimate,
        {{ of_difference.format('sample_mean') }} as sample_estimate,
        {{ of_difference.format('proxy_mean') }} - {{ of_difference.format('sampled_proxy_mean') }} as proxy_gap,
        {{ double.format('nullif(n_units, 0)') }} as effective_units,
        case when {{ uses_proxy }} then least(greatest(sample_covariance / sampled_proxy_variance, 0), 1) end as slope
    from rm_proxy_moments
{% endcall %},

{# A small sample can miss every unit on which a good proxy errs. So at least 4 / n of the variance counts as unexplained. -#}
{% call ranking_metrics._cte('rm_residuals', 'The same, with the corrected means and the variance that the proxy leaves unexplained.') %}
    select
        rm_slopes.*,
        {%- for side in ranking_metrics._proxied_sides(study) %}
        {{ ranking_metrics._within_bounds(
            study, '{0}sample_mean + coalesce(slope * ({0}proxy_mean - {0}sampled_proxy_mean), 0)'.format(side)
        ) }} as {{ side }}mean,
        {%- endfor %}
        case
            when slope is not null then greatest(
                (sample_variance - 2 * slope * sample_covariance + slope * slope * sampled_proxy_variance) * (n_units - 1) / (n_units - 2),
                4 * sample_variance / n_units
            )
        end as residual_variance,
        case
            when n_units < {{ ranking_metrics._smallest_sample() }} then 'small_sample'
            {%- if is_paired %}
            when sample_variance = 0 and abs(sample_estimate) < {{ noise }} and proxy_variance > 0 and n_units < n_population then 'tied_sample'
            {%- endif %}
        end as no_interval
    from rm_slopes
{% endcall %},

{# The factor 1 + 1 / (n - 3) pays for the error in the slope. -#}
{% call ranking_metrics._cte('rm_estimates', 'A cell and a measure: the estimate, its standard error, and the root of its degrees of freedom.', 'stored') %}
    select
        rm_residuals.*,
        {{ 'case when abs(mean - base_mean) < ' ~ noise ~ ' then 0 else mean - base_mean end' if is_paired else 'mean' }} as estimate,
        case
            when no_interval is not null{{ ' or ' ~ ranking_metrics._is_invalid(study) if study.answered }} then null
            when slope is null then sqrt(sample_variance / n_units)
            else sqrt(
                residual_variance * (n_population - n_units) / n_population / n_units * (n_units - 2) / (n_units - 3)
                + sample_variance / n_population
            )
        end as standard_error,
        sqrt({{ double.format('least(greatest(n_units - case when slope is null then 1 else 2 end, 1), 1000000)') }}) as root_n
    from rm_residuals
{% endcall %}
{% endmacro %}


{# With fewer units the slope and the spread are too uncertain for an interval to hold its level. #}
{% macro _smallest_sample() %}
    {% do return(8) %}
{% endmacro %}


{% macro _proxied_sides(study) %}
    {% do return(['', 'base_'] if study.design == 'paired' else ['']) %}
{% endmacro %}


{# The columns of rm_estimates that reach rm_intervals. #}
{% macro _proxied_columns(study) %}
    {% do return([
        'estimate', 'standard_error', 'root_n', 'mean', 'n_units', 'effective_units', 'n_population', 'n_gaps', 'no_interval',
        'proxy_mean', 'sample_mean', 'proxy_gap', 'proxy_variance',
    ] + study.counts | list + ranking_metrics._answer_facts(study) | list
    + (['base_mean', 'base_proxy_mean', 'base_sample_mean', 'proxy_estimate', 'sample_estimate'] if study.design == 'paired' else [])) %}
{% endmacro %}


{# A mean cut to the bounds of the measure whose number is in the column `measure`. #}
{% macro _within_bounds(study, mean) %}
    {% set branches = [] %}
    {% for measure in study.measures %}
        {% set number = loop.index %}
        {% for bound, beyond in zip(measure.bounds, ['<', '>']) if bound is not none %}
            {% do branches.append('when measure = ' ~ number ~ ' and ' ~ mean ~ ' ' ~ beyond ~ ' ' ~ bound ~ ' then ' ~ bound) %}
        {% endfor %}
    {% endfor %}
    {% do return((['case'] + branches + ['else ' ~ mean]) | join('\n            ') ~ '\n        end' if branches else mean) %}
{% endmacro %}
