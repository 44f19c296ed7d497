{#
    The days that the tables over the window cover. They are looked up first and written as literals, so that engines prune by them.
    `stored` has every stored day, in the window or not.
#}
{% macro _window(query_daily, surface) %}
    {% set days = ranking_metrics._whole_setting('window_days', surface, 1, 100000) %}
    {% set last = ranking_metrics._day_setting('window_end', surface) %}
    {% if not execute %}
        {% do return(none) %}
    {% endif %}
    {% set stored = ranking_metrics._scored_days(query_daily) | sort if ranking_metrics._can_inspect(query_daily) else [] %}
    {% set last = last or stored | select('le', ranking_metrics._today()) | max | default(ranking_metrics._today()) %}
    {% set first = ranking_metrics._add_days(last, 1 - days) or '0001-01-01' %}
    {% set date = ranking_metrics._dialect().date %}
    {% do return({
        'stored': stored,
        'range': (first, last),
        'filter': ranking_metrics._in_ranges('query_date', [(first, last)]),
        'columns': [date.format("'" ~ first ~ "'") ~ ' as window_start', date.format("'" ~ last ~ "'") ~ ' as window_end'],
    }) %}
{% endmacro %}


{# The settled `days` up to the window's end, and the `range` of those in the window. That always holds the newest of them. #}
{% macro _settled_window(query_daily, surface) %}
    {% set window = ranking_metrics._window(query_daily, surface) %}
    {% set first, last = window.range %}
    {% set days = ranking_metrics._settled_days(window.stored, surface) | select('le', last) | list %}
    {% do return({'days': days, 'range': ([first, days[-1]] | min, days[-1]) if days else (first, last)}) %}
{% endmacro %}


{# A statement that reads the window's lists as rm_stored, runs `ctes`, and returns the CTE `result` with the window's dates. #}
{% macro _over_window(plan, query_daily, window, ctes, result) %}
    {% set stored = ranking_metrics._stored_scores_cte(plan, query_daily, ranking_metrics._stored_columns(plan, query_daily), window.filter) %}
    {% do return(ranking_metrics._statement(
        ranking_metrics._stored_apart([stored] + ctes),
        'select\n    ' ~ ranking_metrics._lines([result ~ '.*'] + window.columns, 4) ~ '\nfrom ' ~ result
    )) %}
{% endmacro %}
