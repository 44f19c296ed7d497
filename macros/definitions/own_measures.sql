{#
    A user's own measures, such as revenue or latency. Each becomes an entry like those of metric_names.sql, of the family `own`,
    so that every table and gate treats it as one more metric.
#}

{# The measures that scoring computes: a mapping of name to its `sql`, and optionally its `label`, `direction` and `total`. #}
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
        {% set total = ranking_metrics._is_total(sql) if entry.get('total') is none
            else ranking_metrics._one_of("total of the measure '" ~ name ~ "'", entry.total, [true, false]) %}
        {% do measures.append(dict(
            measure,
            total=total,
            sql=ranking_metrics._with_empty_sums_as_zero(sql | trim) if total else sql | trim,
            formula=('coalesce(own_{0}, 0)' if total else 'own_{0}').format(measure.name),
            words=sql | trim ~ ", over the list's rows" ~ ('; 0 if there is nothing to add up.' if total else '.'),
        )) %}
    {% endfor %}
    {% do return(measures) %}
{% endmacro %}


{# The SQL without spaces and types, and with # for each sum or count. #}
{% macro _outline(sql) %}
    {% set marked = modules.re.sub(ranking_metrics._call_pattern('sum|count'), '#', sql | lower) %}
    {% do return(modules.re.sub('(?:::|\\bas\\s)[a-z ]+[0-9]*(?:\\([0-9, ]*\\))?', '', marked).split() | join) %}
{% endmacro %}


{# Whether the SQL only adds up: sums and counts, which may be added, scaled, cast, rounded or capped, but divide nothing. #}
{% macro _is_total(sql) %}
    {% set outline = ranking_metrics._outline(sql) %}
    {% do return('#' in outline and modules.re.search('^(?:(?:coalesce|least|round|cast)?\\(|[-+*,.0-9#)]|/[0-9.])*$', outline) is not none) %}
{% endmacro %}


{# A null total becomes 0 at the end, which is too late for a sum that is part of more: on most engines, least(null, 500) is 500. #}
{% macro _with_empty_sums_as_zero(sql) %}
    {% set sum = ranking_metrics._call_pattern('sum') %}
    {% set is_alone = modules.re.search('^(?:(?:coalesce|round|cast)?\\(|[0-9.*])*#[0-9.,*/)]*$', ranking_metrics._outline(sql)) %}
    {% do return(sql if is_alone else modules.re.sub('(?i)(?<!coalesce\\()(' ~ sum ~ ')', 'coalesce(\\1, 0)', sql)) %}
{% endmacro %}


{# Matches a call of one of the aggregates `names`, with its filter. Parentheses may be nested eight deep. #}
{% macro _call_pattern(names) %}
    {% set level = "\\((?:[^()']|'[^']*'" %}
    {% set arguments = ([level] * 8) | join('|') ~ ')*\\)' * 8 %}
    {% do return('\\b(?:' ~ names ~ ')\\s*' ~ arguments ~ '(?:\\s*filter\\s*' ~ arguments ~ ')?') %}
{% endmacro %}


{# The SQL that reads a metric's column of query_daily. Lists that were stored before a measure was a total have null for 0. #}
{% macro _stored_value(metric) %}
    {% set was_scored = ranking_metrics._one_line(dbt.position("'," ~ metric.column ~ ",'", '_metrics')) ~ ' > 0' %}
    {% do return(
        'coalesce(' ~ metric.column ~ ", case when status <> 'invalid' and " ~ was_scored ~ ' then 0 end)' if metric.get('total') else metric.column
    ) %}
{% endmacro %}


{# The measures that the scores already hold: a list of columns, or a mapping as above, whose `sql` and `total` then play no part. #}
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
        {% do ranking_metrics._refuse('the definition' ~ of, given, 'a mapping of sql, label, direction and total') %}
    {% endif %}
    {% do ranking_metrics._known_names('setting' ~ of ~ ':', entry, ['sql', 'label', 'direction', 'total']) %}
    {% do return({
        'family': 'own', 'k': none, 'name': name | lower, 'column': ranking_metrics._column_name(name | lower),
        'label': (entry.get('label') or name) | string, 'bounds': [none, none], 'unlabelled': true,
        'direction': ranking_metrics._one_of('direction' ~ of, entry.get('direction') or 'higher', ['higher', 'lower']),
    }) %}
{% endmacro %}


{% macro _is_metric_name(name) %}
    {% do return(ranking_metrics._metric_name(name).partition('@')[0] in ranking_metrics._metric_definitions()) %}
{% endmacro %}


{% macro _own_measures(metrics) %}
    {% do return(metrics | selectattr('family', 'equalto', 'own') | list) %}
{% endmacro %}


{% macro _refuse_measure_sql(name, sql) %}
    {% do ranking_metrics._refuse("sql of the measure '" ~ name ~ "'", sql, "an aggregate over a list's rows, such as sum(amount) or max(latency_ms)") %}
{% endmacro %}
