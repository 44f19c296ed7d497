{% test no_undated_rows(model, surface=none) %}
    {% do ranking_metrics._configure_input_test(surface) %}
    {% if not ranking_metrics._is_configured(surface) %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% set plan = ranking_metrics._model_plan(surface) %}
    {% do return(ranking_metrics._complete_select(
        'select *\nfrom ' ~ plan.results ~ '\nwhere case when ' ~ ranking_metrics._is_dated(plan.roles) ~ ' then 1 else 0 end = 0'
    )) %}
{% endtest %}
