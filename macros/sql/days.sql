{# Days are ISO text, which sorts and compares as dates do. A range is a pair of days, both included; none leaves an end open. #}

{% macro _day(name, given) %}
    {% set parts = modules.re.fullmatch('(\\d{4})-(0[1-9]|1[0-2])-(\\d\\d)$', given | string) %}
    {% set first = parts[1] ~ '-' ~ parts[2] ~ '-01' if parts and parts[1] != '0000' else none %}
    {% if not first or ranking_metrics._add_days(first, parts[3] | int - 1) != given | string %}
        {% do ranking_metrics._refuse(name, given, 'a date written as 2026-01-31') %}
    {% endif %}
    {% do return(given | string) %}
{% endmacro %}


{% macro _day_range(first_name, first, last_name, last) %}
    {% set range = (ranking_metrics._day(first_name, first), ranking_metrics._day(last_name, last)) %}
    {% if range[0] > range[1] %}
        {% do ranking_metrics._refuse(last_name, range[1], 'no earlier than ' ~ first_name ~ ' (' ~ range[0] ~ ')') %}
    {% endif %}
    {% do return(range) %}
{% endmacro %}


{# none past the ends of the calendar, where logs put their placeholder dates. #}
{% macro _add_days(day, days) %}
    {% set date = modules.datetime.date %}
    {% set start = date.fromisoformat(day) %}
    {% set is_in_calendar = days >= (date(1, 1, 1) - start).days and days <= (date(9999, 12, 31) - start).days %}
    {% do return((start + modules.datetime.timedelta(days=days)).isoformat() if is_in_calendar else none) %}
{% endmacro %}


{% macro _today() %}
    {% do return(run_started_at.strftime('%Y-%m-%d')) %}
{% endmacro %}


{% macro _as_ranges(days) %}
    {% set ranges = [] %}
    {% for day in days | sort %}
        {% set continues = ranges and ranking_metrics._add_days(ranges[-1][1], 1) == day %}
        {% do ranges.append((ranges.pop()[0] if continues else day, day)) %}
    {% endfor %}
    {% do return(ranges) %}
{% endmacro %}


{% macro _is_in_ranges(day, ranges) %}
    {% for first, last in ranges if (first is none or first <= day) and (last is none or day <= last) %}
        {% do return(true) %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{# Literal bounds on the bare column, which is what indexes and partition pruning need. It may be a date or a timestamp. #}
{% macro _in_ranges(column, ranges) %}
    {% set conditions, day = [], ranking_metrics._dialect().time_literal.day.format("'{0}'") %}
    {% for first, last in ranges %}
        {% set after = ranking_metrics._add_days(last, 1) if last else none %}
        {% set bounds = [column ~ ' >= ' ~ day.format(first) if first, column ~ ' < ' ~ day.format(after) if after] | select | list %}
        {% do conditions.append('(' ~ bounds | join(' and ') ~ ')' if bounds else column ~ ' is not null') %}
    {% endfor %}
    {% if conditions | length < 2 %}
        {% do return(conditions[0] if conditions else '1 = 0') %}
    {% endif %}
    {# Some engines prune by a plain bound but not by a disjunction. #}
    {% set firsts = ranges | map(attribute=0) | list %}
    {% do return(('' if none in firsts else column ~ ' >= ' ~ day.format(firsts | min) ~ ' and ') ~ '(' ~ conditions | join(' or ') ~ ')') %}
{% endmacro %}


{% macro _in_days(column, days) %}
    {% do return(ranking_metrics._in_ranges(column, ranking_metrics._as_ranges(days))) %}
{% endmacro %}


{# What to filter an input's days on. Text would be compared as text, so only a real date or timestamp goes uncast. #}
{% macro _day_column(roles, types) %}
    {% do return('(' ~ roles.query_date ~ ')' if types.query_date in ('date', 'timestamp') else ranking_metrics._dialect().date.format(roles.query_date)) %}
{% endmacro %}


{# A day after the year 9999, as when milliseconds are read as seconds, is taken for no date at all. #}
{% macro _is_dated(roles) %}
    {% set sql = ranking_metrics._dialect() %}
    {% do return((sql.in_calendar or '{0} is not null').format(sql.date.format(roles.query_date))) %}
{% endmacro %}


{#
    Its opposite. The bounds on the bare column only let an index find the few candidates.
    They are not the calendar's own, which a timestamp in nanoseconds cannot hold.
#}
{% macro _is_undated(roles, types) %}
    {% set day = ranking_metrics._day_column(roles, types) %}
    {% if not ranking_metrics._dialect().in_calendar %}
        {% do return(day ~ ' is null') %}
    {% endif %}
    {% set is_far_off = ranking_metrics._in_ranges(day, [(none, '1699-12-31'), ('2200-01-01', none)]) %}
    {% do return(day ~ ' is null or (' ~ is_far_off ~ ' and not (' ~ ranking_metrics._is_dated(roles) ~ '))') %}
{% endmacro %}


{# The condition on an input's rows for the given days, or with none for every day. #}
{% macro _on_days(roles, types, days) %}
    {% set conditions = [] if days is none else [ranking_metrics._in_days(ranking_metrics._day_column(roles, types), days)] %}
    {% if days is none or '9999-12-31' in days %}
        {% do conditions.append(ranking_metrics._is_dated(roles)) %}
    {% endif %}
    {% do return(conditions | join(' and ')) %}
{% endmacro %}


{% macro _days_in_words(days) %}
    {% set words = [] %}
    {% for first, last in ranking_metrics._as_ranges(days) %}
        {% do words.append(first if first == last else first ~ ' to ' ~ last) %}
    {% endfor %}
    {% do return(words[:6] | join(', ') ~ (' and more' if words | length > 6 else '')) %}
{% endmacro %}


{# The rows of a select whose first column is a day, by day, each as a mapping of the given names to the other columns. #}
{% macro _by_day(select, names=[]) %}
    {% set days = {} %}
    {% for row in run_query(ranking_metrics._complete_select(select)).rows if row[0] is not none %}
        {% do days.update({(row[0] | string)[:10]: dict(zip(names, row.values()[1:]))}) %}
    {% endfor %}
    {% do return(days) %}
{% endmacro %}
