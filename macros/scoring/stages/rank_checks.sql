{#
    Finds lists with two documents at one rank, in up to three steps that each look only at what the last left open:

    1. rm_lists counts each list's rows and distinct ranks. With rank masks, ranks 64 apart share a bit, so equal counts
       prove a list clean but unequal ones prove nothing.
    2. rm_recounted_lists gets the exact count for those lists, from one mask for each block of 64 ranks.
    3. rm_clashing_lists tells a repeated row from a second document. Without doc_id there is no telling, and any shared rank is a clash.

    Each step joins the log to a CTE of distinct lists made from rm_lists. Postgres then hashes that side and not the log,
    and does not take it for a single row, which would cost a scan of the log for each list.

    Where the dialect `reruns_ctes`, such a join shuffles the whole log even for no lists. There step 2 counts every list,
    which takes no join, and step 3 first asks whether any list is left.

    Ranks made from scores are distinct and have no gaps. Only tied rows without a doc_id can share one.
#}

{% macro _rank_tallies(plan) %}
    {% set rank = ranking_metrics._logged_rank(plan) %}
    {% if 'score' in plan.roles %}
        {% do return({'n_ranks': 'max(' ~ rank ~ ')', 'n_without_doc': 'count(case when doc_id is null then ' ~ rank ~ ' end)'}) %}
    {% elif ranking_metrics._recounts_all(plan) %}
        {% do return({}) %}
    {% endif %}
    {% set masks = plan.sql.rank_masks %}
    {% set distinct = masks.count.format(ranking_metrics._rank_mask(plan, rank)) if masks else 'count(distinct ' ~ rank ~ ')' %}
    {% do return({'n_shown_rows': 'count(' ~ rank ~ ')', 'n_ranks': distinct}) %}
{% endmacro %}


{% macro _needs_recount(plan) %}
    {% do return(plan.sql.rank_masks is not none and 'rank' in plan.roles) %}
{% endmacro %}


{% macro _recounts_all(plan) %}
    {% do return(ranking_metrics._needs_recount(plan) and plan.sql.reruns_ctes) %}
{% endmacro %}


{# What rm_list_totals takes from these steps: n_ranks, and n_clashes, which is above 0 only for a list with a clash. #}
{% macro _rank_totals(plan) %}
    {% if ranking_metrics._recounts_all(plan) %}
        {#- Spark shares a shuffle only between uses that read the same columns, so this one reads both counts too. #}
        {% set spare_rows = 'recounts.n_shown_rows - recounts.n_ranks' %}
        {% do return({
            'n_ranks': 'coalesce(recounts.n_ranks, 0)',
            'n_clashes': 'case when ' ~ spare_rows ~ ' > 0 then clashes.n_clashes end' if 'doc_id' in plan.roles else spare_rows,
        }) %}
    {% endif %}
    {% set n_ranks = 'coalesce(' ~ ('recounts.n_ranks, ' if ranking_metrics._needs_recount(plan) else '') ~ 'lists.n_ranks, 0)' %}
    {% do return({'n_ranks': n_ranks, 'n_clashes': 'clashes.n_clashes' if 'doc_id' in plan.roles else 'lists.n_shown_rows - ' ~ n_ranks}) %}
{% endmacro %}


{% macro _recount_ctes(plan) %}
    {%- set rank = 'results.' ~ ranking_metrics._logged_rank(plan) %}
    {%- set keys = ranking_metrics._each('results.{0}', plan.list_keys) %}
    {%- if not ranking_metrics._recounts_all(plan) %}
{% call ranking_metrics._cte('rm_unproven_lists', 'A list with more rows than bits for its ranks: a rank is shared, or two are 64 apart.') %}
    select distinct {{ plan.list_keys | join(', ') }}
    from rm_lists
    where n_shown_rows > n_ranks
{% endcall %},
{% endif %}
{% call ranking_metrics._cte('rm_rank_blocks', 'A block of 64 ranks in a list, with its rows and its distinct ranks.') %}
    select
        {{ ranking_metrics._lines(keys) }},
        count({{ rank }}) as n_shown_rows,
        {{ plan.sql.rank_masks.count.format(ranking_metrics._rank_mask(plan, rank)) }} as n_ranks
    from {{ ranking_metrics._placed(plan) }} as results
    {%- if ranking_metrics._recounts_all(plan) %}
    where results.query_id is not null
    {%- else %}
    inner join rm_unproven_lists as lists on {{ ranking_metrics._on('results', 'lists', plan.list_keys, plan.nullable_keys) }}
    {%- endif %}
    group by {{ keys | join(', ') }}, {{ plan.sql.rank_masks.block.format(rank) }}
{% endcall %},

{% call ranking_metrics._cte('rm_recounted_lists', 'A list, with the exact number of its distinct ranks.') %}
    select
        {{ ranking_metrics._lines(plan.list_keys) }},
        {{ plan.sql.integer.format('sum(n_shown_rows)') }} as n_shown_rows,
        {{ plan.sql.integer.format('sum(n_ranks)') }} as n_ranks
    from rm_rank_blocks
    group by {{ plan.list_keys | join(', ') }}
{% endcall %}
{% endmacro %}


{% macro _clash_ctes(plan) %}
    {%- set rank = 'results.' ~ ranking_metrics._logged_rank(plan) %}
    {%- set keys = ranking_metrics._each('results.{0}', plan.list_keys) %}
    {%- set doc_id = 'results.doc_id' if plan.types.doc_id in ('integer', 'text') else plan.sql.text.format('results.doc_id') %}
    {%- set all_recounted = ranking_metrics._recounts_all(plan) %}
{% call ranking_metrics._cte('rm_suspect_lists', 'A list in which rows share a rank.') %}
    select distinct {{ ranking_metrics._each('lists.{0}', plan.list_keys) | join(', ') }}
    from {{ 'rm_recounted_lists' if all_recounted else 'rm_lists' }} as lists
    {%- if ranking_metrics._needs_recount(plan) and not all_recounted %}
    {{ plan.sql.lookup_join }} rm_recounted_lists as recounts on {{ ranking_metrics._on('lists', 'recounts', plan.list_keys, plan.nullable_keys) }}
    where coalesce(recounts.n_shown_rows - recounts.n_ranks, 0) > 0
    {%- else %}
    where {{ 'lists.n_without_doc > 1' if 'score' in plan.roles else 'lists.n_shown_rows > lists.n_ranks' }}
    {%- endif %}
{% endcall %},

{% call ranking_metrics._cte('rm_clashing_ranks', 'A rank that holds different documents, and not one row repeated.') %}
    select
        {{ ranking_metrics._lines(keys) }}
    from {{ ranking_metrics._placed(plan) }} as results
    inner join rm_suspect_lists as lists on {{ ranking_metrics._on('results', 'lists', plan.list_keys, plan.nullable_keys) }}
    where {{ rank }} is not null{{ ' and exists (select 1 from rm_suspect_lists)' if plan.sql.reruns_ctes }}
    group by {{ keys | join(', ') }}, {{ 'results.score' if 'score' in plan.roles else rank }}
    {%- if 'score' in plan.roles %}
    having count(*) - count(results.doc_id) > 1
    {%- else %}
    having count(*) > 1 and (count(results.doc_id) < count(*) or min({{ doc_id }}) <> max({{ doc_id }}))
    {%- endif %}
{% endcall %},

{% call ranking_metrics._cte('rm_clashing_lists', 'A list with such ranks.') %}
    select
        {{ ranking_metrics._lines(plan.list_keys) }},
        count(*) as n_clashes
    from rm_clashing_ranks
    group by {{ plan.list_keys | join(', ') }}
{% endcall %}
{% endmacro %}
