{# A surface's plan, from its vars. A model that reads stored scores alone turns `reads_inputs` off, and then does not depend on them. #}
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
    {% do return(ranking_metrics._plan(
        inputs.results,
        ranking_metrics._setting('metrics', surface),
        ranking_metrics._setting('columns', surface),
        inputs.judgments,
        ranking_metrics._setting('judgment_columns', surface),
        ranking_metrics._setting('segments', surface),
        options,
        measures=ranking_metrics._setting('measures', surface),
        is_model=true,
        surface=surface,
    )) %}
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
