{% test no_regression(
    model, metric=none, margin=0, strict=false, segment=none, segment_value=none, rankers=none,
    max_invalid_lists=0, max_missing_keys=0, baseline=none, design=none, min_units=2, experiment=none, direction=none
) %}
    {% if metric is none and experiment is none %}
        {% do ranking_metrics._refuse('metric', none, "a metric's name. Only with experiment can it be left out") %}
    {% endif %}
    {% set columns = ranking_metrics._gate_columns(model) %}
    {% set measure = {'name': none, 'direction': none} if metric is none else ranking_metrics._gate_measure(metric, direction, columns) %}
    {% set margin = ranking_metrics._number('margin', margin) %}
    {% if margin < 0 %}
        {% do ranking_metrics._refuse('margin', margin, 'the loss that is tolerated, 0 or more') %}
    {% endif %}
    {% set strict = ranking_metrics._one_of('strict', strict, [true, false]) %}
    {% set max_invalid_lists = ranking_metrics._whole_number('max_invalid_lists', max_invalid_lists, 0, 10 ** 15) %}
    {% set max_missing_keys = ranking_metrics._whole_number('max_missing_keys', max_missing_keys, 0, 10 ** 15) %}
    {% set min_units = ranking_metrics._whole_number('min_units', min_units, 2, 10 ** 15) %}
    {% if design is not none %}
        {% do ranking_metrics._one_of('design', design, ['paired', 'unpaired']) %}
    {% endif %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}

    {% set can_inspect = columns | length > 0 %}
    {% set is_experiment, tested_columns = experiment is not none, columns %}
    {% set is_scores = baseline is not none and 'verdict' not in columns %}
    {% if columns and is_experiment != ('srm_p' in columns and 'is_deciding' in columns) %}
        {% do ranking_metrics._fail(
            'no_regression was given an experiment, but ' ~ model ~ ' is not a table of experiments.' if is_experiment
            else model ~ ' is a table of experiments, so no_regression needs experiment: the name of the one to check.'
        ) %}
    {% elif is_experiment %}
        {% set rows = ranking_metrics._select_experiment_rows(model) %}
        {% set columns = ['ranker', 'experiment', 'segment', 'segment_value', 'metric'] %}
    {% elif is_scores %}
        {% set groups = [segment] if segment else [] %}
        {% set rows = ranking_metrics.compare(model, baseline=baseline, group_by=groups, design=design or 'paired', **measure.arguments) %}
        {% set columns = ['ranker'] + groups | map('lower') | list + ['metric'] %}
    {% elif columns and 'verdict' not in columns %}
        {% do ranking_metrics._fail(
            'no_regression needs a comparison, but ' ~ model ~ ' has no verdict column. To run it on scores, give it a baseline.'
        ) %}
    {% else %}
        {% set rows = 'select * from ' ~ model %}
    {% endif %}

    {# The output of `corrected` counts no lists, and has at least one for each unit. #}
    {% set n_valid = ['n_lists', 'n_baseline_lists'] if 'n_lists' in tested_columns or is_scores else ['n_units', 'n_baseline_units'] %}
    {% set from_zero = ranking_metrics._from_zero_failures(model, tested_columns, ['ranker', 'baseline'], n_valid, max_invalid_lists) %}
    {% set rankers, not_shown = ranking_metrics._as_list(rankers), 'Not shown to be within the margin of ' ~ margin ~ ' of the baseline.' %}
    {% set allowed = '(' ~ margin ~ ' + ' ~ ranking_metrics._rounding_noise() ~ ')' %}
    {% set filter = ranking_metrics._gate_filter(columns, measure.name, segment, segment_value, rankers)
        ~ (' and experiment = ' ~ ranking_metrics._text(experiment) if is_experiment else '')
        ~ ('' if baseline is none else ' and baseline = ' ~ ranking_metrics._text(baseline))
        ~ ('' if design is none else ' and design = ' ~ ranking_metrics._text(design)) %}
    {% do return(ranking_metrics._gate(
        'no_regression', rows, filter, rankers,
        from_zero + ([
            ("verdict = 'invalid'", 'The experiment is invalid, so no result can be trusted. Fix the split, or the logging if its reason says so.'),
            ('broken_guardrail is not null', 'A guardrail is worse than the baseline by more than its margin.'),
        ] if is_experiment else []) + [
            ("design = 'paired' and n_invalid > " ~ max_invalid_lists, 'Invalid lists are missing from the comparison. Mend them, or raise max_invalid_lists.'),
            ranking_metrics._mostly_invalid_failure(n_valid),
            ('n_missing > ' ~ max_missing_keys, 'The ranker has no score for keys that the baseline answered. Run them, or raise max_missing_keys.'),
            ('p_value is null or least(n_units, n_baseline_units) < ' ~ min_units, 'There are too few units on one side to compare.'),
            ("verdict = 'invalid'", 'The ranker lacks so many keys that the rest give no verdict. Run them.'),
            ("verdict = 'worse' and abs(delta) > " ~ allowed, 'Significantly worse than the baseline, by more than the margin of ' ~ margin ~ '.'),
        ] + ranking_metrics._unmatched_failures(['value', 'baseline_value']) + (ranking_metrics._if_direction(measure, 'higher', [
            ('value = 0 and baseline_value = 0', 'Both rankers score 0, which shows nothing. Check the labels and the ids that they are matched by.'),
            ('ci_low is null or ci_low < -' ~ allowed, not_shown),
        ]) + ranking_metrics._if_direction(measure, 'lower', [('ci_high is null or ci_high > ' ~ allowed, not_shown)]) if strict else [])
        + ([('open_guardrail is not null', 'A guardrail is not shown to be within its margin.')] if strict and is_experiment else []),
        ['ranker', 'baseline'] + ranking_metrics._gate_groups(columns) + [
            'metric', 'baseline_value', 'value', 'delta', 'ci_low', 'ci_high', 'p_adjusted', 'n_units', 'n_missing', 'n_invalid'
        ] + (['broken_guardrail', 'open_guardrail'] if is_experiment else []),
        can_inspect,
    )) %}
{% endtest %}
