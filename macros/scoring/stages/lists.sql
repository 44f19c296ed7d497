{#
    rm_lists: one row for each list, with its attributes and what the input checks need.

    Grouping by the attributes too is cheaper than comparing them row by row, and works for every type.
    A list whose attributes vary then comes out in several parts, which are put together again.
#}
{% macro _list_ctes(plan) %}
    {%- set tallies = ranking_metrics._list_tallies(plan) %}
    {%- set grouping = plan.list_keys + plan.attributes | list %}
{{ ranking_metrics._list_parts(plan) }} as (
    select
        {{ ranking_metrics._lines(grouping + tallies) }}
    from {{ ranking_metrics._placed(plan) }}
    group by {{ grouping | join(', ') }}
)
    {%- if plan.attributes %},
{{ ranking_metrics._rejoin_parts_ctes(plan, tallies) }}
    {%- endif %}
{% endmacro %}


{% macro _list_parts(plan) %}
    {% do return('rm_list_parts' if plan.attributes else 'rm_lists') %}
{% endmacro %}


{% macro _list_tallies(plan) %}
    {% set rank = ranking_metrics._logged_rank(plan) %}
    {% set tallies = ['min(' ~ rank ~ ') as lowest_rank'] + ranking_metrics._rank_tallies(plan) %}
    {% if plan.options.repeated_docs == 'collapse' %}
        {% do tallies.append('count(distinct rank) as n_collapsed_ranks') %}
    {% endif %}
    {% if not plan.has_judgments and ranking_metrics._grade_problems(plan) %}
        {% do tallies.append('max(grade) as top_grade') %}
    {% endif %}
    {% for sum in plan.sums if sum.name == 'shown_slots' %}
        {% do tallies.append(ranking_metrics._count_ranks(plan, 'rank', sum.k) ~ ' as ' ~ sum.column) %}
    {% endfor %}
    {% do return(tallies + (ranking_metrics._list_aggregates(plan) if plan.one_pass else [])) %}
{% endmacro %}


{# Lists in one part are passed on as they are, unless picking them out would mean reading the log again. #}
{% macro _rejoin_parts_ctes(plan, tallies) %}
    {%- set keys = ranking_metrics._each('parts.{0}', plan.list_keys) %}
    {%- set names = [] %}
    {%- for tally in tallies %}
        {%- do names.append(tally.rpartition(' as ')[2]) %}
    {%- endfor %}
    {%- set same_list = ranking_metrics._on('parts', 'split', plan.list_keys, plan.nullable_keys + ['query_id']) %}
    {%- if plan.sql.reruns_ctes %}
rm_lists as (
    {{ ranking_metrics._regrouped_parts(plan, names) | trim }}
    group by {{ keys | join(', ') }}
)
    {%- else %}
rm_split_lists as (
    select
        {{ ranking_metrics._lines(plan.list_keys + ['count(*) as n_parts']) }}
    from rm_list_parts
    group by {{ plan.list_keys | join(', ') }}
    having count(*) > 1
),

rm_lists as (
    select
        {{ ranking_metrics._lines(keys + ranking_metrics._each('parts.{0}', plan.attributes | list + names)) }},
        {{ plan.sql.text.format('null') }} as varying_attribute
    from rm_list_parts as parts
    left join rm_split_lists as split on {{ same_list }}
    {#- Not `is null`, for which Postgres expects next to no rows and plans every later join badly. #}
    where coalesce(split.n_parts, 1) < 2
    union all
    {{ ranking_metrics._regrouped_parts(plan, names) | trim }}
    inner join rm_split_lists as split on {{ same_list }}
    group by {{ keys | join(', ') }}
)
    {%- endif %}
{% endmacro %}


{# A select that lacks its group by. A list in several parts is invalid, so its tallies are not needed. #}
{% macro _regrouped_parts(plan, tally_names) %}
    select
        {{ ranking_metrics._lines(ranking_metrics._each('parts.{0}', plan.list_keys)) }},
        {%- for column in plan.attributes %}
        case when not ({{ plan.sql.varies.format('parts.' ~ column) }}) then {{ plan.sql.any_value.format('parts.' ~ column) }} end as {{ column }},
        {%- endfor %}
        {{ ranking_metrics._lines(ranking_metrics._each('case when count(*) = 1 then max(parts.{0}) end as {0}', tally_names)) }},
        case
            {%- for column, description in plan.attributes.items() %}
            when {{ plan.sql.varies.format('parts.' ~ column) }} then '{{ description }}'
            {%- endfor %}
        end as varying_attribute
    from rm_list_parts as parts
{% endmacro %}
