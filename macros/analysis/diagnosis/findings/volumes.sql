{#
    rm_compared_volumes: each finished day's lists, beside the median of the seven days before it and the same weekday a week away.
    A settled day's lists with a relevant document are set beside the number that those seven days lead one to expect.

    Each day lends its count to the days that are compared with it, so a day without lists gets a row too. Such days count
    as 0, which makes the median of seven the fourth highest count, and leaves a log of occasional runs with no usual volume.
#}
{% macro _volume_ctes(window, surface) %}
    {%- set sql, first = ranking_metrics._dialect(), window.range[0] %}
    {%- set last = [window.range[1], ranking_metrics._add_days(ranking_metrics._today(), -1)] | min %}
    {%- set last_number = (modules.datetime.date.fromisoformat(last) - modules.datetime.date.fromisoformat(first)).days %}
    {%- set is_settled = ranking_metrics._in_ranges('tallies.query_date', [(none, ranking_metrics._settled_days(window.stored, surface) | max | default('0001-01-01'))]) %}
    {%- set start = sql.date.format("'" ~ first ~ "'") %}
{% call ranking_metrics._cte('rm_day_volumes', 'A finished day, with the number of its lists.') %}
    select
        {{ ranking_metrics._one_line(dbt.datediff(start, 'tallies.query_date', 'day')) }} as day_number,
        sum(tallies.n_lists) as n_lists,
        sum(case when {{ is_settled }} then tallies.n_scored + tallies.n_no_relevant else 0 end) as n_answered,
        sum(tallies.n_scored) as n_labelled
    from rm_day_tallies as tallies
    where {{ ranking_metrics._in_ranges('tallies.query_date', [(none, last)]) }}
    group by tallies.query_date
{% endcall %},

{% call ranking_metrics._cte('rm_steps', 'A distance in days at which two days are compared.') %}
    {%- for step in [-7] + range(8) | list %}
    {{ 'union all\n    ' if not loop.first }}select {{ step }} as days_later
    {%- endfor %}
{% endcall %},

{% call ranking_metrics._cte('rm_lent_volumes', 'A day, once for each day that is compared with it.') %}
    select
        volumes.day_number + steps.days_later as compared_day,
        steps.days_later,
        volumes.n_lists as lent_lists,
        volumes.n_answered as lent_answered,
        volumes.n_labelled as lent_labelled,
        min(volumes.day_number) over () as first_day,
        row_number() over (
            partition by volumes.day_number + steps.days_later
            order by case when steps.days_later > 0 then volumes.n_lists else 0 end desc
        ) as place
    from rm_day_volumes as volumes
    cross join rm_steps as steps
{% endcall %},

{% call ranking_metrics._cte('rm_compared_volumes', 'A day, with its lists, the usual number, and that of a week away.') %}
    select
        {{ sql.date.format(dbt.dateadd('day', 'compared_day', start) | trim) }} as query_date,
        max(case when days_later = 0 then lent_lists else 0 end) as n_lists,
        max(case when days_later > 0 and place = 4 then lent_lists else 0 end) as usual_lists,
        max(case when days_later = 0 then lent_labelled else 0 end) as n_labelled,
        max(case when days_later = 0 then lent_answered else 0 end)
        * {{ ranking_metrics._ratio('sum(case when days_later > 0 then lent_labelled end)', 'sum(case when days_later > 0 then lent_answered end)') }} as n_labelled_due,
        case
            when compared_day - 7 >= min(first_day) or compared_day + 7 <= {{ last_number }}
                then max(case when abs(days_later) = 7 then lent_lists else 0 end)
        end as lists_a_week_apart
    from rm_lent_volumes
    where compared_day between 0 and {{ last_number }}
    group by compared_day
{% endcall %}
{% endmacro %}
