{#
    Search 1 shows b and a, 2 shows a an hour later, and 3 shows nothing. On search 1, a is clicked, and b is clicked too late.
    A purchase of a for 5 names no search and is logged twice. It belongs to search 2.
#}
{% if ranking_metrics._configure_self_test() %}
{% set searches = ranking_metrics._example_rows(['query_id', 'searched_at', 'unit', 'doc_ids'], [
    [1, '2026-01-05 10:00:00', 'u', '["b", "a"]'],
    [2, '2026-01-05 11:00:00', 'u', '["a"]'],
    [3, '2026-01-05 11:30:00', 'u', '[]'],
]) %}
{% set events = ranking_metrics._example_rows(['query_id', 'occurred_at', 'unit', 'doc_id', 'deed', 'amount'], [
    [1, '2026-01-05 12:00:00', 'u', 'a', 'click', 0],
    [1, '2026-01-05 12:00:01', 'u', 'b', 'click', 0],
    [none, '2026-01-05 11:45:00', 'u', 'a', 'purchase', 5],
    [none, '2026-01-05 11:45:00', 'u', 'a', 'purchase', 5],
]) %}
{% set totals %}
select query_id, count(*) as n_rows, sum(grade * coalesce(rank, 0)) as grade_times_rank, sum(amount) as amount
from example_results
group by query_id
{% endset %}
{{ ranking_metrics._wrong_answers(
    'events',
    {
        'example_searches': searches,
        'example_events': events,
        'example_results': ranking_metrics.from_events(
            searches='example_searches',
            search_columns={'unit': 'unit'},
            events='example_events',
            event_columns={'action': 'deed', 'unit': 'unit', 'amount': 'amount'},
            grades={'click': 1, 'purchase': 3},
            within_hours=2,
        ),
        'totals': totals,
    },
    subject=['query_id'],
    quantities=['n_rows', 'grade_times_rank', 'amount'],
) }}
{% endif %}
