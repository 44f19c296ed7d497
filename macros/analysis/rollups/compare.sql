{% macro compare(scores, baseline=none, metrics=none, group_by=[], design='paired', average_over='list', resamples=1000, confidence=0.95, seed=0, measures=none) %}
    {% set study = ranking_metrics._as_comparison(
        ranking_metrics._call_study(scores, metrics, measures, group_by, average_over, resamples, confidence, seed, kwargs), baseline, design
    ) %}
    {% do ranking_metrics._group_names(group_by, ['n_lists', 'n_baseline_lists', 'n_looks', 'reason']) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}

    {% set study, dated = ranking_metrics._with_list_units(study, scores), ranking_metrics._checked_scores(study, scores) %}
    {% do return(ranking_metrics._statement(ranking_metrics._comparison_ctes(study, dated), 'select * from rm_comparison')) %}
{% endmacro %}


{# The best ranker is picked by the same data that tests it, so the pairs that this leaves out still count in their family. #}
{% macro _as_comparison(study, baseline, design) %}
    {% if baseline is not none and (baseline is not string and baseline is not number or baseline == '') %}
        {% do ranking_metrics._refuse('baseline', baseline, 'the name of a ranker') %}
    {% endif %}
    {% set left_out = 'case when n_rankers > ' ~ ranking_metrics._most_rankers() ~ ' then ' ~ study.sql.double.format('n_rankers') ~ ' / 2 - 1 else 0 end' %}
    {% do return(dict(
        study,
        baseline=none if baseline is none else baseline | string,
        cell=(['n_rankers'] if baseline is none else []) + ['baseline'] + study.cell,
        untested=left_out if baseline is none else none,
        design=ranking_metrics._one_of('design', design, ['paired', 'unpaired']),
        by_day=true,
        answered=ranking_metrics._is_answer() if design == 'paired' else none,
        either_may_skip=baseline is none,
        counts={'n_invalid': "status = 'invalid'", 'n_apart': 'shares_days = 0'}
    )) %}
{% endmacro %}


{# A list that could have a score. Nobody need answer a key without labels, unless those count as 0. #}
{% macro _is_answer() %}
    {% do return("item is not null and weight > 0 and status <> 'invalid' and (status <> 'unjudged' or measure_1 is not null)") %}
{% endmacro %}


{# From the scores to rm_comparison. #}
{% macro _comparison_ctes(study, scores, runs_from=none) %}
    {% set sql, found, is_paired = study.sql, ranking_metrics._found, study.design == 'paired' %}
    {% set comparison %}
{% call ranking_metrics._cte('rm_comparison', 'A ranker against a baseline, for a group and a metric.') %}
    select
        {{ found(study, 'baseline') }} as baseline,
        {{ ranking_metrics._lines(ranking_metrics._subject_columns(study) + ranking_metrics._direction_column(study)) }},
        {%- for name, column in [('baseline_value', 'base_mean'), ('value', 'mean'), ('delta', 'estimate')] %}
        {{ found(study, column) }} as {{ name }},
        {%- endfor %}
        {%- for name in ['ci_low', 'ci_high', 'p_value', 'p_adjusted', 'verdict'] %}
        {{ found(study, name) }} as {{ name }},
        {%- endfor %}
        {%- for name in ['n_pairs', 'n_unmatched', 'wins', 'ties', 'losses', 'n_missing'] %}
        {{ sql.integer.format(found(study, name) if is_paired else 'null') }} as {{ name }},
        {%- endfor %}
        {{ sql.integer.format('found.n_invalid') }} as n_invalid,
        {{ sql.integer.format(found(study, 'n_lists')) }} as n_lists,
        {{ sql.integer.format(found(study, 'base_n_lists')) }} as n_baseline_lists,
        {{ sql.integer.format(found(study, 'n_units')) }} as n_units,
        {{ sql.integer.format(found(study, 'n_units' if is_paired else 'base_n_units')) }} as n_baseline_units,
        found.min_detectable_delta,
        {{ sql.text.format("'" ~ study.design ~ "'") }} as design,
        {{ sql.integer.format(ranking_metrics._n_looks(study)) }} as n_looks,
        {{ ranking_metrics._first_reason(ranking_metrics._side_reasons(study)) }} as reason
    from rm_found as found
{% endcall %}
    {% endset %}
    {% set counts = dict(study.counts, n_lists="is_baseline = 0 and status <> 'invalid'", base_n_lists="is_baseline = 1 and status <> 'invalid'") %}
    {% do return([ranking_metrics._side_ctes(study, scores, runs_from)] + ranking_metrics._found_ctes(dict(study, counts=counts)) + [comparison]) %}
{% endmacro %}
