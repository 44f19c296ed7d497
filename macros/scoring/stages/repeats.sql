{#
    The fast path for labels in a log that has a doc_id. Most lists show each document once, so `one_pass` takes every row for a
    document. Only the lists that this may get wrong are summed again from their documents: those with two rows at one rank
    (rank_checks.sql), and those of rm_repeats.
#}

{# The path reads the rows several times, which pays only where they come straight from the log. #}
{% macro _can_mend_repeats(plan, sums) %}
    {% do return(
        plan.sql.rank_masks and not plan.sql.reruns_ctes and ranking_metrics._placed(plan) == 'rm_rows'
        and not plan.has_judgments and not sums | selectattr('slots') | list
    ) %}
{% endmacro %}


{% macro _repeats_cte(plan) %}
    {%- set matters = ranking_metrics._label_matters %}
{% call ranking_metrics._cte('rm_repeats', 'A labelled document that is at a second rank of its list, or has two rows without a rank.') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._each('results.{0}', plan.list_keys)) }}
    from rm_rows as results
    inner join rm_rows as labels
        on {{ ranking_metrics._on('results', 'labels', plan.list_keys + ['doc_id'], plan.nullable_keys) }}
    where
        {{ matters(plan, 'labels.') }}
        and ({{ matters(plan, 'results.') }} or {{ ranking_metrics._can_earn(plan, 'results.rank') }})
        and results.rank is distinct from labels.rank
    union all
    select
        {{ ranking_metrics._lines(plan.list_keys) }}
    from rm_rows
    where rank is null and {{ matters(plan) }}
    group by {{ plan.list_keys | join(', ') }}, doc_id
    having count(doc_id) > 1
{% endcall %}
{% endmacro %}
