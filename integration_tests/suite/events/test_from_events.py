"""from_events and event_outcomes against plain Python, and on logs worked out by hand."""

from collections import Counter
from datetime import timedelta

import pytest

from harness import reference_events as reference
from harness.jinja import braces, call, source
from suite.events.logs import (
    EVENTS,
    GRADES,
    SEARCHES,
    START,
    WITHIN_HOURS,
    comparable,
    load_searches,
    random_log,
)

OPTIONAL = {"unit": "unit", "loaded_at": "loaded_at"}
EVERY_AMOUNT = "case when action = 'click' then amount else amount end"
EVERY_ROLE = {
    "event_columns": OPTIONAL | {"amount": EVERY_AMOUNT},
    "grades": GRADES,
    "within_hours": WITHIN_HOURS,
    "keep": ["place"],
}


def over_sources(macro, **arguments):
    return call(macro, searches=source("searches"), events=source("events"), **arguments)


def load(project, seed):
    searches, events = random_log(seed)
    load_searches(project, searches)
    project.load("events", EVENTS, events)
    return searches, events


def expected_rows(searches, events):
    return comparable(
        reference.from_events(searches, events, GRADES, WITHIN_HOURS, ["unit", "place"])
    )


@pytest.mark.parametrize("form", ["array", "json"])
def test_a_random_log_follows_the_rules(project, form):
    searches, events = load(project, seed=form)
    ids = project.engine.integer_array.format("doc_ids") if form == "array" else "doc_ids"
    arguments = EVERY_ROLE | {"search_columns": OPTIONAL | {"doc_ids": ids}}
    rows = project.select(over_sources("from_events", **arguments))
    assert comparable(rows) == expected_rows(searches, events)
    assert list(rows[0]) == [*expected_rows(searches, events)[0], "_event_settings"]


@pytest.mark.parametrize("form", ["array", "json"])
def test_inputs_of_unknown_types_give_the_same(project, form):
    searches, events = load(project, seed=2)
    ids = project.engine.integer_array.format("doc_ids") if form == "array" else "doc_ids"
    body = call("from_events", "asked", OPTIONAL | {"doc_ids": "ids"}, "acted", **EVERY_ROLE)
    # As text, the ids of simultaneous searches must sort as the numbers do.
    padded = "query_id + 1000 as query_id"
    rows = project.select(
        f"with asked as (select {padded}, searched_at, loaded_at, unit, place, {ids} as ids"
        f" from {braces(source('searches'))}),"
        f" acted as (select {padded}, {', '.join(list(EVENTS)[1:])}"
        f" from {braces(source('events'))}),"
        f" output as ({body}) select * from output"
    )
    found = [row | {"query_id": row["query_id"] - 1000} for row in rows]
    assert comparable(found) == expected_rows(searches, events)


def test_a_row_for_each_result_gives_the_same(project):
    """Each impression has a time of its own, and is logged again later with less to it."""
    searches, events = random_log(3)
    searches = [
        row | {"loaded_at": START} for row in reference.distinct_searches(searches).values()
    ]
    results = []
    for search in searches:
        results.append(search | {"rank": None, "doc_id": 8})
        for rank, doc_id in enumerate(search["doc_ids"] or [], 1):
            at = search["searched_at"] + timedelta(hours=rank - 1)
            first = search | {"rank": rank, "doc_id": doc_id, "searched_at": at}
            again = {"searched_at": at + timedelta(days=1), "unit": None, "place": None}
            results += [first | again, first, first]
    project.load("searches", SEARCHES | {"rank": "integer", "doc_id": "text"}, results)
    project.load("events", EVENTS, events)
    columns = OPTIONAL | {"rank": "rank"}
    rows = project.select(over_sources("from_events", search_columns=columns, **EVERY_ROLE))
    assert comparable(rows) == expected_rows(searches, events)


def test_every_event_has_its_outcome(project):
    searches, events = load(project, seed=4)
    expected = Counter(
        (outcome, event["action"], event["amount"], search and search["query_id"])
        for event, search, outcome in reference.event_outcomes(
            searches, events, GRADES, WITHIN_HOURS
        )
    )
    assert len({outcome for outcome, *_ in expected}) == 8
    rows = project.select(over_sources("event_outcomes", search_columns=OPTIONAL, **EVERY_ROLE))
    searchless = ("other_action", "incomplete", "no_search")
    assert expected == Counter(
        (
            r["outcome"],
            r["action"],
            r["amount"],
            None if r["outcome"] in searchless else r["query_id"],
        )
        for r in rows
    )


def test_every_search_is_in_the_means(project):
    """Of four searches one showed nothing, two got no event, and one was logged twice."""
    shown = [(1, ["a", 'b "é"']), (1, ["a", 'b "é"']), (2, ["a"]), (3, ["c"]), (4, [])]
    types = {"query_id": "integer", "searched_at": "timestamp"}
    searches = [{"query_id": n, "searched_at": START, "doc_ids": ids} for n, ids in shown]
    load_searches(project, searches, types)
    clicks = {"query_id": "text", "doc_id": "text", "action": "text", "occurred_at": "timestamp"}
    project.load("events", clicks, [("1", 'b "é"', "click", START + timedelta(hours=24))] * 2)
    results = over_sources("from_events", grades={"click": 1})
    scores = call("query_metrics", "labelled", ["rr"], {"grade": "grade", "query_date": None})
    rows = project.select(
        f"with labelled as ({results}), scores as ({scores}) select * from scores"
    )
    assert sorted((row["query_id"], row["status"], row["rr"]) for row in rows) == [
        (1, "scored", 1 / 2),
        (2, "no_relevant", 0),
        (3, "no_relevant", 0),
        (4, "no_results", 0),
    ]


