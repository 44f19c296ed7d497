{#
    An event plan is all that from_events or event_outcomes was told, checked and complete.

    From _event_plan, which needs no warehouse:

    searches, events            the inputs
    search_roles, event_roles   the SQL over each input, by role
    keep                        the SQL over the searches, by name
    grades                      the grade of each action
    within_hours                how long after a search its events count
    late_days                   how late a row can arrive in an incremental model; none if every run reads everything
    by_unit                     whether events with no query_id are attributed
    may_lack_query_id           whether it is left to the events' columns to say if they have a query_id

    From _prepare_events, which looks at the inputs:

    sql                         the dialect
    search_types, event_types   the type family of each role; empty if the input cannot be inspected
    kept_types                  the same for `keep`
    id_forms                    for query_id, doc_id and unit, the template that makes the two sides comparable
    first_day                   the first day that this run writes; none for all
#}
{% macro _event_plan(searches, search_columns, events, event_columns, grades, within_hours, keep, late_days, unknown) %}
    {% do ranking_metrics._known_names('argument', unknown, [
        'searches', 'search_columns', 'events', 'event_columns', 'grades', 'within_hours', 'keep', 'late_days (from_events only)'
    ]) %}
    {% set search_roles, event_roles = ranking_metrics._search_roles(search_columns), ranking_metrics._event_roles(event_columns) %}
    {% if 'unit' in event_roles and 'unit' not in search_roles %}
        {% do ranking_metrics._fail('event_columns maps unit, so search_columns must map unit too.') %}
    {% endif %}
    {% set output = ['query_id', 'query_date', 'rank', 'doc_id', 'grade', 'amount', 'loaded_at', '_event_settings'] + (['unit'] if 'unit' in search_roles else []) %}
    {% do return({
        'searches': ranking_metrics._relation('searches', searches),
        'events': ranking_metrics._relation('events', events),
        'search_roles': search_roles,
        'event_roles': event_roles,
        'keep': ranking_metrics._named_columns('keep', 'kept column', keep, output),
        'grades': ranking_metrics._action_grades(grades),
        'within_hours': ranking_metrics._number('within_hours', within_hours, 0, 100000),
        'late_days': none if late_days is none else ranking_metrics._whole_number('late_days', late_days, 0, 100000),
        'by_unit': 'unit' in event_roles,
        'may_lack_query_id': 'unit' in event_roles and 'query_id' not in event_columns,
    }) %}
{% endmacro %}


{% macro _action_grades(given) %}
    {% if given is not mapping or not given %}
        {% do ranking_metrics._refuse('grades', given, "a mapping of each action to its grade, such as {'click': 1, 'purchase': 3}") %}
    {% endif %}
    {% set grades = {} %}
    {% for action, grade in given.items() %}
        {% do grades.update({action | string: ranking_metrics._number('the grade of ' ~ action, grade)}) %}
    {% endfor %}
    {% do return(grades) %}
{% endmacro %}


{% macro _prepare_events(plan) %}
    {% set sql, definitions, event_roles = ranking_metrics._dialect(), ranking_metrics._event_role_definitions(), dict(plan.event_roles) %}
    {% if 'doc_ids' in plan.search_roles and not sql.arrays %}
        {% do ranking_metrics._fail(
            'how the adapter ' ~ adapter.type() ~ ' reads arrays is not known. '
            ~ 'Give the searches a row for each result, and map doc_id and rank in search_columns.'
        ) %}
    {% endif %}
    {# These roles change the scores, so the scoring must see their columns. #}
    {% set keep, present = dict(plan.keep), ranking_metrics._column_families(plan.searches) if ranking_metrics._can_inspect(plan.searches) else [] %}
    {% for name in ranking_metrics._unclaimed_roles(['ranker', 'query_key'], plan.keep, plan.keep) if name in present %}
        {% do keep.update({name: name}) %}
    {% endfor %}
    {% if plan.may_lack_query_id and ranking_metrics._can_inspect(plan.events) and 'query_id' not in ranking_metrics._column_families(plan.events) %}
        {% do event_roles.pop('query_id') %}
    {% endif %}
    {% set search_types = ranking_metrics._inspect_roles(plan.searches, 'search_columns', plan.search_roles, definitions=definitions.searches) %}
    {% set event_types = ranking_metrics._inspect_roles(plan.events, 'event_columns', event_roles, definitions=definitions.events) %}
    {% if event_types.get('occurred_at') == 'date' and search_types.get('searched_at', 'date') != 'date' %}
        {% do ranking_metrics._fail(
            'event_columns maps occurred_at to ' ~ event_roles.occurred_at ~ ', which is a date, so an event on the day of its search '
            ~ 'would seem to come before it. Map a timestamp, or make searched_at a date too.'
        ) %}
    {% endif %}
    {% if 'doc_ids' in search_types %}
        {% do search_types.update({'doc_id': ranking_metrics._element_family(sql, plan, search_types.doc_ids)}) %}
    {% endif %}

    {# Postgres takes days that are newer than its statistics for one row, and would join them in a loop. #}
    {% if sql.planner_settings and ranking_metrics._is_writing() and config.get('materialized') in ('table', 'incremental') %}
        {% call statement('planner_settings') %}{{ sql.planner_settings }}{% endcall %}
    {% endif %}

    {% set id_forms = {} %}
    {% for role in ['query_id', 'doc_id', 'unit'] %}
        {% set is_in_array = role == 'doc_id' and 'doc_ids' in search_types %}
        {% do id_forms.update({role: ranking_metrics._id_form(role, [
            ('search_columns', ranking_metrics._shown_ids(sql, plan, search_types.doc_ids), role, search_types.doc_id) if is_in_array
            else ('search_columns', plan.searches, plan.search_roles.get(role), search_types.get(role)),
            ('event_columns', plan.events, event_roles.get(role), event_types.get(role)),
        ])}) %}
    {% endfor %}
    {% set prepared = dict(
        plan,
        sql=sql,
        event_roles=event_roles,
        search_types=search_types,
        event_types=event_types,
        keep=keep,
        kept_types=ranking_metrics._inspect_roles(plan.searches, 'keep', keep, definitions={}) if keep else {},
        id_forms=id_forms,
    ) %}
    {% do return(dict(prepared, first_day=ranking_metrics._first_open_day(prepared))) %}
{% endmacro %}


{# A relation with a row for each doc_id in doc_ids, whose type family is `family`. #}
{% macro _shown_ids(sql, plan, family) -%}
    (
        select {{ sql.arrays.element.format('doc_ids') }} as doc_id
        from (select {{ ranking_metrics._as_array(sql, plan.search_roles.doc_ids, family) }} as doc_ids from {{ plan.searches }}) as searches
        {{ sql.arrays.join.format('doc_ids') }}
    ) as probe
{%- endmacro %}


{# The type family of those ids. #}
{% macro _element_family(sql, plan, family) %}
    {% set element = ranking_metrics._column_families(ranking_metrics._shown_ids(sql, plan, family)).doc_id if ranking_metrics._is_array(family) else 'text' %}
    {% if family in ('integer', 'boolean', 'date', 'timestamp', 'struct') or ranking_metrics._is_nested(element) %}
        {% do ranking_metrics._fail(
            'search_columns maps doc_ids to ' ~ plan.search_roles.doc_ids ~ ', which is neither an array of plain ids nor JSON text of one. '
            ~ 'Map an expression that gives the ids alone, or give the searches a row for each result and map doc_id and rank.'
        ) %}
    {% endif %}
    {% do return(element) %}
{% endmacro %}
