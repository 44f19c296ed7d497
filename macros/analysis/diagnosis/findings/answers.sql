{#
    rm_ranker_answers: the judged queries that each ranker was expected to answer, and how many it has no list for.

    Live traffic owes nothing to the judgments: nobody may have searched for a judged query. So unless population says that
    every judged key is due, only a ranker that looks like an evaluation run is held to them. Such a run asks each key
    at most once a day and, where judgments have no dates, asks nine in ten of its keys on a single day.
#}
{% macro _answer_ctes(plan) %}
    {%- set about = 'A ranker, with the judged queries that it owed an answer, and those that it left out.' %}
    {%- if plan.options.population == 'judgments' %}
{% call ranking_metrics._cte('rm_ranker_answers', about) %}
    select
        ranker,
        count(case when _is_left_out = 1 then 1 end) as n_missing,
        count(*) as n_expected
    from (
        select distinct query_date, ranker, query_key, _is_left_out
        from rm_stored
        where status <> 'unjudged'
    ) as judged_lists
    group by ranker
{% endcall %}
    {%- else %}
        {%- set is_dated = 'query_date' in plan.label_keys %}
        {%- set steps %}
{% call ranking_metrics._cte('rm_asked_keys', 'A query key of a ranker, with how often it was asked.') %}
    select
        {{ ranking_metrics._lines(['ranker'] + plan.label_keys) }},
        count(*) as n_asked
    from rm_stored
    where _is_left_out = 0 and query_key is not null
    group by ranker, {{ plan.label_keys | join(', ') }}
{% endcall %},

{% call ranking_metrics._cte('rm_ranker_keys', 'A ranker, with the keys that it was asked and the judged ones among them.') %}
    select
        stored.ranker,
        count(*) as n_keys,
        max(stored.n_asked) as most_asked,
        count(known.query_key) as n_answered
    from rm_asked_keys as stored
    left join rm_judged_keys as known on {{ ranking_metrics._on_stored_key(plan) }}
    group by stored.ranker
{% endcall %},

{% call ranking_metrics._cte('rm_judged_counts', 'The number of judged keys, for each day if judgments have dates.') %}
    select
        {{ 'query_date, ' if is_dated }}count(*) as n_judged
    from rm_judged_keys
    {%- if is_dated %}
    group by query_date
    {%- endif %}
{% endcall %},

{% call ranking_metrics._cte('rm_ranker_days', 'A ranker, with its days and the judged keys that were due on them.') %}
    select
        tallies.ranker,
        count(*) as n_days,
        max(tallies.n_lists) as most_lists,
        {{ 'sum' if is_dated else 'max' }}(judged.n_judged) as n_expected
    from rm_day_tallies as tallies
    {{ 'inner' if is_dated else 'cross' }} join rm_judged_counts as judged{{ ' on tallies.query_date = judged.query_date' if is_dated }}
    group by tallies.ranker
{% endcall %}
        {%- endset %}
        {%- set select %}
select
    asked.ranker,
    ran.n_expected,
    ran.n_expected - asked.n_answered as n_missing
from rm_ranker_keys as asked
inner join rm_ranker_days as ran on asked.ranker = ran.ranker
where {{ 'asked.most_asked = 1' if is_dated else 'asked.most_asked <= ran.n_days and ran.most_lists between 0.9 * asked.n_keys and asked.n_keys' }}
        {%- endset %}
{{ ranking_metrics._nested_cte('rm_ranker_answers', about, [ranking_metrics._labels_cte(plan), ranking_metrics._judged_keys_cte(plan), steps], select) }}
    {%- endif %}
{% endmacro %}
