{#
    `daily`, with a row for each series. It is most of the file, so a day is its distance from the first, and a figure is its
    shown digits alone. Past the limit whole days are left out: the oldest, and first those of the segments.
#}
{% macro _save_trends(report) %}
    {% set daily, series = report.built.daily, 'ranker, metric, segment, segment_value' %}
    {% set is_overall = "case when segment = 'all' then 1 else 0 end" %}
    {# An older table has no is_settled. #}
    {% set unsettled = 'count(case when not is_settled then 1 end)' if 'is_settled' in ranking_metrics._describe(daily) else '0' %}
    {% set days = ranking_metrics._save(report, 'days', ranking_metrics._complete_select(
        'select query_date, ' ~ is_overall ~ ' as is_overall, count(*) as n_rows, ' ~ unsettled ~ ' as n_unsettled from ' ~ daily
        ~ ' group by query_date, ' ~ is_overall ~ ' order by 2 desc, 1 desc'
    )) %}
    {% set kept, total = [[], []], namespace(rows=0) %}
    {% for day, overall, n_rows, _ in days %}
        {% set total.rows = total.rows + n_rows | int %}
        {% do kept[overall | int].extend([(day | string)[:10]] if total.rows <= report.limits.daily else []) %}
    {% endfor %}
    {% if total.rows > report.limits.daily %}
        {% do report.about.update({'trend_days': {'segments': kept[0] | length, 'overall': kept[1] | length}}) %}
    {% endif %}

    {% set sql, scales = ranking_metrics._dialect(), [] %}
    {% for metric in report.about.metrics %}
        {% do scales.append('when ' ~ ranking_metrics._text(metric.name) ~ ' then ' ~ 10 ** metric.decimals) %}
    {% endfor %}
    {% set digits = sql.integer.format('case when abs({0}) < 1e12 then floor({0} * {1} + 0.5) end') %}
    {% set first_day = (kept[0] + kept[1]) | min | default(ranking_metrics._today()) %}
    {% set fields = [sql.integer.format(dbt.datediff(sql.date.format("'" ~ first_day ~ "'"), 'query_date', 'day')), 'n_queries'] %}
    {% for column in ['value', 'ci_low', 'ci_high'] %}
        {% do fields.append(digits.format(column, 'case metric ' ~ scales | join(' ') ~ ' end')) %}
    {% endfor %}
    {% do report.about.update({'first_day': first_day}) %}
    {% do ranking_metrics._save(report, 'daily', ranking_metrics._complete_select(
        'select ' ~ series ~ ', ' ~ ranking_metrics._packed(fields) ~ ' from ' ~ daily
        ~ " where (segment = 'all' and " ~ ranking_metrics._in_days('query_date', kept[1]) ~ ')'
        ~ " or (segment <> 'all' and " ~ ranking_metrics._in_days('query_date', kept[0]) ~ ') group by ' ~ series
    )) %}
{% endmacro %}
