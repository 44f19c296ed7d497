{# Scores under cheap labels are a proxy for those under trusted ones, and a query key is the unit (see statistics/proxies.sql). #}
{% macro corrected(scores, gold_scores=none, metrics=none, baseline=none, group_by=[], confidence=0.95, all_pairs=false) %}
    {% do ranking_metrics._known_names('argument', kwargs, ['scores', 'gold_scores', 'metrics', 'baseline', 'group_by', 'confidence', 'all_pairs']) %}
    {% if ranking_metrics._one_of('all_pairs', all_pairs, [true, false]) and baseline is not none %}
        {% do ranking_metrics._refuse('baseline', baseline, 'left out when all_pairs is true') %}
    {% endif %}
    {% set compares = all_pairs or baseline is not none %}
    {% do ranking_metrics._relation('gold_scores', gold_scores) %}
    {% do ranking_metrics._group_names(group_by, ['cheap_value', 'gold_value', 'cheap_delta', 'gold_delta', 'n_keys', 'n_gold_keys', 'reason']) %}
    {% set of_scores = ranking_metrics._call_study(scores, metrics, none, group_by, 'query_key', 0, confidence, 0, {}) %}
    {% set study = dict(
        ranking_metrics._as_comparison(of_scores, baseline, 'paired') if compares else of_scores,
        proxied=true,
        counts=dict({'n_invalid': 'n_invalid', 'n_apart': 'n_apart', 'n_unlabelled': 'has_unlabelled'}, **({
            'n_missing': 'case when answers = 0 and base_answers > 0 then 1 else 0 end',
            'n_extra': 'case when answers > 0 and base_answers = 0 then 1 else 0 end',
        } if compares else {})),
    ) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}

    {% set cheap, gold = ranking_metrics._checked_scores(study, scores), ranking_metrics._checked_scores(study, gold_scores) %}
    {% do return(ranking_metrics._statement(
        ranking_metrics._labelled_key_ctes(study, cheap, gold)
        + (ranking_metrics._found_ctes(study) if compares else ranking_metrics._inference_ctes(study)),
        ranking_metrics._select_corrected(study)
    )) %}
{% endmacro %}


{# A comparison has the columns that no_regression reads of any comparison. #}
{% macro _select_corrected(study) %}
    {%- set sql, is_paired = study.sql, study.design == 'paired' %}
    {%- set figures = {
        'baseline_value': 'base_mean', 'value': 'mean', 'delta': 'estimate', 'ci_low': 'ci_low', 'ci_high': 'ci_high',
        'p_value': 'p_value', 'p_adjusted': 'p_adjusted', 'verdict': 'verdict', 'min_detectable_delta': 'min_detectable_delta',
        'cheap_delta': 'proxy_estimate', 'gold_delta': 'sample_estimate',
    } if is_paired else {'value': 'mean', 'ci_low': 'ci_low', 'ci_high': 'ci_high'} %}
    {%- set counts = [('n_keys', 'n_population'), ('n_gold_keys', 'n_units'), ('n_invalid', 'n_invalid')]
        + ([('n_missing', 'n_missing'), ('n_units', 'n_units'), ('n_baseline_units', 'n_units')] if is_paired else []) %}
select
    {%- if is_paired %}
    {{ ranking_metrics._found(study, 'baseline') }} as baseline,
    {%- endif %}
    {{ ranking_metrics._lines(ranking_metrics._subject_columns(study), 4) }},
    {%- for name, column in dict(figures, cheap_value='proxy_mean', gold_value='sample_mean').items() %}
    {{ ranking_metrics._found(study, column) }} as {{ name }},
    {%- endfor %}
    {%- for name, column in counts %}
    {{ sql.integer.format(ranking_metrics._found(study, column)) }} as {{ name }},
    {%- endfor %}
    {%- if is_paired %}
    {{ sql.text.format("'paired'") }} as design,
    {%- endif %}
    {#- That the sides ran on different days comes last, as it leaves the row its figures. #}
    {%- set of_sides, own = (ranking_metrics._side_reasons(study) if is_paired else []), ranking_metrics._corrected_reasons() %}
    {{ ranking_metrics._first_reason(of_sides[:-1] + own + [of_sides[-1]] if is_paired else own) }} as reason
from {{ 'rm_found' if is_paired else 'rm_intervals' }} as found
{% endmacro %}


{# Why a row has no interval, or should be read with care. The last asks for a gap of four standard errors. #}
{% macro _corrected_reasons() %}
    {% do return([
        (
            'found.n_unlabelled > 0',
            'Most keys have a trusted score, and many find nothing relevant, as keys without labels would. Give the trusted labels as judgments, '
            ~ 'or score only the labelled keys. If all keys are labelled, there is nothing to correct: use the trusted scores as they are.',
        ),
        (
            "found.no_interval = 'small_sample'",
            'An interval needs ' ~ ranking_metrics._smallest_sample()
            ~ ' keys with a score under both kinds of labels, and there are {found.n_units:count}. Get trusted labels for more keys, drawn at random.',
        ),
        (
            "found.no_interval = 'tied_sample'",
            'The rankers tie on every trusted key, but the cheap labels show differences. Get trusted labels for more keys, drawn at random.',
        ),
        ('found.n_units = found.n_population', 'Every key has a trusted score, so nothing was corrected.'),
        (
            'found.n_gaps > 0',
            'The metric has no value for some keys, and the labels may decide which. So this is the result of the trusted keys alone.',
        ),
        (
            'found.proxy_variance > 0 and found.n_units < found.n_population and power(found.proxy_gap, 2) * found.n_units * found.n_population'
            ~ ' > 16 * found.proxy_variance * (found.n_population - found.n_units)',
            'Under the cheap labels, the trusted keys score very unlike the rest. If they were not drawn at random, this result does not hold.',
        ),
    ]) %}
{% endmacro %}
