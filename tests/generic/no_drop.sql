{# A row without a cause is a day that cannot be checked yet, and only warns. dbt prints no rows, so the messages are logged. #}
{% test no_drop(model, cause=none) %}
    {% if cause is not none %}
        {% do ranking_metrics._one_of('cause', cause, ['mix', 'quality']) %}
    {% endif %}
    {% do config(error_if='> 0 and count(cause) > 0') %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% set columns = ranking_metrics._gate_columns(model) %}
    {% if columns and ['is_newest', 'segment', 'cause', 'message'] | reject('in', columns) | list %}
        {% do ranking_metrics._fail('no_drop needs the table of alerts, or a view with all its columns, but ' ~ model ~ ' is neither.') %}
    {% endif %}

    {% set failing = 'from ' ~ model ~ '\nwhere is_newest' ~ (" and (cause is null or cause = '" ~ cause ~ "')" if cause else '') %}
    {% if columns and flags.WHICH in ('test', 'build') %}
        {% for row in run_query('select message ' ~ failing ~ " order by case when cause is null then 1 else 0 end, case when segment = 'all' then 0 else 1 end, message limit 20").rows %}
            {% do log('ranking_metrics: no_drop: ' ~ row[0], info=true) %}
        {% endfor %}
    {% endif %}
    {% do return('select *\n' ~ failing ~ '\n') %}
{% endtest %}
