{% macro compare(scores, baseline=none, metrics=none, group_by=[], design='paired', average_over='list', resamples=1000, confidence=0.95, seed=0, measures=none) %}
    {% set study = ranking_metrics._as_comparison(
        ranking_metrics._call_study(scores, metrics, measures, group_by, average_over, resamples, confidence, seed, kwargs), baseline, design
    ) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}

    {% set columns = ranking_metrics._inspect_scores(study, scores) %}
    {% set study = dict(study, by_day=study.by_day and (columns is none or 'query_date' in columns)) %}
    {% set dated = '(' ~ study.sql.with_optional_date.format(scores) ~ ') as scores' if study.by_day and columns is none else scores %}
    {% do return(ranking_metrics._statement(ranking_metrics._comparison_ctes(study, dated), 'select * from rm_comparison')) %}
{% endmacro %}


{% macro _as_comparison(study, baseline, design) %}
    {% if baseline is not string and baseline is not number or baseline == '' %}
        {% do ranking_metrics._refuse('baseline', baseline, 'the name of a ranker') %}
    {% endif %}
    {% do return(dict(
        study,
        baseline=baseline | string,
        design=ranking_metrics._one_of('design', design, ['paired', 'unpaired']),
        by_day=design == 'unpaired',
        counts={'n_invalid': "status = 'invalid' and baseline_ran = 1"}
    )) %}
{% endmacro %}


{# From the scores to rm_comparison. #}
{% macro _comparison_ctes(study, scores, runs_from=none) %}
    {% set sql, is_paired = study.sql, study.design == 'paired' %}
    {% set comparison %}
{% call ranking_metrics._cte('rm_comparison', 'A ranker against the baseline, for a group and a metric.') %}
    select
        {{ sql.text.format(ranking_metrics._text(study.baseline)) }} as baseline,
        {{ ranking_metrics._lines(ranking_metrics._subject_columns(study) + ranking_metrics._direction_column(study)) }},
        found.base_mean as baseline_value,
        found.mean as value,
        found.estimate as delta,
        {{ ranking_metrics._lines(ranking_metrics._each('found.{0}', ['ci_low', 'ci_high', 'p_value', 'p_adjusted', 'verdict'])) }},
        {%- for name in ranking_metrics._pair_counts() %}
        {{ sql.integer.format('found.' ~ name if is_paired else 'null') }} as {{ name }},
        {%- endfor %}
        {{ sql.integer.format('found.n_invalid') }} as n_invalid,
        {{ sql.integer.format('found.n_units') }} as n_units,
        {{ sql.integer.format('found.n_units' if is_paired else 'found.base_n_units') }} as n_baseline_units,
        found.min_detectable_delta,
        {{ sql.text.format("'" ~ study.design ~ "'") }} as design
    from rm_verdicts as found
{% endcall %}
    {% endset %}
    {% do return(
        [ranking_metrics._side_ctes(study, scores, runs_from)] + ranking_metrics._inference_ctes(study)
        + [ranking_metrics._verdict_ctes(study), comparison]
    ) %}
{% endmacro %}
