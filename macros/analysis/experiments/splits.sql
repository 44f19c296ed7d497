{# The chi-squared test of the arms' units against the split, at each look. It needs five units to be expected in every arm. #}
{% macro _split_ctes() %}
    {%- set look = 'over (partition by looks.experiment, looks.observed_on)' %}
    {%- set n_units = ranking_metrics._dialect().double.format('coalesce(sum(case when dated.counted_on <= looks.observed_on then dated.n_new end), 0)') %}
{% call ranking_metrics._cte('rm_split_entries', 'A unit in an arm, with the day from which it counts for the split. Where lists were assigned, each of its days.') %}
    select
        dated.experiment,
        dated.arm,
        min(dated.query_date) as counted_on,
        max(case when experiments.split_by = 'list' then dated.n_lists else 1 end) as n_counted
    from rm_unit_days as dated
    inner join rm_experiments as experiments on dated.experiment = experiments.experiment
    where dated.query_date >= experiments.split_from
    group by dated.experiment, dated.arm, dated.unit, case when experiments.split_by = 'list' then dated.query_date end
{% endcall %},

{% call ranking_metrics._cte('rm_split_days', 'An arm on a day, with what it gained for the split.') %}
    select
        experiment,
        arm,
        counted_on,
        sum(n_counted) as n_new
    from rm_split_entries
    group by experiment, arm, counted_on
{% endcall %},

{% call ranking_metrics._cte('rm_split_counts', 'An arm of a split at a look: the units that it has, and those that it should have.') %}
    select
        looks.experiment,
        looks.observed_on,
        {{ n_units }} as n_units,
        sum({{ n_units }}) {{ look }} * arms.meant / sum(arms.meant) {{ look }} as n_expected
    from rm_looks as looks
    inner join rm_arms as arms on looks.experiment = arms.experiment
    left join rm_split_days as dated on arms.experiment = dated.experiment and arms.arm = dated.arm
    where arms.meant is not null
    group by looks.experiment, looks.observed_on, arms.arm, arms.meant
{% endcall %},

{% call ranking_metrics._cte('rm_split_statistics', 'A split at a look, with its chi-squared statistic.', 'stored') %}
    select
        experiment,
        observed_on,
        sum(power(n_units - n_expected, 2) / nullif(n_expected, 0)) as chi_squared,
        count(*) - 1 as freedom
    from rm_split_counts
    group by experiment, observed_on
    having min(n_expected) >= 5
{% endcall %},

{% call ranking_metrics._cte('rm_splits', 'The same, with its p-value.') %}
    select
        experiment,
        observed_on,
        {{ ranking_metrics._chi_squared_tail('chi_squared', 'freedom') }} as srm_p
    from rm_split_statistics
    cross join rm_nodes
    group by experiment, observed_on
{% endcall %}
{% endmacro %}


{# Below this srm_p, the split is broken. #}
{% macro _broken_split() %}
    {% do return('0.001') %}
{% endmacro %}


{# The same level for a difference with a known variance: chi-squared with one degree of freedom passes 10.83 once in 1,000. #}
{% macro _is_beyond_chance(difference, variance) %}
    {% do return('power(' ~ difference ~ ', 2) > 10.83 * (' ~ variance ~ ')') %}
{% endmacro %}
