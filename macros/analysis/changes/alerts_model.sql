{% macro alerts_model(query_daily, surface=none) %}
    {% if not ranking_metrics._is_configured(surface) %}
        {% do return(config(enabled=false)) %}
    {% endif %}
    {% do ranking_metrics._configure_table(apart=['rm_alerts']) %}
    {% set watch = ranking_metrics._watch(query_daily, surface) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% do return(ranking_metrics._select_alerts(watch)) %}
{% endmacro %}


{% macro _select_alerts(watch) %}
    {% set sql = watch.study.sql %}
    {% set day = sql.date.format("'{0}'") %}
    {% set window = [day.format(watch.range[0]) ~ ' as window_start', day.format(watch.range[1]) ~ ' as window_end'] %}
    {% if not watch.open_days %}
        {% do return(ranking_metrics._select_nothing_checked(window)) %}
    {% endif %}

    {% set is_fault = "status in ('alert', 'labels_stopped', 'scores_stopped')" %}
    {% set alerted %}
{% call ranking_metrics._cte('rm_alerts', "A day of a series that has dropped or stopped, or the surface's newest day if it was not checked.", 'stored') %}
    select * from rm_checked_days
    where {{ is_fault }} or (status <> 'fine' and is_surface = 1 and query_date = {{ day.format(watch.range[1]) }})
{% endcall %}
    {% endset %}
    {% set explained %}
{% call ranking_metrics._cte('rm_explained_alerts', 'A row of rm_alerts, with its cause.') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._each('alerts.{0}', ranking_metrics._checked_columns())) }},
        {{ ranking_metrics._lines(ranking_metrics._each('alerts.{0}', ['status', 'measure', 'nth_day', 'n_lists', 'n_values', 'n_values_due'])) }},
        {{ sql.text.format("coalesce(causes.cause, case when alerts." ~ is_fault ~ " then 'quality' end)") }} as cause,
        case when causes.cause = 'mix' then 'mix' else alerts.status end as kind,
        causes.breakdown as cause_segment,
        causes.breakdown_value as cause_segment_value,
        {{ sql.text.format(ranking_metrics._alert_message()) }} as message
    from rm_alerts as alerts
    left join rm_causes as causes on {{ ranking_metrics._on('alerts', 'causes', ['query_date', 'ranker', 'segment', 'segment_value', 'measure']) }}
{% endcall %}
    {% endset %}
    {% set select %}
select
    {{ ranking_metrics._lines(ranking_metrics._checked_columns() + ['status', 'cause', 'cause_segment', 'cause_segment_value', 'message'], 4) }},
    {{ sql.integer.format('n_lists') }} as n_lists,
    {{ sql.integer.format('case when cause is not null then dense_rank() over (order by incident_start nulls last, final_lead) end') }} as incident,
    incident_start,
    (cause is not null and row_number() over (partition by final_lead order by run asc, query_date desc, measure asc) = 1) as is_lead,
    {{ ranking_metrics._lines(['(' ~ ranking_metrics._in_days('query_date', watch.open_days) ~ ') as is_newest'] + window, 4) }}
from rm_incidents
where {{ ranking_metrics._in_ranges('query_date', [watch.range]) }}
    {% endset %}
    {% set stages = ranking_metrics._series_ctes(watch) + [alerted] + ranking_metrics._cause_ctes(watch) + [explained] + ranking_metrics._incident_ctes(watch.study) %}
    {% do return(ranking_metrics._statement(ranking_metrics._stored_apart(stages), select)) %}
{% endmacro %}


{# The table's one row while no day is settled, since an empty table would read as all clear. #}
{% macro _select_nothing_checked(window) %}
    {% set types = {} %}
    {% for name in ranking_metrics._checked_columns() + ['status', 'cause', 'cause_segment', 'cause_segment_value', 'message'] %}
        {% do types.update({name: 'date' if name == 'query_date' else 'double' if name == 'value' or 'expected' in name else 'text'}) %}
    {% endfor %}
    {% set row = ranking_metrics._select_constants([{
        'segment': 'all', 'segment_value': 'all', 'status': 'too_little_history', 'message': 'Nothing was checked: no settled day is stored.',
    }], dict(types, n_lists='integer', incident='integer', incident_start='date')) %}
    {% do return(ranking_metrics._complete_select(
        'select ' ~ (['unchecked.*', '(1 = 0) as is_lead', '(1 = 1) as is_newest'] + window) | join(', ') ~ '\nfrom (\n    ' ~ row ~ '\n) as unchecked'
    )) %}
{% endmacro %}


{# What fell, from what to what, and where to look. Or else why the series was not checked. #}
{% macro _alert_message() %}
    {% set sentence = ranking_metrics._sentence %}
    {% set ranker = 'case when alerts.ranker = ' ~ ranking_metrics._all_rankers() ~ " then 'all rankers together' else alerts.ranker end" %}
    {% set place = "case when alerts.segment = 'all' then '' else " ~ sentence(' where {alerts.segment:text} is {alerts.segment_value:text}') ~ ' end' %}
    {% set verb = "case when alerts.value < alerts.expected then ' fell' else ' rose' end" %}
    {% set mostly = 'Most of it is where {causes.breakdown:text} is {causes.breakdown_value:text}, which ' %}
    {% set why = [
        'case',
        "when causes.cause = 'mix' then " ~ sentence(
            'Most of it is a shift of traffic by {causes.breakdown:text}. The largest effect is that of {causes.breakdown_value:text}, '
            ~ 'which went from {causes.base_weight_share:percent} to {causes.weight_share:percent} of the traffic.'
        ),
        'when causes.is_new = 1 then ' ~ sentence(mostly ~ 'is new, has {causes.weight_share:percent} of the traffic and scores {causes.value_after:score}.'),
        "when causes.cause = 'quality' then " ~ sentence(
            mostly ~ 'has {causes.weight_share:percent} of the traffic and went from {causes.value_before:score} to {causes.value_after:score}.'
        ),
        "when alerts.segment = 'all' then 'No shift of traffic and no one segment value accounts for most of it.'",
        "else 'No shift of traffic accounts for most of it.'",
        'end',
    ] | join('\n        ') %}
    {% set news = [
        'case alerts.status',
        "when 'alert' then " ~ dbt.concat([verb, sentence(' from a usual {alerts.expected:score} to {alerts.value:score}. '), why]),
        "when 'labels_stopped' then " ~ sentence(
            ' lost its labels: {alerts.n_labelled:count} of {alerts.n_answered:count} lists with results have a relevant document, where '
            ~ '{alerts.n_labelled_due:count} were due. The labels have stopped arriving, or nothing relevant is shown.'
        ),
        "when 'scores_stopped' then " ~ sentence(
            ' could no longer be checked: {alerts.n_values:count} of {alerts.n_lists:count} lists have a score, where {alerts.n_values_due:count} '
            ~ 'were due. Check the load, and the status of those lists in query_daily.'
        ),
        "when 'too_few_lists' then " ~ sentence(
            ' was not checked: {alerts.n_values:count} lists have a score, and it takes ' ~ ranking_metrics._fewest_checked_lists() ~ '.'
        ),
        "else ' was not checked: it takes three earlier weeks with this weekday.'",
        'end',
    ] | join('\n        ') %}
    {% do return(dbt.concat([sentence('On {alerts.query_date:day}, {alerts.metric_label:text} of '), ranker, place, news])) %}
{% endmacro %}
