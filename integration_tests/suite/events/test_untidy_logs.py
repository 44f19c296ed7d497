"""Logs that could give a plausible wrong number. Each gives the right one, or is refused."""

import json
from datetime import timedelta

import pytest

from harness.jinja import call, source
from suite.events.logs import START

SEARCHES = dict.fromkeys(["query_id", "searched_at", "doc_ids", "words"], "text")
EVENTS = dict.fromkeys(["query_id", "occurred_at", "doc_id", "action"], "text")
SALES = EVENTS | {"price": "double", "order_id": "text"}
GRADES = {"click": 1, "cart": 2, "purchase": 3}
NOON, UUID = "2026-03-02 12:00:00", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"


def select(project, macro="from_events", **arguments):
    inputs = {"searches": source("searches"), "events": source("events"), "grades": GRADES}
    return project.select(call(macro, **inputs | arguments))


def labels(rows, column="grade"):
    return {(row["query_id"], row["rank"]): row[column] for row in rows if row[column]}


@pytest.mark.parametrize(
    ("ids", "words", "difference"),
    [("[]", "hats", "words"), ('["b", "a"]', "shoes", "doc_ids")],
)
def test_searches_that_share_an_id_are_refused(project, ids, words, difference):
    searches = [("q7", NOON, '["a", "b"]', "shoes"), ("q7", "2026-03-02 12:05:00", ids, words)]
    project.load("searches", SEARCHES, searches)
    project.load("events", EVENTS, [("q8", NOON, "a", "click")])
    for macro in ("from_events", "event_outcomes"):
        with pytest.raises(Exception, match=f"share a query_id.* {difference} for q7"):
            select(project, macro, keep=["words"])


@pytest.mark.parametrize(
    ("other", "difference"),
    [
        ([(1, "a", "new"), (2, "c", "new")], "ranker"),
        ([(1, "b", "old")], "doc_id"),
        ([(None, None, "new")], "ranker"),
    ],
)
def test_two_lists_are_not_spliced_into_one(project, other, difference):
    types = {"query_id": "text", "searched_at": "text", "rank": "integer"}
    rows = [("q7", NOON, *result) for result in [(1, "a", "old"), *other]]
    project.load("searches", types | {"doc_id": "text", "ranker": "text"}, rows)
    project.load("events", EVENTS, [("q7", NOON, "a", "click")])
    with pytest.raises(Exception, match=f"share a query_id.* {difference} for q7"):
        select(project, search_columns={"rank": "rank"})


def test_one_sale_counts_once(project):
    project.load("searches", SEARCHES, [("q", NOON, '["a", "b"]', None)])
    steps = [("a", "click"), ("a", "cart"), ("a", "purchase"), ("b", "click")]
    project.load("events", SALES, [("q", NOON, *step, 25, None) for step in steps])
    with pytest.raises(Exception, match=r"(?s)amount.*case when action = .*purchase.* then price"):
        select(project, event_columns={"amount": "price"})
    for earning, total in [("= 'purchase'", 25), ("in ('cart', 'purchase')", 50)]:
        rows = select(
            project, event_columns={"amount": f"case when action {earning} then price end"}
        )
        assert labels(rows, "amount") == {("q", 1): total}


def test_an_event_id_tells_a_copy_from_a_second_sale(project):
    searches = [
        ("q", NOON, '["a", "b", "c", "d"]', "u"),
        ("r", "2026-03-02 12:02:00", '["a"]', "u"),
    ]
    project.load("searches", SEARCHES, searches)
    # Order 1 has two products, and is sent again after another search. Orders 2 and 3 are alike.
    sales = [
        (1, "a", "1"),
        (1, "b", "1"),
        (3, "a", "1"),
        (3, "b", "1"),
        (1, "c", "2"),
        (1, "c", "3"),
    ]
    sales += [(1, "d", ""), (1, "d", None), (3, "d", "")]  # These have no id.
    rows = [(None, f"2026-03-02 12:0{n}:00", doc, "purchase", 10, order) for n, doc, order in sales]
    project.load("events", SALES, rows)
    arguments = {
        "search_columns": {"unit": "words"},
        "event_columns": {"unit": "'u'", "amount": "price", "event_id": "order_id"},
    }
    found = labels(select(project, **arguments), "amount")
    assert found == {("q", 1): 10, ("q", 2): 10, ("q", 3): 20, ("q", 4): 20}
    outcomes = sorted(row["outcome"] for row in select(project, "event_outcomes", **arguments))
    assert outcomes == ["counted"] * 6 + ["repeated"] * 3


