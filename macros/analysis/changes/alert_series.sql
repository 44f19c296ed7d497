{% macro alert_series(query_daily, surface=none) %}
    {% do ranking_metrics._is_configured(surface) or ranking_metrics._fail('alert_series reads the models, which are off. Set the var ranking_metrics__results.') %}
    {% set watch = ranking_metrics._watch(query_daily, surface) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% set columns = ranking_metrics._checked_columns() + ['status'] %}
    {% do return(ranking_metrics._statement(
        ranking_metrics._series_ctes(watch), 'select\n    ' ~ ranking_metrics._lines(columns, 4) ~ '\nfrom rm_checked_days'
    )) %}
{% endmacro %}


{#
    What the alerts of a surface are made from: its `plan` and `study`, the `budget` of false days, the `range` of days that are
    checked, the day from which days are numbered (`origin`), and the CTE rm_stored, which reads them from there (`stored`).
#}
{% macro _watch(query_daily, surface) %}
    {% set plan, setting = ranking_metrics._model_plan(surface, reads_inputs=false), 'alerts_per_year' %}
    {% set budget = ranking_metrics._number(ranking_metrics._var_name(setting, surface), ranking_metrics._setting(setting, surface), 0, 100) %}
    {% if not execute %}
        {% do return(none) %}
    {% endif %}
    {% set window = ranking_metrics._settled_window(query_daily, surface) %}
    {% do ranking_metrics._guard_segments(plan, query_daily, window.range) %}
    {% do return(ranking_metrics._watch_of(plan, query_daily, window, budget)) %}
{% endmacro %}


{% macro _watch_of(plan, query_daily, window, budget) %}
    {% set study = ranking_metrics._model_study(plan) %}
    {% set first = ranking_metrics._add_days(window.range[0], -ranking_metrics._days_of_history()) or '0001-01-01' %}
    {% set filter = ranking_metrics._in_ranges('query_date', [(first, window.range[1])] if window.days else []) %}
    {% do return({
        'plan': plan, 'study': study, 'budget': budget, 'range': window.range, 'origin': study.sql.date.format("'" ~ first ~ "'"),
        'stored': ranking_metrics._stored_scores_cte(plan, query_daily, ranking_metrics._stored_columns(plan, query_daily), filter),
    }) %}
{% endmacro %}


{% macro _checked_columns() %}
    {% do return(['query_date', 'ranker', 'metric', 'metric_label', 'segment', 'segment_value', 'value', 'expected', 'expected_low', 'expected_high']) %}
{% endmacro %}


{# From the stored lists to rm_checked_days. A series is a ranker, a segment value and a measure. #}
{% macro _series_ctes(watch) %}
    {% do ranking_metrics._allow_depth(watch.study.sql) %}
    {% do return([
        watch.stored,
        ranking_metrics._series_day_ctes(watch),
        ranking_metrics._expectation_ctes(['ranker', 'segment', 'segment_value', 'measure'], watch.budget, "segment = 'all'"),
        ranking_metrics._checked_days_cte(watch),
    ]) %}
{% endmacro %}


{# The lists are added up before they are repeated for each segment, so months of them cost one plain scan. #}
{% macro _series_day_ctes(watch) %}
    {%- set study, lines, of_measure = watch.study, ranking_metrics._lines, ranking_metrics._of_measure %}
    {%- set cell = ['query_date', 'ranker'] + ranking_metrics._each('_segment_{0}', range(1, watch.plan.segments | length + 1)) %}
    {%- set day_number = ranking_metrics._one_line(dbt.datediff(watch.origin, 'query_date', 'day')) %}
    {%- set weeks = ' over (partition by ranker, segment, segment_value, mod(day_number, 7) order by day_number range between 21 preceding and 7 preceding)' %}
{% call ranking_metrics._cte('rm_day_cells', 'A ranker and a combination of segment values on a day, with the sums of its lists.') %}
    select
        {{ lines(cell + ['count(*) - sum(_is_left_out) as n_lists']) }}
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

{% call ranking_metrics._cte('rm_segment_days', "A ranker and a segment value on a day, with its means, and the day's lists of all rankers and of its own.") %}
    select
        query_date,
        {{ study.sql.integer.format(day_number) }} as day_number,
        ranker,
        _segment as segment,
        _segment_value as segment_value,
        {%- for name, peers in {'day': 'query_date', 'ranker': 'query_date, ranker'}.items() %}
        {{ study.sql.double.format("sum(sum(case when _segment = 'all' then n_lists else 0 end)) over (partition by " ~ peers ~ ')') }} as {{ name }}_lists,
        {%- endfor %}
        {{ lines(ranking_metrics._for_measures(study, {
            'mean': 'sum(sum_{m}) / nullif(sum(weight_{m}), 0)', 'size': study.sql.integer.format('sum(n_values_{m})'),
            'least': 'min(lowest_{m})', 'most': 'max(highest_{m})',
        })) }}
    from rm_segmented_cells
    group by query_date, ranker, _segment, _segment_value
{% endcall %},

{# Either count alone falls when traffic moves between rankers, or when another ranker stops. -#}
{% call ranking_metrics._cte('rm_loaded_days', 'The same, with the larger of those counts, as a share of what its weekday had in the last three weeks.') %}
    select
        rm_segment_days.*,
        greatest(day_lists / nullif(avg(day_lists){{ weeks }}, 0), ranker_lists / nullif(avg(ranker_lists){{ weeks }}, 0)) as loaded_share
    from rm_segment_days
{% endcall %},

{% call ranking_metrics._cte('rm_series_days', 'A day of a series, with what keeps it from being checked, if anything does.') %}
    select
        {{ lines(['query_date', 'day_number', 'ranker', 'segment', 'segment_value', 'measures.n as measure']) }},
        {%- for name, column in {'value': 'mean', 'n_values': 'size', 'lowest': 'least', 'highest': 'most'}.items() %}
        {{ of_measure(study, column ~ '_{m}') }} as {{ name }},
        {%- endfor %}
        case
            when 3 * loaded_share < 2 then 'partly_loaded'
            when {{ of_measure(study, 'size_{m}') }} < 30 then 'too_few_lists'
        end as obstacle
    from rm_loaded_days
    cross join {{ ranking_metrics._measure_numbers(study) }}
    where {{ of_measure(study, 'mean_{m}') }} is not null
{% endcall %}
{% endmacro %}


{% macro _checked_days_cte(watch) %}
    {%- set study, text, bound = watch.study, ranking_metrics._measure_text, ranking_metrics._measure_bound %}
    {%- set is_watched = 'obstacle is null and variance is not null' %}
{% call ranking_metrics._cte('rm_checked_days', 'A day of a series in the window, with its band cut to what is possible, and its status.') %}
    select
        {{ ranking_metrics._lines(['query_date', 'ranker', 'measure', 'segment', 'segment_value', 'value', 'last_usual_day']) }},
        max(case when coalesce(obstacle, '') <> 'partly_loaded' then query_date end) over () as newest_day,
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
    where {{ ranking_metrics._in_ranges('query_date', [watch.range]) }}
{% endcall %}
{% endmacro %}
