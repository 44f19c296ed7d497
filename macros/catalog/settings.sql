{# The models' settings. Each is the var ranking_metrics__<name> or, for a further surface, ranking_metrics__<surface>__<name>. #}

{% macro _default_settings() %}
    {% do return({
        'results': none,
        'judgments': none,
        'columns': none,
        'judgment_columns': none,
        'metrics': none,
        'segments': none,

        'lookback_days': 3,
        'backfill_start': none,
        'backfill_end': none,
        'accept_changes': [],

        'window_days': 30,
        'window_end': none,
        'average_over': 'list',
        'resamples': 1000,
        'confidence': 0.95,
        'seed': 0,
        'baseline': none,
        'design': none,
        'movers_limit': 25,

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


{# Whether a model is on. The package's own are off until configured; a further surface's were asked for, so a missing var is a mistake. #}
{% macro _is_configured(surface, also_needs=none) %}
    {% for name in ['results', also_needs] | select if ranking_metrics._setting(name, surface) is none %}
        {% if surface %}
            {% do ranking_metrics._fail("the surface '" ~ surface ~ "' needs the var " ~ ranking_metrics._var_name(name, surface) ~ '.') %}
        {% endif %}
        {% do return(false) %}
    {% endfor %}
    {% do return(true) %}
{% endmacro %}


{# `reads_inputs` is false for a model that reads stored scores alone, so that it does not depend on the raw relations. #}
{% macro _model_plan(surface, reads_inputs=true) %}
    {% set options, inputs = {}, {} %}
    {% for name in ranking_metrics._default_options() %}
        {% do options.update({name: ranking_metrics._setting(name, surface)}) %}
    {% endfor %}
    {% for name in ['results', 'judgments'] %}
        {% set given = ranking_metrics._setting(name, surface) %}
        {% do inputs.update({
            name: ranking_metrics._input_relation(ranking_metrics._var_name(name, surface), given) if reads_inputs and given is not none else given
        }) %}
    {% endfor %}
    {% set plan = ranking_metrics._plan(
        inputs.results,
        ranking_metrics._setting('metrics', surface),
        ranking_metrics._setting('columns', surface),
        inputs.judgments,
        ranking_metrics._setting('judgment_columns', surface),
        ranking_metrics._setting('segments', surface),
        options,
        is_model=true,
    ) %}
    {% do plan.update({'surface': surface}) %}
    {% do return(plan) %}
{% endmacro %}


{# A plain name is a model of the user's project. A source() or ref() in a var arrives as text, and is looked up again. #}
{% macro _input_relation(name, given) %}
    {% if given is not string %}
        {% do ranking_metrics._refuse(name, given, "a model's name, or a call of source() or ref() in quotes and double braces") %}
    {% endif %}
    {% set candidates = [ref(project_name, given)] if modules.re.fullmatch('[\\w-]+', given) and not given.startswith('__dbt__cte__') else [] %}
    {% if execute and not candidates %}
        {% for relation in ranking_metrics._parents() if relation | string == given %}
            {% do candidates.append(relation) %}
        {% endfor %}
    {% endif %}
    {% if execute and candidates and candidates[0].is_cte %}
        {% do ranking_metrics._fail(
            name ~ ' names an ephemeral model, which a run cannot query to see which days are due. Materialize it as a view or a table.'
        ) %}
    {% endif %}
    {% do return(candidates[0] if candidates else given) %}
{% endmacro %}


{# The relations that the current model or test refers to. #}
{% macro _parents() %}
    {% set relations = [] %}
    {% for parent in model.get('refs') or [] %}
        {% do relations.append(ref(*[parent.package, parent.name] | select, version=parent.version)) %}
    {% endfor %}
    {% for parent in model.get('sources') or [] %}
        {% do relations.append(source(*parent)) %}
    {% endfor %}
    {% do return(relations) %}
{% endmacro %}
