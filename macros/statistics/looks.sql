{#
    A comparison that is read every day would raise far too many alarms with the fixed test. Until its planned end it gets a
    confidence sequence, which holds at all looks at once: the normal mixture, in the form that allows for an estimated variance.
    With r the data's precision over the mixture's, the evidence against no difference at Student's t on n degrees of freedom is

        ((1 + t^2 / n) / (1 + t^2 / (n * (1 + r))))^((n + 1) / 2) / sqrt(1 + r)

    and equal sides ever take it past 1 / a with a chance of at most a. r is chosen to make the bound tightest half way through.
    n is the smaller arm's: a few skewed scores that happen to be low also show little spread, and Welch's n then trusts them.

    The caller writes rm_looks, with study.look_keys and
    progress     the share of the planned data that is in; null at the last look, which takes the fixed test
    error_share  the share of the error rate that this kind of look has: a half each, or all if there will be no last look
#}
{% macro _look_ctes(study) %}
    {%- set rate = '(' ~ study.sql.double.format(ranking_metrics._error_rate(study)) ~ ' * looks.error_share)' %}
    {%- set t_squared = 'power(estimate / nullif(standard_error, 0), 2) / freedom' %}
    {%- set evidence = '(freedom + 1) / 2 * ln((1 + {0}) / (1 + {0} / (1 + r))) - ln(1 + r) / 2'.format(t_squared) %}
{% call ranking_metrics._cte('rm_estimates_at_looks', "An estimate, with its look's share of the error rate.") %}
    select
        estimates.*,
        least(greatest(least(effective_units, base_effective_units) - 1, 1), 1000000) as freedom,
        looks.error_share,
        (ln(1 - 2 * ln{{ rate }}) - 2 * ln{{ rate }}) * 2 * looks.progress as r
    from rm_observed_tails as estimates
    inner join rm_looks as looks on {{ ranking_metrics._on('estimates', 'looks', study.look_keys) }}
{% endcall %},

{% call ranking_metrics._cte('rm_look_tails', 'The same, with the p-value of its look.') %}
    select
        rm_estimates_at_looks.*,
        case when r is null then fixed_tail else {{ ranking_metrics._exp('-(' ~ evidence ~ ')') }} end as look_tail
    from rm_estimates_at_looks
{% endcall %}
{% endmacro %}


{# The t that a look asks for. Too few units can reach no bound. #}
{% macro _t_of_look() %}
    {% set needed = 'power((1 + r) / power(error_rate, 2), 1 / (freedom + 1))' %}
    {% do return('case when r is null then t_fixed when {0} < 1 + r then sqrt(freedom * ({0} - 1) / (1 - {0} / (1 + r))) end'.format(needed)) %}
{% endmacro %}


{#
    A moving window has no start for a sequence to hold from. Its n daily looks share most of their data, so they cost less than
    n separate tests: about n^(2/3), as in Pocock's design. calibration/live.py measures the result.
#}
{% macro _cost_of_looks(study) %}
    {% do return('power(' ~ study.sql.double.format(ranking_metrics._n_looks(study)) ~ ', 0.667)') %}
{% endmacro %}


{% macro _n_looks(study) %}
    {% do return('case when is_offline = 1 then 1 else ' ~ study.n_looks ~ ' end' if study.answered and study.n_looks > 1 else study.n_looks) %}
{% endmacro %}
