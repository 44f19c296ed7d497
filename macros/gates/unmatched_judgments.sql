{#
    The select of the test judgments_match_results. Ids that are spelt differently on the two sides give scores that are merely
    low, so they are looked for. One judged document that was never shown is normal; that a ranker earned nothing is not.
#}
{% macro _select_unmatched_judgments(model_plan, query_daily) %}
    {%- set plan, window = ranking_metrics._prepare(model_plan), ranking_metrics._window(query_daily, model_plan.surface) %}
    {%- set stored = ranking_metrics._stored_scores_cte(plan, query_daily, ranking_metrics._stored_columns(plan, query_daily), window.filter) %}
    {%- set columns, text = plan.label_keys + ['doc_id', 'grade'], ranking_metrics._text %}
    {%- set checks %}
{% call ranking_metrics._cte('rm_stored_keys', 'A query key that has a stored list.') %}
    select distinct {{ plan.label_keys | join(', ') }}
    from {{ query_daily }}
    where _is_left_out = 0
{% endcall %},

{% call ranking_metrics._cte('rm_unmatched_ranker', 'One row, which names a ranker that earned nothing on judged keys, if there is one.') %}
    select min(case when n_matchable > 0 and n_matched = 0 then ranker end) as ranker
    from rm_ranker_tallies
{% endcall %},

{% call ranking_metrics._cte('rm_checked_judgments', 'A judgment, with its problem if it has one.') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._each('known.{0}', columns)) }},
        case
            when {{ ranking_metrics._each('known.{0} is null', columns) | join(' or ') }}
                then {{ text('This judgment is ignored, because part of it is null. Fill it in, or filter it out.') }}
            {%- if 'query_date' in plan.label_keys %}
            when not ({{ ranking_metrics._in_ranges('known.query_date', [window.range]) }}) then null
            {%- endif %}
            when stored.query_key is null
                then {{ text('No list has this query key. Check that both sides spell it alike: case, spaces, 7 and 007, 7 and 7.0.') }}
            when unmatched.ranker is not null
                then {{ dbt.concat([
                    text('No result of the ranker '), 'unmatched.ranker',
                    text(' in the window matches any relevant doc_id. Check that both sides use the same document ids.'),
                ]) }}
        end as problem
    from rm_judgment_rows as known
    left join rm_stored_keys as stored on {{ ranking_metrics._on_stored_key(plan) }}
    cross join rm_unmatched_ranker as unmatched
{% endcall %}
    {%- endset %}
    {%- do return(ranking_metrics._statement(
        [stored, ranking_metrics._tally_ctes(plan), ranking_metrics._judgment_rows_cte(plan), checks],
        'select *\nfrom rm_checked_judgments\nwhere problem is not null'
    )) %}
{% endmacro %}
