{#
    Finds lists with two documents at one rank. rm_lists counts each list's rows and distinct ranks, and only a list with more of
    the first is read again, to tell a repeated row from a second document. Without doc_id there is no telling, and any shared rank
    is a clash.

    The log is joined to a CTE of distinct lists. Postgres then hashes that side and not the log, and does not take it for a single
    row, which would cost a scan of the log for each list. Where the dialect `reruns_ctes`, such a join shuffles the whole log even
    for no lists, so it first asks whether there is any.

    Ranks made from scores are distinct and have no gaps. Only tied rows without a doc_id can share one.
#}

{% macro _rank_tallies(plan) %}
    {% set rank = ranking_metrics._logged_rank(plan) %}
    {% if 'score' in plan.roles %}
        {% do return({'n_ranks': 'max(' ~ rank ~ ')', 'n_without_doc': 'count(case when doc_id is null then ' ~ rank ~ ' end)'}) %}
    {% endif %}
    {% set masks = plan.sql.rank_masks %}
    {% set distinct = masks.count.format(ranking_metrics._rank_mask(plan, rank)) if masks else 'count(distinct ' ~ rank ~ ')' %}
    {% do return({'n_shown_rows': 'count(' ~ rank ~ ')', 'n_ranks': distinct}) %}
{% endmacro %}


{# What else to group by, if anything, so that each part's ranks fit one mask. #}
{% macro _rank_block(plan) %}
    {% set masks = plan.sql.rank_masks if 'rank' in plan.roles else none %}
    {% do return([masks.block.format('coalesce(' ~ ranking_metrics._logged_rank(plan) ~ ', 0)')] if masks else []) %}
{% endmacro %}


{% macro _clash_ctes(plan) %}
    {%- set keys, rank = plan.list_keys | join(', '), ranking_metrics._logged_rank(plan) %}
    {%- set doc_id = 'doc_id' if plan.types.doc_id in ('integer', 'text') else plan.sql.text.format('doc_id') %}
    {%- set position = 'score' if 'score' in plan.roles else rank %}
    {%- if plan.one_pass %}
{{ ranking_metrics._repeats_cte(plan) | trim }},
{% endif %}
{% call ranking_metrics._cte('rm_suspect_lists', 'A list in which rows share a rank' ~ (', or that has such a repeat.' if plan.one_pass else '.')) %}
    select distinct {{ keys }}
    from rm_lists
    where {{ 'n_without_doc > 1' if 'score' in plan.roles else 'n_shown_rows > n_ranks' }}
    {%- if plan.one_pass %}
    union
    select {{ keys }}
    from rm_repeats
    {%- endif %}
{% endcall %},

{% call ranking_metrics._cte('rm_suspect_rows', 'A row of such a list.', reuse='long') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._each('results.{0}', (plan.list_keys + plan.row_columns + ['rank', rank, position]) | unique)) }}
    from {{ ranking_metrics._placed(plan) }} as results
    inner join rm_suspect_lists as lists on {{ ranking_metrics._on('results', 'lists', plan.list_keys, plan.nullable_keys) }}
    {%- if plan.sql.reruns_ctes %}
    where exists (select 1 from rm_suspect_lists)
    {%- endif %}
{% endcall %},

{% call ranking_metrics._cte('rm_clashing_ranks', 'A rank that holds different documents, and not one row repeated.') %}
    select
        {{ ranking_metrics._lines(plan.list_keys) }}
    from rm_suspect_rows
    where {{ rank }} is not null
    group by {{ keys }}, {{ position }}
    {%- if 'score' in plan.roles %}
    having count(*) - count(doc_id) > 1
    {%- else %}
    having count(*) > 1 and (count(doc_id) < count(*) or min({{ doc_id }}) <> max({{ doc_id }}))
    {%- endif %}
{% endcall %},

{% call ranking_metrics._cte('rm_clashing_lists', 'A list with such ranks.') %}
    select
        {{ ranking_metrics._lines(plan.list_keys) }},
        count(*) as n_clashes
    from rm_clashing_ranks
    group by {{ keys }}
{% endcall %}
{% endmacro %}
