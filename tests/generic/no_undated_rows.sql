{% test no_undated_rows(model, surface=none) %}
    {% set plan = ranking_metrics._input_test_plan(surface) %}
    {% if not plan %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% set types = ranking_metrics._inspect_roles(plan.results, 'columns', {'query_date': plan.roles.query_date}) %}
    {% do return(ranking_metrics._complete_select(
        'select *\nfrom ' ~ plan.results ~ '\nwhere ' ~ ranking_metrics._is_undated(plan.roles, types)
    )) %}
{% endtest %}
