{#
    The CTEs that the findings read, in order. `wanted` names those that some finding needs, and nothing else is computed.
    They follow rm_stored, which is the window's lists.
#}
{% macro _evidence_ctes(model_plan, query_daily, experiments, window, wanted) %}
    {% set telling = ranking_metrics._telling_metrics(model_plan) %}
    {% set has_coverage, has_ties = 'rm_ranker_coverage' in wanted, 'rm_tie_gaps' in wanted %}
    {% set stores_coverage = has_coverage and telling.judged in model_plan.metrics %}
    {% set is_sampled = has_ties or (has_coverage and not stores_coverage) %}
    {% set reads_judgments = model_plan.has_judgments and (has_coverage or 'rm_ranker_answers' in wanted or 'rm_judgment_tallies' in wanted) %}
    {% set plan = ranking_metrics._prepare_for_days(model_plan, window.range) if is_sampled or reads_judgments else model_plan %}
    {% set averaged = [telling.first, telling.ap, telling.judged if stores_coverage] | select | unique(attribute='name') | list %}
    {% do return([
        ranking_metrics._random_sample_ctes(plan, query_daily, window) if is_sampled else '',
        ranking_metrics._tally_ctes(plan),
        ranking_metrics._window_tally_cte(),
        ranking_metrics._volume_ctes(window, plan.surface) if 'rm_compared_volumes' in wanted else '',
        ranking_metrics._means_cte(plan, 'rm_ranker_means', averaged, 'rm_stored') if 'rm_ranker_means' in wanted or stores_coverage else '',
        ranking_metrics._lacking_column_ctes(plan, query_daily, window) if 'rm_lacking_columns' in wanted else '',
        ranking_metrics._experiment_health_ctes(experiments, window) if 'rm_experiment_health' in wanted else '',
        ranking_metrics._judgment_tally_ctes(plan) if reads_judgments else '',
        ranking_metrics._answer_ctes(plan) if 'rm_ranker_answers' in wanted else '',
        ranking_metrics._coverage_ctes(plan, telling.judged, stores_coverage) if has_coverage else '',
        ranking_metrics._tie_ctes(plan, telling.quality) if has_ties else '',
    ]) %}
{% endmacro %}


{# For each ranker, the means and the units of `scores` as the summary counts them. `steps` are the CTEs that make the scores. #}
{% macro _means_cte(plan, name, metrics, scores, steps=[]) %}
    {%- set study, columns = ranking_metrics._model_study(plan, metrics=metrics), ['ranker'] %}
    {%- for metric in metrics %}
        {%- set number = loop.index %}
        {%- for figure, formula in {
            'mean': 'sum(sum_{m}) / nullif(sum(weight_{m}), 0)',
            'units': 'count(case when weight_{m} > 0 then 1 end)',
            'effective_units': 'coalesce(' ~ ranking_metrics._effective_units('sum(weight_{m})', 'sum(weight_{m} * weight_{m})') ~ ', 0)',
        }.items() %}
            {%- do columns.append(formula.format(m=number) ~ ' as ' ~ metric.column ~ '_' ~ figure) %}
        {%- endfor %}
    {%- endfor %}
    {%- do return(ranking_metrics._nested_cte(
        name, 'A ranker, with its means and its units.',
        steps + [ranking_metrics._list_rows_cte(study, scores), ranking_metrics._unit_sum_ctes(study)],
        'select\n    ' ~ ranking_metrics._lines(columns, 4) ~ '\nfrom rm_unit_sums\ngroup by ranker'
    )) %}
{% endmacro %}


{#
    A CTE with steps of its own, so that the stages of scoring and statistics can be used more than once in a statement.
    Their names must not be used outside it: Spark refuses to shadow one.
#}
{% macro _nested_cte(name, about, ctes, select) %}
{%- call ranking_metrics._cte(name, about) %}
{{ ranking_metrics._with(ctes) ~ '\n\n' if ctes }}{{ select | trim }}
{% endcall -%}
{% endmacro %}
