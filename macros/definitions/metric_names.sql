{# From names such as 'MAP@10' to definitions entries with a cutoff, a column and a label. #}

{# The metrics that were asked for, followed by a user's own measures. #}
{% macro _metrics(given, has_judgments=false, measures=[]) %}
    {% set defaults = ['ap@10', 'rr@10', 'ndcg@10', 'precision@10', 'hit@10'] + (['recall@10', 'judged@10'] if has_judgments else []) %}
    {% set names = defaults if given is none else ranking_metrics._names('metrics', given) %}
    {% if not (names or measures) or (names + measures) | length > 100 %}
        {% do ranking_metrics._fail((names + measures) | length ~ ' metrics were given, but from 1 to 100 are allowed.') %}
    {% endif %}
    {% set definitions = ranking_metrics._metric_definitions() %}
    {% set metrics = {} %}
    {% for name in names %}
        {% set metric = ranking_metrics._metric(name, definitions) %}
        {% do metrics.setdefault(metric.name, metric) %}
    {% endfor %}
    {% for measure in measures if measure.name in metrics.values() | map(attribute='column') | list %}
        {% do ranking_metrics._fail("the measure '" ~ measure.name ~ "' is also one of the metrics. Leave one of the two out.") %}
    {% endfor %}
    {% do return(metrics.values() | list + measures) %}
{% endmacro %}


{# A name as the package spells it, whether or not it is a metric's. #}
{% macro _metric_name(given) %}
    {% set written, at, cutoff = (given | string | trim | lower).partition('@') %}
    {% do return({'map': 'ap', 'mrr': 'rr'}.get(written, written) ~ at ~ cutoff) %}
{% endmacro %}


{% macro _metric(given, definitions) %}
    {% set family, at, cutoff = ranking_metrics._metric_name(given).partition('@') %}
    {% if family not in definitions %}
        {% do ranking_metrics._fail(
            "unknown metric '" ~ given ~ "'. Allowed, with a cutoff as in ap@10: " ~ definitions | join(', ') ~ '.'
        ) %}
    {% endif %}
    {% set entry = definitions[family] %}
    {% if at and entry.cutoff == 'never' %}
        {% do ranking_metrics._fail("the metric '" ~ given ~ "' takes no cutoff. Write " ~ family ~ '.') %}
    {% elif not at and entry.cutoff == 'required' %}
        {% do ranking_metrics._fail("the metric '" ~ given ~ "' needs a cutoff, as in " ~ family ~ '@10.') %}
    {% endif %}

    {% set k = ranking_metrics._cutoff("the cutoff k of '" ~ given ~ "'", cutoff) if at else none %}
    {% do return(dict(
        entry,
        bounds=entry.get('bounds', [0, 1]),
        direction=entry.get('direction', 'higher'),
        family=family,
        k=k,
        name=family ~ ('@' ~ k if k else ''),
        column=family ~ ('_at_' ~ k if k else ''),
        label=entry.label ~ ('@' ~ k if k else ''),
        words=entry.words.format(k=k, top='the top ' ~ k if k else 'the list'),
    )) %}
{% endmacro %}


{# The metrics that say how good an order is: higher is better, and they follow the labels. #}
{% macro _quality_metrics(metrics) %}
    {% do return(metrics | rejectattr('unlabelled') | rejectattr('family', 'equalto', 'judged') | selectattr('direction', 'equalto', 'higher') | list) %}
{% endmacro %}


{% macro _cutoff(name, given) %}
    {% do return(ranking_metrics._whole_number(name, given, 1, 100000)) %}
{% endmacro %}
