{#
    For a day table that is made from query_daily: removes the days that query_daily has lost, which no incremental strategy
    can, and returns the condition on query_daily for the days to make again. `settings` is a digest of all else that they depend on,
    to which a day that was made before it had `settled` adds a question mark.
#}
{% macro _follow_scores(query_daily, settings, settled) %}
    {# Another run may have stored days while this one waited, and they must not be taken for lost. #}
    {% if ranking_metrics._is_writing() and ranking_metrics._take_turn(this) %}
        {% do ranking_metrics._answers_about(query_daily).pop('days', none) %}
    {% endif %}
    {% if not ranking_metrics._extends_table() %}
        {% do ranking_metrics._report('rolling up every stored day (a first build or a full refresh).') %}
        {% do ranking_metrics._announce_days(none) %}
        {% do return('query_date is not null') %}
    {% endif %}

    {% set rolled_up = ranking_metrics._day_states(this, ['_run_id', '_n_lists', '_settings']) %}
    {% set scored = ranking_metrics._scored_days(query_daily) %}
    {% set unfinished, due = ranking_metrics._unfinished_ranges(), {} %}
    {% for day, scores in scored.items() %}
        {% set own = rolled_up.get(day, {}) %}
        {% for reason, applies in [
            ('scores are new or changed', (own.get('_run_id'), own.get('_n_lists')) != (scores['_run_id'], scores.n_rows)),
            ('metrics, segments or confidence changed', own.get('_settings') not in (settings, settings ~ '?')),
            ('settled or unsettled', (own.get('_settings') == settings) != (day in settled)),
            ('unfinished', ranking_metrics._is_in_ranges(day, unfinished)),
        ] if applies %}
            {% do due.setdefault(day, reason) %}
        {% endfor %}
    {% endfor %}
    {% do ranking_metrics._report_due('rolling up', due) %}

    {% set lost = rolled_up | reject('in', scored) | list %}
    {% if lost and ranking_metrics._is_writing() %}
        {% do ranking_metrics._report('removing ' ~ ranking_metrics._days_in_words(lost) ~ ' (no longer in the per-query table).') %}
        {% do ranking_metrics._delete_days(this, lost) %}
    {% endif %}
    {% do ranking_metrics._announce_days(due | list) %}
    {% do return(ranking_metrics._in_days('query_date', due | list)) %}
{% endmacro %}
