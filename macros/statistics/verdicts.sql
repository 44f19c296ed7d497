{#
    A comparison's p-value is raised for the other tests of its family, by Holm's correction, and for the times that it is read.
    Its interval's error rate is lowered by the same factor, so both tell the same story. A row without a p-value is no test.
#}
{% macro _test_ctes(study) %}
    {%- set family, double = (study.family + ['measure']) | join(', '), study.sql.double %}
    {%- set so_far = 'rows between unbounded preceding and current row' %}
    {%- set raised = 'max(p_scaled) over (partition by ' ~ family ~ ' order by p_value asc nulls last, p_scaled desc ' ~ so_far ~ ')' %}
    {%- set p_value = 'least({0} / error_share, 1)' if study.look_keys else 'least({0}, 1)' %}
{% call ranking_metrics._cte('rm_tests', 'An estimate, with its p-value.') %}
    select
        estimates.*,
        case
            when standard_error is null then null
            when estimate = 0 then 1
            when standard_error = 0 then {{ p_value.format(ranking_metrics._if_unanimous(study).p_value) }}
            else {{ p_value.format('look_tail' if study.look_keys else 'fixed_tail') }}
        end as p_value
    from {{ 'rm_look_tails' if study.look_keys else 'rm_observed_tails' }} as estimates
{% endcall %},

{% call ranking_metrics._cte('rm_scaled_tests', 'A test, with its p-value times the number in its family that are no smaller.') %}
    select
        rm_tests.*,
        p_value * (
            count(p_value) over (partition by {{ family }} order by p_value desc nulls last, cell asc {{ so_far }})
            {%- if study.untested %}
            + count(p_value) over (partition by {{ family }}) * {{ study.untested }}
            {%- endif %}
        ){{ ' * ' ~ ranking_metrics._cost_of_looks(study) if study.n_looks > 1 }} as p_scaled
    from rm_tests
{% endcall %},

{% call ranking_metrics._cte('rm_adjusted_tests', "The same, with its corrected p-value and its interval's error rate.", 'stored') %}
    select
        rm_scaled_tests.*,
        case when p_value is not null then least({{ raised }}, 1) end as p_adjusted,
        {{ double.format(ranking_metrics._error_rate(study)) }}{{ ' * error_share' if study.look_keys }}
        * coalesce(p_value / {{ raised }}, 1) as error_rate
    from rm_scaled_tests
{% endcall %}
{% endmacro %}


{# Whether a row of rm_adjusted_tests shows a difference. #}
{% macro _is_shown(study) %}
    {% do return('p_adjusted < ' ~ ranking_metrics._error_rate(study)) %}
{% endmacro %}


{% macro _verdict_ctes(study) %}
{% call ranking_metrics._cte('rm_verdicts', "The same, with its verdict, which follows the measure's direction.") %}
    select
        rm_intervals.*,
        case
            {%- if study.answered %}
            when {{ ranking_metrics._is_invalid(study) }} then 'invalid'
            {%- endif %}
            when {{ ranking_metrics._is_shown(study) }} and {{ ranking_metrics._gain(study, 'estimate') }} > 0 then 'better'
            when {{ ranking_metrics._is_shown(study) }} then 'worse'
            else 'inconclusive'
        end as verdict
    from rm_intervals
{% endcall %}
{% endmacro %}
