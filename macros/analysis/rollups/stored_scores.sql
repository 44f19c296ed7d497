{# How the rollups read query_daily: some of its days, with a row for each list and segment. #}

{# The metrics and segments that query_daily has. It lacks new ones until it next runs. #}
{% macro _stored_columns(plan, query_daily) %}
    {% set wanted = plan.metrics | map(attribute='column') | list + plan.segments | list %}
    {% if not ranking_metrics._can_inspect(query_daily) %}
        {% do return(wanted) %}
    {% endif %}
    {% do return(wanted | select('in', ranking_metrics._describe(query_daily)) | list) %}
{% endmacro %}


{#
    A segment's value is text here, and null only for a list that was scored before the segment was added.
    Our own columns start with an underscore, as a user's cannot.
#}
{% macro _stored_scores_cte(plan, query_daily, stored_columns, filter, name='rm_stored') %}
    {%- set sql = ranking_metrics._dialect() %}
    {%- set unit = ranking_metrics._unit_or_list(['query_date', 'ranker', 'query_id']) %}
    {%- set columns = ['query_date', 'ranker', 'query_id', 'query_key', unit ~ ' as unit', 'weight', 'status', 'problem', 'n_results', 'n_relevant', '_is_left_out'] %}
    {%- for metric in plan.metrics %}
        {%- set value = ranking_metrics._stored_value(metric) if metric.column in stored_columns else sql.double.format('null') %}
        {%- do columns.extend(ranking_metrics._aliased({metric.column: value})) %}
    {%- endfor %}
    {%- for segment in plan.segments %}
        {%- set was_scored = ranking_metrics._one_line(dbt.position("'," ~ segment ~ ",'", '_segments')) ~ ' > 0' %}
        {%- set value = 'case when ' ~ was_scored ~ ' then ' ~ ranking_metrics._role_value(sql, 'name', ranking_metrics._column_name(segment)) ~ ' end' %}
        {%- do columns.append((value if segment in stored_columns else sql.text.format('null')) ~ ' as _segment_' ~ loop.index) %}
    {%- endfor %}
{% call ranking_metrics._cte(name, 'A stored list of the days that are read.', 'rescanned') %}
    select
        {{ ranking_metrics._lines(columns) }}
    from {{ query_daily }}
    where {{ filter }}
{% endcall %}
{% endmacro %}


{# From the lists of rm_stored, or of a CTE made from it, to rm_segmented_rows. #}
{% macro _segmented_ctes(plan, with_tiers=false, lists='rm_stored', name='rm_segmented_rows') %}
    {%- set values = dict({'all': "'all'"}, **ranking_metrics._stored_segments(plan, 'lists.')) %}
    {%- do values.update({'traffic_tier': 'lists._tier'} if with_tiers else {}) %}
    {%- if with_tiers %}
{{ ranking_metrics._tier_ctes() | trim }},
{% endif %}
{{ ranking_metrics._repeated_cte(name, 'rm_tiered_rows' if with_tiers else lists, '_segment', values) }}
{% endmacro %}


{# The column of rm_stored that holds each segment, by name. #}
{% macro _stored_segments(plan, table='') %}
    {% do return(dict(zip(plan.segments, ranking_metrics._each(table ~ '_segment_{0}', range(1, plan.segments | length + 1))))) %}
{% endmacro %}


{# The rows of `lists`, once for each entry of `values` that is not null. Its name goes in `column`, and its value in <column>_value. #}
{% macro _repeated_cte(name, lists, column, values) %}
    {%- set text, value = ranking_metrics._dialect().text, ranking_metrics._choice('segments.n', values.values() | list) %}
{% call ranking_metrics._cte(name, 'A list, once for each of: ' ~ values | join(', ') ~ '.', 'rescanned') %}
    select
        lists.*,
        {{ text.format(ranking_metrics._choice('segments.n', ranking_metrics._each("'{0}'", values))) }} as {{ column }},
        {{ text.format(value) }} as {{ column }}_value
    from {{ lists }} as lists
    cross join {{ ranking_metrics._integers(values | length, 'segments') }}
    where {{ value }} is not null
{% endcall %}
{% endmacro %}


{# Every value of a segment gets rows and intervals of its own, so one that is really an id would run for hours. #}
{% macro _guard_segments(plan, query_daily, days) %}
    {% set names = ranking_metrics._stored_columns(plan, query_daily) | select('in', plan.segments) | list if ranking_metrics._is_writing() else [] %}
    {% set columns, counts = [], [] %}
    {% for name in names %}
        {% do columns.append(ranking_metrics._column_name(name)) %}
        {% do counts.append('count(distinct ' ~ columns[-1] ~ ') as n_values_' ~ loop.index) %}
    {% endfor %}
    {% set select = 'select ' ~ counts | join(', ') ~ ' from (select distinct ' ~ columns | join(', ') ~ ' from ' ~ query_daily
        ~ ' where ' ~ ranking_metrics._in_ranges('query_date', [days]) ~ ') as combinations' %}
    {% set answers = ranking_metrics._answers_about(query_daily) %}
    {% if names and select not in answers %}
        {% do answers.update({select: run_query(ranking_metrics._complete_select(select)).rows[0].values()}) %}
    {% endif %}
    {% for name, n_values in zip(names, answers.get(select, [])) if n_values > 10000 %}
        {% do ranking_metrics._fail(
            "the segment '" ~ name ~ "' has more than 10,000 values in the window. Group its values with an expression, or take it out of "
            ~ ranking_metrics._var_name('segments', plan.surface) ~ '. The scores of each list are stored, and nothing is lost.'
        ) %}
    {% endfor %}
{% endmacro %}


{# The groups of a study of rm_segmented_rows. #}
{% macro _segment_groups() %}
    {% do return({'segment': '_segment', 'segment_value': '_segment_value'}) %}
{% endmacro %}
