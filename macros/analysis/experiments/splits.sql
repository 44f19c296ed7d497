{# A look is a day with lists: every one, or only the newest. Without an end, the bound is made tightest for four weeks. #}
{% macro _experiment_look_ctes(every_day) %}
    {%- set double = ranking_metrics._dialect().double %}
{% call ranking_metrics._cte('rm_numbered_days', "An experiment's day with lists, and its place among them.") %}
    select
        experiment,
        query_date as observed_on,
        row_number() over (partition by experiment order by query_date) as n_days,
        min(query_date) over (partition by experiment) as first_day,
        max(query_date) over (partition by experiment) as last_day
    from rm_arm_days
    group by experiment, query_date
{% endcall %},

{% call ranking_metrics._cte('rm_looks', 'A day after which an experiment is read, and how far it had come. The last look of an ended one has no progress.', 'stored') %}
    select
        dated.experiment,
        dated.observed_on,
        dated.first_day,
        case
            when experiments.state <> 'ended' or dated.observed_on < dated.last_day
                then {{ double.format('dated.n_days') }} / coalesce(experiments.planned_days, 28)
        end as progress,
        {{ double.format('case when experiments.end_day is null then 1 else 0.5 end') }} as error_share
    from rm_numbered_days as dated
    inner join rm_experiments as experiments on dated.experiment = experiments.experiment
    {%- if not every_day %}
    where dated.observed_on = dated.last_day
    {%- endif %}
{% endcall %}
{% endmacro %}


{# The chi-squared test of the arms' units against the split, at each look. It needs five units to be expected in every arm. #}
{% macro _split_ctes() %}
    {%- set look = 'over (partition by looks.experiment, looks.observed_on)' %}
    {%- set n_units = ranking_metrics._dialect().double.format('coalesce(sum(case when dated.query_date <= looks.observed_on then dated.n_new_units end), 0)') %}
{% call ranking_metrics._cte('rm_split_counts', 'An arm of a split at a look: the units that it has, and those that it should have.') %}
    select
        looks.experiment,
        looks.observed_on,
        {{ n_units }} as n_units,
        sum({{ n_units }}) {{ look }} * arms.meant / sum(arms.meant) {{ look }} as n_expected
    from rm_looks as looks
    inner join rm_named_arms as arms on looks.experiment = arms.experiment
    left join rm_arm_days as dated on arms.experiment = dated.experiment and arms.arm = dated.arm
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
