{#
    No engine has Student's distribution, and the degrees of freedom n are fractional. Put t = sqrt(n) * sinh(x / sqrt(n)):
    the density of x is proportional to cosh(x / sqrt(n))^-n, which is smooth and log-concave. So few nodes integrate its tail,
    and from a close guess, two steps of Halley's method on the log of the tail find a quantile to ten digits.
#}
{% macro _student_t_ctes(study) %}
    {%- set tail = ranking_metrics._t_tail %}
    {#- Two-sided tails. The last of several looks has half the error rate. A tail of 0.4 leaves 20% on one side: 80% power. #}
    {%- set quantiles = dict({'t_fixed': ranking_metrics._error_rate(study) / (2 if study.look_keys else 1)}, **({} if study.design == 'mean' else {'t_power': 0.4})) %}
    {%- set keys = (study.cell + ['cell', 'measure']) | join(', ') %}
    {%- set found = dict({'half_area': tail('0', 'guesses.root_n')}, **({} if study.design == 'mean' else {'fixed_tail': ranking_metrics._observed_tail(study)})) %}
{{ ranking_metrics._nodes_cte() | trim }},
    {%- for step in [1, 2] %}

{# Few keys, and the step in a CTE of its own: ClickHouse takes seconds to plan a long formula over many keys. -#}
{% call ranking_metrics._cte('rm_t_tails_' ~ step, "An estimate, with a guess at each quantile and the area beyond it under Student's curve.") %}
    select
        {{ keys }},
        {{ ranking_metrics._each('max(guesses.{0}) as {0}', ranking_metrics._estimate_columns(study)) | join(', ') }}
        {%- for name, area in found.items() %},
        {{ area if step == 1 else 'max(guesses.' ~ name ~ ')' }} as {{ name }}
        {%- endfor %}
        {%- for name, area in quantiles.items() %},
        {%- set guess = ranking_metrics._t_guess(area, 'guesses.root_n') if step == 1 else 'guesses.' ~ name ~ '_1' %}
        max({{ guess }}) as {{ name }}_guess,
        {{ tail(guess, 'guesses.root_n') }} as {{ name }}_tail
        {%- endfor %}
    from {{ 'rm_estimates' if step == 1 else 'rm_t_guesses_1' }} as guesses
    cross join rm_nodes
    group by {{ keys }}
{% endcall %},

{% call ranking_metrics._cte('rm_t_guesses_' ~ step, "The same, after a step of Halley's method.", 'stored') %}
    select
        rm_t_tails_{{ step }}.*
        {%- for name, area in quantiles.items() %},
        {%- set x, miss = name ~ '_guess', 'ln(' ~ name ~ '_tail / half_area / ' ~ study.sql.double.format(area) ~ ')' %}
        {{ x }} + 2 * {{ miss }} / (
            (2 + {{ miss }}) * {{ ranking_metrics._t_density(x, 'root_n') }} / {{ name }}_tail
            - {{ miss }} * root_n * (1 - 2 / (exp(2 * {{ x }} / root_n) + 1))
        ) as {{ name }}_{{ step }}
        {%- endfor %}
    from rm_t_tails_{{ step }}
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


{# The x of a two-sided tail, roughly: the normal quantile in Polya's form, widened for few degrees of freedom. Jinja has no ln. #}
{% macro _t_guess(area, root_n) %}
    {% set z_squared = 1.7 * 1000 * (1 - (area * (2 - area)) ** 0.001) %}
    {% do return('sqrt(' ~ z_squared | round(4) ~ ' + ' ~ (z_squared * (z_squared + 2) / 4) | round(4) ~ ' / power(' ~ root_n ~ ', 2))') %}
{% endmacro %}


{# An aggregate over rm_nodes: a comparison's p-value. pairs.sql explains the second test. #}
{% macro _observed_tail(study) %}
    {% set tail = ranking_metrics._two_sided_tail %}
    {% set observed = tail('abs(guesses.estimate) / greatest(guesses.standard_error, ' ~ ranking_metrics._rounding_noise(24) ~ ')', 'guesses.root_n') %}
    {% if study.design != 'paired' or study.proxied %}
        {% do return(observed) %}
    {% endif %}
    {% set flipped = '(' ~ tail('near_t', 'flip_root_n') ~ '\n            + ' ~ tail('far_t', 'flip_root_n') ~ ') / 2' %}
    {% do return('least(\n            ' ~ ranking_metrics._lines([observed, flipped], 12) ~ '\n        )') %}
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
