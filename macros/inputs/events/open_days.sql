{# In an incremental model, the days whose searches can still gain an event, and the rows that a run reads for them. #}

{# Counted from what is stored, so that a run after an outage leaves no gap. A stray day in the future must not move it. #}
{% macro _first_open_day(plan) %}
    {% if plan.late_days is not none and ranking_metrics._is_writing() and config.get('materialized') == 'incremental' %}
        {% do ranking_metrics._require_replaced_days() %}
    {% endif %}
    {% if plan.late_days is none or not ranking_metrics._extends_table() %}
        {% do return(none) %}
    {% endif %}
    {% set newest = ranking_metrics._by_day(
        'select max(query_date) as newest_day from ' ~ this ~ ' where ' ~ ranking_metrics._in_ranges('query_date', [(none, ranking_metrics._today())])
    ) | list %}
    {% if not newest %}
        {% do return(none) %}
    {% endif %}
    {% do ranking_metrics._guard_event_settings(plan, newest[0]) %}
    {% do ranking_metrics._warn_of_older_searches(plan) %}
    {% set within_days = (ranking_metrics._within_seconds(plan) + 86399) // 86400 %}
    {% do return(ranking_metrics._after_expiry(plan, ranking_metrics._add_days(newest[0], -(within_days + plan.late_days)))) %}
{% endmacro %}


{# No run looks before the stored days. This reads the searches only there, where there are normally none. #}
{% macro _warn_of_older_searches(plan) %}
    {% set oldest = ranking_metrics._by_day('select min(query_date) as oldest_day from ' ~ this) | first %}
    {% set day = ranking_metrics._search_day(plan) %}
    {% set older = ranking_metrics._by_day(
        'select distinct ' ~ day ~ ' as older_day from ' ~ plan.searches
        ~ ranking_metrics._rows_between(plan, plan.search_roles.searched_at, plan.search_types.get('searched_at'), none, ranking_metrics._add_days(oldest, -1))
    ) | select('lt', oldest) | list %}
    {% if older %}
        {% do exceptions.warn(
            'ranking_metrics: ' ~ this.identifier ~ ' starts on ' ~ oldest ~ ', and lacks the searches since ' ~ older | min
            ~ '. To add them, run it once with a late_days that reaches that day. To leave them out, filter them from the searches.'
        ) %}
    {% endif %}
{% endmacro %}


{# `first_day`, or a later one if the oldest day that the searches still have would be replaced with what is left of it. #}
{% macro _after_expiry(plan, first_day) %}
    {% set roles, count = plan.search_roles, 'count(distinct query_id) as n_searches' %}
    {% set logged = ranking_metrics._by_day(
        'select query_date, ' ~ count ~ ' from (select ' ~ ranking_metrics._search_day(plan) ~ ' as query_date, ' ~ roles.query_id ~ ' as query_id from '
        ~ plan.searches ~ ranking_metrics._recent_rows_only(dict(plan, first_day=first_day), roles.searched_at, plan.search_types.get('searched_at'))
        ~ ') as searches group by query_date', ['n']
    ) %}
    {% set oldest = logged | min if logged else '' %}
    {% if oldest < first_day %}
        {% do return(first_day) %}
    {% endif %}
    {% set stored = ranking_metrics._by_day(
        'select query_date, ' ~ count ~ ' from ' ~ this ~ ' where ' ~ ranking_metrics._in_days('query_date', [oldest]) ~ ' group by query_date', ['n']
    ) %}
    {% do return(ranking_metrics._add_days(oldest, 1) if stored and stored[oldest].n > logged[oldest].n else first_day) %}
{% endmacro %}


{# Any other strategy would repeat the days that a run writes again, or lose those that it does not. #}
{% macro _require_replaced_days() %}
    {% set strategy = config.get('incremental_strategy') %}
    {% set deletes_days = strategy in ('delete+insert', 'replace_days') and config.get('unique_key') in ('query_date', ['query_date']) %}
    {% set can_overwrite = ranking_metrics._dialect().overwrites_partitions %}
    {% set overwrites_days = can_overwrite and strategy == 'insert_overwrite' and 'query_date' in config.get('partition_by') | string %}
    {% if not deletes_days and not overwrites_days %}
        {% do ranking_metrics._fail(
            "with late_days, each run must replace the newest days. Set incremental_strategy='delete+insert' and "
            ~ "unique_key='query_date', or on Spark and BigQuery use insert_overwrite with partition_by on query_date."
        ) %}
    {% endif %}
{% endmacro %}


{# The where clause of an input. It takes one day more, so that a search repeated across midnight stays on its first day. #}
{% macro _recent_rows_only(plan, time, family) %}
    {% do return('' if plan.first_day is none else ranking_metrics._rows_between(plan, time, family, ranking_metrics._add_days(plan.first_day, -1), none)) %}
{% endmacro %}


{% macro _rows_between(plan, time, family, first_day, last_day) %}
    {% set column = '(' ~ time ~ ')' if family in ('date', 'timestamp') else plan.sql.date_of_time.format(time) %}
    {% do return('\n    where ' ~ ranking_metrics._in_ranges(column, [(first_day, last_day)])) %}
{% endmacro %}


{% macro _from_first_day(plan, column) %}
    {% do return('' if plan.first_day is none else ' and ' ~ ranking_metrics._in_ranges(column, [(plan.first_day, none)])) %}
{% endmacro %}
