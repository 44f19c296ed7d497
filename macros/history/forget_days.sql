{% macro forget_days(start=none, end=none, models=none) %}
    {% set range = ranking_metrics._day_range('start', start, 'end', end) %}
    {% set relations = [] %}
    {% for name in ranking_metrics._names('models', models or ['ranking_metrics__query_daily', 'ranking_metrics__daily']) %}
        {% set named = ref(name) if models else ref('ranking_metrics', name) %}
        {% set relation = adapter.get_relation(named.database, named.schema, named.identifier) %}
        {% if relation is none %}
            {% do log('ranking_metrics: ' ~ name ~ ' has not been built.', info=true) %}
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
{% endmacro %}
