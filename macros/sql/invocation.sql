{# What the current dbt command is doing. #}

{#
    Whether a run is building the current model. Every statement of ours that writes asks this first, because compile, show,
    docs and unit tests render a model's SQL too, and clone runs its hooks. A retry counts as the command that it repeats.
#}
{% macro _is_writing() %}
    {% do return(execute and flags.WHICH in ('run', 'build') and model.resource_type == 'model') %}
{% endmacro %}


{# The same, if dbt replaces a table with the model's select, which then need not run again later as that of a view must. #}
{% macro _writes_table() %}
    {% do return(ranking_metrics._is_writing() and config.get('materialized') == 'table') %}
{% endmacro %}


{# --empty and --sample show a model only part of its input, and a day scored from a part would replace the whole. #}
{% macro _sees_partial_input() %}
    {% do return(true if flags.EMPTY or invocation_args_dict.get('sample') else false) %}
{% endmacro %}


{# Whether dbt adds the model's select to its table. Otherwise the select becomes the whole table. #}
{% macro _extends_table() %}
    {% do return(ranking_metrics._can_query() and is_incremental()) %}
{% endmacro %}


{# A mapping that all the nodes of this dbt command share, as they do `graph`. While dbt parses, it is a new one each time. #}
{% macro _shared(name) %}
    {% do return(graph.setdefault('ranking_metrics ' ~ invocation_id ~ ' ' ~ name, {}) if execute else {}) %}
{% endmacro %}


{#
    The answers that the warehouse has given about a relation, for the caller to read and add to. A look-up costs seconds on a
    cluster, so a run or a build keeps those about a node's parents, which are finished by then. A name in text may be no parent.
#}
{% macro _answers_about(relation) %}
    {% set is_node = flags.WHICH in ('run', 'build') and model.resource_type in ('model', 'test') %}
    {% do return(ranking_metrics._shared(relation) if is_node and relation is not string and relation | string != this | string else {}) %}
{% endmacro %}
