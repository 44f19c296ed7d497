{#
    The select of the test judgments_match_results. Ids that are spelt differently on the two sides give scores that are merely
    low, so they are looked for. One judged document that was never shown is normal; that a ranker showed none is not.
#}
{% macro _select_unmatched_judgments(model_plan, query_daily) %}
    {%- set prepared, window = ranking_metrics._prepare(model_plan), ranking_metrics._window(query_daily, model_plan.surface) %}
    {%- set days = [] if ranking_metrics._has_recent_matches(prepared, query_daily, window) else [window.range] %}
    {%- set plan = dict(prepared, row_filter=ranking_metrics._in_ranges(ranking_metrics._day_column(prepared.roles, prepared.types), days)) %}
    {%- set columns, text = plan.label_keys + ['doc_id', 'grade'], ranking_metrics._text %}
    {%- set checks %}
{% call ranking_metrics._cte('rm_stored_keys', 'A query key that has a stored list.') %}
    select distinct {{ plan.label_keys | join(', ') }}
    from {{ query_daily }}
    where _is_left_out = 0
{% endcall %},

{{ ranking_metrics._judged_keys_cte(plan) | trim }},

{% call ranking_metrics._cte('rm_ranker_matches', 'A ranker, with the results that it showed for judged keys, and those with a label.') %}
    select
        {{ 'results.ranker' if 'ranker' in plan.roles else ranking_metrics._default_ranker(plan) ~ ' as ranker' }},
        count(*) as n_shown,
        count(labels.doc_id) as n_labelled
    from rm_rows as results
    inner join rm_judged_keys as judged on {{ ranking_metrics._on_judgments(plan, 'results', 'judged') }}
    left join rm_labels as labels on {{ ranking_metrics._on_judgments(plan, 'results', 'labels', by_doc=true) }}
    where results.{{ 'score' if 'score' in plan.roles else 'rank' }} is not null
    {%- if 'ranker' in plan.roles %}
    group by results.ranker
    {%- endif %}
{% endcall %},

{% call ranking_metrics._cte('rm_unmatched_ranker', 'One row, which names a ranker whose results have no label, if there is one.') %}
    select min(case when n_shown > 0 and n_labelled = 0 then ranker end) as ranker
    from rm_ranker_matches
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
                    text(' in the window matches any judged doc_id. Check that both sides use the same document ids.'),
                ]) }}
        end as problem
    from rm_judgment_rows as known
    left join rm_stored_keys as stored on {{ ranking_metrics._on_stored_key(plan) }}
    cross join rm_unmatched_ranker as unmatched
{% endcall %}
    {%- endset %}
    {%- do return(ranking_metrics._statement(
        [ranking_metrics._rows_cte(plan), ranking_metrics._labels_cte(plan), checks],
        'select *\nfrom rm_checked_judgments\nwhere problem is not null'
    )) %}
{% endmacro %}


{# Whether every ranker of the window earned something on its last day. That proves a match, and spares a scan of the results. #}
{% macro _has_recent_matches(plan, query_daily, window) %}
    {% set labelled = plan.metrics | rejectattr('unlabelled') | map(attribute='column') | list %}
    {% set columns = ranking_metrics._stored_columns(plan, query_daily) | select('in', labelled) | list %}
    {% if not columns or not ranking_metrics._can_inspect(query_daily) %}
        {% do return(false) %}
    {% endif %}
    {% set earned = ranking_metrics._in_days('query_date', window.range[1:]) ~ ' and (' ~ ranking_metrics._each('{0} > 0', columns) | join(' or ') ~ ')' %}
    {% set rankers = run_query(ranking_metrics._complete_select(
        'select count(case when ' ~ earned ~ ' then 1 end) as n_earned from ' ~ query_daily ~ ' where ' ~ window.filter ~ ' group by ranker'
    )).rows %}
    {% do return(rankers | length > 0 and rankers | map(attribute=0) | select | list | length == rankers | length) %}
{% endmacro %}
