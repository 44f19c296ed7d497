{#
    The metric that a gate is about: its `name`, its `direction`, and the `arguments` that ask summarize or compare for it.

    The direction of a user's own measure is none where the tested rows have it in a column. Otherwise it comes from the test's
    argument or, for the package's own tables, the var `measures`. It is never guessed: a wrong guess would pass what should fail.
#}
{% macro _gate_measure(metric, direction, columns) %}
    {% if metric is not string or '@' in metric or ranking_metrics._is_metric_name(metric) %}
        {% do return(dict(ranking_metrics._metrics([metric])[0], arguments={'metrics': [metric]})) %}
    {% endif %}
    {% set given = ranking_metrics._setting('measures', none) if execute and ranking_metrics._tests_own_table() else none %}
    {% set defined = ranking_metrics._column_measures(given) | selectattr('name', 'equalto', metric | lower) | list %}
    {% set known = direction or (defined[0].direction if defined else none) %}
    {% set measure = ranking_metrics._own_measure(metric, {'direction': known}) %}
    {% set is_in_rows = 'direction' in columns and 'metric_label' in columns and columns.index('direction') > columns.index('metric_label') %}
    {% if not known and not is_in_rows and execute and (columns or flags.WHICH in ('test', 'build')) %}
        {% do ranking_metrics._fail(
            "unknown metric '" ~ metric ~ "'. Allowed, with a cutoff as in ap@10: " ~ ranking_metrics._metric_definitions() | join(', ')
            ~ '. If it is a measure of your own, give the test its direction: higher or lower.'
        ) %}
    {% endif %}
    {% do return({
        'name': measure.name,
        'direction': none if is_in_rows else measure.direction,
        'arguments': {'metrics': [], 'measures': {metric: {'direction': measure.direction}}},
    }) %}
{% endmacro %}


{# Whether the current test reads one of the package's models, or a view of one. #}
{% macro _tests_own_table() %}
    {% set ids = model.depends_on.nodes | list %}
    {% for id in model.depends_on.nodes if id in graph.nodes %}
        {% do ids.extend(graph.nodes[id].depends_on.get('nodes', [])) %}
    {% endfor %}
    {% for id in ids if id.startswith('model.ranking_metrics.') %}
        {% do return(true) %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{# The failures, as _gate takes them, that hold only for a measure with the given direction. #}
{% macro _if_direction(measure, direction, failures) %}
    {% set kept = [] %}
    {% for condition, words in failures if measure.direction in (direction, none) %}
        {% do kept.append((condition if measure.direction else "direction = '" ~ direction ~ "' and (" ~ condition ~ ')', words)) %}
    {% endfor %}
    {% do return(kept) %}
{% endmacro %}


{#
    The failure, as a list of one pair for _gate, of a metric that no result earned anything on. Ids that match no judgment give
    that, and any ranker then ties with it or beats it. `means` are the columns that hold each side's mean.
#}
{% macro _unmatched_failures(means) %}
    {% set labelled = [] %}
    {% for family, entry in ranking_metrics._metric_definitions().items() if not entry.get('unlabelled') %}
        {% do labelled.append("'" ~ family ~ "'") %}
    {% endfor %}
    {% do return([(
        "(metric like '%@%' or metric in (" ~ labelled | join(', ') ~ ')) and ('
            ~ ranking_metrics._each('max({0}) over (partition by ranker) = 0', means) | join(' or ') ~ ')',
        'A ranker scores 0 on every list, so none of its results may match a label. Check the labels and the ids that they are matched by.',
    )]) %}
{% endmacro %}
