{% test no_undated_rows(model, surface=none) %}
    {% set plan = ranking_metrics._input_test_plan(surface) %}
    {% if not plan %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% do return(ranking_metrics._complete_select(
        'select *\nfrom ' ~ plan.results ~ '\nwhere case when ' ~ ranking_metrics._is_dated(plan.roles) ~ ' then 1 else 0 end = 0'
    )) %}
{% endtest %}
