{#
    Each day has 40 lists. Those of the key `hard` score 0.25 and the others 0.75, and every other day all score 0.01 more.
    Ten lists are hard, until the 29th day has thirty. Its weekday averaged 0.63, and it scores 0.385.
#}
{% if ranking_metrics._configure_self_test() %}
{% set sql = ranking_metrics._dialect() %}
{% set is_hard = 'lists.n <= case when days.n = 29 then 30 else 10 end' %}
{% set scores %}
select
    {{ sql.date.format(dbt.dateadd('day', 'cast(days.n as ' ~ dbt.type_int() ~ ')', sql.date.format("'2026-02-28'")) | trim) }} as query_date,
    case when {{ is_hard }} then 'hard' else 'easy' end as query_key,
    {{ sql.double.format('case when ' ~ is_hard ~ ' then 25 else 75 end + mod(days.n, 2)') }} / 100 as rr,
    {{ ranking_metrics._lines([
        "'live' as ranker", 'lists.n as query_id', 'lists.n as unit', '1 as weight', "'scored' as status", "'' as problem", '1 as n_results', '1 as n_relevant', '0 as _is_left_out'
    ], 4) }}
from {{ ranking_metrics._integers(29, 'days') }}
cross join {{ ranking_metrics._integers(40, 'lists') }}
{% endset %}
{% set plan = {'metrics': ranking_metrics._metrics(['rr']), 'segments': {}, 'surface': 'self_test'} %}
{{ ranking_metrics._wrong_answers(
    'alerts',
    {'scores': scores, 'alerted': ranking_metrics._select_alerts(ranking_metrics._watch_of(plan, 'scores', '2026-03-29', ['2026-03-29'], 4))},
    subject=['cause', 'cause_segment'],
    quantities=['value', 'expected'],
) }}
{% endif %}
