{# One scan counts the lists of each day and ranker. A log in which nothing irrelevant is ever shown holds clicked rows alone. #}
{% macro _tally_ctes(plan, deepest, by_ranker) %}
    {%- set counts = {
        'n_lists': '_is_left_out = 0',
        'n_invalid': "_is_left_out = 0 and status = 'invalid'",
        'n_valid': "_is_left_out = 0 and status <> 'invalid'",
        'n_empty': '_is_left_out = 0 and n_results = 0',
        'n_unjudged': "status = 'unjudged'",
        'n_no_relevant': "status = 'no_relevant'",
        'n_scored': "status = 'scored'",
        'n_one_relevant': "status = 'scored' and n_relevant = 1",
        'n_with_misses': 'n_results > n_relevant',
    } %}
    {%- do counts.update(ranking_metrics._rank_zero_counts()) %}
    {%- set columns = plan.metrics | rejectattr('unlabelled') | map(attribute='column') | list %}
    {%- if plan.has_judgments and columns %}
        {%- do counts.update({
            'n_matchable': "status in ('scored', 'no_relevant') and (" ~ ranking_metrics._each('{0} is not null', columns) | join(' or ') ~ ')',
            'n_matched': ranking_metrics._each('{0} > 0', columns) | join(' or '),
        }) %}
    {%- endif %}
    {%- if deepest %}
        {%- do counts.update({'n_short': 'n_results > 0 and n_results < ' ~ deepest.k}) %}
    {%- endif %}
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
{% if by_ranker %}
{% call ranking_metrics._cte('rm_ranker_tallies', 'A ranker, with those numbers for the window.') %}
    select
        tallies.ranker,
        {{ ranking_metrics._lines(ranking_metrics._each('sum(tallies.{0}) as {0}', counts)) }},
        max(tallies.longest) as longest,
        {{ ranking_metrics._counts_from_zero('tallies') }} as counts_from_zero,
        {{ 1 if plan.has_judgments else 'least(sum(tallies.n_with_misses), 1)' }} as logs_every_result
    from rm_day_tallies as tallies
    group by tallies.ranker
{% endcall %},
{% endif %}
{% call ranking_metrics._cte('rm_window_tallies', 'One row, with those numbers for all rankers.') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._each('coalesce(sum(tallies.{0}), 0) as {0}', ['n_lists', 'n_scored', 'n_one_relevant'])) }}
    from rm_day_tallies as tallies
{% endcall %}
{% endmacro %}


{#
    rm_ranker_matches: each ranker's lists with results, and those of them on days when none met a label. Where labels are sparse such
    a day is normal, so it counts only if the ranker's other days would give it ten matches, or if no day has any.
#}
{% macro _match_ctes() %}
{% call ranking_metrics._cte('rm_match_days', 'A ranker on a day, beside its totals on the days when some result met a label.') %}
    select
        ranker,
        n_valid - n_empty as n_answers,
        n_matchable,
        n_matched,
        sum(n_matched) over (partition by ranker) as all_matched,
        sum(case when n_matched > 0 then n_matchable end) over (partition by ranker) as all_matchable
    from rm_day_tallies
{% endcall %},

{% call ranking_metrics._cte('rm_ranker_matches', 'A ranker, with its lists on the days when no result met a label.') %}
    select
        ranker,
        sum(n_answers) as n_shown,
        sum(case
            when all_matched = 0 then n_answers
            when n_matched = 0 and n_matchable * {{ ranking_metrics._ratio('all_matched', 'all_matchable') }} >= 10 then n_answers
            else 0
        end) as n_unmatched
    from rm_match_days
    group by ranker
{% endcall %}
{% endmacro %}
