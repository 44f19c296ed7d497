{# A plan is one call's settings, checked and complete. Every scoring stage takes it as its argument. #}

{% macro _plan(results, metrics, columns, judgments, judgment_columns, segments, options, is_model=false) %}
    {% set has_judgments = judgments is not none %}
    {% set parsed_metrics = ranking_metrics._metrics(metrics, has_judgments) %}
    {% set plan = {
        'results': ranking_metrics._relation('results', results),
        'judgments': ranking_metrics._relation('judgments', judgments) if has_judgments else none,
        'has_judgments': has_judgments,
        'metrics': parsed_metrics,
        'roles': ranking_metrics._result_roles(columns, has_judgments, is_model),
        'judgment_roles': ranking_metrics._judgment_roles(judgment_columns) if has_judgments else {},
        'segments': ranking_metrics._segments(segments, parsed_metrics),
        'options': ranking_metrics._options(options),
        'is_model': is_model,
    } %}

    {% if judgment_columns and not has_judgments %}
        {% do ranking_metrics._fail('judgment_columns is set, but judgments is not. Name the relation that holds them.') %}
    {% elif plan.options.population == 'judgments' and not has_judgments %}
        {% do ranking_metrics._refuse('population', 'judgments', "'results' when no judgments are given") %}
    {% elif 'query_date' in plan.judgment_roles and 'query_date' not in plan.roles %}
        {% do ranking_metrics._fail('judgment_columns maps query_date, so columns must map query_date too.') %}
    {% elif plan.options.repeated_docs == 'collapse' and 'doc_id' not in plan.roles %}
        {% do ranking_metrics._fail("repeated_docs is 'collapse', so columns must map doc_id: repeats are found by it.") %}
    {% elif 'is_relevant' in plan.roles and plan.options.min_grade is not none and not 0 < plan.options.min_grade <= 1 %}
        {% do ranking_metrics._refuse(
            'min_grade', plan.options.min_grade, 'above 0 and at most 1 with is_relevant, which is 0 or 1. For grades, map grade in columns'
        ) %}
    {% endif %}
    {% do return(plan) %}
{% endmacro %}


{#
    Adds what only SQL generation needs. A known type spares a cast or a check that the type itself settles;
    with unknown types the numbers are the same, except that whole scores beyond 2^53 are compared as doubles.

    list_keys       the columns that identify a list
    attributes      the columns that must be constant within a list, and what to call them in a problem
    label_keys      the columns that judgments attach to
    text_ids        the id roles that are compared with the judgments as text
    row_filter, judgment_filter
                    conditions on the inputs, which a scheduled run sets to read only some days
#}
{% macro _prepare(plan) %}
    {% set roles = plan.roles %}
    {% set types = ranking_metrics._inspect_roles(plan.results, 'columns', roles, plan.segments) %}
    {% set judgment_types = {} if not plan.has_judgments
        else ranking_metrics._inspect_roles(plan.judgments, 'judgment_columns', plan.judgment_roles) %}
    {% set key_column = 'query_key' if 'query_key' in roles else 'query_id' %}

    {% set attributes = {} %}
    {% for role in ['query_key', 'unit', 'weight'] if role in roles %}
        {% do attributes.update({role: role}) %}
    {% endfor %}
    {% for name in plan.segments %}
        {% do attributes.update({'segment_' ~ name: 'the segment ' ~ name}) %}
    {% endfor %}

    {% set text_ids = [] %}
    {% for role, column in [('query_key', key_column), ('doc_id', 'doc_id')] %}
        {% if role not in judgment_types or judgment_types[role] != types.get(column) or judgment_types[role] in ('date', 'timestamp') %}
            {% do text_ids.append(role) %}
        {% endif %}
    {% endfor %}

    {% set min_grade = plan.options.min_grade %}
    {% do plan.update({
        'sql': ranking_metrics._dialect(),
        'types': types,
        'judgment_types': judgment_types,
        'list_keys': ['query_date', 'ranker', 'query_id'] | select('in', roles) | list,
        'nullable_keys': [] if plan.is_model else ['query_date'],
        'attributes': attributes,
        'key_column': key_column,
        'label_keys': (['query_date'] if 'query_date' in plan.judgment_roles else []) + ['query_key'],
        'text_ids': text_ids,
        'relevant': 'grade > 0' if min_grade is none else 'grade >= ' ~ min_grade,
        'row_filter': none,
        'judgment_filter': none,
    }) %}
    {% do plan.update(ranking_metrics._plan_sums(plan)) %}
    {% do return(plan) %}
{% endmacro %}
