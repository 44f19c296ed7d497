{#
    A result is clicked with the chance propensity(rank) * appeal(key, document). Where one key showed one document at two
    ranks, the appeal cancels, and the ratio of its click rates is that of the two propensities. Each two ranks give one such
    ratio, pooled over their documents as by Mantel and Haenszel. Weighted least squares then fits one curve to all the
    logs of those ratios, so a rank may be linked to rank 1 through any others.
#}
{% macro position_bias(results, columns=none, k=10) %}
    {% do ranking_metrics._known_names('argument', kwargs, ['results', 'columns', 'k']) %}
    {% set k = ranking_metrics._whole_number('k', k, 2, 50) %}
    {% set plan = ranking_metrics._click_plan(results, columns) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% do ranking_metrics._allow_depth() %}
    {% do return(ranking_metrics._statement(
        ranking_metrics._click_ctes(plan) + [
            ranking_metrics._rank_link_ctes(plan.sql, k), ranking_metrics._solving_ctes(k), ranking_metrics._curve_cte(plan.sql, k),
        ],
        'select * from rm_curve'
    )) %}
{% endmacro %}


{#
    rm_equations_1: the normal equations as a matrix, with the entry of row i and column j in a row of its own.
    Rank 1 is fixed, so its column is free to hold the right-hand side.
#}
{% macro _rank_link_ctes(sql, k) %}
    {%- set integers = ranking_metrics._integers %}
{% call ranking_metrics._cte('rm_placements', 'A document of a query key at a rank, with its impressions at all ranks.', 'stored') %}
    select
        rm_click_counts.*,
        sum(n_shown) over (partition by query_key, doc_id) as n_shown_anywhere,
        count(*) over (partition by query_key, doc_id) as n_ranks
    from rm_click_counts
    where problem is null and rank <= {{ k }}
{% endcall %},

{% call ranking_metrics._cte('rm_rank_links', 'Two ranks, with the clicks at each on the documents that were shown at both, as if equally often.') %}
    select
        here.rank as here_rank,
        there.rank as there_rank,
        count(*) as n_documents,
        sum(here.n_clicked * there.n_shown / here.n_shown_anywhere) as clicks_here,
        sum(there.n_clicked * here.n_shown / here.n_shown_anywhere) as clicks_there
    from rm_placements as here
    inner join rm_placements as there on {{ ranking_metrics._on('here', 'there', ['query_key', 'doc_id']) }}
    where here.n_ranks > 1
    group by here.rank, there.rank
{% endcall %},

{% call ranking_metrics._cte('rm_rank_ratios', 'Any two ranks, with the log of the ratio of those clicks, and a weight of about 1 over its variance.') %}
    select
        ranks.n as i,
        other_ranks.n as j,
        max(case when ranks.n = other_ranks.n then links.n_documents end) over (partition by ranks.n) as n_pairs,
        case when {{ ranking_metrics._is_link() }} then ln(links.clicks_here / links.clicks_there) else 0 end as log_ratio,
        case
            when {{ ranking_metrics._is_link() }} then 2 * links.clicks_here * links.clicks_there / (links.clicks_here + links.clicks_there)
            else 0
        end as weight
    from {{ integers(k, 'ranks') }}
    cross join {{ integers(k, 'other_ranks') }}
    left join rm_rank_links as links on ranks.n = links.here_rank and other_ranks.n = links.there_rank
{% endcall %},

{# The trace of extra weight on the diagonal gives a rank that is not linked to rank 1 a huge variance, and no division by 0. -#}
{% call ranking_metrics._cte('rm_equations_1', 'An entry of the equations of least squares.') %}
    select
        i,
        j,
        n_pairs,
        case
            when j = 1 then sum(weight * log_ratio) over (partition by i)
            when j = i then sum(weight) over (partition by i) * (1 + {{ sql.double.format('1e-12') }}) + 1e-9
            else -weight
        end as entry
    from rm_rank_ratios
{% endcall %}
{% endmacro %}


{% macro _is_link() %}
    {% do return('ranks.n <> other_ranks.n and links.clicks_here > 0 and links.clicks_there > 0') %}
{% endmacro %}


{#
    Gauss and Jordan's elimination in place, a step for each rank from 2 on. It leaves the solution in column 1, and the
    inverse of the matrix in the others, whose diagonal holds the variances. Windows keep it to one reading of each CTE.
#}
{% macro _solving_ctes(k) %}
    {%- for rank in range(2, k + 1) %}
        {%- set of_row = 'max(case when j = ' ~ rank ~ ' then entry end) over (partition by i)' %}
        {%- set of_column = 'max(case when i = ' ~ rank ~ ' then entry end) over (partition by j)' %}
        {%- set pivot = 'max(case when i = ' ~ rank ~ ' and j = ' ~ rank ~ ' then entry end) over ()' %}
{% call ranking_metrics._cte('rm_equations_' ~ rank, 'The same, solved for rank ' ~ rank ~ '.') %}
    select
        i,
        j,
        n_pairs,
        case when i = {{ rank }} or j = {{ rank }} then 0 else entry end
        + case when i = {{ rank }} then 1 else -{{ of_row }} end
        * case when j = {{ rank }} then 1 else {{ of_column }} end
        / {{ pivot }} as entry
    from rm_equations_{{ rank - 1 }}
{% endcall %}{{ ',\n' if not loop.last }}
    {%- endfor %}
{% endmacro %}


{% macro _curve_cte(sql, k) %}
    {%- set text, is_linked = ranking_metrics._text, 'log_variance < 100' %}
{% call ranking_metrics._cte('rm_solutions', 'A rank, with the log of its propensity and the variance of that.') %}
    select
        i,
        coalesce(max(n_pairs), 0) as n_pairs,
        max(max(n_pairs)) over () as most_pairs,
        max(case when i = 1 then 0 when j = 1 then entry end) as log_propensity,
        max(case when i = 1 then 0 when j = i then entry end) as log_variance
    from rm_equations_{{ k }}
    group by i
{% endcall %},

{% call ranking_metrics._cte('rm_curve', 'A rank, with its propensity or the reason why it has none.') %}
    select
        {{ sql.integer.format('i') }} as rank,
        case when {{ is_linked }} then exp(log_propensity) end as propensity,
        case when {{ is_linked }} then sqrt(log_variance) end as relative_error,
        {{ sql.integer.format('n_pairs') }} as n_pairs,
        case
            when i = 1 then null
            when most_pairs is null then {{ text(
                'No query key showed a document at two ranks, so position cannot be told from relevance. '
                ~ 'Check that query_key is mapped to what was asked. Then swap some results at random, or pass a curve of your own.'
            ) }}
            when n_pairs = 0 then {{ text(
                'No document that a query key showed at this rank was also shown at another. Swap some results at this rank, or lower k.'
            ) }}
            when not {{ is_linked }} then {{ text(
                'No chain of documents that moved between ranks, and were clicked at both, links this rank to rank 1. Read more days, or swap more results.'
            ) }}
            when log_variance > 0.04 then {{ text('This rests on few clicks, and has a relative error above 20%. Read more days, or swap more results.') }}
        end as reason
    from rm_solutions
    cross join rm_log_totals
    where
        {{ ranking_metrics._is_sound_log(sql) }}
{% endcall %}
{% endmacro %}
