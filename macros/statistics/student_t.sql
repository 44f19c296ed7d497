{#
    No engine has Student's distribution, and the degrees of freedom n are fractional. Put t = sqrt(n) * sinh(x / sqrt(n)):
    the density of x is proportional to cosh(x / sqrt(n))^-n, which is smooth and log-concave. So few nodes
    integrate its tail, and Newton's method on the log of the tail finds a quantile in few steps.
#}
{% macro _student_t_ctes(study) %}
    {%- set double, tail, steps = study.sql.double, ranking_metrics._t_tail, 4 %}
    {#- Two-sided tails. The last of several looks has half the error rate. A tail of 0.4 leaves 20% on one side: 80% power. #}
    {%- set quantiles = dict({'t_fixed': ranking_metrics._error_rate(study) / (2 if study.look_keys else 1)}, **({} if study.design == 'mean' else {'t_power': 0.4})) %}
    {%- set keys = (study.cell + ['cell', 'measure']) | join(', ') %}
    {%- set carried = ranking_metrics._estimate_columns(study) %}
    {%- set found = ['half_area'] + ([] if study.design == 'mean' else ['fixed_tail']) %}
    {%- set observed = ranking_metrics._two_sided_tail(
        'abs(guesses.estimate) / greatest(guesses.standard_error, ' ~ ranking_metrics._rounding_noise(24) ~ ')', 'guesses.root_n'
    ) %}
{{ ranking_metrics._nodes_cte() | trim }},

{% call ranking_metrics._cte('rm_t_guesses_0', "An estimate, with the areas under Student's curve and a first guess at each quantile.") %}
    select
        {{ keys }},
        {{ ranking_metrics._each('max(guesses.{0}) as {0}', carried) | join(', ') }},
        {%- for name, area in quantiles.items() %}
        sqrt(-1.3 * ln({{ double.format(area) }})) as {{ name }}_0,
        {%- endfor %}
        {%- if study.design == 'paired' and not study.proxied %}
        least(
            {{ observed }},
            (
                {{ ranking_metrics._two_sided_tail('near_t', 'flip_root_n') }}
                + {{ ranking_metrics._two_sided_tail('far_t', 'flip_root_n') }}
            ) / 2
        ) as fixed_tail,
        {%- elif study.design != 'mean' %}
        {{ observed }} as fixed_tail,
        {%- endif %}
        {{ tail('0', 'guesses.root_n') }} as half_area
    from rm_estimates as guesses
    cross join rm_nodes
    group by {{ keys }}
{% endcall %},
    {%- for step in range(1, steps + 1) %}

{# Few keys, and the step in a CTE of its own: ClickHouse takes seconds to plan a long formula over many keys. -#}
{% call ranking_metrics._cte('rm_t_tails_' ~ step, 'The same, with the area beyond each guess.') %}
    select
        {{ keys }},
        {{ ranking_metrics._each('max(guesses.{0}) as {0}', carried + found + ranking_metrics._each('{0}_' ~ (step - 1), quantiles)) | join(', ') }}
        {%- for name in quantiles %},
        {{ tail('guesses.' ~ name ~ '_' ~ (step - 1), 'guesses.root_n') }} as {{ name }}_tail
        {%- endfor %}
    from rm_t_guesses_{{ step - 1 }} as guesses
    cross join rm_nodes
    group by {{ keys }}
{% endcall %},

{% call ranking_metrics._cte('rm_t_guesses_' ~ step, "The same, after a step of Newton's method.", 'stored') %}
    select
        rm_t_tails_{{ step }}.*
        {%- for name, area in quantiles.items() %},
        {%- set x = name ~ '_' ~ (step - 1) %}
        {{ x }} + {{ name }}_tail / {{ ranking_metrics._t_density(x, 'root_n') }}
            * ln({{ name }}_tail / half_area / {{ double.format(area) }}) as {{ name }}_{{ step }}
        {%- endfor %}
    from rm_t_tails_{{ step }}
{% endcall %},
    {%- endfor %}

{% call ranking_metrics._cte('rm_t_quantiles', "An estimate, with its quantiles of Student's t.") %}
    select
        rm_t_guesses_{{ steps }}.*
        {%- for name in quantiles %},
        root_n * (exp({{ name }}_{{ steps }} / root_n) - exp(-{{ name }}_{{ steps }} / root_n)) / 2 as {{ name }}
        {%- endfor %}
    from rm_t_guesses_{{ steps }}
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
