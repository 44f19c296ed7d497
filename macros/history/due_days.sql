{#
    Decides which days a run of query_daily scores.

    days            the due days that have rows in the source; none for all of them
    merged          those of them on which a stored list stays if it has left the source
    loaded_through  the newest loaded_at that this run covers
    labels_seen     the digest of the undated judgments that the days were chosen by; none if they played no part
#}
{% macro _due_days(plan, schedule, stored, labels) %}
    {% if not stored.days %}
        {% do return(ranking_metrics._every_day(plan)) %}
    {% endif %}
    {% set arrivals = ranking_metrics._arrivals(plan, stored.last_run) %}
    {% set relabelled = ranking_metrics._relabelled_days(plan, stored, labels) %}
    {% set replacing = {'lookback and later': [ranking_metrics._lookback(stored.days, schedule.lookback_days)], 'backfill': schedule.backfill} %}
    {% set merging = {
        'unfinished': ranking_metrics._unfinished_ranges(),
        'rows loaded late': ranking_metrics._as_ranges(arrivals.days),
        'judgments changed': ranking_metrics._as_ranges(relabelled),
        'a metric or segment was added': ranking_metrics._as_ranges(ranking_metrics._days_lacking_columns(plan, stored)),
    } %}
    {% set reasons, wanted = dict(replacing, **merging), [] %}
    {% for ranges in reasons.values() %}
        {% do wanted.extend(ranges) %}
    {% endfor %}

    {% set present = ranking_metrics._source_days(plan, wanted) %}
    {% set held_back = ranking_metrics._days_without_labels(stored, labels) | select('in', present) | list %}
    {% set due, gone = {}, [] %}
    {% for day in present if day not in held_back %}
        {% for reason, ranges in reasons.items() if ranking_metrics._is_in_ranges(day, ranges) %}
            {% do due.setdefault(day, reason) %}
        {% endfor %}
    {% endfor %}
    {% for day in stored.days if day not in present and ranking_metrics._is_in_ranges(day, wanted) %}
        {% do gone.append(day) %}
    {% endfor %}

    {% do ranking_metrics._report_due('scoring', due, reasons) %}
    {% for days, lack in [(gone, 'the source has no rows'), (held_back, 'the judgments have no rows')] if days %}
        {% do ranking_metrics._report('keeping the stored scores of ' ~ ranking_metrics._days_in_words(days) ~ ', for which ' ~ lack ~ '.') %}
    {% endfor %}
    {% do return({
        'days': due | list,
        'merged': ranking_metrics._days_with(due, merging),
        'loaded_through': arrivals.through,
        'labels_seen': labels.digest or 0 if labels and not labels.is_dated else none,
    }) %}
{% endmacro %}


{# What is due in a table that starts from nothing. Under --empty and --sample it starts empty. #}
{% macro _every_day(plan) %}
    {% if ranking_metrics._sees_partial_input() %}
        {% do return({'days': [], 'merged': [], 'loaded_through': none, 'labels_seen': none}) %}
    {% endif %}
    {% do ranking_metrics._report('scoring every day in the source (nothing is stored yet, or a full refresh).') %}
    {% do return({'days': none, 'merged': [], 'loaded_through': ranking_metrics._arrivals(plan, none).through, 'labels_seen': none}) %}
{% endmacro %}


{% macro _schedule(surface) %}
    {% set first, last = ranking_metrics._setting('backfill_start', surface), ranking_metrics._setting('backfill_end', surface) %}
    {% do return({
        'lookback_days': [ranking_metrics._whole_setting('lookback_days', surface, 0, 100000), ranking_metrics._settle_days(surface)] | max,
        'discards_history': ranking_metrics._discards_history(surface),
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
    {% do return((past[[past | length - lookback_days, 0] | max] if lookback_days else ranking_metrics._add_days(past[-1], 1), none)) %}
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
    {% set is_same_clock = last_run and last_run.settings.get('columns.loaded_at') == plan.roles.loaded_at %}
    {% set seen = last_run.loaded_through if is_same_clock else none %}
    {% set select %}
        select arrival_day, {{ sql.instant_as_text.format('max(max(arrived_at)) over ()') }} as loaded_through
        from (
            select
                {{ sql.date.format(plan.roles.query_date) }} as arrival_day,
                case when {{ sql.timestamp.format(loaded_at) }} <= {{ sql.timestamp.format(dbt.current_timestamp() | trim) }} then {{ loaded_at }} end as arrived_at
            from {{ plan.results }}
            where {{ loaded_at }} {{ '> ' ~ sql.time_literal.instant.format(ranking_metrics._text(seen)) if seen else 'is not null' }} and {{ ranking_metrics._is_dated(plan.roles) }}
        ) as arrivals
        group by arrival_day
    {% endset %}
    {% set days = ranking_metrics._by_day(select, ['through']) %}
    {% do return({'days': days | list, 'through': days.values() | map(attribute='through') | select | first | default(seen)}) %}
{% endmacro %}
