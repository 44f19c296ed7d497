{#
    Ids that are spelt differently on the two sides give scores that are merely low, so they are looked for.
    One judged document that was never shown is normal; that a ranker showed none, for keys that do match, is not.
#}
{% test judgments_match_results(model, surface=none) %}
    {% do ranking_metrics._configure_input_test(surface) %}
    {% set plan = ranking_metrics._model_plan(surface) if ranking_metrics._is_configured(surface) else none %}
    {% if not execute or not plan or not plan.has_judgments %}
        {% do return('select * from ' ~ model ~ ' where 1 = 0') %}
    {% endif %}
    {% set plan = ranking_metrics._prepare(plan) %}
    {% set window = ranking_metrics._window(model, surface) %}
    {% set plan = dict(plan, row_filter=ranking_metrics._in_ranges(ranking_metrics._day_column(plan.roles, plan.types), [window.range])) %}
    {% set is_dated, text = 'query_date' in plan.label_keys, ranking_metrics._text %}
    {% set columns = plan.label_keys + ['doc_id', 'grade'] %}
    {% set checks %}
rm_stored_keys as (
    select distinct {{ plan.label_keys | join(', ') }}
    from {{ model }}
    where _is_left_out = 0
),

rm_judged_keys as (
    select distinct {{ plan.label_keys | join(', ') }}
    from rm_labels
),

rm_matches as (
    select
        {{ 'results.ranker' if 'ranker' in plan.roles else plan.sql.text.format("'default'") }} as ranker,
        count(*) as n_shown,
        count(labels.doc_id) as n_labelled
    from rm_rows as results
    inner join rm_judged_keys as judged on {{ ranking_metrics._on_judgments(plan, 'results', 'judged') }}
    left join rm_labels as labels on {{ ranking_metrics._on_judgments(plan, 'results', 'labels', by_doc=true) }}
    where results.{{ 'score' if 'score' in plan.roles else 'rank' }} is not null
    {%- if 'ranker' in plan.roles %}
    group by results.ranker
    {%- endif %}
),

rm_unmatched as (
    select min(case when n_shown > 0 and n_labelled = 0 then ranker end) as unmatched_ranker
    from rm_matches
),

rm_checked_judgments as (
    select
        {{ ranking_metrics._lines(ranking_metrics._each('known.{0}', columns)) }},
        case
            when {{ ranking_metrics._each('known.{0} is null', columns) | join(' or ') }}
                then {{ text('This judgment is ignored, because part of it is null. Fill it in, or filter it out.') }}
            {%- if is_dated %}
            when not ({{ ranking_metrics._in_ranges('known.query_date', [window.range]) }}) then null
            {%- endif %}
            when stored.query_key is null
                then {{ text('No list has this query key. Check that both sides spell it alike: case, spaces, 7 and 007, 7 and 7.0.') }}
            when unmatched.unmatched_ranker is not null
                then {{ dbt.concat([
                    text('No result of the ranker '), 'unmatched.unmatched_ranker',
                    text(' in the window matches any judged doc_id. Check that both sides use the same document ids.'),
                ]) }}
        end as problem
    from rm_judgment_rows as known
    left join rm_stored_keys as stored on {{ ranking_metrics._on_stored_key(plan) }}
    cross join rm_unmatched as unmatched
)
    {% endset %}
    {% do return(ranking_metrics._statement(
        [ranking_metrics._rows_cte(plan), ranking_metrics._labels_cte(plan), checks],
        'select *\nfrom rm_checked_judgments\nwhere problem is not null'
    )) %}
{% endtest %}
