{#
    Two judges differ on one document of four. A document is clicked 2 times in 4 at rank 1, and once in 4 at rank 2.
    Twelve keys have a cheap score, and nine a trusted one.
#}
{% if ranking_metrics._configure_self_test() %}
{% set double, numbers = ranking_metrics._dialect().double, ranking_metrics._integers(12, 'numbers') %}
{% set votes = ranking_metrics._example_rows(['doc_id', 'judge', 'grade'], [
    ['a', 'human', 0], ['b', 'human', 0], ['c', 'human', 1], ['d', 'human', 1],
    ['a', 'model', 0], ['b', 'model', 1], ['b', 'model', 2], ['b', 'model', 1], ['c', 'model', 1], ['d', 'model', 1],
]) %}
{% set clicks %}
select n as query_id, case when n <= 4 then 1 else 2 end as rank, 'a' as doc_id, n in (1, 2, 5) as is_relevant
from {{ numbers }}
where n <= 8
{% endset %}
{% set scores = "select 'new' as ranker, n as query_key, 1 as weight, 'scored' as status, {0} as rr from " ~ numbers %}
{% set figures %}
select 'median' as subject, grade as value from settled where doc_id = 'b'
union all select 'kappa' as subject, kappa as value from agreements
union all select 'propensity' as subject, propensity as value from propensities where rank = 2
union all select 'click_rate' as subject, grade as value from click_rates
union all select 'first_key' as subject, {{ double.format('query_key') }} as value from drawn
union all select 'ci_low' as subject, ci_low as value from corrected_means
{% endset %}
{% set one_key = {'query_key': "'q'"} %}
{{ ranking_metrics._wrong_answers(
    'labels',
    {
        'example_votes': votes,
        'example_clicks': clicks,
        'cheap_scores': scores.format(double.format('n') ~ ' / 20'),
        'gold_scores': scores.format(double.format('2 * n + 5 * mod(n, 2)') ~ ' / 50') ~ ' where n <= 9',
        'settled': ranking_metrics.judgments_from_votes('example_votes', one_key),
        'agreements': ranking_metrics.judge_agreement('example_votes', 'human', one_key),
        'propensities': ranking_metrics.position_bias('example_clicks', one_key, k=2),
        'click_rates': ranking_metrics.judgments_from_clicks('example_clicks', [1, 0.5], one_key),
        'drawn': ranking_metrics.sample_keys('cheap_scores', size=1),
        'corrected_means': ranking_metrics.corrected('cheap_scores', 'gold_scores', ['rr']),
        'figures': figures,
    },
    subject=['subject'],
    quantities=['value'],
) }}
{% endif %}
