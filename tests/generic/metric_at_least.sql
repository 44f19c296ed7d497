{% test metric_at_least(model, metric, threshold, strict=false, segment=none, segment_value=none, rankers=none, direction=none) %}
    {% set columns = ranking_metrics._gate_columns(model) %}
    {% set measure = ranking_metrics._gate_measure(metric, direction, columns) %}
    {% set threshold = ranking_metrics._number('threshold', threshold if threshold is defined else none) %}
    {% set low, high = ('ci_low', 'ci_high') if ranking_metrics._one_of('strict', strict, [true, false]) else ('value', 'value') %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}

    {% set can_inspect = columns | length > 0 %}
    {% set is_scores, counts = 'status' in columns and 'metric' not in columns, ['n_queries', 'n_unjudged', 'n_no_relevant'] %}
    {% set counts = counts | select('in', columns) | list if columns and not is_scores else counts %}
    {% set tested_columns, n_valid = columns, counts | join(' + ') ~ (' - n_no_results' if 'n_no_results' in columns else '') %}
    {% if is_scores %}
        {% set groups = [segment] if segment else [] %}
        {% set rows = ranking_metrics.summarize(model, group_by=groups, **measure.arguments) %}
        {% set columns = ['ranker'] + groups | map('lower') | list + ['metric'] %}
    {% elif columns and 'n_queries' not in columns %}
        {% do ranking_metrics._fail('metric_at_least needs a summary or scores, but ' ~ model ~ ' has neither an n_queries nor a status column.') %}
    {% else %}
        {% set rows = 'select * from ' ~ model %}
    {% endif %}

    {% set rankers, noise = ranking_metrics._as_list(rankers), ranking_metrics._rounding_noise() %}
    {% do return(ranking_metrics._gate(
        'metric_at_least', rows, ranking_metrics._gate_filter(columns, measure.name, segment, segment_value, rankers), rankers,
        ranking_metrics._from_zero_failures(model, tested_columns, ['ranker'], [n_valid]) + ranking_metrics._unmatched_failures(['value']) + [
            ranking_metrics._mostly_invalid_failure(counts),
        ] + ranking_metrics._if_direction(measure, 'higher', [
            (low ~ ' is null', 'Too few lists could be scored to give ' ~ low ~ '.'),
            (low ~ ' < ' ~ threshold ~ ' - ' ~ noise, low ~ ' is below the threshold of ' ~ threshold ~ '.'),
        ]) + ranking_metrics._if_direction(measure, 'lower', [
            (high ~ ' is null', 'Too few lists could be scored to give ' ~ high ~ '.'),
            (high ~ ' > ' ~ threshold ~ ' + ' ~ noise, high ~ ' is above the threshold of ' ~ threshold ~ '.'),
        ]),
        ['ranker'] + ranking_metrics._gate_groups(columns) + ['metric', 'value', 'ci_low', 'ci_high', 'n_queries', 'n_invalid'],
        can_inspect,
    )) %}
{% endtest %}
