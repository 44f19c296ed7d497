{#
    The enabled models of a surface, as nodes of dbt's graph, by the table that each is: `summary` for one that calls summary_model.
    Users name a further surface's models as they like. So the per-query model is found by its call, and the others by reading it.
#}
{% macro _surface_models(surface) %}
    {% set calls = [] %}
    {% for node in graph.nodes.values() if node.resource_type == 'model' %}
        {% for macro in node.depends_on.macros %}
            {% set call = modules.re.fullmatch('macro\\.ranking_metrics\\.([a-z]\\w*)_model', macro) %}
            {% if call %}
                {% do calls.append((call[1], node)) %}
            {% endif %}
        {% endfor %}
    {% endfor %}

    {% set found, surfaces = {}, [] %}
    {% for table, node in calls if table == 'query_daily' %}
        {% set named = modules.re.search('query_daily_model\\(\\s*(?:surface\\s*=\\s*)?[\'"]([^\'"]+)', node.raw_code) %}
        {% set is_first = modules.re.search('query_daily_model\\(\\s*\\)', node.raw_code) %}
        {% do surfaces.append(named[1] if named else none) %}
        {% if (surfaces[-1] == surface if surface else is_first) %}
            {% do ranking_metrics._add_surface_model(found, table, node) %}
        {% endif %}
    {% endfor %}
    {% if not found %}
        {% set others = surfaces | select | sort | join(', ') %}
        {% do ranking_metrics._fail(
            ("no model calls query_daily_model(surface='" ~ surface ~ "')." if surface
                else "the package's models are off. Set the var ranking_metrics__results in dbt_project.yml, and run `dbt build`.")
            ~ (' For --surface, this project has: ' ~ others ~ '.' if others else '')
        ) %}
    {% endif %}

    {# Twice, for the models that read the per-query model through another. #}
    {% for table, node in calls + calls if node.depends_on.nodes | select('in', found.values() | map(attribute='unique_id') | list) | list %}
        {% if table != 'query_daily' %}
            {% do ranking_metrics._add_surface_model(found, table, node) %}
        {% endif %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{% macro _add_surface_model(found, table, node) %}
    {% set known = found.setdefault(table, node) %}
    {% if known.unique_id != node.unique_id %}
        {% do ranking_metrics._fail(
            'the models ' ~ [known.name, node.name] | sort | join(' and ') ~ ' both call ' ~ table ~ '_model for this surface, so the report cannot tell which to read.'
        ) %}
    {% endif %}
{% endmacro %}
