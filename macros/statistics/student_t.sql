{#
    No engine has Student's distribution, and the degrees of freedom n are fractional. Put t = sqrt(n) * sinh(x / sqrt(n)):
    the density of x is proportional to cosh(x / sqrt(n))^-n, which is smooth and log-concave. So few nodes integrate its tail,
    and from a close guess, two steps of Halley's method on the log of the tail find a quantile to ten digits.
#}
{% macro _quantile_ctes(study) %}
    {%- set tail, is_mean = ranking_metrics._t_tail, study.design == 'mean' %}
    {%- set keys = (study.cell + ['cell', 'measure']) | join(', ') %}
    {#- Two-sided tails. One of 0.4 leaves 20% on one side: 80% power. #}
    {%- set quantiles = {'t_fixed': study.sql.double.format(ranking_metrics._error_rate(study))} if is_mean
        else {'t_fixed': 'guesses.error_rate', 't_power': study.sql.double.format(0.4)} %}
    {%- set kept = ranking_metrics._estimate_columns(study)
        + ([] if is_mean else ['p_value', 'p_adjusted', 'error_rate']) + (['freedom', 'r'] if study.look_keys else []) %}
    {%- for step in [1, 2] %}

{# Few keys, and the step in a CTE of its own: ClickHouse takes seconds to plan a long formula over many keys. -#}
{% call ranking_metrics._cte('rm_t_tails_' ~ step, "An estimate, with a guess at each quantile and the area beyond it under Student's curve.") %}
    select
        {{ keys }},
        {{ ranking_metrics._each('max(guesses.{0}) as {0}', kept) | join(', ') }},
        {{ tail('0', 'guesses.root_n') if step == 1 else 'max(guesses.half_area)' }} as half_area
        {%- for name, area in quantiles.items() %},
        {%- set guess = ranking_metrics._t_guess(area, 'guesses.root_n') if step == 1 else 'guesses.' ~ name ~ '_1' %}
        max({{ guess }}) as {{ name }}_guess,
        {{ tail(guess, 'guesses.root_n') }} as {{ name }}_tail
        {%- endfor %}
    from {{ 'rm_t_guesses_1' if step == 2 else 'rm_estimates' if is_mean else 'rm_adjusted_tests' }} as guesses
    cross join rm_nodes
    group by {{ keys }}
{% endcall %},

{% call ranking_metrics._cte('rm_t_guesses_' ~ step, "The same, after a step of Halley's method.", 'stored') %}
    select
        guesses.*
        {%- for name, area in quantiles.items() %},
        {%- set x, miss = name ~ '_guess', 'ln(' ~ name ~ '_tail / half_area / ' ~ area ~ ')' %}
        {{ x }} + 2 * {{ miss }} / (
            (2 + {{ miss }}) * {{ ranking_metrics._t_density(x, 'root_n') }} / {{ name }}_tail
            - {{ miss }} * root_n * (1 - 2 / (exp(2 * {{ x }} / root_n) + 1))
        ) as {{ name }}_{{ step }}
        {%- endfor %}
    from rm_t_tails_{{ step }} as guesses
{% endcall %},
    {%- endfor %}

{% call ranking_metrics._cte('rm_t_quantiles', "An estimate, with its quantiles of Student's t.") %}
    select
        rm_t_guesses_2.*
        {%- for name in quantiles %},
        root_n * (exp({{ name }}_2 / root_n) - exp(-{{ name }}_2 / root_n)) / 2 as {{ name }}
        {%- endfor %}
    from rm_t_guesses_2
{% endcall %}
{% endmacro %}


{# The x of a two-sided tail, roughly: the normal quantile in Polya's form, widened for few degrees of freedom. #}
{% macro _t_guess(area, root_n) %}
    {% set z_squared = '-1.7 * ln({0} * (2 - {0}))'.format(area) %}
    {% do return('sqrt({0} * (1 + (2 + {0}) / 4 / power({1}, 2)))'.format('(' ~ z_squared ~ ')', root_n)) %}
{% endmacro %}


{# pairs.sql explains the second test. #}
{% macro _observed_tail_cte(study) %}
    {%- set tail, keys = ranking_metrics._two_sided_tail, (study.cell + ['cell', 'measure']) | join(', ') %}
    {%- set observed = tail('abs(found.estimate) / greatest(found.standard_error, ' ~ ranking_metrics._rounding_noise(24) ~ ')', 'found.root_n') %}
{% call ranking_metrics._cte('rm_observed_tails', "An estimate, with the area beyond it under Student's curve.", 'stored') %}
    select
        {{ keys }},
        {{ ranking_metrics._each('max(found.{0}) as {0}', ranking_metrics._estimate_columns(study)) | join(', ') }},
        {%- if study.design == 'paired' and not study.proxied %}
        least(
            {{ observed }},
            (
                {{ tail('near_t', 'flip_root_n') }}
                + {{ tail('far_t', 'flip_root_n') }}
            ) / 2
        ) as fixed_tail
        {%- else %}
        {{ observed }} as fixed_tail
        {%- endif %}
    from rm_estimates as found
    cross join rm_nodes
    group by {{ keys }}
{% endcall %}
{% endmacro %}


{% macro _two_sided_tail(t, root_n) %}
    {% set x = '{1} * ln({0} / {1} + sqrt(power({0} / {1}, 2) + 1))'.format(t, root_n) %}
    {% do return(ranking_metrics._t_tail(x, root_n) ~ ' / ' ~ ranking_metrics._t_tail('0', root_n)) %}
{% endmacro %}


{% macro _t_tail(x, root_n) %}
    {% do return('sum(node_weight * ' ~ ranking_metrics._t_density('(' ~ x ~ ' + node)', root_n) ~ ')') %}
{% endmacro %}


{% macro _t_density(x, root_n) %}
    {% do return(ranking_metrics._exp('-{1} * {1} * ln((exp({0} / {1}) + exp(-{0} / {1})) / 2)'.format(x, root_n))) %}
{% endmacro %}
