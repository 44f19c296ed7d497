{# rm_own_measures: a user's aggregates read columns that are no role, so they go back to the results. #}
{% macro _own_measures_cte(plan) %}
    {%- set columns, definitions = {}, ranking_metrics._role_definitions() %}
    {%- set filters = [plan.row_filter, '(' ~ plan.roles.query_id ~ ') is not null'] %}
    {%- for key in plan.list_keys %}
        {%- do columns.update({key: ranking_metrics._role_value(plan.sql, definitions[key].type, plan.roles[key])}) %}
    {%- endfor %}
    {%- for measure in ranking_metrics._own_measures(plan.metrics) %}
        {%- do columns.update({'own_' ~ measure.name: plan.sql.given_double.format(measure.sql)}) %}
    {%- endfor %}
{% call ranking_metrics._cte('rm_own_measures', "A list, with the project's own measures.") %}
    select
        {{ ranking_metrics._lines(ranking_metrics._aliased(columns)) }}
    {{ ranking_metrics._from_input(plan.results, plan.unclaimed.results, ranking_metrics._each('({0})', filters | select) | join(' and ')) }}
    group by {{ range(1, plan.list_keys | length + 1) | join(', ') }}
{% endcall %}
{% endmacro %}


{# Over no rows, an aggregate gives one row and anything else gives none. #}
{% macro _inspect_measures(plan) %}
    {% for measure in ranking_metrics._own_measures(plan.metrics) if ranking_metrics._can_inspect(plan.results) %}
        {% set probe = 'select ' ~ measure.sql ~ ' as ' ~ measure.name ~ '\nfrom ' ~ plan.results ~ ' where 1 = 0' %}
        {% if not run_query(ranking_metrics._complete_select(probe)).rows %}
            {% do ranking_metrics._refuse_measure_sql(measure.name, measure.sql) %}
        {% endif %}
    {% endfor %}
{% endmacro %}
