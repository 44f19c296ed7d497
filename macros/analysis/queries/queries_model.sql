{% macro queries_model(query_daily, surface=none) %}
    {% if not ranking_metrics._is_configured(surface) %}
        {% do return(config(enabled=false)) %}
    {% endif %}
    {% set plan = ranking_metrics._model_plan(surface, reads_inputs=false) %}
    {% set bounded = (ranking_metrics._quality_metrics(plan.metrics) + plan.metrics) | selectattr('bounds', 'equalto', [0, 1]) | list %}
    {% if not bounded %}
        {% do return(config(enabled=false)) %}
    {% endif %}
    {% do ranking_metrics._configure_table() %}
    {% set limit = ranking_metrics._whole_setting('queries_limit', surface, 1, 10 ** 7) %}
    {% set window = ranking_metrics._window(query_daily, surface) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}

    {% set first = ranking_metrics._add_days(window.range[0], -ranking_metrics._whole_setting('window_days', surface, 1, 100000)) %}
    {% do return(ranking_metrics._over_window(
        dict(plan, metrics=bounded[:1], segments={}),
        query_daily,
        dict(window, filter=ranking_metrics._in_ranges('query_date', [(first, window.range[1])])),
        [ranking_metrics._worst_query_ctes(plan, bounded[0], window.filter, limit)],
        'rm_worst_keys'
    )) %}
{% endmacro %}


{#
    How far a list's score is from the best that it could have had. Only judgments can say that a query has nothing to find:
    where nobody clicked, or nothing was judged, there is taken to be one relevant document.
#}
{% macro _loss(plan, metric) %}
    {% if metric.direction == 'lower' %}
        {% do return(metric.column) %}
    {% endif %}
    {% set double = ranking_metrics._dialect().double %}
    {% set r = double.format('greatest(n_relevant, 1)') %}
    {% set shortfall = metric.get('best', '1').format(
        r=r, k=metric.k, fitting='least(' ~ r ~ ', ' ~ metric.k ~ ')' if metric.k else r, rbp_persistence=double.format(plan.options.rbp_persistence)
    ) ~ ' - ' ~ metric.column %}
    {% set nothing_to_find = "when n_relevant = 0 and status <> 'unjudged' and " ~ metric.column ~ ' = 0 then 0 '
        if plan.has_judgments and ranking_metrics._quality_metrics([metric]) else '' %}
    {% do return('case ' ~ nothing_to_find ~ 'when ' ~ shortfall ~ ' > ' ~ ranking_metrics._rounding_noise() ~ ' then ' ~ shortfall ~ ' else 0 end') %}
{% endmacro %}


{# rm_stored has the lists of two windows, and `is_current` holds for those of the later. #}
{% macro _worst_query_ctes(plan, metric, is_current, limit) %}
    {%- set sql, text, score = ranking_metrics._dialect(), ranking_metrics._text, metric.column %}
    {%- set mean = 'sum(case when {0} then weight * {1} end) / nullif(sum(case when {0} and {1} is not null then weight end), 0)' %}
{% call ranking_metrics._cte('rm_key_means', 'A ranker and a query key, with its means in the window and in the one before.') %}
    select
        ranker,
        query_key,
        count(case when {{ is_current }} then {{ score }} end) as n_queries,
        {{ mean.format(is_current, score) }} as value,
        {{ mean.format('not ' ~ is_current, score) }} as previous_value,
        {{ mean.format(is_current, 'case when n_results = 0 then 1 when n_results > 0 then 0 end') }} as zero_results_share,
        sum(case when {{ is_current }} then weight * {{ ranking_metrics._loss(plan, metric) }} end) as lost
    from rm_stored
    group by ranker, query_key
{% endcall %},

{# Rounded, so that equal losses are ordered by key and not by the order of additions. -#}
{% call ranking_metrics._cte('rm_placed_keys', "A key that was scored in the window, with its place and its share of its ranker's loss.") %}
    select
        rm_key_means.*,
        lost / nullif(sum(lost) over (partition by ranker), 0) as lost_share,
        row_number() over (
            partition by ranker
            order by floor(lost * 1e6 + 0.5) desc, {{ sql.bytewise.format(sql.text.format('query_key')) }} nulls last
        ) as place
    from rm_key_means
    where value is not null
{% endcall %},

{% call ranking_metrics._cte('rm_worst_keys', 'One of the keys that lose most.') %}
    select
        ranker,
        {{ sql.integer.format('place') }} as place,
        query_key,
        {{ sql.text.format(text(metric.name)) }} as metric,
        {{ sql.text.format(text(metric.label)) }} as metric_label,
        {{ sql.integer.format('n_queries') }} as n_queries,
        {{ ranking_metrics._lines(['value', 'previous_value', 'zero_results_share', 'lost', 'lost_share']) }}
    from rm_placed_keys
    where place <= {{ limit }}
{% endcall %}
{% endmacro %}
