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
