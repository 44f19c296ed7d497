{# The evidence that needs the judgments. One scan of them serves it all. #}
{% macro _judgment_tally_ctes(plan) %}
    {%- set keys, day = plan.label_keys + ['doc_id'], plan.label_keys | select('equalto', 'query_date') | list %}
    {%- set pairs %}
{% call ranking_metrics._cte('rm_judged_pairs', 'A judged document of a query key.', 'long') %}
    select
        {{ ranking_metrics._lines(plan.label_keys) }},
        case when min(grade) < max(grade) then 1 else 0 end as is_disputed,
        max(case when {{ plan.relevant }} then 0 else 1 end) as is_irrelevant
    from rm_judgment_rows
    where {{ ranking_metrics._each('{0} is not null', keys + ['grade']) | join(' and ') }}
    group by {{ keys | join(', ') }}
{% endcall %}
    {%- endset %}
    {%- set counts = ['count(distinct query_key) as n_keys', 'count(*) as n_pairs', 'sum(is_disputed) as n_disputed', 'sum(is_irrelevant) as n_irrelevant'] %}
{{ ranking_metrics._nested_cte(
    'rm_judged_days', 'The numbers of judged keys and pairs, for each day if judgments have dates.', [ranking_metrics._judgment_rows_cte(plan), pairs],
    'select\n    ' ~ ranking_metrics._lines(day + counts, 4) ~ '\nfrom rm_judged_pairs' ~ ('\ngroup by query_date' if day else '')
) }},

{% call ranking_metrics._cte('rm_judgment_tallies', 'One row, with the judged pairs of all days.') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._each('sum(days.{0}) as {0}', ['n_pairs', 'n_disputed', 'n_irrelevant'])) }}
    from rm_judged_days as days
{% endcall %}
{% endmacro %}


{#
    Live traffic owes nothing to the judgments: nobody may have searched for a judged query. So unless population says that
    every judged key is due each day, only a ranker that looks like an evaluation run is held to them. Such a run asks each key
    at most once a day and, where judgments have no dates, asks nine in ten of its keys on a single day.
#}
{% macro _answer_ctes(plan) %}
    {%- set is_dated, is_due = 'query_date' in plan.label_keys, plan.options.population == 'judgments' %}
    {%- set run = ['ranker'] + (['query_date'] if is_dated or is_due else []) %}
{% call ranking_metrics._cte('rm_asked_keys', 'A query key of a ranker on a day.') %}
    select
        {{ ranking_metrics._lines(['ranker', 'query_date', 'query_key', 'count(*) as n_asked']) }},
        count(*) over (partition by ranker, query_date) as keys_that_day,
        max(case when status = 'unjudged' then 0 else 1 end) as is_judged
    from rm_stored
    where _is_left_out = 0 and query_key is not null
    group by ranker, query_date, query_key
{% endcall %},

{% call ranking_metrics._cte('rm_ranker_runs', 'A ranker, on a day if answers are due each day, with the judged keys that it answered.') %}
    select
        {{ ranking_metrics._lines(run) }},
        count(distinct case when is_judged = 1 then query_key end) as n_answered,
        case when max(n_asked) = 1 and max(keys_that_day) >= 0.9 * count(distinct query_key) then 1 else 0 end as is_evaluation
    from rm_asked_keys
    group by {{ run | join(', ') }}
{% endcall %},

{% call ranking_metrics._cte('rm_ranker_answers', 'A ranker, with the judged queries that it owed an answer, and those that it left out.') %}
    select
        runs.ranker,
        sum(judged.n_keys) as n_expected,
        sum(greatest(judged.n_keys - runs.n_answered, 0)) as n_missing
    from rm_ranker_runs as runs
    {{ 'inner' if is_dated else 'cross' }} join rm_judged_days as judged{{ ' on runs.query_date = judged.query_date' if is_dated }}
    group by runs.ranker
    {%- if not is_due %}
    having min(runs.is_evaluation) = 1
    {%- endif %}
{% endcall %}
{% endmacro %}
