{% macro alert_series(query_daily, surface=none) %}
    {% do ranking_metrics._is_configured(surface) or ranking_metrics._fail('alert_series reads the models, which are off. Set the var ranking_metrics__results.') %}
    {% set watch = ranking_metrics._watch(query_daily, surface) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% set columns = ranking_metrics._checked_columns() + ['status'] %}
    {% do return(ranking_metrics._statement(
        ranking_metrics._series_ctes(watch), 'select\n    ' ~ ranking_metrics._lines(columns, 4)
        ~ '\nfrom rm_checked_days\nwhere ' ~ ranking_metrics._in_ranges('query_date', [watch.range])
    )) %}
{% endmacro %}


{#
    What the alerts of a surface are made from: its `plan` and `study`, the `budget` of false days, the `range` of days that are
    checked, the `open_days` that no_drop looks at, the day from which days are numbered (`origin`), and the CTE rm_stored,
    which reads them from there (`stored`). The last day is the `short_day` if it follows a full one and is not full: it may be partly loaded.
#}
{% macro _watch(query_daily, surface) %}
    {% set plan, setting = ranking_metrics._model_plan(surface, reads_inputs=false), 'alerts_per_year' %}
    {% set budget = ranking_metrics._number(ranking_metrics._var_name(setting, surface), ranking_metrics._setting(setting, surface), 0, 100) %}
    {% if not execute %}
        {% do return(none) %}
    {% endif %}
    {% set window = ranking_metrics._settled_window(query_daily, surface) %}
    {% do ranking_metrics._guard_segments(plan, query_daily, window.range) %}
    {% set open_days = ranking_metrics._open_alert_days(window.days, ranking_metrics._scored_days(query_daily)) if window.days else [] %}
    {% set short_day = open_days[1] if open_days[1:] and open_days == window.days[window.days | length - 2:] else none %}
    {% do return(dict(ranking_metrics._watch_of(plan, query_daily, window.range[0], open_days, budget), short_day=short_day)) %}
{% endmacro %}


{#
    The newest of the settled `days`, and the newest full one, so that a partly loaded day or a stray row hides nothing.
    A full day has enough lists to be checked, and half the median of the seven days before.
    Today is known to be loading, and it waits until it has two thirds of the lists of each of those.
#}
{% macro _open_alert_days(days, stored) %}
    {% set sizes, full = [], [] %}
    {% for day in days %}
        {% set size, week = stored[day].n_rows | int, sizes[[sizes | length - 7, 0] | max:] | sort %}
        {% set is_loading = day == ranking_metrics._today() and week and 3 * size < 2 * week[-1] %}
        {% if not is_loading %}
            {% do sizes.append(size) %}
            {% do full.extend([day] if size >= ranking_metrics._fewest_checked_lists() and (not week or 2 * size >= week[(week | length) // 2]) else []) %}
        {% endif %}
    {% endfor %}
    {% do return(([full[-1] if full else none] | select | list + [days[(sizes | length) - 1]]) | unique | list) %}
{% endmacro %}


{% macro _fewest_checked_lists() %}
    {% do return(30) %}
{% endmacro %}


{% macro _watch_of(plan, query_daily, window_start, open_days, budget) %}
    {% set study = ranking_metrics._model_study(plan) %}
    {% set start, end = ([window_start] + open_days) | min, (open_days or [window_start])[-1] %}
    {% set first = ranking_metrics._add_days(start, -ranking_metrics._days_of_history()) or '0001-01-01' %}
    {% set filter = ranking_metrics._in_ranges('query_date', [(first, end)] if open_days else []) %}
    {% do return({
        'plan': plan, 'study': study, 'budget': budget, 'range': (start, end), 'open_days': open_days,
        'origin': study.sql.date.format("'" ~ first ~ "'"),
        'stored': ranking_metrics._stored_scores_cte(plan, query_daily, ranking_metrics._stored_columns(plan, query_daily), filter),
    }) %}
{% endmacro %}


{# The ranker of the series that pool all rankers. They go on when a release changes a ranker's name. #}
{% macro _all_rankers() %}
    {% do return("'(all)'") %}
{% endmacro %}


{% macro _checked_columns() %}
    {% do return(['query_date', 'ranker', 'metric', 'metric_label', 'segment', 'segment_value', 'value', 'expected', 'expected_low', 'expected_high']) %}
{% endmacro %}


{# From the stored lists to rm_checked_days. A series is a ranker, a segment value and a measure. #}
{% macro _series_ctes(watch) %}
    {% do return([
        watch.stored,
        ranking_metrics._series_day_ctes(watch),
        ranking_metrics._obstacle_ctes(watch),
        ranking_metrics._expectation_ctes(
            ['ranker', 'segment', 'segment_value', 'measure'], watch.budget, "segment = 'all'",
            carried=['is_surface', 'n_lists', 'n_values_due', 'n_answered', 'n_labelled', 'n_labelled_due'],
        ),
        ranking_metrics._checked_days_cte(watch),
    ]) %}
{% endmacro %}


{# The lists are added up before they are repeated for each segment, so months of them cost one plain scan. #}
{% macro _series_day_ctes(watch) %}
    {%- set study, lines, of_measure = watch.study, ranking_metrics._lines, ranking_metrics._of_measure %}
    {%- set cell = ['query_date', 'ranker'] + ranking_metrics._stored_segments(watch.plan).values() | list %}
    {%- set day_number = ranking_metrics._one_line(dbt.datediff(watch.origin, 'query_date', 'day')) %}
    {%- set ranker = study.sql.text.format(ranking_metrics._choice('scopes.n', ['cells.ranker', ranking_metrics._all_rankers()])) %}
    {%- set counts = {
        'n_lists': '_is_left_out = 0', 'n_answered': "status in ('scored', 'no_relevant', 'unjudged')", 'n_labelled': "status = 'scored'",
    } %}
{% call ranking_metrics._cte('rm_day_cells', 'A ranker and a combination of segment values on a day, with the sums of its lists.') %}
    select
        {{ lines(cell) }},
        case when min(ranker) over () = max(ranker) over () then 1 else 0 end as is_only_ranker
        {%- for name, condition in counts.items() %},
        count(case when {{ condition }} then 1 end) as {{ name }}
        {%- endfor %}
        {%- for column in study.measures | map(attribute='column') %},
        sum(weight * {{ column }}) as sum_{{ loop.index }},
        sum(case when {{ column }} is not null then weight end) as weight_{{ loop.index }},
        count({{ column }}) as n_values_{{ loop.index }},
        min({{ column }}) as lowest_{{ loop.index }},
        max({{ column }}) as highest_{{ loop.index }}
        {%- endfor %}
    from rm_stored
    group by {{ cell | join(', ') }}
{% endcall %},

{{ ranking_metrics._segmented_ctes(watch.plan, lists='rm_day_cells', name='rm_segmented_cells') | trim }},

{% call ranking_metrics._cte('rm_scoped_cells', 'The same, and once more for all rankers together if there are several.') %}
    select
        cells.*,
        {{ ranker }} as _scope,
        case when _segment = 'all' and (scopes.n = 2 or is_only_ranker = 1) then 1 else 0 end as is_surface
    from rm_segmented_cells as cells
    cross join {{ ranking_metrics._integers(2, 'scopes') }}
    where scopes.n = 1 or is_only_ranker = 0
{% endcall %},

{% call ranking_metrics._cte('rm_segment_days', 'A ranker and a segment value on a day, with its means.') %}
    select
        {{ lines(['query_date', '_scope', '_segment', '_segment_value', 'is_surface'] + ranking_metrics._each(study.sql.double.format('sum(cells.{0})') ~ ' as {0}', counts)) }},
        {{ lines(ranking_metrics._for_measures(study, {
            'mean': 'sum(sum_{m}) / nullif(sum(weight_{m}), 0)', 'least': 'min(lowest_{m})', 'most': 'max(highest_{m})',
            'size': study.sql.double.format('sum(case when weight_{m} > 0 then n_values_{m} else 0 end)'),
        })) }}
    from rm_scoped_cells as cells
    group by query_date, _scope, _segment, _segment_value, is_surface
{% endcall %},

{% call ranking_metrics._cte('rm_measure_days', 'A day of a series.') %}
    select
        query_date,
        {{ study.sql.integer.format(day_number) }} as day_number,
        {{ lines(['_scope as ranker', '_segment as segment', '_segment_value as segment_value', 'measures.n as measure', 'is_surface'] + counts | list) }}
        {%- for name, column in {'value': 'mean', 'n_values': 'size', 'lowest': 'least', 'highest': 'most'}.items() %},
        {{ of_measure(study, column ~ '_{m}') }} as {{ name }}
        {%- endfor %}
    from rm_segment_days
    cross join {{ ranking_metrics._measure_numbers(study) }}
{% endcall %}
{% endmacro %}


{#
    A series is due its usual share of scores for the lists that it still has, since rankers and segment values may retire.
    The whole surface may not: with too few to be checked, it is due all that it used to have, except on the short day.
    Earlier weeks are counted in rows, so that a gap in the log forgets nothing.
#}
{% macro _obstacle_ctes(watch) %}
    {%- set study, short_day = watch.study, watch.get('short_day') %}
    {%- set is_loaded = ' and query_date < ' ~ study.sql.date.format("'" ~ short_day ~ "'") if short_day else '' %}
    {%- set series, fewest, needs_labels = 'ranker, segment, segment_value, measure', ranking_metrics._fewest_checked_lists(), [] %}
    {%- set weeks = ' over (partition by ' ~ series ~ ', mod(day_number, 7) order by day_number rows between 8 preceding and 1 preceding)' %}
    {%- set days = ' over (partition by ' ~ series ~ ' order by day_number rows between 7 preceding and 1 preceding)' %}
    {%- set if_enough = 'case when n_values >= ' ~ fewest ~ ' then {0} end' %}
    {%- set labelled = 'sum(n_labelled){0} / nullif(sum(n_answered){0}, 0)' %}
    {%- for measure in study.measures %}
        {%- do needs_labels.append('0' if measure.get('unlabelled') else '1') %}
    {%- endfor %}
{% call ranking_metrics._cte('rm_due_counts', 'The same, with the scores and the labels that earlier days lead one to expect.') %}
    select
        rm_measure_days.*,
        case
            when count({{ if_enough.format(1) }}){{ weeks }} < 3 then null
            when is_surface = 1 and n_values < {{ fewest }}{{ is_loaded }} then avg({{ if_enough.format('n_values') }}){{ weeks }}
            else n_lists * avg({{ if_enough.format('n_values / greatest(n_lists, 1)') }}){{ weeks }}
        end as n_values_due,
        n_answered * coalesce({{ labelled.format(weeks) }}, {{ labelled.format(days) }}) as n_labelled_due
    from rm_measure_days
{% endcall %},

{% call ranking_metrics._cte('rm_series_days', 'The same, with what keeps it from being checked, if anything does.') %}
    select
        rm_due_counts.*,
        case
            when {{ ranking_metrics._choice('measure', needs_labels) }} = 1 and {{ ranking_metrics._labels_stopped('n_labelled', 'n_labelled_due') }} then 'labels_stopped'
            when n_values_due >= {{ fewest }} and 2 * n_values < n_values_due then 'scores_stopped'
            when n_values < {{ fewest }} then 'too_few_lists'
        end as obstacle
    from rm_due_counts
{% endcall %}
{% endmacro %}


{# Chance leaves under a tenth of 20 less than once in a million times. #}
{% macro _labels_stopped(n_labelled, n_due) %}
    {% do return('({1} >= 20 and 10 * {0} < {1})'.format(n_labelled, n_due)) %}
{% endmacro %}


{% macro _checked_days_cte(watch) %}
    {%- set study, text, bound = watch.study, ranking_metrics._measure_text, ranking_metrics._measure_bound %}
    {%- set first = ranking_metrics._add_days(watch.range[0], -ranking_metrics._longest_incident()) or '0001-01-01' %}
    {%- set is_watched = 'obstacle is null and variance is not null' %}
{% call ranking_metrics._cte('rm_checked_days', 'A day of a series in or just before the window, with its band cut to what is possible, and its status.') %}
    select
        {{ ranking_metrics._lines(['query_date', 'ranker', 'measure', 'segment', 'segment_value', 'value', 'last_usual_day']) }},
        {{ ranking_metrics._lines(['is_surface', 'n_lists', 'n_values', 'n_values_due', 'n_answered', 'n_labelled', 'n_labelled_due']) }},
        {{ study.sql.integer.format('dense_rank() over (order by day_number)') }} as nth_day,
        {{ text(study, 'name') }} as metric,
        {{ text(study, 'label') }} as metric_label,
        case when {{ is_watched }} then expected end as expected,
        case when {{ is_watched }} then greatest(low, coalesce({{ bound(study, 0, 'measure') }}, low)) end as expected_low,
        case when {{ is_watched }} then least(high, coalesce({{ bound(study, 1, 'measure') }}, high)) end as expected_high,
        case
            when obstacle is not null then obstacle
            when variance is null then 'too_little_history'
            when case {{ text(study, 'direction') }} when 'higher' then low - value else value - high end > 0 then 'alert'
            else 'fine'
        end as status
    from rm_series_bands
    where {{ ranking_metrics._in_ranges('query_date', [(first, watch.range[1])]) }}
{% endcall %}
{% endmacro %}
