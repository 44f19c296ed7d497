{#
    From the scores to rm_observed_rows, for a comparison with study.baseline or, if that is none, of all pairs.

    A run is a ranker on one day. Of two rankers, the one with the earlier place is the baseline. Only the days on which both ran
    count. If there are none, a paired comparison takes all their days as one. It keeps the other days for _across_day_ctes.
    `runs_from` has the same runs as the scores, and is cheaper to read. It serves only with a baseline.
#}
{% macro _side_ctes(study, scores, runs_from=none) %}
    {%- set sql, lines, has_baseline = study.sql, ranking_metrics._lines, study.baseline is not none %}
    {%- set day, is_paired = 'query_date' if runs_from else 'observed_on', study.design == 'paired' %}
    {%- set is_named = 'max(case when ' ~ sql.text.format('ranker') ~ ' = ' ~ ranking_metrics._text(study.baseline) ~ ' then 1 else 0 end)' %}
    {%- set mean = 'sum(sum(weight * measure_1)){0} / nullif(sum(sum(case when measure_1 is not null then weight end)){0}, 0)'.format(' over (partition by ranker)') %}
    {%- set pair = ['baseline', 'ranker'] + ([] if has_baseline else ['n_rankers']) %}
{{ ranking_metrics._list_rows_cte(study, scores, 'rm_list_rows') | trim }},

{% call ranking_metrics._cte('rm_runs', 'A ranker on a day, with its claim to the first place.') %}
    select
        {{ sql.text.format('ranker') }} as run_ranker,
        {{ day }} as run_day,
        {%- if has_baseline %}
        max({{ is_named }}) over () as baseline_exists,
        {{ is_named }} as merit
        {%- else %}
        {#- Rounded, so that equal means are placed by name and not by the order of additions. #}
        floor({{ '-' if study.measures[0].direction == 'lower' }}{{ mean }} * 1e9 + 0.5) as merit
        {%- endif %}
    from {{ runs_from or 'rm_list_rows' }}
    group by ranker, {{ day }}
{% endcall %},

{% call ranking_metrics._cte('rm_placed_runs', "The same, with the ranker's place.", 'stored') %}
    select
        run_ranker,
        run_day,
        dense_rank() over (order by merit desc nulls last, {{ 'run_ranker' if has_baseline else sql.bytewise.format('run_ranker') }} asc) as place
    from rm_runs
    where {{ ranking_metrics._require_baseline(study.baseline, 'run_ranker') if has_baseline else 'run_ranker is not null' }}
{% endcall %},

{% call ranking_metrics._cte('rm_rivals', 'A ranker, with its place and the number of rankers.') %}
    select
        run_ranker as rival,
        place as rival_place,
        count(*) over () as n_rankers
    from rm_placed_runs
    group by run_ranker, place
{% endcall %},

{% call ranking_metrics._cte('rm_sides', "A run in a comparison, as the ranker's side or as the baseline's.", 'stored') %}
    select
        run_ranker,
        run_day,
        n_rankers,
        case when place < rival_place then run_ranker else rival end as baseline,
        case when place < rival_place then rival else run_ranker end as ranker,
        count(*) over (partition by least(place, rival_place), greatest(place, rival_place), run_day) - 1 as both_ran,
        case when place < rival_place then 1 else 0 end as is_baseline
    from rm_placed_runs
    cross join rm_rivals
    where
        place <> rival_place
        and (least(place, rival_place) = 1{{ '' if has_baseline else ' or n_rankers <= ' ~ ranking_metrics._most_rankers() }})
{% endcall %},

{% call ranking_metrics._cte('rm_dated_sides', "The same, with whether the two sides share any day, and the number of its side's days.", 'stored') %}
    select
        rm_sides.*,
        max(both_ran) over (partition by baseline, ranker) as shares_days,
        count(*) over (partition by baseline, ranker, is_baseline, both_ran) as n_days
    from rm_sides
{% endcall %},

{% call ranking_metrics._cte('rm_observed_rows', 'A list, once for each comparison that it is in.', 'rescanned') %}
    select
        {{ lines(ranking_metrics._each('sides.{0} as {0}', pair + ['is_baseline', 'shares_days', 'n_days'])) }},
        {%- if is_paired %}
        case when sides.both_ran = sides.shares_days then 1 else 0 end as is_counted,
        {%- endif %}
        lists.{{ 'item' if is_paired else 'unit' }} as unit,
        {{ 'case when sides.shares_days = 1 then sides.run_day end' if is_paired else 'sides.run_day' }} as observed_on,
        {{ lines(ranking_metrics._each(
            'lists.{0} as {0}',
            ranking_metrics._each('group_{0}', range(1, study.groups | length + 1)) + ['item', 'weight', 'status']
            + ranking_metrics._each('measure_{0}', range(1, study.measures | length + 1))
        )) }}
    from rm_list_rows as lists
    inner join rm_dated_sides as sides
        on {{ sql.text.format('lists.ranker') }} = sides.run_ranker and {{ sql.null_safe_equals.format('lists.observed_on', 'sides.run_day') }}
    {%- if not is_paired %}
    where sides.both_ran = sides.shares_days
    {%- endif %}
{% endcall %}
{% endmacro %}


{# Pairs grow with the square of the rankers. Past this many, each is compared with the best alone. #}
{% macro _most_rankers() %}
    {% do return(30) %}
{% endmacro %}


{#
    How a column of the statistics' row called `found` is read. Among all pairs, a row is turned round so that the better mean
    is the ranker's, or in a tie the earlier name. That is done last, since it differs from metric to metric.
#}
{% macro _found(study, name) %}
    {% set turned = {
        'ci_low': '0 - found.ci_high', 'ci_high': '0 - found.ci_low',
        'verdict': "case when found.verdict = 'worse' then 'better' else found.verdict end",
    } %}
    {% for signed in ['estimate', 'proxy_estimate', 'sample_estimate'] %}
        {% do turned.update({signed: '0 - found.' ~ signed}) %}
    {% endfor %}
    {% for one, other in [
        ('ranker', 'baseline'), ('mean', 'base_mean'), ('proxy_mean', 'base_proxy_mean'), ('sample_mean', 'base_sample_mean'),
        ('wins', 'losses'), ('n_missing', 'n_extra'), ('n_lists', 'base_n_lists'),
    ] + ([('n_units', 'base_n_units')] if study.design == 'unpaired' else []) %}
        {% do turned.update({one: 'found.' ~ other, other: 'found.' ~ one}) %}
    {% endfor %}
    {% if 'n_rankers' not in study.cell or name not in turned %}
        {% do return('found.' ~ name) %}
    {% endif %}
    {% do return('case when found.is_turned then ' ~ turned[name] ~ ' else found.' ~ name ~ ' end') %}
{% endmacro %}


{# From rm_observed_rows to the CTE rm_found, which _found reads. #}
{% macro _found_ctes(study) %}
    {% set estimate, bytewise = 'coalesce(estimate, 0)', study.sql.bytewise %}
    {% set found %}
{% call ranking_metrics._cte('rm_found', 'A pair of rankers, a group and a measure, with its verdict.') %}
    select
        rm_verdicts.*
        {%- if study.baseline is none %},
        {{ ranking_metrics._gain(study, estimate) }} < 0
        or ({{ estimate }} = 0 and {{ bytewise.format('baseline') }} < {{ bytewise.format('ranker') }}) as is_turned
        {%- endif %}
    from rm_verdicts
{% endcall %}
    {% endset %}
    {% do return(ranking_metrics._inference_ctes(study) + [ranking_metrics._verdict_ctes(study), found]) %}
{% endmacro %}


{# Conditions on `found`, each with what a reader of the row should know then. #}
{% macro _side_reasons(study) %}
    {% set skipped = ' has no valid list for many query keys that {OTHER:text} answered, and the rest may be the easy ones. '
        ~ "Run it on them, count them as 0 with population='judgments', or compare the shared keys alone." %}
    {% set reasons = [('found.skips = 1', '{found.ranker:text}' ~ skipped.replace('OTHER', 'found.baseline'))] if study.answered else [] %}
    {% if study.answered and study.either_may_skip %}
        {% do reasons.append(('found.base_skips = 1', '{found.baseline:text}' ~ skipped.replace('OTHER', 'found.ranker'))) %}
    {% endif %}
    {% if ranking_metrics._checks_pairs(study) %}
        {% do reasons.append((
            'found.pairs_mislead = 1',
            'Only the busier query keys have pairs, and all the lists together show another difference. If traffic was split at random, use design: unpaired.',
        )) %}
    {% endif %}
    {% do return(reasons + [(
        'found.n_apart > 0',
        'The two rankers ran on different days, so ' ~ (
            'a change over time would pass for a difference between them.' if study.design == 'paired' else 'an unpaired comparison has nothing to compare.'
        ),
    )]) %}
{% endmacro %}


{# The sentence of the first condition that holds. #}
{% macro _first_reason(reasons) %}
    {% set branches = [] %}
    {% for condition, words in reasons %}
        {% do branches.append((condition, ranking_metrics._one_line(ranking_metrics._sentence(words)))) %}
    {% endfor %}
    {% do return(ranking_metrics._dialect().text.format(ranking_metrics._case(branches))) %}
{% endmacro %}


{# A condition that holds, or fails the query where the column baseline_exists is 0. `ranker` is a column with another's name. #}
{% macro _require_baseline(baseline, ranker) %}
    {% do return(ranking_metrics._dialect().raise_error.format(
        condition='baseline_exists = 0',
        message=ranking_metrics._text(
            "ranking_metrics: the baseline '" ~ baseline ~ "' has no lists in the scores that are compared. "
            ~ 'Set baseline to one of their rankers, such as '
        ),
        detail=ranker
    ) ~ ' = 0') %}
{% endmacro %}
