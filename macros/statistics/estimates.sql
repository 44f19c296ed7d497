{# The numbers in rm_estimates that reach rm_intervals. #}
{% macro _estimate_columns(study) %}
    {% if study.proxied %}
        {% do return(ranking_metrics._proxied_columns(study)) %}
    {% endif %}
    {% do return(['estimate', 'standard_error', 'root_n', 'mean', 'n_units', 'effective_units'] + study.counts | list + {
        'mean': ['n_values', 'total', 'total_weight'] + (['skew'] if ranking_metrics._long_tailed(study) else []),
        'paired': ['base_mean', 'lean'] + ranking_metrics._pair_counts() | list + ranking_metrics._answer_facts(study) | list
            + (['pairs_mislead'] if ranking_metrics._checks_pairs(study) else []),
        'unpaired': ['base_mean', 'base_n_units', 'base_effective_units', 'n_shared_units'] + (['variance_reduction'] if study.adjusted else []),
    }[study.design]) %}
{% endmacro %}


{# How many units of equal weight some uneven ones are worth. #}
{% macro _effective_units(total_weight, squared_weights) %}
    {% do return('power(' ~ total_weight ~ ', 2) / nullif(' ~ squared_weights ~ ', 0)') %}
{% endmacro %}


{% macro _estimate_ctes(study, cells) %}
    {%- set lines, totals, noise = ranking_metrics._lines, ranking_metrics._cell_totals(study), ranking_metrics._rounding_noise() %}
    {%- set long_tailed = ranking_metrics._long_tailed(study) %}
    {%- set total = 'paired_total' if study.design == 'paired' else 'total' %}
    {%- set by_measure = 'rm_adjusted_totals' if study.adjusted else 'rm_totals_by_measure' %}
    {%- set variance = '{side}squared_shifts / nullif(power({side}total_weight, 2), 0)' %}
    {#- Cohorts count their units in doubles, and ClickHouse has no common type for those and 64-bit integers. #}
    {%- set as_count = study.sql.double if ranking_metrics._per_unit(study).measures else '{0}' %}
{% call ranking_metrics._cte('rm_totals_by_measure', 'A cell and a measure, with the same totals.') %}
    select
        {{ lines(study.cell + ['cell', 'measures.n as measure'] + study.counts | list + ranking_metrics._answer_facts(study) | list) }}
        {%- for name in totals %},
        {{ ranking_metrics._of_measure(study, (as_count if name.endswith('_units') else '{0}').format(name ~ '_{m}')) }} as {{ name }}
        {%- endfor %}
    from {{ cells }}
    cross join {{ ranking_metrics._measure_numbers(study) }}
{% endcall %},
    {%- if study.adjusted %}

{{ ranking_metrics._adjustment_ctes(study.cell + ['cell', 'measure'] + study.counts | list + ranking_metrics._cell_totals(dict(study, adjusted=false)) | list) | trim }},
    {%- endif %}

{% call ranking_metrics._cte('rm_moments', 'The same, with each mean and its variance. One unit has no variance.', 'stored') %}
    select
        {{ by_measure }}.*
        {%- for side in ([''] if study.design == 'mean' else ['', 'base_']) %},
        {{ side ~ total }} / nullif({{ side if study.design == 'unpaired' }}total_weight, 0) as {{ side }}mean
        {%- endfor %}
        {%- for name, formula in ranking_metrics._for_sides({
            '{side}effective_units': ranking_metrics._effective_units('{side}total_weight', '{side}squared_weights'),
            '{side}mean_variance': 'case when {side}n_units > 1 then ' ~ variance ~ ' end',
        }, ranking_metrics._sides(study)).items() %},
        {{ formula }} as {{ name }}
        {%- endfor %}
        {%- if ranking_metrics._checks_pairs(study) %},
        {{ ranking_metrics._pairs_mislead() }} as pairs_mislead
        {%- endif %}
        {%- if 'pooled_squares' in totals %},
        coalesce(case when {{ long_tailed }} then pooled_squares / nullif(power(total_weight, 2), 0) end, 0) as pooled_variance
        {%- endif %}
    from {{ by_measure }}
{% endcall %},
    {%- if study.design == 'unpaired' %}

{{ ranking_metrics._arm_variance_cte() | trim }},
        {#- A small arm may show too little spread, if the tail is long or at one of many looks. It then gets both arms' pooled spread. #}
        {%- set pools = '1 = 1' if study.n_looks > 1 else long_tailed %}
        {%- set lent, ratio = 'lent_variance + base_lent_variance', 'effective_units / base_effective_units' %}
        {%- set if_pooled = 'mean_variance * ({0} - 1) + base_mean_variance * (1 / ({0}) - 1)'.format(ratio) %}
        {%- set added = 'case when {0} and {1} > {2} then {1} else {2} end'.format(pools, if_pooled, lent) if pools else lent %}
        {%- set estimate, error = 'mean - base_mean', 'sqrt(squared_gaps / nullif(power(total_weight, 2), 0) + ' ~ added ~ ')' %}
        {#- Welch and Satterthwaite's, from each arm's part of the variance. #}
        {%- set both = '(mean_variance + lent_variance + base_mean_variance + base_lent_variance)' %}
        {%- set part = '(mean_variance + lent_variance) / ' ~ both %}
        {%- set freedom = 'case when ' ~ both ~ ' > ' ~ ranking_metrics._rounding_noise(24) ~ ' then 1 / (power(greatest(' ~ part ~ ', ' ~ noise
            ~ '), 2) / greatest(effective_units - 1, 1) + power(1 - ' ~ part ~ ', 2) / greatest(base_effective_units - 1, 1)) else 1 end' %}
    {%- else %}
        {%- set estimate, freedom = 'total / nullif(total_weight, 0)', 'greatest(coalesce(effective_units, 0) - 1, 1)' %}
        {%- set error = 'sqrt(case when pooled_variance > mean_variance then pooled_variance else mean_variance end)'
            if 'pooled_squares' in totals else 'sqrt(mean_variance)' %}
    {%- endif %}

{# Past a million degrees of freedom nothing changes but the rounding error, which grows. -#}
{% call ranking_metrics._cte('rm_estimates', 'A cell and a measure: the estimate, its standard error, and the root of its degrees of freedom.', 'stored') %}
    select
        moments.*,
        {%- if study.design == 'paired' %}
        {{ lines(ranking_metrics._sign_flip_columns(study)) }},
        -weighted_shifts / nullif(power(total_weight, 2), 0) as lean,
        {%- elif 'cubed_shifts' in totals %}
        cubed_shifts / nullif(power(squared_shifts, 1.5), 0) as skew,
        {%- endif %}
        {{ 'mean' if study.design == 'mean' else 'case when abs({0}) < {1} * greatest(abs(mean), 1) then 0 else {0} end'.format(estimate, noise) }} as estimate,
        case
            {%- if study.answered %}
            when {{ ranking_metrics._is_invalid(study) }} then null
            {%- endif %}
            when {{ ranking_metrics._is_noise(error, 'mean') }} then 0
            else {{ error }}
        end as standard_error,
        sqrt(least({{ freedom }}, 1000000)) as root_n
    from {{ 'rm_arm_moments' if study.design == 'unpaired' else 'rm_moments' }} as moments
{% endcall %}
{% endmacro %}


{# Three users who all missed would otherwise count as a rate of 0 that is known exactly. #}
{% macro _arm_variance_cte() %}
{% call ranking_metrics._cte('rm_arm_moments', "The same. An arm whose units all agree is lent the other arm's spread.") %}
    select
        rm_moments.*
        {%- for side, other in [('', 'base_'), ('base_', '')] %},
        case
            when {{ ranking_metrics._is_noise('sqrt(' ~ side ~ 'mean_variance)', side ~ 'mean') }}
                then {{ other }}mean_variance * {{ other }}effective_units / {{ side }}effective_units
            when {{ side }}mean_variance is not null then 0
        end as {{ side }}lent_variance
        {%- endfor %}
    from rm_moments
{% endcall %}
{% endmacro %}


{% macro _is_noise(error, mean) %}
    {% do return(error ~ ' < ' ~ ranking_metrics._rounding_noise(14) ~ ' * greatest(abs(' ~ mean ~ '), 1)') %}
{% endmacro %}