def test_odd_ids_lose_nothing_in_silence(project):
    shared = {"query_id": "integer", "doc_id": "integer"}
    searches = [(None, 7, 1, f"2026-03-0{day} 10:00:00") for day in (1, 2, 3)]
    project.load("searches", shared | {"rank": "integer", "searched_at": "timestamp"}, searches)
    events = shared | {"action": "text", "occurred_at": "timestamp"}
    jinja = call(
        "from_events",
        searches=source("searches"),
        search_columns={"rank": "rank"},
        events=source("events"),
        grades={"click": 1},
    )
    project.load("events", events, [])
    assert sorted(row["query_date"].day for row in project.select(jinja)) == [1, 2, 3]


@pytest.mark.only_on("duckdb", "postgres")
@pytest.mark.parametrize(
    "shown", [{"doc_id": "7", "rank": "1"}, {"doc_ids": "array[7]"}, {"doc_ids": "'[7]'::text"}]
)
def test_ids_with_decimal_places_are_refused(project, shown):
    moment = [(1, "2026-03-01 10:00:00")]
    project.load("searches", {"query_id": "integer", "searched_at": "timestamp"}, moment)
    project.load("events", {"query_id": "integer", "occurred_at": "timestamp"}, moment)
    jinja = call(
        "from_events",
        searches=source("searches"),
        search_columns=shown,
        events=source("events"),
        event_columns={"doc_id": "7::decimal(10, 2)", "action": "'click'::text"},
        grades={"click": 1},
    )
    assert "event_columns has doc_id values such as 7.00" in project.compile_error(jinja)


def test_events_need_no_column_of_query_ids(project):
    types = {
        "query_id": "integer",
        "searched_at": "timestamp",
        "unit": "integer",
        "doc_ids": "text",
    }
    hour = timedelta(hours=1)
    texts = ["[7]", " [8, 7]", "[8]", "", "null", "[7]"]
    searches = [(n, START + n * hour, 5, text) for n, text in enumerate(texts)]
    project.load("searches", types, [*searches, (None, START + 2 * hour, 5, "[7]")])
    bought = {"doc_id": "integer", "action": "text", "occurred_at": "timestamp", "unit": "text"}
    project.load("events", bought, [(7, "buy", START + 4 * hour, "5")])
    by_unit = {"search_columns": {"unit": "unit"}, "event_columns": {"unit": "unit"}}
    # Kept columns may have the names of keywords, and of the macro's own aliases.
    keep = dict.fromkeys(["order", "searched_at", "copy_number", "doc_key", "item"], "unit + 1")
    rows = project.select(over_sources("from_events", grades={"buy": 2}, keep=keep, **by_unit))
    assert {(row["query_id"], row["rank"]): row["grade"] for row in rows} == {
        (1, 2): 2,
        **dict.fromkeys([(0, 1), (1, 1), (2, 1), (3, None), (4, None), (5, 1), (None, 1)], 0),
    }
    assert {row["amount"] for row in rows} == {None}
    assert {row[name] for row in rows for name in keep} == {6}


@pytest.mark.parametrize("text", ["7,8", '{"ids": [7]}', "[7, 8"])
def test_text_that_is_no_array_does_not_pass_for_an_empty_one(project, text):
    types = {"query_id": "integer", "searched_at": "timestamp", "doc_ids": "text"}
    project.load("searches", types, [(1, START, text)])
    project.load("events", EVENTS, random_log(0, 1)[1])
    sql = project.render(over_sources("from_events", grades=GRADES))
    with pytest.raises(
        Exception, match=r"(?i)json|malformed|cannot extract elements|expected array|cast to array"
    ):
        project.engine.query(sql)


@pytest.mark.only_on("duckdb")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"events": None}, "events is None, but must be a ref()"),
        ({"grades": None}, "grades is None, but must be a mapping of each action to its grade"),
        ({"grades": {"click": "high"}}, "the grade of click is 'high', but must be a number"),
        ({"within_hours": 0}, "within_hours is 0, but must be a number above 0"),
        ({"late_days": -1}, "late_days is -1, but must be a whole number"),
        ({"within_days": 1}, "unknown argument 'within_days'"),
        ({"keep": ["Grade"]}, "the kept column name 'Grade' is taken"),
        ({"keep": ["lower(place)"]}, "To use an expression, write {name: expression}"),
        ({"keep": ["device"]}, "has no column 'device'"),
        ({"search_columns": {"ranker": "place"}}, "unknown role in search_columns 'ranker'"),
        ({"search_columns": {"doc_ids": "a", "rank": "b"}}, "Map doc_ids if a row is a search"),
        ({"search_columns": {"doc_ids": "query_id"}}, "neither an array of plain ids nor JSON"),
        ({"search_columns": {"doc_ids": "[{'id': 1}]"}}, "neither an array of plain ids nor JSON"),
        ({"search_columns": {"searched_at": "query_id"}}, "query_id, which is a number"),
        ({"event_columns": {"doc_id": "sku"}}, "has no column 'sku', which is needed as doc_id"),
        ({"event_columns": {"doc_id": "[doc_id]"}}, "and not one id"),
        ({"event_columns": {"unit": "unit"}}, "so search_columns must map unit too"),
        ({"event_columns": {"query_id": None}}, "must map query_id or unit"),
        ({"event_columns": {"occurred_at": "occurred_at::date"}}, "which is a date"),
    ],
)
def test_a_wrong_argument_is_named(project, arguments, message):
    load(project, seed=0)
    right = {"searches": source("searches"), "events": source("events"), "grades": GRADES}
    assert message in project.compile_error(call("from_events", **right | arguments))
