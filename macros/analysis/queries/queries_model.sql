{% macro queries_model(query_daily, surface=none) %}
    {% if not ranking_metrics._is_configured(surface) %}
        {% do return(config(enabled=false)) %}
    {% endif %}
    {% set plan = ranking_metrics._model_plan(surface, reads_inputs=false) %}
    {% set bounded = (ranking_metrics._quality_metrics(plan.metrics) + plan.metrics) | selectattr('bounds', 'equalto', [0, 1]) | list %}
    {% if not bounded %}
        {% do return(config(enabled=false)) %}
    {% endif %}
    {% do ranking_metrics._configure_table() %}
    {% set limit = ranking_metrics._whole_setting('queries_limit', surface, 1, 10 ** 7) %}
    {% set window = ranking_metrics._window(query_daily, surface) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}

    {% set study, earlier = ranking_metrics._model_study(plan, metrics=bounded[:1]), ranking_metrics._window_before(window, surface) %}
    {% do return(ranking_metrics._over_window(
        dict(plan, metrics=bounded[:1], segments={}),
        query_daily,
        dict(window, filter=ranking_metrics._in_ranges('query_date', [(earlier[0], window.range[1])])),
        [ranking_metrics._worst_query_ctes(plan, study, 'rm_stored', limit, window.filter, {'previous_value': 'not ' ~ window.filter})],
        'rm_worst_keys'
    )) %}
{% endmacro %}


{# The range of as many days before the window as it has. #}
{% macro _window_before(window, surface) %}
    {% set first, length = window.range[0], ranking_metrics._whole_setting('window_days', surface, 1, 100000) %}
    {% do return((ranking_metrics._add_days(first, -length), ranking_metrics._add_days(first, -1))) %}
{% endmacro %}
