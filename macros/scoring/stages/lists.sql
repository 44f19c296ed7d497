{#
    rm_lists: one row for each list, with its attributes and what the input checks need.

    Grouping by the attributes too is cheaper than comparing them row by row, and works for every type. A list whose attributes
    vary then comes out in several parts, as does one that is deeper than a mask of ranks. The parts are put together again.
#}
{% macro _list_ctes(plan) %}
    {%- set tallies, grouping = ranking_metrics._list_tallies(plan), plan.list_keys + plan.attributes | list %}
    {%- set block = ranking_metrics._rank_block(plan) %}
    {%- set about = 'A part of a list, with the tallies of its rows. Most lists have one.' if block or plan.attributes
        else 'A list, with the tallies of its rows.' %}
{% call ranking_metrics._cte(ranking_metrics._list_parts(plan), about) %}
    select
        {{ ranking_metrics._lines(grouping + ranking_metrics._aliased(tallies)) }}
    from {{ ranking_metrics._placed(plan) }}
    group by {{ (grouping + block) | join(', ') }}
{% endcall %}
    {%- if block or plan.attributes %},
{{ ranking_metrics._rejoin_parts_ctes(plan, tallies | list) }}
    {%- endif %}
{% endmacro %}


{% macro _list_parts(plan) %}
    {% do return('rm_list_parts' if plan.attributes or ranking_metrics._rank_block(plan) else 'rm_lists') %}
{% endmacro %}


{# What else to group by, if anything, so that each part's ranks fit one mask. #}
{% macro _rank_block(plan) %}
    {% set masks = plan.sql.rank_masks if 'rank' in plan.roles else none %}
    {% do return([masks.block.format('coalesce(' ~ ranking_metrics._logged_rank(plan) ~ ', 0)')] if masks else []) %}
{% endmacro %}


{# The rank that input checks look at: collapsing must not hide a clash. #}
{% macro _logged_rank(plan) %}
    {% do return('logged_rank' if plan.options.repeated_docs == 'collapse' else 'rank') %}
{% endmacro %}


{# The aggregates over a list's rows, by column. Ranks made from scores have no gaps, so the last one counts them. #}
{% macro _list_tallies(plan) %}
    {% set rank, masks = ranking_metrics._logged_rank(plan), plan.sql.rank_masks %}
    {% set tallies = {'lowest_rank': 'min(' ~ rank ~ ')'} %}
    {% do tallies.update({'n_ranks': 'max(' ~ rank ~ ')'} if 'score' in plan.roles else {
        'n_shown_rows': 'count(' ~ rank ~ ')',
        'n_ranks': masks.count.format(ranking_metrics._rank_mask(plan, rank)) if masks else 'count(distinct ' ~ rank ~ ')',
    }) %}
    {% if plan.options.repeated_docs == 'collapse' %}
        {% do tallies.update({'n_collapsed_ranks': 'count(distinct rank)'}) %}
    {% endif %}
    {% if not plan.has_judgments and ranking_metrics._grade_problems(plan) %}
        {% do tallies.update({'top_grade': 'max(grade)'}) %}
    {% endif %}
    {% do tallies.update(ranking_metrics._slot_counts(plan, 'shown_slots', 'rank')) %}
    {% do return(dict(tallies, **(ranking_metrics._list_aggregates(plan) if plan.one_pass else {}))) %}
{% endmacro %}


{#
    A tally of a whole list, from its one part or, if `is_split`, from several. Parts share no rank, and only the first has any
    within a mask's cutoff. Counts are cast, because engines widen a sum of them to a slow type.
#}
{% macro _joined_tally(plan, column, is_split) %}
    {% set aggregates = {'lowest_rank': 'min', 'top_grade': 'max'} %}
    {% for sum in plan.sums %}
        {% do aggregates.update({ranking_metrics._mask_column(sum): 'max'} if sum.unrolled else {sum.column: sum.aggregate if sum.aggregate in ('min', 'max') else 'sum'}) %}
    {% endfor %}
    {% set tally = aggregates.get(column, 'sum') ~ '(parts.' ~ column ~ ')' if is_split else 'parts.' ~ column %}
    {% do return((tally if column in aggregates else plan.sql.integer.format(tally)) ~ ' as ' ~ column) %}
{% endmacro %}


{#
    Grouping again is slow, so lists in one part are passed on as they are, unless picking them out would read the log again.
    Without attributes, only a list with ranks outside the first block can have several parts.
#}
{% macro _rejoin_parts_ctes(plan, tallies) %}
    {%- set sql, keys = plan.sql, ranking_metrics._each('parts.{0}', plan.list_keys) %}
    {%- set same_list = ranking_metrics._on('parts', 'split', plan.list_keys, plan.nullable_keys + ['query_id']) %}
    {%- set picks_split = not sql.reruns_ctes %}
    {%- if picks_split %}
{% call ranking_metrics._cte('rm_split_lists', 'A list that may have come out in several parts.') %}
    select
        {{ ranking_metrics._lines(plan.list_keys + ['1 as is_split']) }}
    from rm_list_parts
    {%- if not plan.attributes %}
    where {{ sql.rank_masks.block.format('lowest_rank') }} <> 0
    {%- endif %}
    group by {{ plan.list_keys | join(', ') }}
    {%- if plan.attributes %}
    having count(*) > 1
    {%- endif %}
{% endcall %},
{% endif %}
{% call ranking_metrics._cte('rm_lists', 'A list, with its tallies' ~ (', and the name of anything that varies within it.' if plan.attributes else '.')) %}
    {%- if picks_split %}
    select
        {{ ranking_metrics._lines(keys + ranking_metrics._each('parts.{0}', plan.attributes)) }}
        {%- for column in tallies %},
        {{ ranking_metrics._joined_tally(plan, column, is_split=false) }}
        {%- endfor %}
        {%- if plan.attributes %},
        {{ sql.text.format('null') }} as varying_attribute
        {%- endif %}
    from rm_list_parts as parts
    left join rm_split_lists as split on {{ same_list }}
    {#- Not `is null`, for which Postgres expects next to no rows and plans every later join badly. #}
    where coalesce(split.is_split, 0) < 1
    union all
    {%- endif %}
    select
        {{ ranking_metrics._lines(keys) }}
        {%- for column in plan.attributes %},
        case when not ({{ sql.varies.format('parts.' ~ column) }}) then {{ sql.any_value.format('parts.' ~ column) }} end as {{ column }}
        {%- endfor %}
        {%- for column in tallies %},
        {{ ranking_metrics._joined_tally(plan, column, is_split=true) }}
        {%- endfor %}
        {%- if plan.attributes %},
        case
            {%- for column, description in plan.attributes.items() %}
            when {{ sql.varies.format('parts.' ~ column) }} then '{{ description }}'
            {%- endfor %}
        end as varying_attribute
        {%- endif %}
    from rm_list_parts as parts
    {%- if picks_split %}
    inner join rm_split_lists as split on {{ same_list }}
    {%- endif %}
    group by {{ keys | join(', ') }}
{% endcall %}
{% endmacro %}
