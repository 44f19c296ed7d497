{# What the data tests on the inputs share. #}

{% macro _configure_input_test(surface) %}
    {% do config(severity=ranking_metrics._one_of(
        ranking_metrics._var_name('test_severity', surface), ranking_metrics._setting('test_severity', surface), ['warn', 'error']
    )) %}
{% endmacro %}


{# The plan of a test that reads the inputs. It is none while parsing, when making it only tells dbt what the test depends on. #}
{% macro _input_test_plan(surface) %}
    {% do ranking_metrics._configure_input_test(surface) %}
    {% set plan = ranking_metrics._model_plan(surface) if ranking_metrics._is_configured(surface) else none %}
    {% do return(plan if execute else none) %}
{% endmacro %}
