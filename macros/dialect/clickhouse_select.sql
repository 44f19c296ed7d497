{#
    Gives standard SQL its meaning on ClickHouse. The settings sit in a subquery, so they hold wherever the select is used,
    reach nothing of the user's around it, and let a clause follow. dbt-clickhouse puts a test's limit before `end_of_sql`.
#}
{% macro clickhouse__complete_select(select) %}
    {% set views, select = ranking_metrics._clickhouse_views_apart(select | trim) %}
    {% set select = ranking_metrics._clickhouse_named_columns(select) %}
    {% set settings = ranking_metrics._clickhouse_settings() %}
    {% if var('ranking_metrics__fast_paths', true) %}
        {% do settings.append('enable_materialized_cte = 1') %}
    {% endif %}
    {% set outside = views + (ranking_metrics._clickhouse_exact_functions() if 'exp(' in select or 'ln(' in select else []) %}
    {% do return(
        (ranking_metrics._with(outside) ~ '\n\n' if outside else '')
        ~ 'select * from (\n\n' ~ select ~ '\nsettings\n    ' ~ ranking_metrics._lines(settings, 4) ~ '\n\n)\n-- end_of_sql'
    ) %}
{% endmacro %}


{# Each of these, at another value, changes a result or breaks the SQL. A limit that is reached must fail, not cut rows off. #}
{% macro _clickhouse_settings() %}
    {% do return([
        'join_use_nulls = 1',
        "join_default_strictness = 'ALL'",
        'single_join_prefer_left_table = 1',
        'joined_subquery_requires_alias = 0',
        'prefer_column_name_to_alias = 1',
        'enable_global_with_statement = 1',
        'aggregate_functions_null_for_empty = 1',
        'empty_result_for_aggregation_by_empty_set = 0',
        'empty_result_for_aggregation_by_constant_keys_on_empty_set = 1',
        "count_distinct_implementation = 'uniqExact'",
        'transform_null_in = 0',
        'cast_keep_nullable = 1',
        'least_greatest_legacy_null_behavior = 0',
        'use_variant_as_common_type = 0',
        "short_circuit_function_evaluation = 'enable'",
        'precise_float_parsing = 1',
        "cast_string_to_date_time_mode = 'best_effort'",
        "bool_true_representation = 'true'",
        "bool_false_representation = 'false'",
    ] + ranking_metrics._each("{0}_overflow_mode = 'throw'", ['read', 'group_by', 'sort', 'distinct', 'join', 'set'])) %}
{% endmacro %}


{# Builds with the FastOps library approximate exp and ln. Student's t multiplies a logarithm's error by up to a million. #}
{% macro _clickhouse_exact_functions() %}
    {% do return(['(x -> pow(e(), x)) as exp', '(x -> log2(x) / log2(e())) as ln']) %}
{% endmacro %}


{#
    A view runs under the settings of the select that reads it, and the package's would change what a user's view returns.
    So each view is read in a CTE outside their reach. Returns those CTEs, and the select that reads them.
#}
{% macro _clickhouse_views_apart(select) %}
    {% set literal_or_comment, name = "--[^\\n]*|'(?:[^'\\\\]|\\\\.)*'", '(?:`[^`]+`|\\w+)' %}
    {% set pieces = modules.re.split('(' ~ literal_or_comment ~ '|(?<!distinct from )(?<=from |join )' ~ name ~ '\\.' ~ name ~ ')', select) %}
    {% set ctes, aliases, rewritten = [], {}, [] %}
    {% for piece in pieces %}
        {% if loop.index is even and piece[0] not in "-'" and piece not in aliases and ranking_metrics._clickhouse_is_view(piece) %}
            {# A select within this one may have views of its own. #}
            {% do aliases.update({piece: 'rm_view_' ~ (select.count('rm_view_') + ctes | length + 1)}) %}
            {% do ctes.append(aliases[piece] ~ ' as (select * from ' ~ piece ~ ')') %}
        {% endif %}
        {% do rewritten.append(aliases.get(piece, piece)) %}
    {% endfor %}
    {% do return((ctes, rewritten | join)) %}
{% endmacro %}


{% macro _clickhouse_is_view(name) %}
    {% set relation = adapter.get_relation('', *name.replace('`', '').split('.', 1)) if ranking_metrics._can_inspect(name) else none %}
    {% do return(relation is not none and relation.is_view) %}
{% endmacro %}


{# ClickHouse calls a selected `lists.query_id` just that, dot and all, if a joined table has a query_id too. #}
{% macro _clickhouse_named_columns(select) %}
    {% do return(modules.re.sub('(?m)^( +[a-z_]\\w*\\.([a-z_]\\w*|`\\w+`))(?=,$|\\n *from )', '\\1 as \\2', select)) %}
{% endmacro %}
