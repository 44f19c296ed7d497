{#
    The failure of a gate whose figures come from ranks that start at 0, as a list of one pair for _gate, or of none.

    A summary or a comparison counts its invalid lists but does not say why they are, so the cause is looked up in the scores
    that it was made from. Where those are in no table, a quarter of invalid lists, and more than are `allowed`, must stand for it.
    `sides` are the columns that name a ranker, if any do, and `n_valid` is at most the number of valid lists behind a row.
#}
{% macro _from_zero_failures(tested, columns, sides, n_valid, allowed=0) %}
    {% set remedy = 'If positions start at 0, map rank to position + 1 and score those days again.' %}
    {% set tables = [(tested, columns)] if ranking_metrics._holds_scores(columns)
        else ranking_metrics._scores_upstream(model) if columns else [] %}
    {% if not tables %}
        {% do return([(
            'n_invalid > ' ~ [allowed, 1] | max ~ ' and 3 * n_invalid > ' ~ n_valid,
            'So many lists are invalid that the others may be scored wrongly too. ' ~ remedy
            ~ ' For any other cause, keep the scores in a table of their own, where the gate can read it.',
        )]) %}
    {% endif %}

    {% set rankers = [] %}
    {% set ranges = ranking_metrics._days_with_invalid_lists(tested, columns) %}
    {% for scores, score_columns in tables if ranges != [] %}
        {% for row in run_query(ranking_metrics._select_rankers_from_zero(scores, score_columns, ranges)).rows %}
            {% do rankers.append(ranking_metrics._text(row[0])) %}
        {% endfor %}
    {% endfor %}
    {% set is_affected = [] %}
    {% for side in sides %}
        {% do is_affected.append(ranking_metrics._dialect().text.format(side) ~ ' in (' ~ rankers | join(', ') ~ ')') %}
    {% endfor %}
    {% do return([(
        is_affected | join(' or ') or 'n_invalid > 0',
        'Ranks seem to start at 0, so the valid lists are scored one place too high. ' ~ remedy,
    )] if rankers else []) %}
{% endmacro %}


{% macro _holds_scores(columns) %}
    {% do return(not ['ranker', 'status', 'problem', 'n_results'] | reject('in', columns) | list) %}
{% endmacro %}


{# The nearest tables of scores above a node, each with its columns. The search passes through summaries and comparisons only. #}
{% macro _scores_upstream(node) %}
    {% set tables = [] %}
    {% for id in node.depends_on.nodes %}
        {% set parent = graph.nodes.get(id) or graph.sources.get(id) %}
        {% set relation = ranking_metrics._built_relation(parent) if parent else none %}
        {% set columns = ranking_metrics._describe(relation) | list if relation else [] %}
        {% if ranking_metrics._holds_scores(columns) %}
            {% do tables.append((relation, columns)) %}
        {% elif 'n_invalid' in columns and id in graph.nodes and parent.resource_type == 'model' %}
            {% do tables.extend(ranking_metrics._scores_upstream(parent)) %}
        {% endif %}
    {% endfor %}
    {% do return(tables) %}
{% endmacro %}


{# ref() is for a node's own parents. Under --defer, a model that this target lacks is read from the other. #}
{% macro _built_relation(node) %}
    {% for place in [node, node.get('defer_relation')] if place %}
        {% set relation = adapter.get_relation(place.database, place.schema, place.get('alias') or place.get('identifier')) %}
        {% if relation is not none %}
            {% do return(relation) %}
        {% endif %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{# The range of days that the tested figures cover, as literals that engines prune by. [] if no list is invalid; none if undated. #}
{% macro _days_with_invalid_lists(tested, columns) %}
    {% set first, last = ('window_start', 'window_end') if 'window_end' in columns
        else ('first_day', 'last_day') if 'last_day' in columns else ('query_date', 'query_date') %}
    {% if 'n_invalid' not in columns or first not in columns %}
        {% do return(none) %}
    {% endif %}
    {% set select = 'select min(' ~ first ~ ') as first_day, max(' ~ last ~ ') as last_day from ' ~ tested ~ ' having max(n_invalid) > 0' %}
    {% set ranges = [] %}
    {% for day, row in ranking_metrics._by_day(select, ['last']).items() %}
        {% do ranges.append((day, (row['last'] | string)[:10])) %}
    {% endfor %}
    {% do return(ranges) %}
{% endmacro %}


{% macro _select_rankers_from_zero(scores, score_columns, ranges) %}
    {%- set keys = ['ranker', 'query_date'] | select('in', score_columns) | list %}
    {%- set tallies %}
        {%- call ranking_metrics._cte('rm_rank_tallies', 'A ranker on a day, with its lists that have a rank below 1.') %}
    select
        {%- for name, condition in ranking_metrics._rank_zero_counts().items() %}
        count(case when {{ condition }} then 1 end) as {{ name }},
        {%- endfor %}
        ranker
    from {{ scores }}
            {%- if ranges and 'query_date' in keys %}
    where {{ ranking_metrics._in_ranges('query_date', ranges) }}
            {%- endif %}
    group by {{ keys | join(', ') }}
        {%- endcall %}
    {%- endset %}
    {%- do return(ranking_metrics._statement([tallies],
        'select ranker\nfrom rm_rank_tallies as days\ngroup by ranker\nhaving ' ~ ranking_metrics._counts_from_zero('days') ~ ' = 1'
    )) %}
{% endmacro %}