def test_an_offset_in_text_is_kept(project):
    searched = ["2026-03-02 12:00:00+02:00", "2026-03-02 23:30:00-05:00", "2026-03-02 10:00:00"]
    clicked = [
        "2026-03-02 10:01:00+00:00",
        "2026-03-03 04:29:00+00:00",
        "2026-03-02 05:01:00-05:00",
    ]
    project.load("searches", SEARCHES, [(str(n), at, '["a"]', "") for n, at in enumerate(searched)])
    project.load("events", EVENTS, [(str(n), at, "a", "click") for n, at in enumerate(clicked)])
    assert labels(select(project)) == {("0", 1): 1, ("2", 1): 1}


@pytest.mark.only_on("duckdb", "postgres")
@pytest.mark.parametrize("kind", ["text", "timestamptz"])
def test_the_zone_of_the_session_moves_no_event(project, kind):
    """Summer time began in Los Angeles at 10:00 UTC that day."""
    project.load("searches", SEARCHES, [("q", "2026-03-08 09:30:00", '["a", "b", "c"]', "")])
    times = {"a": "09:29:00Z", "b": "12:30:00+02:00", "c": "10:31:00+0000"}
    clicks = [("q", f"2026-03-08T{at}", doc, "click") for doc, at in times.items()]
    project.load("events", EVENTS, clicks)
    sql = project.render(
        call(
            "from_events",
            source("searches"),
            {"searched_at": "cast(searched_at as timestamp)"},
            source("events"),
            {"occurred_at": f"cast(occurred_at as {kind})"},
            GRADES,
            within_hours=1,
        )
    )
    project.engine.execute("set timezone = 'America/Los_Angeles'")
    try:
        assert labels(project.engine.query(sql)) == {("q", 2): 1}
    finally:
        project.engine.execute("set timezone = 'UTC'")


def test_one_id_in_two_spellings_matches(project):
    shown = {UUID.upper(): "[70.0, 71]", "2": json.dumps([UUID.upper()]), "3": '["A", "v1.0"]'}
    project.load("searches", SEARCHES, [(key, NOON, ids, "") for key, ids in shown.items()])
    clicks = [(UUID, "70"), (UUID, "71.0"), ("2", UUID), ("3", "a"), ("3", "v1")]
    project.load("events", EVENTS, [(key, NOON, doc, "click") for key, doc in clicks])
    assert set(labels(select(project))) == {(UUID.upper(), 1), (UUID.upper(), 2), ("2", 1)}


@pytest.mark.only_on("duckdb", "postgres")
def test_upper_case_text_matches_a_uuid_column(project):
    project.load("searches", SEARCHES, [(UUID.upper(), NOON, json.dumps([UUID.upper()]), "")])
    project.load("events", EVENTS, [(UUID, NOON, UUID, "click")])
    typed = {name: f"cast({name} as uuid)" for name in ("query_id", "doc_id")}
    assert labels(select(project, event_columns=typed)) == {(UUID.upper(), 1): 1}


@pytest.mark.parametrize("ids", ['[{"id": "a"}]', '["b", [ "a" ]]', "[[70, 0.5]]"])
def test_json_that_holds_more_than_ids_is_refused(project, ids):
    project.load("searches", SEARCHES, [("q", NOON, ids, "")])
    project.load("events", EVENTS, [("q", NOON, "a", "click")])
    with pytest.raises(Exception, match=r"(?i)plain ids|JSON array of ids|cannot cast to array"):
        select(project)


@pytest.mark.only_on("postgres")
def test_the_work_on_one_long_search_is_linear(project):
    """No step of the plan handles more than a few rows for each id and each event."""
    n = 300
    types = {"query_id": "integer", "searched_at": "timestamp", "doc_ids": "text"}
    project.load("searches", types, [(1, START, json.dumps([*range(n)] + [0] * n))])
    times = [START + timedelta(seconds=second) for second in range(2 * n)]
    clicks = [(1, at, doc, "click") for at, doc in zip(times, [*range(n)] + [0] * n, strict=True)]
    project.load("events", EVENTS | {"query_id": "integer", "occurred_at": "timestamp"}, clicks)
    jinja = call("from_events", source("searches"), events=source("events"), grades=GRADES)
    project.engine.execute("set enable_nestloop = off")  # As in a model.
    try:
        (row,) = project.select(f"explain (analyze, format json) {jinja}")
    finally:
        project.engine.execute("reset enable_nestloop")

    def most_rows(step):
        own = step["Actual Rows"] + step.get("Rows Removed by Join Filter", 0)
        return max([own * step["Actual Loops"], *map(most_rows, step.get("Plans", []))])

    (plan,) = next(iter(row.values()))
    assert 2 * n <= most_rows(plan["Plan"]) <= 8 * n
