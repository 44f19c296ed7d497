{% macro catalogue_metrics(results, k=10, columns=none, catalogue=none, catalogue_columns=none, group_by=[]) %}
    {% do ranking_metrics._known_names('argument', kwargs, ['results', 'k', 'columns', 'catalogue', 'catalogue_columns', 'group_by']) %}
    {% set plan = ranking_metrics._catalogue_plan(results, k, columns, catalogue, catalogue_columns, group_by) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% do return(ranking_metrics._statement(
        ranking_metrics._ranked_ctes(plan) + [ranking_metrics._impression_ctes(plan), ranking_metrics._catalogue_metric_ctes(plan)],
        'select * from rm_catalogue_metrics'
    )) %}
{% endmacro %}


{#
    The plan of `ranked`, which settles what each list showed, with:

    catalogue, item_roles   the catalogue, and the SQL over it by role
    groups                  for each name in group_by, its column of rm_scores
    cell                    the columns that say which ranker and group a row is about
    item_form               the template that makes the ids of the two sides comparable
#}
{% macro _catalogue_plan(results, k, columns, catalogue, catalogue_columns, group_by) %}
    {% set definitions = {'doc_id': {'type': 'id'}, 'popularity': {'type': 'number'}, 'category': {'type': 'name'}} %}
    {% set item_roles = dict({'doc_id': 'doc_id'}, **ranking_metrics._expressions('catalogue_columns', catalogue_columns)) %}
    {% do ranking_metrics._known_names('role in catalogue_columns', catalogue_columns or {}, definitions) %}
    {% do ranking_metrics._relation('catalogue', catalogue) %}

    {% set roles = ranking_metrics._with_roles(columns, ['doc_id']) %}
    {% if roles.get('weight') is not none %}
        {% do ranking_metrics._fail('columns maps weight, but catalogue_metrics counts every list once. Remove it.') %}
    {% endif %}
    {# Labels play no part, and the results need have none. #}
    {% do roles.update({'is_relevant': none, 'grade': '0'}) %}

    {% set named = ranking_metrics._named_columns('group_by', 'group', group_by, ['ranker', 'metric', 'value', 'n_queries', 'n_invalid']) %}
    {% set groups, segments = {}, {} %}
    {% for name, expression in named.items() %}
        {% set is_day = name == 'query_date' and expression == name %}
        {% do groups.update({name: name if is_day else 'group_' ~ loop.index}) %}
        {% do (roles if is_day else segments).setdefault(groups[name], expression) %}
        {% do ranking_metrics._inspect_roles(ranking_metrics._relation('results', results), 'group_by', {name: expression}, definitions={}) if not is_day %}
    {% endfor %}

    {% set plan = ranking_metrics._ranked_plan(results, k, roles, none, none, segments, {}) %}
    {% if not execute %}
        {% do return(plan) %}
    {% endif %}
    {% set item_types = ranking_metrics._inspect_roles(catalogue, 'catalogue_columns', item_roles, definitions=definitions) %}
    {% do return(dict(
        plan,
        catalogue=catalogue,
        item_roles=item_roles,
        groups=groups,
        cell=['ranker'] + groups.values() | list,
        item_form=ranking_metrics._comparable_form('doc_id', [
            ('columns', results, plan.roles.doc_id, plan.types.get('doc_id')),
            ('catalogue_columns', catalogue, item_roles.doc_id, item_types.get('doc_id')),
        ]),
    )) %}
{% endmacro %}
