{#
    rm_clashing_lists: the lists with two documents at one rank. A row that is logged twice is no clash.
    Without doc_id there is no telling the two apart, so any shared rank is a clash, and this stage is left out.
#}
{% macro _clash_ctes(plan) %}
    {%- set keys = plan.list_keys | join(', ') %}
    {%- if 'score' in plan.roles %}
{% call ranking_metrics._cte('rm_clashing_ranks', 'A score that several rows share, with no doc_id to order them by.') %}
    select {{ keys }}
    from rm_rows
    where query_id is not null and doc_id is null and score is not null
    group by {{ keys }}, score
    having count(*) > 1
{% endcall %},
    {%- else %}
{{ ranking_metrics._shared_rank_ctes(plan) | trim }},
    {%- endif %}

{% call ranking_metrics._cte('rm_clashing_lists', 'A list with such ranks.') %}
    select
        {{ ranking_metrics._lines(plan.list_keys) }},
        count(*) as n_clashes
    from rm_clashing_ranks
    group by {{ keys }}
{% endcall %}
{% endmacro %}


{#
    Only a list with more rows than ranks is read again. The log is joined to a CTE of distinct lists: Postgres then hashes that side,
    and does not take it for a single row, which would cost a scan of the log for each list. Where the dialect `reruns_ctes`, such a
    join shuffles the whole log even for no lists, so it first asks whether there is any.
#}
{% macro _shared_rank_ctes(plan) %}
    {%- set keys = ranking_metrics._each('results.{0}', plan.list_keys) %}
    {%- set doc_id = 'doc_id' if plan.types.doc_id in ('integer', 'text') else plan.sql.text.format('doc_id') %}
{% call ranking_metrics._cte('rm_suspect_lists', 'A list in which rows share a rank.') %}
    select distinct {{ plan.list_keys | join(', ') }}
    from rm_lists
    where n_shown_rows > n_ranks
{% endcall %},

{% call ranking_metrics._cte('rm_clashing_ranks', 'A rank that holds different documents, and not one row repeated.') %}
    select
        {{ ranking_metrics._lines(keys) }}
    from rm_rows as results
    inner join rm_suspect_lists as lists on {{ ranking_metrics._on('results', 'lists', plan.list_keys, plan.nullable_keys) }}
    where results.rank is not null{{ ' and exists (select 1 from rm_suspect_lists)' if plan.sql.reruns_ctes }}
    group by {{ keys | join(', ') }}, results.rank
    having count(*) > 1 and (count(doc_id) < count(*) or min({{ doc_id }}) <> max({{ doc_id }}))
{% endcall %}
{% endmacro %}
