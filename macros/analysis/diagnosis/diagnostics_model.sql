{% macro diagnostics_model(query_daily, surface=none, experiments=none) %}
    {% if not ranking_metrics._is_configured(surface) %}
        {% do return(config(enabled=false)) %}
    {% endif %}
    {% do ranking_metrics._configure_table(apart=['rm_sampled_rows', 'rm_tie_gaps']) %}
    {% set plan = ranking_metrics._model_plan(surface) %}
    {% set findings = ranking_metrics._wanted_findings(plan) %}
    {% set wanted = findings.values() | map(attribute='evidence') | list %}
    {% set experiments = none if 'rm_experiment_health' not in wanted
        else ref(experiments or surface ~ '_experiments') if surface else ref('ranking_metrics', 'ranking_metrics__experiments') %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}

    {% set window = ranking_metrics._window(query_daily, surface) %}
    {% set ctes = ranking_metrics._evidence_ctes(plan, query_daily, experiments, window, wanted) + [ranking_metrics._findings_cte(findings)] %}
    {% do return(ranking_metrics._over_window(plan, query_daily, window, ctes, 'rm_findings')) %}
{% endmacro %}


{# The findings that the configuration gives a meaning to, less those that the user turned off. #}
{% macro _wanted_findings(plan) %}
    {% set definitions, name = ranking_metrics._finding_definitions(plan), ranking_metrics._var_name('skip_findings', plan.surface) %}
    {% set skipped = ranking_metrics._names(name, ranking_metrics._setting('skip_findings', plan.surface)) %}
    {% do ranking_metrics._known_names('finding in ' ~ name, skipped, definitions | reject('equalto', 'no_lists') | list) %}
    {% set wanted = {} %}
    {% for finding, entry in definitions.items() if finding not in skipped and entry.get('applies', true) %}
        {% do wanted.update({finding: entry}) %}
    {% endfor %}
    {% do return(wanted) %}
{% endmacro %}


{# One select for all the findings of each piece of evidence, because some engines compute a CTE again at each use. #}
{% macro _findings_cte(findings) %}
    {%- set by_evidence = {} %}
    {%- for name, finding in findings.items() %}
        {%- do by_evidence.update({finding.evidence: by_evidence.get(finding.evidence, []) + [ranking_metrics._finding_columns(name, finding)]}) %}
    {%- endfor %}
{% call ranking_metrics._cte('rm_findings', 'A finding that was raised.') %}
    {%- for evidence, group in by_evidence.items() %}
        {%- set columns = {} %}
        {%- for column in group[0] %}
            {%- set values = group | map(attribute=column) | list %}
            {%- do columns.update({column: ranking_metrics._choice('findings.n', values) if values | reject('equalto', values[0]) | list else values[0]}) %}
        {%- endfor %}
        {%- set is_raised = columns.pop('is_raised') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._aliased(columns, 'measured')) }}
    from {{ evidence }}{{ ' as measured' if 'measured.' in columns.values() | join }}
    {%- if group | length > 1 %}
    cross join {{ ranking_metrics._integers(group | length, 'findings') }}
    {%- endif %}
    where {{ is_raised }}
    {%- if not loop.last %}
    union all
    {%- endif %}
    {%- endfor %}
{% endcall %}
{% endmacro %}


{# The SQL of a finding's row, and of the condition under which it has one. #}
{% macro _finding_columns(name, finding) %}
    {% set sql, text = ranking_metrics._dialect(), ranking_metrics._text %}
    {# A figure that is at its threshold must not pass it by a rounding error. #}
    {% set margin = {'>': ' + 1e-9', '<': ' - 1e-9', '=': ''}[finding.threshold[0]] %}
    {% do return({
        'finding': sql.text.format(text(name)),
        'ranker': 'measured.ranker' if finding.about == 'ranker' else sql.text.format('null'),
        'metric': sql.text.format(text(finding.metric.name) if finding.metric is mapping else finding.metric or 'null'),
        'query_date': 'measured.query_date' if finding.about == 'day' else sql.date.format('null'),
        'figure': sql.double.format(finding.figure),
        'observation': sql.text.format(ranking_metrics._sentence(finding.observation, finding.figure)),
        'why_it_matters': sql.text.format(text(finding.why)),
        'what_to_do': sql.text.format(text(finding.remedy)),
        'is_raised': finding.figure ~ ' ' ~ finding.threshold ~ margin ~ (' and ' ~ finding.provided if finding.provided else ''),
    }) %}
{% endmacro %}
