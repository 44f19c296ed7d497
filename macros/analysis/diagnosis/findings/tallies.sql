{# What is counted for each ranker, as conditions on a stored list. A count that is added here is a column of rm_ranker_tallies. #}
{% macro _tally_conditions(plan) %}
    {% set labelled = plan.metrics | rejectattr('unlabelled') | map(attribute='column') | list %}
    {% set deepest = ranking_metrics._telling_metrics(plan).deepest %}
    {% do return(dict({
        'n_lists': '_is_left_out = 0',
        'n_invalid': "_is_left_out = 0 and status = 'invalid'",
        'n_valid': "_is_left_out = 0 and status <> 'invalid'",
        'n_empty': '_is_left_out = 0 and n_results = 0',
        'n_shown': 'n_results > 0',
        'n_short': 'n_results > 0 and n_results < ' ~ (deepest.k if deepest else 0),
        'n_unjudged': "status = 'unjudged'",
        'n_no_relevant': "status = 'no_relevant'",
        'n_scored': "status = 'scored'",
        'n_one_relevant': "status = 'scored' and n_relevant = 1",
        'n_with_misses': 'n_results > n_relevant',
        'n_matchable': "status in ('scored', 'no_relevant') and (" ~ (ranking_metrics._each('{0} is not null', labelled) | join(' or ') or '1 = 0') ~ ')',
        'n_matched': ranking_metrics._each('{0} > 0', labelled) | join(' or ') or '1 = 0',
    }, **ranking_metrics._rank_zero_counts())) %}
{% endmacro %}


{#
    n_unmatched counts the lists with results of the days on which none met a label. Where labels are sparse such a day is normal,
    so it counts only if the ranker's other days would give it ten matches, or if no day has any.
    A log in which nothing irrelevant is ever shown holds clicked rows alone.
#}
{% macro _tally_ctes(plan) %}
    {%- set counts = ranking_metrics._tally_conditions(plan) %}
    {%- set match_rate = ranking_metrics._ratio(
        'sum(n_matched) over (partition by ranker)', 'sum(case when n_matched > 0 then n_matchable end) over (partition by ranker)'
    ) %}
{% call ranking_metrics._cte('rm_day_tallies', 'A ranker on a day, with the number of its lists of each kind.') %}
    select
        query_date,
        ranker,
        {%- for name, condition in counts.items() %}
        count(case when {{ condition }} then 1 end) as {{ name }},
        {%- endfor %}
        max(n_results) as longest
    from rm_stored
    group by query_date, ranker
{% endcall %},

{% call ranking_metrics._cte('rm_match_days', "The same, with the share of the ranker's lists that meet a label on the days when any does.") %}
    select
        rm_day_tallies.*,
        {{ match_rate }} as match_rate
    from rm_day_tallies
{% endcall %},

{% call ranking_metrics._cte('rm_ranker_tallies', 'A ranker, with those numbers for the window.') %}
    select
        days.ranker,
        {{ ranking_metrics._lines(ranking_metrics._each('sum(days.{0}) as {0}', counts)) }},
        max(days.longest) as longest,
        sum(case when days.n_matched = 0 and (days.match_rate = 0 or days.n_matchable * days.match_rate >= 10) then days.n_shown else 0 end) as n_unmatched,
        {{ ranking_metrics._counts_from_zero('days') }} as counts_from_zero,
        {{ 1 if plan.has_judgments else 'least(sum(days.n_with_misses), 1)' }} as logs_every_result
    from rm_match_days as days
    group by days.ranker
{% endcall %}
{% endmacro %}


{% macro _window_tally_cte() %}
{% call ranking_metrics._cte('rm_window_tallies', 'One row, with some of those numbers for all rankers.') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._each('coalesce(sum(tallies.{0}), 0) as {0}', ['n_lists', 'n_scored', 'n_one_relevant'])) }}
    from rm_day_tallies as tallies
{% endcall %}
{% endmacro %}
