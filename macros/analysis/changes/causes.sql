{#
    From rm_alerts to rm_causes. An alert's lists are set against those of four earlier weeks, broken down by each segment,
    by query key and by ranker. Only those days are read again, so a window without alerts costs nothing here.
#}
{% macro _cause_ctes(watch) %}
    {% set cell = ['query_date', 'ranker', 'segment', 'segment_value'] %}
    {% set causes %}
{% call ranking_metrics._cte('rm_causes', 'A series that got worse on a day, with the value that is named.') %}
    select
        rm_leading_values.*,
        base_part / nullif(base_weight_share, 0) as value_before,
        part / nullif(weight_share, 0) as value_after
    from rm_leading_values
    where cause is not null and {{ ranking_metrics._gain(watch.study, '(overall - base_overall)') }} < 0
{% endcall %}
    {% endset %}
    {% do return([
        ranking_metrics._alert_list_ctes(watch, cell),
        ranking_metrics._broken_down_cte('rm_alert_lists', watch.plan.segments | list + ['query_key', 'ranker']),
        ranking_metrics._effect_ctes(watch.study, cell),
        ranking_metrics._leading_value_ctes(watch.study, cell),
        causes,
    ]) %}
{% endmacro %}


{% macro _alert_list_ctes(watch, cell) %}
    {%- set sql, lines, n_segments = watch.study.sql, ranking_metrics._lines, watch.plan.segments | length %}
    {%- set earlier = dbt.dateadd('day', 'cast(last_usual_day - 7 * (weeks.n - 2) as ' ~ dbt.type_int() ~ ')', watch.origin) %}
{% call ranking_metrics._cte('rm_alerted_cells', 'A ranker and a segment value on a day with alerts, and the last such weekday that was usual.') %}
    select
        {{ lines(cell + ['min(last_usual_day) as last_usual_day']) }}
    from rm_alerts
    where status = 'alert'
    group by {{ cell | join(', ') }}
{% endcall %},

{% call ranking_metrics._cte('rm_compared_days', 'The same, once for its own day and once for each of four earlier ones.') %}
    select
        {{ lines(cell) }},
        case when weeks.n = 1 then 0 else 1 end as is_baseline,
        case when weeks.n = 1 then query_date else {{ sql.date.format(ranking_metrics._one_line(earlier)) }} end as read_date
    from rm_alerted_cells
    cross join {{ ranking_metrics._integers(5, 'weeks') }}
{% endcall %},

{% call ranking_metrics._cte('rm_compared_lists', 'A list of one of those days.', 'rescanned') %}
    select stored.*
    from rm_stored as stored
    where stored.query_date in (select dated.read_date from rm_compared_days as dated)
{% endcall %},

{{ ranking_metrics._segmented_ctes(watch.plan, lists='rm_compared_lists') | trim }},

{% call ranking_metrics._cte('rm_alert_lists', 'A list, under each alert that it helps to explain.', 'rescanned') %}
    select
        {{ lines(ranking_metrics._each('dated.{0}', cell + ['is_baseline']) + ['lists.weight']) }},
        {%- for number in range(1, n_segments + 1) %}
        lists._segment_{{ number }} as value_{{ number }},
        {%- endfor %}
        {{ ranking_metrics._role_value(sql, 'name', 'lists.query_key') }} as value_{{ n_segments + 1 }},
        lists.ranker as value_{{ n_segments + 2 }},
        {{ lines(ranking_metrics._measure_columns(watch.study, 'lists.')) }}
    from rm_segmented_rows as lists
    inner join rm_compared_days as dated
        on lists.query_date = dated.read_date and lists._segment = dated.segment and lists._segment_value = dated.segment_value
    where dated.ranker = lists.ranker or dated.ranker = {{ ranking_metrics._all_rankers() }}
{% endcall %}
{% endmacro %}
