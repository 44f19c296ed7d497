{% macro alerts_model(query_daily, surface=none) %}
    {% if not ranking_metrics._is_configured(surface) %}
        {% do return(config(enabled=false)) %}
    {% endif %}
    {% do ranking_metrics._configure_table() %}
    {% set watch = ranking_metrics._watch(query_daily, surface) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% do return(ranking_metrics._select_alerts(watch)) %}
{% endmacro %}


{% macro _select_alerts(watch) %}
    {% set sql, alerts = watch.study.sql, ranking_metrics._each('alerts.{0}', ranking_metrics._checked_columns()) %}
    {% set select %}
select
    {{ ranking_metrics._lines(alerts, 4) }},
    {{ sql.text.format("case when causes.is_mix = 1 then 'mix' else 'quality' end") }} as cause,
    causes.breakdown as cause_segment,
    causes.breakdown_value as cause_segment_value,
    {{ sql.text.format(ranking_metrics._alert_message()) }} as message,
    alerts.query_date = alerts.newest_day as is_newest,
    {{ sql.date.format("'" ~ watch.range[0] ~ "'") }} as window_start,
    {{ sql.date.format("'" ~ watch.range[1] ~ "'") }} as window_end
from rm_alerts as alerts
left join rm_causes as causes on {{ ranking_metrics._on('alerts', 'causes', ['query_date', 'ranker', 'segment', 'segment_value', 'measure']) }}
    {% endset %}
    {% set alerted %}
{% call ranking_metrics._cte('rm_alerts', 'A day of a series that is worse than its history allows.', 'stored') %}
    select * from rm_checked_days
    where status = 'alert'
{% endcall %}
    {% endset %}
    {% do return(ranking_metrics._statement(ranking_metrics._series_ctes(watch) + [alerted] + ranking_metrics._cause_ctes(watch), select)) %}
{% endmacro %}


{# What fell, from what to what, and where to look. #}
{% macro _alert_message() %}
    {% set sentence = ranking_metrics._sentence %}
    {% set place = "case when alerts.segment = 'all' then '' else " ~ sentence(' where {alerts.segment:text} is {alerts.segment_value:text}') ~ ' end' %}
    {% set verb = "case when alerts.value < alerts.expected then ' fell' else ' rose' end" %}
    {% set why = [
        'case',
        'when causes.is_mix = 1 then ' ~ sentence(
            'Most of it is a shift of traffic by {causes.breakdown:text}. The largest effect is that of {causes.breakdown_value:text}, '
            ~ 'which went from {causes.base_weight_share:percent} to {causes.weight_share:percent} of the traffic.'
        ),
        'when causes.is_mix = 0 then ' ~ sentence(
            'Most of it is where {causes.breakdown:text} is {causes.breakdown_value:text}, which has {causes.weight_share:percent} of the traffic '
            ~ 'and went from {causes.value_before:signed} to {causes.value_after:signed}.'
        ),
        "when alerts.segment = 'all' then 'No shift of traffic and no one segment value accounts for most of it.'",
        "else 'No shift of traffic accounts for most of it.'",
        'end',
    ] | join('\n        ') %}
    {% do return(dbt.concat([
        sentence('On {alerts.query_date:day}, {alerts.metric_label:text} of {alerts.ranker:text}'), place, verb,
        sentence(' from a usual {alerts.expected:signed} to {alerts.value:signed}. '), why,
    ])) %}
{% endmacro %}
