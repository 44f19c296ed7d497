{# The roles of each side, with their types as in definitions/roles.sql. `ids` is an array of ids, or JSON text of one. #}
{% macro _event_role_definitions() %}
    {% do return({
        'searches': {
            'query_id': {'type': 'id'},
            'searched_at': {'type': 'time'},
            'doc_ids': {'type': 'ids'},
            'doc_id': {'type': 'id'},
            'rank': {'type': 'rank'},
            'unit': {'type': 'id'},
            'loaded_at': {'type': 'time'},
        },
        'events': {
            'query_id': {'type': 'id'},
            'doc_id': {'type': 'id'},
            'action': {'type': 'name'},
            'occurred_at': {'type': 'time'},
            'unit': {'type': 'id'},
            'amount': {'type': 'number'},
            'event_id': {'type': 'id'},
            'loaded_at': {'type': 'time'},
        },
    }) %}
{% endmacro %}


{% macro _search_roles(given) %}
    {% set roles = ranking_metrics._expressions('search_columns', given) %}
    {% do ranking_metrics._known_names('role in search_columns', given or {}, ranking_metrics._event_role_definitions().searches) %}
    {% set has_result_rows = 'doc_id' in roles or 'rank' in roles %}
    {% if has_result_rows and 'doc_ids' in roles %}
        {% do ranking_metrics._fail(
            'search_columns maps doc_ids, and doc_id or rank too. '
            ~ 'Map doc_ids if a row is a search, or doc_id and rank if a row is a result.'
        ) %}
    {% endif %}
    {% for role in ['query_id', 'searched_at'] + (['doc_id', 'rank'] if has_result_rows else ['doc_ids']) %}
        {% do roles.setdefault(role, role) %}
    {% endfor %}
    {% do return(roles) %}
{% endmacro %}


{# query_id is the one role with a default that null unmaps. #}
{% macro _event_roles(given) %}
    {% set roles = ranking_metrics._expressions('event_columns', given) %}
    {% do ranking_metrics._known_names('role in event_columns', given or {}, ranking_metrics._event_role_definitions().events) %}
    {% for role in ['doc_id', 'action', 'occurred_at'] + ([] if 'query_id' in (given or {}) else ['query_id']) %}
        {% do roles.setdefault(role, role) %}
    {% endfor %}
    {% if 'query_id' not in roles and 'unit' not in roles %}
        {% do ranking_metrics._fail('event_columns must map query_id or unit, or no event can find its search.') %}
    {% endif %}
    {% do return(roles) %}
{% endmacro %}


{# When a row arrived: its loaded_at if it has one, and else its own time. #}
{% macro _arrival_time(sql, roles, own_time) %}
    {% set time = sql.timestamp.format(roles[own_time]) %}
    {% do return('coalesce(' ~ sql.timestamp.format(roles.loaded_at) ~ ', ' ~ time ~ ')' if 'loaded_at' in roles else time) %}
{% endmacro %}
