{#
    From rm_explained_alerts to rm_incidents. One drop sets off every series that holds it or lies within it, for days on end.

    A `run` is the days on which one ranker and segment value keeps alerting, on any metric, for one `kind` of reason.
    A drop is deepest in the series that hold nothing else, and the largest of those is its extent. So each day the strongest run
    leads an incident, and takes the rows that its drop accounts for. The strongest of the rest does the same, and so on.
#}
{% macro _incident_ctes(study) %}
    {# Each round finds one more incident a day. The later ones find one for each ranker. #}
    {% set rounds, ctes = [[], [], [], ['ranker'], ['ranker']], [ranking_metrics._run_ctes(study)] %}
    {% for within in rounds %}
        {% do ctes.append(ranking_metrics._lead_ctes(loop.index, within)) %}
    {% endfor %}
    {% do return(ctes + [ranking_metrics._joined_lead_ctes(rounds | length)]) %}
{% endmacro %}


{# The days before the window whose alerts are worked out too. A drop that lasts alerts for no longer, so its first day is known. #}
{% macro _longest_incident() %}
    {% do return(21) %}
{% endmacro %}


{#
    Size counts for little beside depth, or two drops would pass for one in the series that holds both.
    A shift of traffic is as deep in one series as in the next, so there size alone counts, as it does where labels stop.
    Only a run's first three days count, so that a later drop is not taken for a part of it.
#}
{% macro _run_ctes(study) %}
    {%- set series = 'kind, ranker, segment, segment_value' %}
    {#- A ranker that has all the traffic ties with all rankers together, and is the narrower. #}
    {%- set order = ['floor(run_strength * 1e6 + 0.5) desc', 'run_start asc', 'case when ranker = ' ~ ranking_metrics._all_rankers() ~ ' then 1 else 0 end asc']
        + ranking_metrics._each(study.sql.bytewise ~ ' asc', series.split(', ')) %}
{% call ranking_metrics._cte('rm_alert_strengths', 'The same, with how far it is outside its band, and the first of the last four days on which its series alerted.') %}
    select
        rm_explained_alerts.*,
        case kind
            when 'alert' then greatest(expected_low - value, value - expected_high)
                / nullif(avg(expected_high - expected_low) over (partition by measure), 0)
            when 'scores_stopped' then 1 - n_values / n_values_due
            else 1
        end * power(greatest(n_lists, coalesce(n_values_due, 0)), 0.25) as strength,
        min(nth_day) over (partition by {{ series }} order by nth_day range between 3 preceding and current row) as earlier_day
    from rm_explained_alerts
{% endcall %},

{% call ranking_metrics._cte('rm_alert_runs', 'The same, with the first day of its run. Three quiet days end a run.') %}
    select
        rm_alert_strengths.*,
        max(case when earlier_day = nth_day then nth_day end) over (partition by {{ series }} order by nth_day) as run_start
    from rm_alert_strengths
{% endcall %},

{# A value that has most of the traffic must not lead by chance, so all searches get a head start. -#}
{% call ranking_metrics._cte('rm_run_strengths', 'The same, with the strength of its run.') %}
    select
        rm_alert_runs.*,
        sum(case when nth_day < run_start + 3 then coalesce(strength, 0) end) over (partition by {{ series }}, run_start)
        * case when segment = 'all' then 1.25 else 1 end as run_strength
    from rm_alert_runs
{% endcall %},

{% call ranking_metrics._cte('rm_led_0', 'The same, with the number of its run. The strongest is 1.') %}
    select
        rm_run_strengths.*,
        {{ study.sql.integer.format('dense_rank() over (order by ' ~ order | join(', ') ~ ')') }} as run,
        {{ study.sql.integer.format('null') }} as lead_0
    from rm_run_strengths
{% endcall %}
{% endmacro %}


{#
    A lead accounts for a series that lies within it. Of the others that share searches with it, it accounts for one whose cause
    names it, one that holds it and fell at about the same time, and one that is faint beside it.
#}
{% macro _lead_ctes(round, within) %}
    {%- set earlier, everyone, top = 'lead_' ~ (round - 1), ranking_metrics._all_rankers(), 'top_' ~ round ~ '_' %}
    {%- set strongest = ' over (partition by ' ~ (['kind', 'nth_day'] + within) | join(', ') ~ ' order by ' ~ earlier
        ~ ' nulls first, run rows between unbounded preceding and current row)' %}
    {%- set columns = ['run', 'run_start', 'run_strength', 'ranker', 'segment', 'segment_value'] %}
    {%- set is_top_value = '({0} = ' ~ top ~ 'segment and {0}_value = ' ~ top ~ 'segment_value)' %}
{% call ranking_metrics._cte('rm_top_' ~ round, "The same, with the day's strongest run that has no lead yet.") %}
    select
        rm_led_{{ round - 1 }}.*,
        {{ ranking_metrics._lines(ranking_metrics._each('first_value({0})' ~ strongest ~ ' as ' ~ top ~ '{0}', columns)) }}
    from rm_led_{{ round - 1 }}
{% endcall %},

{% call ranking_metrics._cte('rm_led_' ~ round, 'The same, with that run as its lead if it accounts for it.') %}
    select
        rm_top_{{ round }}.*,
        case
            when {{ earlier }} is not null then {{ earlier }}
            when ({{ top }}ranker = ranker or {{ top }}ranker = {{ everyone }}) and ({{ top }}segment = 'all' or {{ is_top_value.format('segment') }}) then {{ top }}run
            when ranker <> {{ top }}ranker and ranker <> {{ everyone }} and {{ top }}ranker <> {{ everyone }} then null
            when segment = {{ top }}segment and segment_value <> {{ top }}segment_value then null
            when {{ is_top_value.format('cause_segment') }} or (cause_segment = 'ranker' and cause_segment_value = {{ top }}ranker) then {{ top }}run
            when (segment = 'all' or {{ is_top_value.format('segment') }}) and abs(run_start - {{ top }}run_start) < 3 then {{ top }}run
            when 8 * run_strength < {{ top }}run_strength then {{ top }}run
        end as lead_{{ round }}
    from rm_top_{{ round }}
{% endcall %}
{% endmacro %}


{# A run may outlast its lead, or alert on a day when that does not. It then stays where it began, with all that it leads. #}
{% macro _joined_lead_ctes(n_rounds) %}
    {%- set lead = 'coalesce(lead_' ~ n_rounds ~ ', run)' %}
{% call ranking_metrics._cte('rm_first_leads', 'The same, with the lead that its run had on its first day.') %}
    select
        rm_led_{{ n_rounds }}.*,
        {{ lead }} as day_lead,
        min(case when nth_day = run_start then {{ lead }} end) over (partition by run) as first_lead
    from rm_led_{{ n_rounds }}
{% endcall %},

{% call ranking_metrics._cte('rm_final_leads', 'The same, with the run that leads its incident.') %}
    select
        rm_first_leads.*,
        min(case when run = day_lead then first_lead end) over (partition by day_lead) as final_lead
    from rm_first_leads
{% endcall %},

{% call ranking_metrics._cte('rm_incidents', 'The same, with the first day of its incident. A row that only warns has none.') %}
    select
        rm_final_leads.*,
        min(case when cause is not null then query_date end) over (partition by final_lead) as incident_start
    from rm_final_leads
{% endcall %}
{% endmacro %}
