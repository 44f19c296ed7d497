{# How the rollups read query_daily: some of its days, with a row for each list and segment. #}

{% macro _model_study(plan, scores, group_by) %}
    {% set study = ranking_metrics._study(
        scores,
        plan.metrics | map(attribute='name') | list,
        group_by,
        ranking_metrics._setting('average_over', plan.surface),
        ranking_metrics._setting('resamples', plan.surface),
        ranking_metrics._setting('confidence', plan.surface),
        ranking_metrics._setting('seed', plan.surface),
    ) %}
    {% do study.update({'nullable_groups': []}) %}
    {% do return(study) %}
{% endmacro %}


{# The metrics and segments that query_daily has. It lacks new ones until it next runs. #}
{% macro _stored_columns(plan, query_daily) %}
    {% set wanted = plan.metrics | map(attribute='column') | list + plan.segments | list %}
    {% if not ranking_metrics._can_inspect(query_daily) %}
        {% do return(wanted) %}
    {% endif %}
    {% do return(wanted | select('in', ranking_metrics._describe(query_daily)) | list) %}
{% endmacro %}


{# rm_stored. A segment's value is text here, and null only for a list that was scored before the segment was added. #}
{% macro _stored_scores_cte(plan, query_daily, stored_columns, filter) %}
    {%- set sql = ranking_metrics._dialect() %}
    {%- set columns = ['query_date', 'ranker', 'query_key', 'unit', 'weight', 'status', 'problem', 'n_results', 'n_relevant', '_is_left_out'] %}
    {%- for column in plan.metrics | map(attribute='column') %}
        {%- do columns.append(column if column in stored_columns else sql.double.format('null') ~ ' as ' ~ column) %}
    {%- endfor %}
    {%- for name in plan.segments %}
        {%- set was_scored = ranking_metrics._one_line(dbt.position("'," ~ name ~ ",'", '_segments')) ~ ' > 0' %}
        {%- set value = 'case when ' ~ was_scored ~ ' then coalesce(' ~ sql.text.format(ranking_metrics._column_name(name)) ~ ", '(none)') end" %}
        {%- do columns.append((value if name in stored_columns else sql.text.format('null')) ~ ' as segment_' ~ name) %}
    {%- endfor %}
rm_stored as {{ sql.rescanned }}(
    select
        {{ ranking_metrics._lines(columns) }}
    from {{ query_daily }}
    where {{ filter }}
)
{% endmacro %}


{# Each list of rm_stored once overall and once for each segment. #}
{% macro _segmented_ctes(plan, name='rm_segmented', with_tiers=false) %}
    {%- set sql = ranking_metrics._dialect() %}
    {%- set segments = plan.segments | list + (['traffic_tier'] if with_tiers else []) %}
    {%- if with_tiers %}
{{ ranking_metrics._tier_ctes() | trim }},
{% endif %}
rm_segment_names as (
    {%- for segment in ['all'] + segments %}
    select {{ sql.text.format("'" ~ segment ~ "'") }} as segment
    {%- if not loop.last %}
    union all
    {%- endif %}
    {%- endfor %}
),

rm_lists_by_segment as (
    select
        lists.*,
        segment_names.segment,
        case segment_names.segment
            when 'all' then 'all'
            {%- for segment in segments %}
            when '{{ segment }}' then lists.segment_{{ segment }}
            {%- endfor %}
        end as segment_value
    from {{ 'rm_tiered' if with_tiers else 'rm_stored' }} as lists
    cross join rm_segment_names as segment_names
),

{{ name }} as (
    select *
    from rm_lists_by_segment
    where segment_value is not null
)
{% endmacro %}
