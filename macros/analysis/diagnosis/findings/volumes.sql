{#
    rm_compared_volumes: each finished day beside the seven before it, and beside the same weekday a week before and after.
    A log of occasional runs, with lists on under four of the seven, has no usual volume. Only a settled day is due its labels.
#}
{% macro _volume_ctes(window, surface) %}
    {%- set sql = ranking_metrics._dialect() %}
    {%- set last = [window.range[1], ranking_metrics._add_days(ranking_metrics._today(), -1)] | min %}
    {%- set first = [window.stored | select('ge', window.range[0]) | min | default(last), last] | min %}
    {%- set n_days = (modules.datetime.date.fromisoformat(last) - modules.datetime.date.fromisoformat(first)).days + 1 %}
    {%- set settled = ranking_metrics._settled_days(window.stored, surface) | max | default('0001-01-01') %}
    {%- set date = dbt.dateadd('day', 'cast(days.n - 1 as ' ~ dbt.type_int() ~ ')', sql.date.format("'" ~ first ~ "'")) %}
    {%- set week = ' over (order by day_number rows between 7 preceding and 1 preceding)' %}
    {%- set weekday = ' over (partition by mod(day_number, 7) order by day_number rows between 1 preceding and 1 following)' %}
{% call ranking_metrics._cte('rm_day_volumes', 'A finished day, with the number of its lists, which may be 0.') %}
    select
        calendar.day_number,
        calendar.query_date,
        coalesce(sum(tallies.n_lists), 0) as n_lists,
        sum(case when {{ ranking_metrics._in_ranges('tallies.query_date', [(none, settled)]) }} then tallies.n_scored + tallies.n_no_relevant end) as n_answered,
        sum(tallies.n_scored) as n_labelled
    from (
        select
            days.n as day_number,
            {{ sql.date.format(ranking_metrics._one_line(date)) }} as query_date
        from {{ ranking_metrics._integers(n_days, 'days') }}
    ) as calendar
    left join rm_day_tallies as tallies on calendar.query_date = tallies.query_date
    group by calendar.day_number, calendar.query_date
{% endcall %},

{% call ranking_metrics._cte('rm_compared_volumes', 'The same, with what is usual.') %}
    select
        rm_day_volumes.*,
        case when count(nullif(n_lists, 0)){{ week }} >= 4 then avg({{ sql.double.format('nullif(n_lists, 0)') }}){{ week }} end as usual_lists,
        case when count(*){{ weekday }} > 1 then max(n_lists){{ weekday }} end as most_on_weekday,
        n_answered * {{ ranking_metrics._ratio('sum(n_labelled)' ~ week, 'sum(n_answered)' ~ week) }} as n_labelled_due
    from rm_day_volumes
{% endcall %}
{% endmacro %}
