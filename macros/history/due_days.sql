{#
    Decides which days a run of query_daily scores.

    days            the due days that have rows in the source; none for all of them
    merged          those of them on which a stored list stays if it has left the source
    loaded_through  the newest loaded_at that this run covers
    labels_seen     the digest of the undated judgments that the days were chosen by; none if they played no part
#}
{% macro _due_days(plan, schedule, stored, last_run) %}
    {% set arrivals = ranking_metrics._arrivals(plan, last_run) %}
    {% if not stored %}
        {% do ranking_metrics._report('scoring every day in the source (nothing is stored yet, or a full refresh).') %}
        {% do return({'days': none, 'merged': [], 'loaded_through': arrivals.through, 'labels_seen': none}) %}
    {% endif %}

    {% set labels = ranking_metrics._judgment_changes(plan, stored, last_run) if plan.has_judgments else {'changed': [], 'expired': []} %}
    {% set lookback = ranking_metrics._lookback(stored, schedule.lookback_days) %}
    {% set unfinished = ranking_metrics._unfinished_ranges() %}
    {% set present = ranking_metrics._source_days(plan, [lookback] + schedule.backfill + unfinished + ranking_metrics._as_ranges(labels.changed)) %}

    {% set reasons = {'lookback and later': [], 'backfill': [], 'rows loaded late': [], 'judgments changed': [], 'unfinished': []} %}
    {% set held_back = [] %}
    {% for day in (present + arrivals.days) | unique %}
        {% if day in labels.expired %}
            {% do held_back.append(day) %}
        {% elif ranking_metrics._is_in_ranges(day, [lookback]) %}
            {% do reasons['lookback and later'].append(day) %}
        {% elif ranking_metrics._is_in_ranges(day, schedule.backfill) %}
            {% do reasons['backfill'].append(day) %}
        {% elif ranking_metrics._is_in_ranges(day, unfinished) %}
            {% do reasons['unfinished'].append(day) %}
        {% else %}
            {% do reasons['rows loaded late' if day in arrivals.days else 'judgments changed'].append(day) %}
        {% endif %}
    {% endfor %}
    {% do ranking_metrics._report_due('scoring', reasons) %}

    {% set gone = [] %}
    {% for day in stored if day not in present and (day in labels.changed or ranking_metrics._is_in_ranges(day, [lookback] + schedule.backfill)) %}
        {% do gone.append(day) %}
    {% endfor %}
    {% for days, lack in [(gone, 'the source has no rows'), (held_back, 'the judgments have no rows')] if days %}
        {% do ranking_metrics._report('keeping the stored scores of ' ~ ranking_metrics._days_in_words(days) ~ ', for which ' ~ lack ~ '.') %}
    {% endfor %}

    {% do return({
        'days': reasons.values() | sum(start=[]),
        'merged': reasons['rows loaded late'] + reasons['judgments changed'] + reasons['unfinished'],
        'loaded_through': arrivals.through,
        'labels_seen': labels.get('digest'),
    }) %}
{% endmacro %}


{% macro _schedule(surface) %}
    {% set first, last = ranking_metrics._setting('backfill_start', surface), ranking_metrics._setting('backfill_end', surface) %}
    {% do return({
        'lookback_days': ranking_metrics._whole_setting('lookback_days', surface, 0, 100000),
        'backfill': [] if first is none and last is none else [ranking_metrics._day_range(
            ranking_metrics._var_name('backfill_start', surface), first, ranking_metrics._var_name('backfill_end', surface), last
        )],
    }) %}
{% endmacro %}


{# Counted from what is stored and not from today, so that a run after an outage leaves no gap. Future days must not move it. #}
{% macro _lookback(stored, lookback_days) %}
    {% set past = stored | select('le', ranking_metrics._today()) | sort %}
    {% if not past %}
        {% do return((none, none)) %}
    {% endif %}
    {% do return((past[-lookback_days:][0] if lookback_days else ranking_metrics._add_days(past[-1], 1), none)) %}
{% endmacro %}


{% macro _source_days(plan, ranges) %}
    {% do return(ranking_metrics._by_day(
        'select distinct ' ~ plan.sql.date.format(plan.roles.query_date) ~ ' as source_day from ' ~ plan.results
        ~ ' where ' ~ ranking_metrics._in_ranges(ranking_metrics._day_column(plan.roles, plan.types), ranges)
        ~ ' and ' ~ ranking_metrics._is_dated(plan.roles)
    ) | list) %}
{% endmacro %}


{#
    The days with rows newer than the last run saw, and the new watermark. The watermark is kept as the engine's own text,
    which loses neither precision nor time zone. A stamp in the future makes its day due but does not raise the watermark,
    which would hide every real arrival until then.
#}
{% macro _arrivals(plan, last_run) %}
    {% if 'loaded_at' not in plan.roles or not ranking_metrics._can_query() %}
        {% do return({'days': [], 'through': none}) %}
    {% endif %}
    {% set sql = plan.sql %}
    {% set loaded_at = '(' ~ plan.roles.loaded_at ~ ')' if plan.types.loaded_at in ('date', 'timestamp') else sql.timestamp.format(plan.roles.loaded_at) %}
    {% set is_same_clock = last_run and fromjson(last_run['_settings']).get('columns.loaded_at') == plan.roles.loaded_at %}
    {% set seen = last_run['_loaded_through'] if is_same_clock else none %}
    {% set select %}
        select arrival_day, {{ sql.instant_as_text.format('max(max(arrived_at)) over ()') }} as loaded_through
        from (
            select
                {{ sql.date.format(plan.roles.query_date) }} as arrival_day,
                case when {{ sql.timestamp.format(loaded_at) }} <= {{ sql.timestamp.format(dbt.current_timestamp() | trim) }} then {{ loaded_at }} end as arrived_at
            from {{ plan.results }}
            where {{ loaded_at }} {{ '> ' ~ ranking_metrics._text(seen) if seen else 'is not null' }} and {{ ranking_metrics._is_dated(plan.roles) }}
        ) as arrivals
        group by arrival_day
    {% endset %}
    {% set days = ranking_metrics._by_day(select, ['through']) %}
    {% do return({'days': days | list, 'through': days.values() | map(attribute='through') | select | first | default(seen)}) %}
{% endmacro %}
