{#
    rm_silences: the runs of days on which one side of a comparison fell silent while the other went on. The verdict would
    rest on the other days alone. A side is silent with under a tenth of the share of units that the split gives it. With no
    split a ramp may go down, so it takes under a hundredth of its earlier share.

    A small arm has such days by chance. So a run counts from the day (known_on) on which ten of the side's units would have been
    in it, had they been spread like the other side's: chance leaves it empty less than once in 20,000 times.
    With no unit, lists are counted, and it takes 200, since one user makes many.

    If both sides stop while other searches go on, their last day is a row too, with no silent_arm and no known_on.
#}
{% macro _silence_ctes(plan) %}
    {%- set enough = 10 if 'unit' in plan.roles else 200 %}
    {%- set side, double = 'experiment, arm, side', ranking_metrics._dialect().double %}
    {%- set all_days = ' over (partition by ' ~ side ~ ')' %}
    {%- set so_far = ' over (partition by {0} order by query_date rows between unbounded preceding and current row)' %}
{% call ranking_metrics._cte('rm_arm_days', 'An arm on a day with lists, and its units.') %}
    select
        experiment,
        arm,
        query_date,
        {{ 'count(*)' if 'unit' in plan.roles else 'sum(n_lists)' }} as n_active
    from rm_unit_days
    where segment = 'all' and n_lists > 0
    group by experiment, arm, query_date
{% endcall %},

{% call ranking_metrics._cte('rm_side_days', 'A side of a comparison on a day, with its own units and those of both sides.') %}
    select
        sides.experiment,
        sides.arm,
        {{ ranking_metrics._choice('watched.n', ['sides.arm', 'experiments.baseline']) }} as side,
        dated.query_date,
        experiments.due_day,
        max({{ ranking_metrics._choice('watched.n', ['sides.meant_share', '1 - sides.meant_share']) }}) as split_share,
        {{ double.format('sum(case when sides.is_baseline = watched.n - 1 then dated.n_active else 0 end)') }} as n_own,
        {{ double.format('sum(dated.n_active)') }} as n_both
    from rm_arm_sides as sides
    inner join rm_arm_days as dated on sides.experiment = dated.experiment and sides.listed_arm = dated.arm
    inner join rm_experiments as experiments on sides.experiment = experiments.experiment
    cross join {{ ranking_metrics._integers(2, 'watched') }}
    where dated.query_date >= experiments.split_from
    group by sides.experiment, sides.arm, experiments.baseline, experiments.due_day, watched.n, dated.query_date
{% endcall %},

{% call ranking_metrics._cte('rm_side_shares', 'The same, with the units that it was due, and whether both sides stop after this day.') %}
    select
        rm_side_days.*,
        n_both * coalesce(split_share, sum(n_own){{ so_far.format(side) }} / sum(n_both){{ so_far.format(side) }}) as n_due,
        n_own * case when split_share is null then 100 else 10 end as most_due,
        case
            when query_date = max(query_date){{ all_days }} and query_date < due_day and avg(n_both){{ all_days }} >= {{ enough }} then 1 else 0
        end as is_cut_off
    from rm_side_days
{% endcall %},

{% call ranking_metrics._cte('rm_side_runs', 'The same, with a number that the days of one silence share.') %}
    select
        rm_side_shares.*,
        count(case when n_due <= most_due then 1 end){{ so_far.format(side) }} as run
    from rm_side_shares
{% endcall %},

{% call ranking_metrics._cte('rm_silent_days', 'A silent day, with the units that its run has lacked so far.') %}
    select
        rm_side_runs.*,
        sum(case when n_due > most_due then n_due - n_own else 0 end){{ so_far.format(side ~ ', run') }} as n_lacking
    from rm_side_runs
    where n_due > most_due or is_cut_off = 1
{% endcall %},

{% call ranking_metrics._cte('rm_silences', 'A silence that is beyond chance, with its place among those of its comparison.') %}
    select
        experiment,
        arm,
        case when max(n_lacking) >= {{ enough }} then side end as silent_arm,
        min(query_date) as silent_from,
        max(query_date) as silent_to,
        min(case when n_lacking >= {{ enough }} then query_date end) as known_on,
        row_number() over (partition by experiment, arm order by case when max(n_lacking) >= {{ enough }} then 0 else 1 end, min(query_date)) as place
    from rm_silent_days
    group by {{ side }}, run
    having max(n_lacking) >= {{ enough }} or max(is_cut_off) = 1
{% endcall %}
{% endmacro %}
