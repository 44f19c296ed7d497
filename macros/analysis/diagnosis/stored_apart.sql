{#
    Scoring a sample again reads it many times over, and an engine that runs a CTE at each use may refuse a query of that size.
    There `ctes`, which end in `name` and follow `earlier`, run first into a table of their own, and the model reads that.
#}
{% macro _stored_apart(name, ctes, earlier=[]) %}
    {% if not ranking_metrics._stores_apart() %}
        {% do return(ctes | map('trim') | join(',\n\n')) %}
    {% endif %}
    {% set table = ranking_metrics._beside_model('__' ~ name, 'table') %}
    {% call statement('drop_stored_apart') %}{{ ranking_metrics._drop_stored_apart(name) }}{% endcall %}
    {% call statement('store_apart') %}
        create table {{ table }} as {{ ranking_metrics._statement(earlier + ctes, 'select * from ' ~ name) }}
    {% endcall %}
{% call ranking_metrics._cte(name, 'A row that an earlier statement of this run stored.') %}
    select * from {{ table }}
{% endcall %}
{% endmacro %}


{# Also a post-hook. #}
{% macro _drop_stored_apart(name) %}
    {% do return('drop table if exists ' ~ ranking_metrics._beside_model('__' ~ name, 'table') if ranking_metrics._stores_apart() else '') %}
{% endmacro %}


{% macro _stores_apart() %}
    {% do return(ranking_metrics._dialect().limits_stages and ranking_metrics._is_writing() and config.get('materialized') == 'table') %}
{% endmacro %}
