{#
    The chi-squared test of the arms' units against the split, at each look. It needs five units to be expected in every arm.
    A mean is of the assigned units that have lists. If one decides, those are tested too, and the worse fit counts.
#}
{% macro _split_ctes() %}
    {%- set look, split = 'over (partition by looks.experiment, looks.observed_on)', 'over (partition by experiment, observed_on)' %}
    {%- set n_units = ranking_metrics._dialect().double.format('coalesce(sum(case when dated.{0} <= looks.observed_on then dated.n_new end), 0)') %}
    {%- set n_counted, n_listed = n_units.format('counted_on'), n_units.format('listed_on') %}
    {%- set fit = '{0} * sum(power({1} - planned_share, 2) / planned_share) ' ~ split %}
{% call ranking_metrics._cte('rm_split_entries', 'A unit in an arm, with the day from which it counts for the split. Where lists were assigned, each of its days.') %}
    select
        dated.experiment,
        dated.arm,
        min(dated.query_date) as counted_on,
        min(case when dated.n_lists > 0 and experiments.decides_per = 'list' then dated.query_date end) as listed_on,
        max(case when experiments.split_by = 'list' then dated.n_lists else 1 end) as n_counted
    from rm_unit_days as dated
    inner join rm_experiments as experiments on dated.experiment = experiments.experiment
    where dated.segment = 'all' and dated.query_date >= experiments.split_from
    group by dated.experiment, dated.arm, dated.unit, case when experiments.split_by = 'list' then dated.query_date end
{% endcall %},

{% call ranking_metrics._cte('rm_split_days', 'An arm on a day, with what it gained for the split.') %}
    select
        experiment,
        arm,
        counted_on,
        listed_on,
        sum(n_counted) as n_new
    from rm_split_entries
    group by experiment, arm, counted_on, listed_on
{% endcall %},

{% call ranking_metrics._cte('rm_split_counts', 'An arm of a split at a look: the share of units that it has, and the one that it should have.') %}
    select
        looks.experiment,
        looks.observed_on,
        arms.arm_number,
        sum({{ n_counted }}) {{ look }} as n_in_split,
        {{ n_counted }} / nullif(sum({{ n_counted }}) {{ look }}, 0) as seen_share,
        sum({{ n_listed }}) {{ look }} as n_with_lists,
        {{ n_listed }} / nullif(sum({{ n_listed }}) {{ look }}, 0) as listed_share,
        arms.meant / sum(arms.meant) {{ look }} as planned_share
    from rm_looks as looks
    inner join rm_arms as arms on looks.experiment = arms.experiment
    left join rm_split_days as dated on arms.experiment = dated.experiment and arms.arm = dated.arm
    where arms.meant is not null
    group by looks.experiment, looks.observed_on, arms.arm_number, arms.meant
{% endcall %},

{% call ranking_metrics._cte('rm_split_statistics', "The same, beside the split's chi-squared statistic and the baseline's shares.", 'stored') %}
    select
        rm_split_counts.*,
        greatest(
            {{ fit.format('n_in_split', 'seen_share') }},
            case when n_with_lists * min(planned_share) {{ split }} >= 5 then {{ fit.format('n_with_lists', 'listed_share') }} else 0 end
        ) as chi_squared,
        count(*) {{ split }} - 1 as freedom,
        n_in_split * min(planned_share) {{ split }} as least_expected
        {%- for name in ['seen_share', 'planned_share'] %},
        max(case when arm_number = 1 then {{ name }} end) {{ split }} as baseline_{{ name }}
        {%- endfor %}
    from rm_split_counts
{% endcall %},

{% call ranking_metrics._cte('rm_splits', "The same, with the split's p-value. The baseline's row serves the arms that the split does not name.") %}
    select
        experiment,
        observed_on,
        arm_number,
        {{ ranking_metrics._lines(ranking_metrics._each('max(counted.{0}) as {0}', ranking_metrics._share_columns())) }},
        {{ ranking_metrics._chi_squared_tail('chi_squared', 'freedom') }} as srm_p
    from rm_split_statistics as counted
    cross join rm_nodes
    where least_expected >= 5 - {{ ranking_metrics._rounding_noise(9) }}
    group by experiment, observed_on, arm_number
{% endcall %}
{% endmacro %}


{% macro _share_columns() %}
    {% do return(['planned_share', 'seen_share', 'baseline_planned_share', 'baseline_seen_share']) %}
{% endmacro %}


{# Below this srm_p, the split is broken. #}
{% macro _broken_split() %}
    {% do return('0.001') %}
{% endmacro %}
