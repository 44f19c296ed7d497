{#
    The arguments of from_events that give a label its meaning. They are on each of its rows as JSON, in the column
    _event_settings, so that a table which keeps old days can tell that they changed. Their names are those of history/meaning.sql.
#}
{% macro _event_settings(plan) %}
    {% set grades = [] %}
    {% for action, grade in plan.grades | dictsort %}
        {% do grades.append(action ~ ': ' ~ grade) %}
    {% endfor %}
    {% set settings = {'events.grades': grades | join(', '), 'events.within_hours': plan.within_hours | string} %}
    {% do settings.update({'events.amount': plan.event_roles.amount.split() | join(' ')} if 'amount' in plan.event_roles else {}) %}
    {% do return(settings) %}
{% endmacro %}


{# Those on the newest day of a relation, if it has them. Only the days from `first_day` on are read. #}
{% macro _newest_event_settings(relation, roles, types, first_day) %}
    {% if not ranking_metrics._can_inspect(relation) or '_event_settings' not in ranking_metrics._describe(relation) %}
        {% do return({}) %}
    {% endif %}
    {% set recent = ranking_metrics._in_ranges(ranking_metrics._day_column(roles, types), [(first_day, ranking_metrics._today())]) %}
    {% set days = ranking_metrics._by_day(
        'select labelled_day, max(_event_settings) as settings from (select ' ~ ranking_metrics._dialect().date.format(roles.query_date)
        ~ ' as labelled_day, _event_settings from ' ~ relation ~ ' where ' ~ recent ~ ') as labelled group by labelled_day',
        ['settings']
    ) %}
    {% do return(fromjson(days[days | max].settings or '{}') if days else {}) %}
{% endmacro %}


{# The same for the results of a scoring plan, from the newest of the days that are already scored. #}
{% macro _event_settings_of(plan, scored_days) %}
    {% set past = scored_days | select('le', ranking_metrics._today()) | list %}
    {% do return(ranking_metrics._newest_event_settings(plan.results, plan.roles, plan.types, past | max if past else none)) %}
{% endmacro %}


{# Keeps two rules out of an incremental model of from_events. #}
{% macro _guard_event_settings(plan, newest_day) %}
    {% set before = ranking_metrics._newest_event_settings(this, {'query_date': 'query_date'}, {'query_date': 'date'}, newest_day) %}
    {% set accept = ranking_metrics._var_name('accept_changes', none) %}
    {% set accepted, changes = ranking_metrics._names(accept, ranking_metrics._setting('accept_changes', none)), {} %}
    {% for name, now in ranking_metrics._event_settings(plan).items() %}
        {% if before.get(name, now) != now and not ([name] + name.split('.')) | select('in', accepted) | list %}
            {% do changes.update({name: name ~ " was '" ~ before[name] ~ "' and is now '" ~ now ~ "'"}) %}
        {% endif %}
    {% endfor %}
    {% if changes %}
        {% do ranking_metrics._fail(
            'the rows in ' ~ this ~ ' were labelled under other settings: ' ~ changes.values() | join('; ') ~ '. Nothing was written. '
            ~ 'Revert the change; or run this model and its children with --full-refresh, which labels every day that the source still has; '
            ~ 'or keep the old days as they are with ' ~ accept ~ ': [' ~ changes | join(', ') ~ '].'
        ) %}
    {% endif %}
{% endmacro %}
