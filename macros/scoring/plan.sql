{#
    A plan is all that one call or model was told, checked and complete. Every scoring stage takes one, and none changes it.
    A variant is a copy: dict(plan, row_filter=...), or _variant() if its sums must be worked out anew.

    From _plan, which needs no warehouse:

    results, judgments      the inputs; judgments may be none
    has_judgments           whether the labels come from them
    roles, judgment_roles   the SQL over each input, by role (definitions/roles.sql)
    unclaimed               for each input, the roles whose columns it is not yet known to lack (ignored_columns.sql)
    segments                the SQL over the results, by name
    metrics                 entries of definitions/metrics.sql, each with its family, k, name and column; then the own measures
    options                 every option of definitions/options.sql
    is_model                whether the scores are stored, and so need a date and the private columns
    surface                 whose vars a model reads; none for the package's own

    From _prepare, which looks at the inputs:

    sql                     the dialect
    types, judgment_types   the type family of each role and segment_<name>; empty if the input cannot be inspected
    list_keys               the columns that identify a list
    nullable_keys           those of them, query_id apart, that a join must match on null too
    attributes              the columns that must be constant within a list, and what a problem calls each
    row_columns             the columns that each row carries, apart from its position
    key_column              the column of the results that judgments attach to
    label_keys              the columns of the judgments that say which lists they apply to
    text_ids                the id roles that are compared with the judgments as text
    relevant                the condition on `grade` that makes a document relevant
    row_filter              a condition on the results; none unless a variant reads only some rows
    judgment_filter         the same for the judgments
    event_settings          set in the variant that query_daily stores: the settings of from_events that made the labels
    reads_few_days          set in the variant of a daily run, whose rows are a small part of the results
    sums                    the entries of definitions/sums.sql that the metrics need, each with its k, its column, and whether
                            it is `unrolled` (rank_masks.sql)
    formulas                each metric's SQL over those sums, by column
    windows                 the window columns that the sums read
    one_pass                whether the sums are taken over the input rows, in the scan that checks them;
                            a reader of rm_documents turns it off
#}
{% macro _plan(results, metrics, columns, judgments, judgment_columns, segments, options, measures=none, is_model=false, surface=none) %}
    {% set has_judgments = judgments is not none %}
    {% set parsed_metrics = ranking_metrics._metrics(metrics, has_judgments, ranking_metrics._defined_measures(measures)) %}
    {% set roles = ranking_metrics._result_roles(columns, has_judgments, is_model) %}
    {% set judgment_roles = ranking_metrics._judgment_roles(judgment_columns) if has_judgments else {} %}
    {% set plan = {
        'results': ranking_metrics._relation('results', results),
        'judgments': ranking_metrics._relation('judgments', judgments) if has_judgments else none,
        'has_judgments': has_judgments,
        'roles': roles,
        'judgment_roles': judgment_roles,
        'unclaimed': {
            'results': ranking_metrics._unclaimed_roles(['ranker', 'query_date', 'query_key'], columns, roles),
            'judgments': ranking_metrics._unclaimed_roles(['query_date', 'query_key'], judgment_columns, judgment_roles) if has_judgments else [],
        },
        'segments': ranking_metrics._segments(segments, parsed_metrics, roles),
        'metrics': parsed_metrics,
        'options': ranking_metrics._options(options),
        'is_model': is_model,
        'surface': surface,
    } %}

    {% set min_grade = plan.options.min_grade %}
    {% if judgment_columns and not has_judgments %}
        {% do ranking_metrics._fail('judgment_columns is set, but judgments is not. Name the relation that holds them.') %}
    {% elif plan.options.population == 'judgments' and not has_judgments %}
        {% do ranking_metrics._refuse('population', 'judgments', "'results' when no judgments are given") %}
    {% elif 'query_date' in plan.judgment_roles and 'query_date' not in plan.roles %}
        {% do ranking_metrics._fail('judgment_columns maps query_date, so columns must map query_date too.') %}
    {% elif plan.options.repeated_docs == 'collapse' and 'doc_id' not in plan.roles %}
        {% do ranking_metrics._fail("repeated_docs is 'collapse', so columns must map doc_id: repeats are found by it.") %}
    {% elif 'is_relevant' in plan.roles and min_grade is not none and (min_grade <= 0 or min_grade > 1) %}
        {% do ranking_metrics._refuse(
            'min_grade', min_grade, 'above 0 and at most 1 with is_relevant, which is 0 or 1. For grades, map grade in columns'
        ) %}
    {% elif 'is_relevant' in plan.roles and plan.options.max_grade < 1 %}
        {% do ranking_metrics._refuse('max_grade', plan.options.max_grade, 'at least 1 with is_relevant, which is 0 or 1') %}
    {% endif %}
    {% do return(plan) %}
{% endmacro %}


{#
    The plan with what writing SQL needs. A known type spares a cast or a check that the type itself settles.
    With unknown types the numbers are the same, except that whole scores beyond 2^53 are compared as doubles.
#}
{% macro _prepare(plan) %}
    {% for input, name in {'results': 'columns', 'judgments': 'judgment_columns'}.items() %}
        {% set setting = ranking_metrics._var_name(name, plan.surface) if plan.is_model else name %}
        {% do ranking_metrics._refuse_ignored_columns(plan[input], setting, plan.unclaimed[input]) %}
    {% endfor %}
    {% set types = ranking_metrics._inspect_roles(plan.results, 'columns', plan.roles, plan.segments) %}
    {% set judgment_types = {} if not plan.has_judgments
        else ranking_metrics._inspect_roles(plan.judgments, 'judgment_columns', plan.judgment_roles) %}
    {% do ranking_metrics._inspect_measures(plan) %}
    {% set key_column = 'query_key' if 'query_key' in plan.roles else 'query_id' %}

    {% set columns, attributes, text_ids = {'key': [], 'list': [], 'row': [], 'display': []}, {}, [] %}
    {% for role, entry in ranking_metrics._role_definitions().items() if role in plan.roles and entry.scope in columns %}
        {% do columns[entry.scope].append(entry.get('column', role)) %}
    {% endfor %}
    {% for column in columns['list'] %}
        {% do attributes.update({column: column}) %}
    {% endfor %}
    {% for name in plan.segments %}
        {% do attributes.update({'segment_' ~ name: 'the segment ' ~ name}) %}
    {% endfor %}
    {% for role, column in [('query_key', key_column), ('doc_id', 'doc_id')] %}
        {% set form = ranking_metrics._comparable_form(role, [
            ('columns', plan.results, plan.roles.get(column), types.get(column)),
            ('judgment_columns', plan.judgments, plan.judgment_roles.get(role), judgment_types.get(role)),
        ]) %}
        {% do text_ids.extend([role] if form != '{0}' or types[column] in ('date', 'timestamp') else []) %}
    {% endfor %}

    {% do return(ranking_metrics._variant(plan, {
        'sql': ranking_metrics._dialect(),
        'types': types,
        'judgment_types': judgment_types,
        'unclaimed': dict(plan.unclaimed, results=[]) if types else plan.unclaimed,
        'list_keys': columns['key'],
        'nullable_keys': [] if plan.is_model else ['query_date'],
        'attributes': attributes,
        'row_columns': columns['row'] + columns['display'],
        'key_column': key_column,
        'label_keys': (['query_date'] if 'query_date' in plan.judgment_roles else []) + ['query_key'],
        'text_ids': text_ids,
        'relevant': 'grade > 0' if plan.options.min_grade is none else 'grade >= ' ~ plan.options.min_grade,
        'row_filter': none,
        'judgment_filter': none,
    })) %}
{% endmacro %}


{# A prepared plan with `changes`, and with the sums that its metrics then need. #}
{% macro _variant(original, changes) %}
    {% set plan = dict(original, **changes) %}
    {% set definitions = ranking_metrics._sum_definitions(plan) %}
    {% set sums, formulas, windows = {}, {}, [] %}
    {% for metric in plan.metrics %}
        {% set formula = plan.sql.double.format(metric.formula) if metric.formula is string
            else plan.sql.double.format(metric.formula[0]) ~ ' / {k}' if metric.formula[1] == '{k}'
            else ranking_metrics._ratio(*metric.formula) %}
        {% set columns = {'k': metric.k} %}
        {% for name, entry in definitions.items() if '{' ~ name ~ '}' in formula %}
            {% set column = name ~ ('_to_' ~ metric.k if metric.k else '') %}
            {% set sum = dict(entry, name=name, k=metric.k, column=column, unrolled=ranking_metrics._can_unroll(plan, entry, metric.k)) %}
            {% do sums.update({column: sum}) %}
            {% do columns.update({name: plan.sql.double.format(column) if sum.slots else column}) %}
            {% do windows.extend([] if sum.unrolled else ['ideal_rank'] if sum.ideal else sum.windows or []) %}
        {% endfor %}
        {% do formulas.update({metric.column: formula.format(**columns)}) %}
    {% endfor %}
    {% do return(dict(
        plan,
        sums=sums.values() | list,
        formulas=formulas,
        windows=windows | unique | list,
        one_pass=not windows and 'doc_id' not in plan.roles,
    )) %}
{% endmacro %}
