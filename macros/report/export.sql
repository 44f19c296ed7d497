{#
    What `ranking-metrics report` runs. It only selects, and saves each result in `folder` as <table>.json.
    `limits` names the tables to read, each with its most rows. One more row is read, to tell that some were left out.
#}
{% macro _export_report(folder, limits, most_lists, surface=none) %}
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

    {% set not_built = limits | select('in', models) | reject('in', built) | list %}
    {% for name, select in ranking_metrics._report_selects(built, limits, most_lists, surface, not_built).items() %}
        {% do run_query(select).to_json(folder ~ '/' ~ name ~ '.json', ensure_ascii=true) %}
    {% endfor %}
{% endmacro %}


{# A select for each thing that the page shows. `built` has the relation of each table that exists. #}
{% macro _report_selects(built, limits, most_lists, surface=none, not_built=[]) %}
    {% set selects = {} %}
    {% for table, most_rows in limits.items() if table in built %}
        {% do selects.update({table: ranking_metrics._select_for_report(table, built[table], most_rows + 1, 'queries' in limits)}) %}
    {% endfor %}
    {% set plan = ranking_metrics._model_plan(surface) %}
    {% set shows_lists = 'query_daily' in built and ('queries' in selects or 'movers' in selects) and ranking_metrics._has_inputs(plan) %}
    {% set days = ranking_metrics._recent_days(built.query_daily, surface, ranking_metrics._window(built.query_daily, surface)) if shows_lists else [] %}
    {% if days %}
        {% do selects.update(ranking_metrics._select_example_lists(plan, built, days, most_lists)) %}
    {% endif %}

    {% set metrics = [] %}
    {% for metric in plan.metrics %}
        {% do metrics.append({'name': metric.name, 'label': metric.label, 'direction': metric.direction, 'column': 'score_' ~ loop.index}) %}
    {% endfor %}
    {% set about = {
        'project': project_name,
        'surface': surface,
        'metrics': metrics,
        'not_built': not_built,
        'list_days': days,
    } %}
    {% do return(dict(selects, about='select ' ~ ranking_metrics._text(tojson(about)) ~ ' as about')) %}
{% endmacro %}


{# A table's rows, with those first that a reader would miss most. #}
{% macro _select_for_report(table, relation, limit, with_queries) %}
    {% set overall_first = "case when segment = 'all' then 0 else 1 end" %}
    {% set order = {
        'summary': overall_first ~ ', n_queries desc',
        'comparison': overall_first ~ ', n_units desc',
        'daily': overall_first ~ ', query_date desc',
        'changes': overall_first ~ ', abs(coalesce(quality_effect, 0) + coalesce(mix_effect, 0)) desc',
        'alerts': 'query_date desc',
        'experiments': overall_first ~ ', n_units desc',
        'experiment_days': 'query_date desc',
        'queries': 'place',
        'movers': 'place',
        'diagnostics': 'query_date desc nulls first',
        'definitions': 'metric',
    }[table] %}
    {% set columns = ['*'] %}
    {% if table == 'daily' %}
        {# By far the longest table, so only what is drawn is read. An older one has no is_settled. #}
        {% set columns = ['query_date', 'ranker', 'metric', 'segment', 'segment_value', 'value', 'ci_low', 'ci_high', 'n_queries']
            + (['is_settled'] if 'is_settled' in ranking_metrics._describe(relation) else []) %}
    {% elif table == 'alerts' %}
        {# The message of a drop is not read, because it can quote a query. An older table has only drops. #}
        {% set columns = [
            'query_date', 'ranker', 'metric', 'segment', 'segment_value', 'value', 'expected', 'expected_low', 'expected_high', 'cause', 'cause_segment',
            ('cause_segment_value' if with_queries else "case when cause_segment <> 'query_key' then cause_segment_value end") ~ ' as cause_value',
            ("case when status <> 'alert' then message end" if 'status' in ranking_metrics._describe(relation) else 'null') ~ ' as obstacle', 'is_newest',
        ] %}
    {% elif table == 'experiments' and not with_queries %}
        {# A unit is a user's id, or a query. #}
        {% set columns = ranking_metrics._describe(relation) | reject('equalto', 'capped_unit') | list %}
    {% elif table in ('queries', 'movers') %}
        {% do columns.append(ranking_metrics._dialect().text.format('query_key') ~ ' as key_text') %}
    {% endif %}
    {% do return(ranking_metrics._complete_select(
        'select ' ~ columns | join(', ') ~ ' from ' ~ relation
        ~ (" where segment <> 'query_key'" if table == 'changes' and not with_queries else '')
        ~ ' order by ' ~ order ~ ' limit ' ~ limit
    )) %}
{% endmacro %}


{# The raw rows may be gone, or live in another target, while the scores are still there. #}
{% macro _has_inputs(plan) %}
    {% for relation in [plan.results, plan.judgments] | select if not ranking_metrics._can_inspect(relation) %}
        {% do return(false) %}
    {% endfor %}
    {% do return(true) %}
{% endmacro %}
