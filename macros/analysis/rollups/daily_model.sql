{#
    daily is a function of query_daily and the settings. Each of its days records which run and how many lists it was made from,
    so it catches up with whatever happened to query_daily, however the models were selected.
#}
{% macro daily_model(query_daily, surface=none) %}
    {% if not ranking_metrics._is_configured(surface) %}
        {% do return(config(enabled=false)) %}
    {% endif %}
    {% do ranking_metrics._configure_day_table(lookups=[['metric', 'segment']], post_hook=['{{ ranking_metrics._drop_lost_days() }}']) %}
    {% set plan = ranking_metrics._model_plan(surface, reads_inputs=false) %}
    {% set study = dict(
        ranking_metrics._model_study(plan, dict({'query_date': 'query_date'}, **ranking_metrics._segment_groups())), per_item=false, resamples=0
    ) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% set is_partial = ranking_metrics._sees_partial_input() %}
    {% set unchanged = ranking_metrics._leave_unchanged() if is_partial else none %}
    {% if unchanged %}
        {% do return(unchanged) %}
    {% endif %}

    {% set rolled_up = ranking_metrics._own_days(['_run_id', '_n_lists', '_settings']) %}
    {% set columns = ranking_metrics._stored_columns(plan, query_daily) %}
    {% set settings = local_md5(tojson([
        plan.metrics | map(attribute='column') | sort, plan.segments | sort, study.confidence
    ])) %}
    {% if is_partial %}
        {% set filter = '1 = 0' %}
    {% elif ranking_metrics._extends_table() %}
        {% set days = ranking_metrics._outdated_days(query_daily, rolled_up, settings) %}
        {% do ranking_metrics._announce_days(days) %}
        {% do ranking_metrics._mark_unfinished(days) %}
        {% set filter = ranking_metrics._in_days('query_date', days) %}
    {% else %}
        {% do ranking_metrics._report('rolling up every stored day (a first build or a full refresh).') %}
        {% do ranking_metrics._mark_unfinished(none) %}
        {% set filter = 'query_date is not null' %}
    {% endif %}

    {% set sources %}
rm_day_sources as (
    select
        query_date,
        max(_run_id) as run_id,
        count(*) as n_lists
    from {{ query_daily }}
    where {{ filter }}
    group by query_date
)
    {% endset %}
    {% set select %}
select
    rm_summary.*,
    {{ study.sql.integer.format(ranking_metrics._format_version()) }} as _format_version,
    sources.run_id as _run_id,
    {{ study.sql.integer.format('sources.n_lists') }} as _n_lists,
    {{ study.sql.text.format("'" ~ settings ~ "'") }} as _settings
from rm_summary
inner join rm_day_sources as sources on rm_summary.query_date = sources.query_date
    {% endset %}
    {% do return(ranking_metrics._day_table_select(ranking_metrics._statement(
        [ranking_metrics._stored_scores_cte(plan, query_daily, columns, filter), ranking_metrics._segmented_ctes(plan), sources]
        + ranking_metrics._summary_ctes(study, 'rm_segmented_rows', with_sums=true),
        select
    ))) %}
{% endmacro %}


{% macro _outdated_days(query_daily, rolled_up, settings) %}
    {% set reasons = {'scores are new or changed': [], 'metrics, segments or confidence changed': [], 'unfinished': []} %}
    {% set unfinished = ranking_metrics._unfinished_ranges() %}
    {% for day, scores in ranking_metrics._day_states(query_daily, ['_run_id'], counted=true).items() %}
        {% set own = rolled_up.get(day, {}) %}
        {% if (own.get('_run_id'), own.get('_n_lists')) != (scores['_run_id'], scores.n_rows) %}
            {% do reasons['scores are new or changed'].append(day) %}
        {% elif own['_settings'] != settings %}
            {% do reasons['metrics, segments or confidence changed'].append(day) %}
        {% elif ranking_metrics._is_in_ranges(day, unfinished) %}
            {% do reasons['unfinished'].append(day) %}
        {% endif %}
    {% endfor %}
    {% do ranking_metrics._report_due('rolling up', reasons) %}
    {% do return(reasons.values() | sum(start=[])) %}
{% endmacro %}


{# The post-hook of daily. A strategy can replace a day but not remove one. #}
{% macro _drop_lost_days() %}
    {% if execute and not ranking_metrics._sees_partial_input() %}
        {% set scored = ranking_metrics._stored_days(ranking_metrics._parents()[0]) %}
        {% set lost = ranking_metrics._stored_days(this) | reject('in', scored) | list %}
        {% if lost %}
            {% do ranking_metrics._report('removing ' ~ ranking_metrics._days_in_words(lost) ~ ' (no longer in the per-query table).') %}
            {% do ranking_metrics._delete_days(this, lost) %}
        {% endif %}
    {% endif %}
    {% do return('') %}
{% endmacro %}
