{# What the current dbt command is doing. #}

{#
    Whether a run is building the current model. Every statement of ours that writes asks this first, because compile, show,
    docs and unit tests render a model's SQL too, and clone runs its hooks. A retry counts as the command that it repeats.
#}
{% macro _is_writing() %}
    {% do return(execute and flags.WHICH in ('run', 'build') and model.resource_type == 'model') %}
{% endmacro %}


{# --empty and --sample show a model only part of its input, and a day scored from a part would replace the whole. #}
{% macro _sees_partial_input() %}
    {% do return(true if flags.EMPTY or invocation_args_dict.get('sample') else false) %}
{% endmacro %}


{# Whether dbt adds the model's select to its table. Otherwise the select becomes the whole table. #}
{% macro _extends_table() %}
    {% do return(ranking_metrics._can_query() and is_incremental()) %}
{% endmacro %}


{#
    What the macro `ask` returns for `arguments`, asked once in a whole run or build: each look-up costs seconds on a cluster.
    It is only for questions about a node's parents, which are finished by then. dbt gives every node the same `graph`.
#}
{% macro _ask_once(name, ask, arguments) %}
    {% set answers = graph.setdefault('ranking_metrics ' ~ invocation_id, {}) if flags.WHICH in ('run', 'build') else {} %}
    {% set question = name ~ ': ' ~ arguments | map('string') | join(', ') %}
    {% if question not in answers %}
        {% do answers.update({question: ask(*arguments)}) %}
    {% endif %}
    {% do return(answers[question]) %}
{% endmacro %}
