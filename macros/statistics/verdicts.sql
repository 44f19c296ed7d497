{# Holm's correction and the verdict, after rm_intervals. A row without a p-value is no test, and does not count in its family. #}
{% macro _verdict_ctes(study) %}
    {%- set family = (study.family + ['measure']) | join(', ') %}
    {%- set so_far = 'rows between unbounded preceding and current row' %}
{% call ranking_metrics._cte('rm_scaled_tests', 'A test, with its p-value times the number in its family that are no smaller.') %}
    select
        rm_intervals.*,
        p_value * (
            count(p_value) over (partition by {{ family }} order by p_value desc nulls last, cell asc {{ so_far }})
            {%- if study.untested %}
            + count(p_value) over (partition by {{ family }}) * {{ study.untested }}
            {%- endif %}
        ) as p_scaled
    from rm_intervals
{% endcall %},

{% call ranking_metrics._cte('rm_adjusted_tests', "The same, with its p-value after Holm's correction.") %}
    select
        rm_scaled_tests.*,
        case
            when p_value is not null
                then least(max(p_scaled) over (partition by {{ family }} order by p_value asc nulls last, p_scaled desc {{ so_far }}), 1)
        end as p_adjusted
    from rm_scaled_tests
{% endcall %},

{% call ranking_metrics._cte('rm_verdicts', "The same, with its verdict, which follows the measure's direction.") %}
    select
        rm_adjusted_tests.*,
        case
            when p_adjusted is null or p_adjusted >= {{ ranking_metrics._error_rate(study) }} then 'inconclusive'
            when {{ ranking_metrics._gain(study, 'estimate') }} > 0 then 'better'
            else 'worse'
        end as verdict
    from rm_adjusted_tests
{% endcall %}
{% endmacro %}
