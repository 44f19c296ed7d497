{% macro diagnostics_model(query_daily, surface=none) %}
    {% if not ranking_metrics._is_configured(surface) %}
        {% do return(config(enabled=false)) %}
    {% endif %}
    {% do ranking_metrics._configure_table() %}
    {% set plan = ranking_metrics._model_plan(surface) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}

    {% set findings = ranking_metrics._wanted_findings(plan) %}
    {% set sample_size = ranking_metrics._whole_setting('diagnostics_sample', surface, 1, 10 ** 9) %}
    {% set window = ranking_metrics._window(query_daily, surface) %}
    {% set recent_days = ranking_metrics._recent_days(query_daily, surface, window) %}
    {% set wanted = findings.values() | map(attribute='evidence') | list %}
    {% set is_sampled = 'rm_widest_tie_gaps' in wanted or ('rm_ranker_coverage' in wanted and not ranking_metrics._stores_coverage(plan)) %}
    {% if is_sampled or (plan.has_judgments and wanted | select('in', ['rm_ranker_coverage', 'rm_ranker_answers', 'rm_repeated_judgments']) | list) %}
        {% set plan = ranking_metrics._prepare_for_days(plan, window.range) %}
    {% endif %}
    {% set ctes = [
        ranking_metrics._random_lists_ctes(query_daily, recent_days, sample_size) if is_sampled else '',
        ranking_metrics._sampled_rows_cte(plan, query_daily, recent_days) if is_sampled else '',
    ] + ranking_metrics._evidence_ctes(plan, query_daily, window, wanted) + [ranking_metrics._findings_cte(findings)] %}
    {% do return(ranking_metrics._over_window(plan, query_daily, window, ctes, 'rm_findings')) %}
{% endmacro %}


{# The findings that the configuration gives a meaning to, less those that the user turned off. #}
{% macro _wanted_findings(plan) %}
    {% set catalog, name = ranking_metrics._finding_catalog(plan), ranking_metrics._var_name('skip_findings', plan.surface) %}
    {% set skipped = ranking_metrics._names(name, ranking_metrics._setting('skip_findings', plan.surface)) %}
    {% do ranking_metrics._known_names('finding in ' ~ name, skipped, catalog | reject('equalto', 'no_lists') | list) %}
    {% set wanted = {} %}
    {% for finding, entry in catalog.items() if finding not in skipped and entry.get('applies', true) %}
        {% do wanted.update({finding: entry}) %}
    {% endfor %}
    {% do return(wanted) %}
{% endmacro %}


{% macro _findings_cte(findings) %}
    {%- set sql, text = ranking_metrics._dialect(), ranking_metrics._text %}
    {#- A figure that is at its threshold must not pass it by a rounding error. #}
    {%- set margins = {'>': ' + 1e-9', '<': ' - 1e-9', '=': ''} %}
{% call ranking_metrics._cte('rm_findings', 'A finding that was raised.') %}
    {%- for name, finding in findings.items() %}
    select
        {{ sql.text.format(text(name)) }} as finding,
        {{ 'measured.ranker' if finding.about == 'ranker' else sql.text.format('null') ~ ' as ranker' }},
        {{ sql.text.format(text(finding.metric.name) if finding.metric is mapping else finding.metric or 'null') }} as metric,
        {{ 'measured.query_date' if finding.about == 'day' else sql.date.format('null') ~ ' as query_date' }},
        {{ sql.double.format(finding.figure) }} as figure,
        {{ sql.text.format(ranking_metrics._sentence(finding.observation, finding.figure)) }} as observation,
        {{ sql.text.format(text(finding.why)) }} as why_it_matters,
        {{ sql.text.format(text(finding.remedy)) }} as what_to_do
    from {{ finding.evidence }}{{ ' as measured' if finding.about in ('ranker', 'day') }}
    where {{ finding.figure }} {{ finding.threshold }}{{ margins[finding.threshold[0]] }}{{ ' and ' ~ finding.provided if finding.provided }}
    {%- if not loop.last %}
    union all
    {%- endif %}
    {%- endfor %}
{% endcall %}
{% endmacro %}
