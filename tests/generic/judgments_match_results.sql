{% test judgments_match_results(model, surface=none) %}
    {% set plan = ranking_metrics._input_test_plan(surface) %}
    {% if not plan or not plan.has_judgments %}
        {% do return('select * from ' ~ model ~ ' where 1 = 0') %}
    {% endif %}
    {% do return(ranking_metrics._select_unmatched_judgments(plan, model)) %}
{% endtest %}
