{#
    From the scores to rm_observed_rows, for a comparison with study.baseline.

    A run is a ranker or, by day, a ranker on one day. The baseline's lists count for a ranker only on that ranker's days.
    `runs_from` has the same runs as the scores, and is cheaper to read.
#}
{% macro _side_ctes(study, scores, runs_from=none) %}
    {%- set sql, lines, baseline = study.sql, ranking_metrics._lines, ranking_metrics._text(study.baseline) %}
    {%- set day = ['observed_on'] if study.by_day else [] %}
    {%- set run_day = ['query_date' if runs_from else 'observed_on'] if study.by_day else [] %}
    {%- set has_baseline = 'max(max(case when ' ~ sql.text.format('ranker') ~ ' = ' ~ baseline ~ ' then 1 else 0 end))' %}
{{ ranking_metrics._list_rows_cte(study, scores, 'rm_list_rows') | trim }},

{% call ranking_metrics._cte('rm_runs', 'A ranker' ~ (' on a day' if day else '') ~ ', and whether the baseline ran.') %}
    select
        {{ lines([sql.text.format('ranker') ~ ' as run_ranker'] + ranking_metrics._each('{0} as observed_on', run_day)) }},
        {{ has_baseline }} over () as baseline_exists,
        {{ has_baseline }} over ({{ 'partition by ' ~ run_day[0] if day }}) as baseline_ran
    from {{ runs_from or 'rm_list_rows' }}
    group by {{ (['ranker'] + run_day) | join(', ') }}
{% endcall %},

{% call ranking_metrics._cte('rm_sides', "A side of a comparison: the ranker's own lists, or the baseline's.", 'stored') %}
    select
        {{ lines(['run_ranker', 'baseline_ran'] + day) }},
        sides.n - 1 as is_baseline,
        {{ ranking_metrics._choice('sides.n', ['run_ranker', baseline]) }} as listed_ranker
    from rm_runs
    cross join {{ ranking_metrics._integers(2, 'sides') }}
    where
        run_ranker <> {{ baseline }}
        and {{ ranking_metrics._require_baseline(study.baseline, 'run_ranker') }}
{% endcall %},

{% call ranking_metrics._cte('rm_observed_rows', "A list under the ranker whose comparison it is in. The baseline's are under every other ranker.", 'rescanned') %}
    select
        sides.run_ranker as ranker,
        sides.is_baseline,
        sides.baseline_ran,
        lists.{{ 'item' if study.design == 'paired' else 'unit' }} as unit,
        lists.weight * sides.baseline_ran as weight,
        {{ lines(ranking_metrics._each(
            'lists.{0} as {0}', study.cell[1:] + day + ['item', 'status'] + ranking_metrics._each('measure_{0}', range(1, study.measures | length + 1))
        )) }}
    from rm_list_rows as lists
    inner join rm_sides as sides
        on {{ sql.text.format('lists.ranker') }} = sides.listed_ranker
        {%- if day %} and {{ ranking_metrics._on('lists', 'sides', day, day) }}{% endif %}
{% endcall %}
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
