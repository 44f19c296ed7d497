{#
    Decides which days a run of query_daily scores, in a table that has some.

    days            the days that are scored, each with its entry in `reasons`; none for all of them
    loaded_through  the newest loaded_at that this run covers
    labels_seen     the digest of the undated judgments that the days were chosen by; none if they played no part
    gone, held_back the stored days that are due, but lack rows in the source or their dated judgments
    and the entries of _losses
#}
{% macro _due_days(plan, schedule, stored, labels) %}
    {% set is_refresh = should_full_refresh() %}
    {% set arrivals = ranking_metrics._arrivals(plan, none if is_refresh else stored.last_run) %}
    {% set replacing = {'a full refresh': [(none, none)]} if is_refresh
        else {'lookback and later': [ranking_metrics._lookback(stored.days, schedule.lookback_days)], 'backfill': schedule.backfill} %}
    {% set ranges_by_reason = replacing if is_refresh else dict(replacing, **{
        'unfinished': ranking_metrics._unfinished_ranges(),
        'rows loaded late': ranking_metrics._as_ranges(arrivals.days),
        'judgments changed': ranking_metrics._as_ranges(ranking_metrics._relabelled_days(plan, stored, labels)),
        'a metric or segment was added': ranking_metrics._as_ranges(ranking_metrics._days_lacking_columns(plan, stored)),
    }) %}
    {% set wanted, gone, reasons = [], [], {} %}
    {% for ranges in ranges_by_reason.values() %}
        {% do wanted.extend(ranges) %}
    {% endfor %}

    {% set present = ranking_metrics._source_days(plan, wanted) %}
    {% set held_back = ranking_metrics._days_short_of_labels(plan, stored, labels) | select('in', present) | list %}
    {% for day in stored.days if day not in present and ranking_metrics._is_in_ranges(day, wanted) %}
        {% do gone.append(day) %}
    {% endfor %}
    {% for reason, ranges in ranges_by_reason.items() %}
        {% for day in present if day not in held_back and ranking_metrics._is_in_ranges(day, ranges) %}
            {% do reasons.setdefault(day, reason) %}
        {% endfor %}
    {% endfor %}
    {% set losses = ranking_metrics._losses(plan, stored, reasons | list, ranking_metrics._days_with(reasons, replacing)) %}
    {% for day in losses.frozen %}
        {% do reasons.pop(day) %}
    {% endfor %}
    {% set labels_seen = labels.digest or 0 if labels and not labels.is_dated else none %}
    {% do return(dict(
        losses, days=reasons | list, reasons=reasons, gone=gone, held_back=held_back, loaded_through=arrivals.through, labels_seen=labels_seen
    )) %}
{% endmacro %}


{% macro _report_choice(plan, due) %}
    {% do ranking_metrics._report_due('scoring', due.reasons) %}
    {% for days, sentence in [
        (due.gone, 'keeping the stored scores of {0}, for which the source has no rows.'),
        (due.held_back, 'keeping the stored scores of {0}, for which judgments are gone. To score with any that are left, add fewer_judgments to {2}.'),
        (due.merged, 'keeping the lists that the source has lost on {0}, which expiry may have reached. To delete them, use forget_days.'),
        (due.dropped | list, 'removing {1} stored lists that have left the source, on {0}.'),
    ] if days %}
        {% do ranking_metrics._report(sentence.format(
            ranking_metrics._days_in_words(days), due.dropped.values() | sum | int, ranking_metrics._var_name('accept_changes', plan.surface)
        )) %}
    {% endfor %}
    {% if due.frozen and ranking_metrics._is_writing() %}
        {% do exceptions.warn(
            'ranking_metrics: ' ~ this.identifier ~ ': not scoring ' ~ ranking_metrics._days_in_words(due.frozen) ~ ', since no list in the '
            ~ 'source has the ids of a stored one, and they might count twice. To replace the stored lists, use forget_days and then a backfill.'
        ) %}
    {% endif %}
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
    {% set discards = ranking_metrics._setting('discard_history', surface) | string | lower %}
    {% do return({
        'lookback_days': [ranking_metrics._whole_setting('lookback_days', surface, 0, 100000), ranking_metrics._settle_days(surface)] | max,
        'discards_history': ranking_metrics._one_of(ranking_metrics._var_name('discard_history', surface), discards, ['true', 'false']) == 'true',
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


{% macro _settle_days(surface) %}
    {% do return(ranking_metrics._whole_setting('settle_days', surface, 0, 100000)) %}
{% endmacro %}


{# The stored days whose labels have stopped arriving, in order. That too is counted from what is stored, so a late load settles nothing. #}
{% macro _settled_days(stored, surface) %}
    {% set past = stored | select('le', ranking_metrics._today()) | sort %}
    {% do return(past[:[past | length - ranking_metrics._settle_days(surface), 0] | max]) %}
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
