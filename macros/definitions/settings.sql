{# The models' settings. Each is the var ranking_metrics__<name> or, for a further surface, ranking_metrics__<surface>__<name>. #}

{% macro _default_settings() %}
    {% do return({
        'results': none,
        'judgments': none,
        'columns': none,
        'judgment_columns': none,
        'metrics': none,
        'measures': none,
        'segments': none,

        'lookback_days': 3,
        'settle_days': 0,
        'backfill_start': none,
        'backfill_end': none,
        'accept_changes': [],
        'discard_history': false,

        'window_days': 30,
        'window_end': none,
        'average_over': 'list',
        'resamples': 1000,
        'confidence': 0.95,
        'seed': 0,
        'baseline': none,
        'design': none,
        'movers_limit': 25,
        'queries_limit': 1000,
        'experiments': none,
        'change_days': 7,
        'alerts_per_year': 4,

        'recent_days': 3,
        'diagnostics_sample': 2000,
        'skip_findings': [],
        'label_queue_limit': 500,
        'label_queue_depth': none,

        'test_severity': 'warn',
        'tests_since': none,
    }) %}
{% endmacro %}


{% macro _var_name(name, surface) %}
    {% do return('ranking_metrics__' ~ (surface ~ '__' if surface else '') ~ name) %}
{% endmacro %}


{# Empty text, as from env_var('NAME', ''), is a setting left alone. #}
{% macro _setting(name, surface) %}
    {% set value = var(ranking_metrics._var_name(name, surface), none) %}
    {% do return(ranking_metrics._default_settings().get(name) if value is none or value == '' else value) %}
{% endmacro %}


{% macro _whole_setting(name, surface, low, high) %}
    {% do return(ranking_metrics._whole_number(
        ranking_metrics._var_name(name, surface), ranking_metrics._setting(name, surface), low, high
    )) %}
{% endmacro %}


{% macro _day_setting(name, surface) %}
    {% set value = ranking_metrics._setting(name, surface) %}
    {% do return(none if value is none else ranking_metrics._day(ranking_metrics._var_name(name, surface), value)) %}
{% endmacro %}


{# Whether a model is on. Each is off until it has what it needs, but a further surface was asked for, so it must have results. #}
{% macro _is_configured(surface, also_needs=none) %}
    {% for name in ['results', also_needs] | select if ranking_metrics._setting(name, surface) in (none, []) %}
        {% if surface and name == 'results' %}
            {% do ranking_metrics._fail("the surface '" ~ surface ~ "' needs the var " ~ ranking_metrics._var_name(name, surface) ~ '.') %}
        {% endif %}
        {% do return(false) %}
    {% endfor %}
    {% do return(true) %}
{% endmacro %}
