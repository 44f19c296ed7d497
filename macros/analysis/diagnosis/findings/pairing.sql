{# What a ranker and the baseline have in common, for the findings about a paired comparison. #}

{% macro _shared_day_ctes(plan) %}
    {%- set baseline = ranking_metrics._text(ranking_metrics._setting('baseline', plan.surface)) %}
{% call ranking_metrics._cte('rm_days_run', 'A ranker on a day, with whether the baseline ran too.') %}
    select
        ranker,
        max(case when ranker = {{ baseline }} then 1 else 0 end) over (partition by query_date) as baseline_ran,
        count(case when ranker = {{ baseline }} then 1 end) over () as n_baseline_days
    from rm_day_tallies
{% endcall %},

{% call ranking_metrics._cte('rm_ranker_overlaps', 'A ranker, with the days on which it or the baseline ran, and those on which both did.') %}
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
    select
        runs.ranker,
        runs.query_date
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
        'rm_ranker_pairing',
        'A ranker, with the query keys that it shares with the baseline, and those that only one has.',
        [compared, ranking_metrics._side_ctes(study, 'rm_stored', 'rm_compared_runs'), ranking_metrics._unit_sum_ctes(study), ranking_metrics._pair_ctes(study)],
        select
    )) %}
{% endmacro %}
