{# Metrics and segments that were added after some lists were stored. Each list names those that it was scored with. #}

{# The private columns that hold those names, each between commas. #}
{% macro _scored_with(plan) %}
    {% set columns = {} %}
    {% for column, names in [('_metrics', plan.metrics | map(attribute='column')), ('_segments', plan.segments)] %}
        {% do columns.update({column: plan.sql.text.format("'," ~ ranking_metrics._each('{0},', names) | join ~ "'")}) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{# Changes when a metric or segment comes or goes. #}
{% macro _column_digest(plan) %}
    {% do return(local_md5((plan.metrics | map(attribute='column') | list + plan.segments | list) | sort | join(','))[:8]) %}
{% endmacro %}


{# For each metric's and segment's column, the condition that a list of query_daily was scored without it. #}
{% macro _scored_without(plan, stored_columns) %}
    {% set conditions = {} %}
    {% for metric in plan.metrics %}
        {# Lists that were stored before _metrics existed have only a missing value to show it. An empty list has no judged share. #}
        {% set counted = ["'scored'", "'no_results'" if metric.family != 'judged', "'no_relevant'" if plan.options.if_no_relevant == 'zero'] %}
        {% set column = metric.column %}
        {% set is_missing = column ~ ' is null and status in (' ~ counted | select | join(', ') ~ ')' %}
        {% do conditions.update({
            column: 'coalesce(' ~ ranking_metrics._is_unnamed(column, '_metrics') ~ ', ' ~ is_missing ~ ')' if '_metrics' in stored_columns else is_missing
        }) %}
    {% endfor %}
    {% for name in plan.segments %}
        {% do conditions.update({name: ranking_metrics._is_unnamed(name, '_segments')}) %}
    {% endfor %}
    {% for column in conditions | reject('in', stored_columns) | list %}
        {% do conditions.update({column: '1 = 1'}) %}
    {% endfor %}
    {% do return(conditions) %}
{% endmacro %}


{% macro _is_unnamed(name, names) %}
    {% do return(ranking_metrics._one_line(dbt.position("'," ~ name ~ ",'", names)) ~ ' = 0') %}
{% endmacro %}


{# The stored days with such a list. They are looked for once after a change: a list whose rows have expired stays as it is. #}
{% macro _days_lacking_columns(plan, stored) %}
    {% if stored.last_run.settings.get('column_digest') == ranking_metrics._column_digest(plan) %}
        {% do return([]) %}
    {% endif %}
    {% set conditions = ranking_metrics._scored_without(plan, stored.types).values() %}
    {% do return(ranking_metrics._by_day(
        'select distinct query_date from ' ~ stored.relation ~ ' where ' ~ ranking_metrics._each('({0})', conditions) | join(' or ')
    ) | list) %}
{% endmacro %}
