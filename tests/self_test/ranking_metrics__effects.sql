{# The key `hard` goes from a fifth of the weight to half, and `easy` improves from 0.4 to 0.42. #}
{% if ranking_metrics._configure_self_test() %}
{% set lists = ranking_metrics._example_rows(['logged_on', 'query_key', 'weight', 'hundredths'], [
    ['2026-03-01', 'hard', 2, 20], ['2026-03-01', 'easy', 8, 40], ['2026-03-02', 'hard', 5, 20], ['2026-03-02', 'easy', 5, 42],
]) %}
{% set sql = ranking_metrics._dialect() %}
{% set scores %}
select
    {{ sql.date.format('logged_on') }} as query_date,
    {{ sql.double.format('hundredths') }} / 100 as rr,
    {{ ranking_metrics._lines(["'live' as ranker", 'query_key', 'query_key as unit', 'weight'], 4) }}
from example_lists
{% endset %}
{{ ranking_metrics._wrong_answers(
    'changes',
    {
        'example_lists': lists,
        'scores': scores,
        'explained': ranking_metrics.explain_change('scores', ['2026-03-01'] * 2, ['2026-03-02'] * 2, metrics=['rr']),
    },
    subject=['segment_value'],
    quantities=['delta', 'quality_effect', 'mix_effect'],
) }}
{% endif %}
