{#
    A user's own measures, such as revenue or latency. Each becomes an entry like those of metric_names.sql, of the family `own`,
    so that every table and gate treats it as one more metric.
#}

{# The measures that scoring computes: a mapping of name to its `sql`, and optionally its `label` and `direction`. #}
{% macro _defined_measures(given) %}
    {% if given is not none and given is not mapping %}
        {% do ranking_metrics._refuse('measures', given, "a mapping such as {revenue: {sql: 'sum(amount)'}}") %}
    {% endif %}
    {% set measures = [] %}
    {% for name, entry in (given or {}).items() %}
        {% set measure = ranking_metrics._own_measure(name, entry) %}
        {% set sql = entry.get('sql') if entry else none %}
        {% if measure.name in ranking_metrics._reserved_columns() or measure.name in measures | map(attribute='name') | list
            or measure.column != measure.name or ranking_metrics._is_metric_name(measure.name.split('_at_')[0]) %}
            {% do ranking_metrics._fail("the measure name '" ~ name ~ "' is taken. Give it another, such as my_" ~ measure.name ~ '.') %}
        {% elif sql is not string or '(' not in sql or modules.re.search('\\)\\s*over\\b', sql | lower) %}
            {% do ranking_metrics._refuse_measure_sql(name, sql) %}
        {% endif %}
        {% do measures.append(dict(measure, sql=sql | trim, formula='own_' ~ measure.name, words=sql | trim ~ ", over the list's rows.")) %}
    {% endfor %}
    {% do return(measures) %}
{% endmacro %}


{# The measures that the scores already hold: a list of columns, or a mapping as above, whose `sql` then plays no part. #}
{% macro _column_measures(given) %}
    {% set measures = {} %}
    {% for name in (given if given is mapping else ranking_metrics._names('measures', given or [])) %}
        {% do measures.update({name | lower: ranking_metrics._own_measure(name, given[name] if given is mapping else none)}) %}
    {% endfor %}
    {% do return(measures.values() | list) %}
{% endmacro %}


{% macro _own_measure(name, given) %}
    {% set of, entry = " of the measure '" ~ name ~ "'", given or {} %}
    {% if name is not string or not modules.re.fullmatch('[A-Za-z][A-Za-z0-9_]{0,39}', name) %}
        {% do ranking_metrics._refuse("a measure's name", name, 'up to 40 letters, digits and underscores, starting with a letter') %}
    {% elif entry is not mapping %}
        {% do ranking_metrics._refuse('the definition' ~ of, given, 'a mapping of sql, label and direction') %}
    {% endif %}
    {% do ranking_metrics._known_names('setting' ~ of ~ ':', entry, ['sql', 'label', 'direction']) %}
    {% do return({
        'family': 'own', 'k': none, 'name': name | lower, 'column': ranking_metrics._column_name(name | lower),
        'label': (entry.get('label') or name) | string, 'bounds': [none, none], 'unlabelled': true,
        'direction': ranking_metrics._one_of('direction' ~ of, entry.get('direction') or 'higher', ['higher', 'lower']),
    }) %}
{% endmacro %}


{% macro _is_metric_name(name) %}
    {% do return(ranking_metrics._metric_name(name).partition('@')[0] in ranking_metrics._metric_catalog()) %}
{% endmacro %}


{% macro _own_measures(metrics) %}
    {% do return(metrics | selectattr('family', 'equalto', 'own') | list) %}
{% endmacro %}


{% macro _refuse_measure_sql(name, sql) %}
    {% do ranking_metrics._refuse("sql of the measure '" ~ name ~ "'", sql, "an aggregate over a list's rows, such as sum(amount) or max(latency_ms)") %}
{% endmacro %}
