{#
    What `ranking-metrics report` runs. It only selects, and saves each result in `folder` as <name>.json.
    `limits` names what to read, each with its most rows. One more row is read, to tell that some were left out.
#}
{% macro _export_report(folder, limits, surface=none) %}
    {% set models = ranking_metrics._surface_models(surface) %}
    {% set built = {} %}
    {% for table, node in models.items() if adapter.get_relation(node.database, node.schema, node.alias) is not none %}
        {% do built.update({table: ref(node.package_name, node.name, version=node.version)}) %}
    {% endfor %}
    {% if 'summary' not in built and 'daily' not in built %}
        {% set wanted = models.get('summary') or models.get('daily') %}
        {% do ranking_metrics._fail(
            wanted.relation_name ~ " has not been built in the target '" ~ target.name ~ "'. Run `dbt build` first, or choose another --target." if wanted
            else 'the report needs a model that calls summary_model or daily_model, and none is enabled.'
        ) %}
    {% endif %}
    {% do ranking_metrics._save_report(folder, built, limits, surface, limits | select('in', models) | reject('in', built) | list) %}
{% endmacro %}


{#
    `built` has the relation of each table that exists. The stages take a `report`, which adds the surface's `plan` and `window`,
    and the `about` that they fill in for the page.
#}
{% macro _save_report(folder, built, limits, surface=none, not_built=[]) %}
    {% set plan = ranking_metrics._model_plan(surface) %}
    {% set report = {
        'folder': folder, 'built': built, 'limits': limits, 'plan': plan, 'tables': limits | select('in', built) | list,
        'window': ranking_metrics._window(built.query_daily, surface) if 'query_daily' in built else none,
        'about': {'project': project_name, 'surface': surface, 'not_built': not_built, 'metrics': ranking_metrics._shown_metrics(plan, built.get('summary') or built.daily)},
    } %}

    {% for table, order in ranking_metrics._report_orders().items() if table in report.tables %}
        {% do ranking_metrics._save(report, table, ranking_metrics._select_for_report(report, table, order)) %}
    {% endfor %}
    {% if 'daily' in report.tables and report.about.metrics %}
        {% do ranking_metrics._save_trends(report) %}
    {% endif %}
    {% if report.window and report.window.stored %}
        {% do ranking_metrics._save_from_scores(report) %}
    {% endif %}
    {% do ranking_metrics._save(report, 'about', 'select ' ~ ranking_metrics._text(tojson(report.about)) ~ ' as about') %}
{% endmacro %}


{# The configured metrics that have `means`, in order, each with its decimals: 0.512 and 2.345, but 0.00512 and 234.5. #}
{% macro _shown_metrics(plan, means) %}
    {% set sizes, metrics = {}, [] %}
    {% for name, size in run_query(ranking_metrics._complete_select(
        'select metric, avg(abs(' ~ ranking_metrics._if_finite('value') ~ ')) as size from ' ~ means ~ " where segment = 'all' group by metric"
    )).rows %}
        {% do sizes.update({name: (size or 1) | float}) %}
    {% endfor %}
    {% for metric in plan.metrics %}
        {% do metrics.extend([{
            'name': metric.name, 'label': metric.label, 'direction': metric.direction, 'column': 'score_' ~ loop.index,
            'decimals': [0.001, 0.01, 0.1, 10, 100, 1000] | select('gt', sizes[metric.name]) | list | length,
        }] if metric.name in sizes else []) %}
    {% endfor %}
    {% if sizes and not metrics %}
        {% do ranking_metrics._fail('the tables hold ' ~ sizes | sort | join(', ') ~ ', and none of the metrics that are configured now. Run `dbt build` first.') %}
    {% endif %}
    {% do return(metrics) %}
{% endmacro %}


{# Runs a select, saves its rows and returns them. A name may end in a dot and the number of a part. #}
{% macro _save(report, name, select) %}
    {% set found = run_query(select) %}
    {% do found.to_json(report.folder ~ '/' ~ name ~ '.json', ensure_ascii=true) %}
    {% do return(found.rows) %}
{% endmacro %}


{# The tables that are shown as they are, each in the order that puts first what a reader would miss most. #}
{% macro _report_orders() %}
    {% set overall_first = "case when segment = 'all' then 0 else 1 end" %}
    {% do return({
        'summary': overall_first ~ ', n_queries desc',
        'comparison': overall_first ~ ', n_units desc',
        'changes': overall_first ~ ', abs(coalesce(quality_effect, 0) + coalesce(mix_effect, 0)) desc',
        'alerts': 'query_date desc',
        'experiments': overall_first ~ ', n_units desc',
        'experiment_days': 'query_date desc',
        'diagnostics': 'query_date desc nulls first',
        'definitions': 'metric',
    }) %}
{% endmacro %}


{% macro _select_for_report(report, table, order) %}
    {% set relation, with_queries = report.built[table], 'queries' in report.limits %}
    {% set columns, first = ['*'], '' %}
    {% if table == 'alerts' %}
        {# The message of a drop is not read, because it can quote a query. An older table has only drops. #}
        {% set present = ranking_metrics._describe(relation) %}
        {% set columns = present | reject('in', ['message', 'cause_segment_value']) | list + [
            ('cause_segment_value' if with_queries else "case when cause_segment <> 'query_key' then cause_segment_value end") ~ ' as cause_value',
            ("case when status <> 'alert' then message end" if 'status' in present else 'null') ~ ' as obstacle',
        ] %}
        {% set first = 'case when is_lead then 0 else 1 end, ' if 'is_lead' in present else '' %}
    {% elif table == 'experiments' and not with_queries %}
        {# A unit is a user's id, or a query. #}
        {% set columns = ranking_metrics._describe(relation) | reject('equalto', 'capped_unit') | list %}
    {% endif %}
    {% do return(ranking_metrics._complete_select(
        'select ' ~ columns | join(', ') ~ ' from ' ~ relation
        ~ (" where segment <> 'query_key'" if table == 'changes' and not with_queries else '')
        ~ ' order by ' ~ first ~ order ~ ' limit ' ~ (report.limits[table] + 1)
    )) %}
{% endmacro %}


{#
    An aggregate that joins a group's rows into one text, since dbt takes far longer over many cells than over long ones.
    Semicolons part the rows and bars the `fields`, so a field of users' text must have both escaped.
#}
{% macro _packed(fields) %}
    {% set text, parts = ranking_metrics._dialect().text, [] %}
    {% for field in fields %}
        {% do parts.extend(["'|'", 'coalesce(' ~ text.format(field) ~ ", '')"]) %}
    {% endfor %}
    {# The fields go in last, because _one_line must not touch a name in them. #}
    {% do return(ranking_metrics._one_line(dbt.listagg('@', "';'")).replace('@', dbt.concat(parts[1:]) | trim if fields[1:] else parts[1]) ~ ' as packed') %}
{% endmacro %}
