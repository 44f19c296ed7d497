{#
    daily is a function of query_daily and the settings. Each of its days records which run and how many lists it was made from,
    so it catches up with whatever happened to query_daily, however the models were selected.
#}
{% macro daily_model(query_daily, surface=none) %}
    {% if not ranking_metrics._is_configured(surface) %}
        {% do return(config(enabled=false)) %}
    {% endif %}
    {% do ranking_metrics._configure_day_table(lookups=[['metric', 'segment']]) %}
    {% set plan = ranking_metrics._model_plan(surface, reads_inputs=false) %}
    {% set study = dict(
        ranking_metrics._model_study(plan, dict({'query_date': 'query_date'}, **ranking_metrics._segment_groups())), per_item=false, resamples=0
    ) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% set is_partial, own = ranking_metrics._sees_partial_input(), ranking_metrics._history_relation() %}
    {% if is_partial and own is not none %}
        {% do return(ranking_metrics._leave_unchanged(own, 'under --empty and --sample')) %}
    {% endif %}

    {% set window = ranking_metrics._window(query_daily, surface) %}
    {% do ranking_metrics._guard_segments(plan, query_daily, window.range) %}
    {% set columns = ranking_metrics._stored_columns(plan, query_daily) %}
    {% set metrics = plan.metrics | sort(attribute='column') %}
    {% set settings = local_md5(tojson([
        metrics | map(attribute='column') | list, metrics | map(attribute='label') | list,
        metrics | selectattr('total') | map(attribute='column') | list, plan.segments | sort, study.confidence,
    ])) %}
    {% set settled = ranking_metrics._settled_days(window.stored, surface) %}
    {% set is_settled = ranking_metrics._in_ranges('sources.query_date', [(none, settled[-1])] if settled else []) %}
    {% set filter = '1 = 0' if is_partial else ranking_metrics._follow_scores(query_daily, settings, settled) %}

    {% set sources %}
{% call ranking_metrics._cte('rm_day_sources', 'A day, with the run and the number of lists that it is rolled up from.') %}
    select
        query_date,
        max(_run_id) as run_id,
        count(*) as n_lists
    from {{ query_daily }}
    where {{ filter }}
    group by query_date
{% endcall %}
    {% endset %}
    {% set select %}
select
    rm_summary.*,
    {{ is_settled }} as is_settled,
    {{ study.sql.integer.format(ranking_metrics._format_version()) }} as _format_version,
    sources.run_id as _run_id,
    {{ study.sql.integer.format('sources.n_lists') }} as _n_lists,
    {{ study.sql.text.format('case when ' ~ is_settled ~ " then '" ~ settings ~ "' else '" ~ settings ~ "?' end") }} as _settings
from rm_summary
inner join rm_day_sources as sources on rm_summary.query_date = sources.query_date
    {% endset %}
    {% do return(ranking_metrics._day_table_select(ranking_metrics._statement(
        [ranking_metrics._stored_scores_cte(plan, query_daily, columns, filter), ranking_metrics._segmented_ctes(plan), sources]
        + ranking_metrics._summary_ctes(study, 'rm_segmented_rows', with_sums=true),
        select
    ))) %}
{% endmacro %}
