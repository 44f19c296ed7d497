{# A bare column name, quoted if it is a keyword. Unquoted, Postgres would read a column called user as the login. #}
{% macro _column_name(name) %}
    {% set keywords = (
        'all and any array as asc between binary both by case cast check collate column constraint create cross default desc distinct do else '
        ~ 'end except fetch for foreign from full group having ilike in inner intersect into is join lateral leading left like limit natural '
        ~ 'not offset on only or order outer pivot primary qualify references returning right select session_user show similar some '
        ~ 'table then to trailing union unique user using when where window with'
    ).split() %}
    {% if name | lower not in keywords + ranking_metrics._dialect().more_keywords %}
        {% do return(name) %}
    {% endif %}
    {% do return(adapter.quote(name | upper if ranking_metrics._dialect().upper_case_names else name | lower)) %}
{% endmacro %}
