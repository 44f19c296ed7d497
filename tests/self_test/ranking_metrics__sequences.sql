{# An experiment of two days: the day-by-day estimate, a confidence sequence and then the fixed test, and the test of the split. #}
{% if ranking_metrics._configure_self_test() %}
{% set sql = ranking_metrics._dialect() %}
{% set stored %}
select
    {{ sql.date.format("case when query_id < 'q7' then '2026-03-01' else '2026-03-02' end") }} as query_date,
    {{ dbt.concat(['ranker', 'query_id']) }} as unit,
    ranker, query_key, weight, status, problem, n_results, n_relevant, ndcg, 0 as _is_left_out
from scores
{% endset %}
{% set plan = {'metrics': ranking_metrics._metrics(['ndcg']), 'segments': {}, 'roles': ['ranker', 'unit'], 'surface': 'self_test'} %}
{% set experiment = dict(ranking_metrics._experiment(plan, 'example', {
    'baseline': 'old', 'start': '2026-03-01', 'end': '2026-03-02', 'arms': ['new'], 'split': {'old': 1, 'new': 1, 'other': 2},
}), state='ended') %}
{% set looks %}
select
    found.observed_on,
    found.estimate as delta,
    found.p_value,
    splits.srm_p
from rm_verdicts as found
left join rm_splits as splits on found.observed_on = splits.observed_on
{% endset %}
{{ ranking_metrics._wrong_answers(
    'sequences',
    {
        'scores': ranking_metrics._example_scores(['ndcg']),
        'dated_scores': stored,
        'looked': ranking_metrics._statement(
            ranking_metrics._assignment_ctes(plan, 'dated_scores', ['ndcg'], [experiment])
            + ranking_metrics._experiment_ctes(plan, ranking_metrics._experiment_study(plan, every_day=true)),
            looks
        ) if execute else '',
    },
    subject=['observed_on'],
    quantities=['delta', 'p_value', 'srm_p'],
) }}
{% endif %}
