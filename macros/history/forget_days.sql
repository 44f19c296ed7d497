{% macro forget_days(start=none, end=none, models=none) %}
    {% set range = ranking_metrics._day_range('start', start, 'end', end) %}
    {% set named = {} %}
    {% for name in ranking_metrics._names('models', models or ['ranking_metrics__query_daily', 'ranking_metrics__daily']) %}
        {% do named.update({name: ref(name) if models else ref('ranking_metrics', name)}) %}
    {% endfor %}
    {# In a hook, this is also rendered by commands that must not write. #}
    {% if not execute or flags.WHICH not in ('run-operation', 'run', 'build') or ranking_metrics._sees_partial_input() %}
        {% do return('') %}
    {% endif %}

    {% set relations = [] %}
    {% for name in named %}
        {% set relation = ranking_metrics._own_relation(name, named[name]) %}
        {% if relation is none %}
            {% do log('ranking_metrics: ' ~ name ~ ' has not been built.', info=true) %}
        {% elif relation.is_view %}
            {% do ranking_metrics._fail(
                relation ~ " is a view, as after dbt clone, and deleting through it would change another target's table. "
                ~ 'Nothing was deleted. Run the model first, which makes it a table of this target.'
            ) %}
        {% elif '_format_version' not in ranking_metrics._describe(relation) %}
            {% do ranking_metrics._refuse('an entry of models', name, 'a model made by query_daily_model or daily_model') %}
        {% else %}
            {% do relations.append(relation) %}
        {% endif %}
    {% endfor %}

    {% for relation in relations %}
        {% set has_begun = ranking_metrics._take_turn(relation) %}
        {% set days = ranking_metrics._day_states(relation) | select('ge', range[0]) | select('le', range[1]) | list %}
        {% if days %}
            {% do ranking_metrics._delete_days(relation, days) %}
        {% endif %}
        {% if has_begun or days %}
            {% do adapter.commit() %}
        {% endif %}
        {% do log(
            'ranking_metrics: ' ~ relation.identifier ~ ': removed ' ~ (ranking_metrics._days_in_words(days) or 'nothing: no stored day is in that range') ~ '.',
            info=true
        ) %}
    {% endfor %}
    {% do return('') %}
{% endmacro %}


{# The relation of a model in this target; none if it is not built. Under --defer, a ref() may name another target's. #}
{% macro _own_relation(name, named) %}
    {% for node in graph.nodes.values() if node.name == name
        and (node.database or '', node.schema, node.alias) == (named.database or '', named.schema, named.identifier) %}
        {% do return(adapter.get_relation(named.database, named.schema, named.identifier)) %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}
