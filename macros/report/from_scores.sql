{# What the page shows and no table holds. The tables' own stages work it out from query_daily. #}

{% macro _save_from_scores(report) %}
    {% set plan, window, scores = report.plan, report.window, report.built.query_daily %}
    {% set n_rankers, n_keys, n_key_days = run_query(ranking_metrics._complete_select(
        'select count(distinct ranker), count(distinct query_key), count(distinct '
        ~ dbt.concat(ranking_metrics._each(ranking_metrics._dialect().text, ['query_date', 'query_key']))
        ~ ') from ' ~ scores ~ ' where ' ~ window.filter
    )).rows[0].values() %}

    {# With a baseline and one other ranker, `comparison` is the only pair. #}
    {% if 'summary' in report.tables and n_rankers > (2 if 'comparison' in report.tables else 1) %}
        {% do ranking_metrics._save(report, 'pairs', ranking_metrics._select_report_pairs(plan, scores, window)) %}
    {% endif %}
    {% if ranking_metrics._random_order_metrics(plan) %}
        {% do ranking_metrics._save(report, 'random_order', ranking_metrics._select_report_random_order(plan, scores, window)) %}
    {% endif %}
    {% if 'alerts' in report.tables %}
        {% set watch = ranking_metrics._watch(scores, plan.surface) %}
        {% do report.about.update({'checked_days': watch.range}) %}
        {% do ranking_metrics._save(report, 'unchecked', ranking_metrics._select_unchecked_days(watch)) %}
    {% endif %}

    {# The ids of a feed name impressions. Those of an offline run name queries, and come back on each day that it runs. #}
    {% set is_feed = 'query_key' not in plan.roles and not plan.has_judgments and n_keys == n_key_days
        and window.stored | select('ge', window.range[0]) | select('le', window.range[1]) | list | length > 1 %}
    {% do report.about.update({'is_feed': is_feed}) %}
    {% if n_rankers and not is_feed %}
        {% do ranking_metrics._save_queries(report) %}
    {% endif %}
{% endmacro %}


{# Every pair of rankers over all searches, under the rules of the table `comparison`. #}
{% macro _select_report_pairs(plan, scores, window) %}
    {% set looks = ranking_metrics._whole_setting('window_days', plan.surface, 1, 100000) %}
    {% set study = ranking_metrics._as_comparison(dict(ranking_metrics._model_study(plan), n_looks=looks), none, ranking_metrics._model_design(plan)) %}
    {% do return(ranking_metrics._over_window(
        plan, scores, dict(window, columns=["'all' as segment", "'all' as segment_value"]), ranking_metrics._comparison_ctes(study, 'rm_stored'), 'rm_comparison'
    )) %}
{% endmacro %}


{% macro _select_report_random_order(plan, scores, window) %}
    {% do return(ranking_metrics._statement(
        [
            ranking_metrics._stored_scores_cte(plan, scores, ranking_metrics._stored_columns(plan, scores), window.filter),
            ranking_metrics._segmented_ctes(plan, with_tiers=true),
            ranking_metrics._random_order_ctes(plan, 'rm_segmented_rows', ['ranker', '_segment', '_segment_value']),
        ],
        'select ranker, _segment as segment, _segment_value as segment_value, metric, value, random_value\n'
        ~ 'from rm_random_order\nwhere random_value is not null'
    )) %}
{% endmacro %}


{# The days in the alerts' window on which a series was too small or too young to be checked. #}
{% macro _select_unchecked_days(watch) %}
    {% set series = 'ranker, metric, segment, segment_value' %}
    {% do return(ranking_metrics._statement(
        ranking_metrics._series_ctes(watch),
        'select ' ~ series ~ ', ' ~ ranking_metrics._packed(['query_date']) ~ '\nfrom rm_checked_days\n'
        ~ "where status in ('too_few_lists', 'too_little_history')\ngroup by " ~ series
    )) %}
{% endmacro %}
