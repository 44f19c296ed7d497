{# The CTEs that findings read, each computed only if a finding needs it. Those here come from the stored scores alone. #}

{% macro _measure_ctes(plan, window, measures) %}
    {% set telling = ranking_metrics._telling_metrics(plan) %}
    {% set stored_coverage = 'coverage' in measures and 'coverage' not in ranking_metrics._measures_from_raw_rows(plan) %}
    {% set averaged = [telling.first, telling.ap, telling.judged if stored_coverage] | select | unique(attribute='name') | list %}
    {% do return([
        ranking_metrics._tally_ctes(plan, telling.deepest, by_ranker='ranker_tallies' in measures),
        ranking_metrics._means_cte(plan, 'rm_means', 'A ranker, with its means and its units.', averaged, 'rm_stored')
            if 'means' in measures or stored_coverage else '',
        ranking_metrics._volume_ctes(window) if 'volumes' in measures else '',
        ranking_metrics._pairing_cte(plan, telling.first) if 'pairing' in measures else '',
        ranking_metrics._shared_day_ctes(plan) if 'days' in measures else '',
        ranking_metrics._match_ctes() if 'matches' in measures else '',
        ranking_metrics._answer_ctes(plan) if 'answers' in measures else '',
        ranking_metrics._coverage_ctes(plan, telling.judged) if 'coverage' in measures else '',
        ranking_metrics._tie_ctes(plan, telling.quality) if 'ties' in measures else '',
    ]) %}
{% endmacro %}


{#
    A CTE with steps of its own, so that the stages of scoring and statistics can be used more than once in a statement.
    Their names must not be used outside it: Spark refuses to shadow one.
#}
{% macro _nested_cte(name, about, ctes, select) %}
{%- call ranking_metrics._cte(name, about) %}
{{ ranking_metrics._with(ctes) ~ '\n\n' if ctes }}{{ select | trim }}
{% endcall -%}
{% endmacro %}


{# One scan counts the lists of each day and ranker. A log in which nothing irrelevant is ever shown holds clicked rows alone. #}
{% macro _tally_ctes(plan, deepest, by_ranker) %}
    {%- set counts = {
        'n_lists': '_is_left_out = 0',
        'n_invalid': "_is_left_out = 0 and status = 'invalid'",
        'n_valid': "_is_left_out = 0 and status <> 'invalid'",
        'n_empty': '_is_left_out = 0 and n_results = 0',
        'n_no_relevant': "status = 'no_relevant'",
        'n_scored': "status = 'scored'",
        'n_one_relevant': "status = 'scored' and n_relevant = 1",
        'n_with_misses': 'n_results > n_relevant',
    } %}
    {%- do counts.update(ranking_metrics._rank_zero_counts()) %}
    {%- if plan.has_judgments %}
        {%- set columns = plan.metrics | map(attribute='column') | list %}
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
    rm_matches: each ranker's lists with results, and those of them on days when none met a label. Where labels are sparse such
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

{% call ranking_metrics._cte('rm_matches', 'A ranker, with its lists on the days when no result met a label.') %}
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


{# For each ranker, the means and the units of `scores` as the summary counts them. `steps` are the CTEs that make the scores. #}
{% macro _means_cte(plan, name, about, metrics, scores, steps=[]) %}
    {%- set study, columns = ranking_metrics._model_study(plan, metrics=metrics), ['ranker'] %}
    {%- for metric in metrics %}
        {%- set number = loop.index %}
        {%- for figure, formula in {
            'mean': 'sum(sum_{m}) / nullif(sum(weight_{m}), 0)',
            'units': 'count(case when weight_{m} > 0 then 1 end)',
            'effective_units': 'coalesce(' ~ ranking_metrics._effective_units('sum(weight_{m})', 'sum(weight_{m} * weight_{m})') ~ ', 0)',
        }.items() %}
            {%- do columns.append(formula.format(m=number) ~ ' as ' ~ metric.column ~ '_' ~ figure) %}
        {%- endfor %}
    {%- endfor %}
    {%- do return(ranking_metrics._nested_cte(
        name,
        about,
        steps + [ranking_metrics._list_rows_cte(study, scores), ranking_metrics._unit_sum_ctes(study)],
        'select\n    ' ~ ranking_metrics._lines(columns, 4) ~ '\nfrom rm_unit_sums\ngroup by ranker'
    )) %}
{% endmacro %}


{% macro _shared_day_ctes(plan) %}
    {%- set baseline = ranking_metrics._text(ranking_metrics._setting('baseline', plan.surface)) %}
{% call ranking_metrics._cte('rm_days_run', 'A ranker on a day, with whether the baseline ran too.') %}
    select
        ranker,
        max(case when ranker = {{ baseline }} then 1 else 0 end) over (partition by query_date) as baseline_ran,
        count(case when ranker = {{ baseline }} then 1 end) over () as n_baseline_days
    from rm_day_tallies
{% endcall %},

{% call ranking_metrics._cte('rm_days', 'A ranker, with the days on which it or the baseline ran, and those on which both did.') %}
    select
        ranker,
        count(case when baseline_ran = 1 then 1 end) as n_shared_days,
        count(case when baseline_ran = 0 then 1 end) + max(n_baseline_days) as n_days
    from rm_days_run
    group by ranker
{% endcall %}
{% endmacro %}


{# The keys that the comparison pairs. A baseline without lists is for the comparison to report, so here it gives no row. #}
{% macro _pairing_cte(plan, metric) %}
    {%- set study = ranking_metrics._as_comparison(
        ranking_metrics._model_study(plan, metrics=[metric]), ranking_metrics._setting('baseline', plan.surface), 'paired'
    ) %}
    {%- set compared %}
{% call ranking_metrics._cte('rm_compared_runs', 'A ranker on a day, provided that the baseline has lists.') %}
    select runs.ranker
    from rm_day_tallies as runs
    cross join (
        select distinct tallies.ranker
        from rm_day_tallies as tallies
        where tallies.ranker = {{ ranking_metrics._text(study.baseline) }}
    ) as baseline_runs
    where baseline_runs.ranker is not null
{% endcall %}
    {%- endset %}
    {%- set select %}
select
    ranker
    {%- for name in ['n_pairs', 'n_unmatched'] %},
    {{ ranking_metrics._pair_counts()[name].format(m=1) }} as {{ name }}
    {%- endfor %}
from rm_pairs
group by ranker
    {%- endset %}
    {%- do return(ranking_metrics._nested_cte(
        'rm_pairing',
        'A ranker, with the query keys that it shares with the baseline, and those that only one has.',
        [compared, ranking_metrics._side_ctes(study, 'rm_stored', 'rm_compared_runs'), ranking_metrics._unit_sum_ctes(study), ranking_metrics._pair_ctes(study)],
        select
    )) %}
{% endmacro %}
