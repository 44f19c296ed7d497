"""The models for events in docs/guides/set-up.md, run as the page gives them."""

import json
import os
from collections import defaultdict
from datetime import datetime, timedelta
from unittest.mock import patch

import pytest
import yaml

from harness import reference_events as reference
from harness.docs import example
from suite.events.logs import START, comparable

SEARCHES = {
    "search_id": "integer",
    "created_at": "timestamp",
    "loaded_at": "timestamp",
    "result_ids": "text",
} | dict.fromkeys(["user_id", "query_text", "variant", "device"], "text")
EVENTS = {
    "search_id": "integer",
    "created_at": "timestamp",
    "loaded_at": "timestamp",
    "product_id": "integer",
    "event_name": "text",
    "user_id": "text",
    "price": "double",
}
VARS = yaml.safe_load(example("guides/set-up.md", "loaded_at: loaded_at"))["vars"]


def model(name):
    return example("guides/set-up.md", f"-- models/{name}.sql")


def on(day, hours=12):
    return START + timedelta(days=day, hours=hours)


def search(search_id, at, ids="[70, 71]"):
    return search_id, at, at, ids, f"user {search_id}", "shoes", "a", "phone"


@pytest.mark.only_on("duckdb")
def test_the_first_example_and_its_outcomes(project):
    project.load("searches", SEARCHES, [search(1, on(0)), search(2, on(0), "[]")])
    acts = [(1, 13, 71, "click"), (None, 30, 71, "purchase"), (1, 13, 5, "click")]
    rows = [(n, on(0, hour), None, doc, act, "user 1", 25) for n, hour, doc, act in acts]
    project.load("events", EVENTS, rows)
    names = ["query_id", "rank", "doc_id", "grade", "amount"]
    found = comparable(project.select(model("search_results")))
    assert [[row[name] for name in names] for row in found] == [
        [1, 1, "70", 0, 0],
        [1, 2, "71", 3, 25],
        [2, None, None, 0, 0],
    ]
    counts = {row["outcome"]: row["n_events"] for row in project.select(model("event_counts"))}
    assert counts == {"counted": 2, "not_shown": 1}


@pytest.mark.only_on("duckdb", "postgres", "clickhouse")
def test_a_daily_run_reads_recent_rows_and_takes_in_a_late_purchase(make_project):
    project = make_project(
        vars=VARS | {"ranking_metrics__results": "recent_results"},
        models={"recent_results": model("recent_results")},
    )

    def run(searches, events):
        project.load("searches", SEARCHES, searches)
        project.load("events", EVENTS, events)
        project.dbt("run", "--select", "+ranking_metrics__query_daily").check()
        lists = project.rows("ranking_metrics__query_daily")
        return sorted((row["query_id"], row["rr_at_10"]) for row in lists)

    def event(search_id, day, action="click", loaded_on=None):
        return None, on(day), on(loaded_on or day), 71, action, f"user {search_id}", 25

    # A search on each of the days 0 to 20, one repeated across the midnight at which the next run
    # starts to write, and one with a date far in the future.
    searches = [search(day, on(day, 0)) for day in range(21)]
    searches += [search(50, on(10, 23.9)), search(50, on(11, 0.1)), search(99, on(30_000))]
    searches += [search(51, on(15, 13))]
    ids = [*range(21), 50, 51, 99]
    events = [event(2, 2), event(15, 15)]
    assert run(searches, events) == [(n, 1 / 2 if n in (2, 15) else 0) for n in ids]

    # A run that read the old searches would fail on this one. The purchase is as late as it can be.
    searches[9] = search(9, on(9), "not JSON")
    events = [event(15, 15), event(11, 17.5, "purchase", loaded_on=21), event(21, 21)]
    expected = [(n, 1 / 2 if n in (2, 11, 15, 21) else 0) for n in sorted([*ids, 21])]
    assert run([*searches, search(21, on(21, 0))], events) == expected

    # Expiry has taken every search before noon on day 15, and a run would write from day 12 on.
    left = [search(day, on(day, 0)) for day in range(16, 22)] + [search(51, on(15, 13))]
    assert run(left, events) == expected
    assert len(project.rows("recent_results")) == 2 * len(expected)


@pytest.mark.only_on("duckdb", "postgres")
def test_a_changed_rule_is_kept_out_of_both_tables(make_project):
    """The tables begin with no record of the rule, as earlier releases stored them."""
    sql = model("recent_results").replace("7 * 24", "env_var('HOURS')")
    sql = sql.replace("'click': 1", "'click': env_var('CLICK')")
    project = make_project(
        vars=VARS | {"ranking_metrics__results": "recent_results"}, models={"recent_results": sql}
    )
    project.load("searches", SEARCHES, [search(day, on(day)) for day in range(9)])
    clicks = [(day, on(day, 14), on(day, 14), 71, "click", None, None) for day in range(9)]
    project.load("events", EVENTS, clicks)
    results, scores = "recent_results", "ranking_metrics__query_daily"

    def run(*arguments, hours="24", click="1", accepted=()):
        with patch.dict(os.environ, HOURS=hours, CLICK=click):
            accept = {"ranking_metrics__accept_changes": [*accepted]}
            return project.dbt("run", "--select", *arguments, vars=accept, reparse=False)

    def hits():
        return sorted(row["query_id"] for row in project.rows(scores) if row["hit_at_10"])

    run(results).check()
    project.engine.execute(f"alter table {project.table(results)} drop column _event_settings")
    run(scores).check()
    run(results, scores).check()
    assert hits() == [*range(9)]

    changes = ["within_hours was '24' and is now '1'", "grades was 'add_to_cart: 2, click: 1, "]
    changed = {"hours": "1", "click": "2"}
    refused = run(results, **changed)
    assert not refused.success
    assert all(change in refused.text for change in changes)
    run(results, **changed, accepted=["events"]).check()
    refused = run(results, scores, **changed)
    assert refused.statuses == {results: "success", scores: "error"}
    assert all(change in refused.text for change in changes)
    assert hits() == [*range(9)]
    run(results, scores, "--full-refresh", **changed).check()
    assert hits() == []

    project.load("searches", SEARCHES, [search(day, on(day)) for day in range(-2, 9)])
    (warning,) = run(results, **changed).check().warnings
    assert f"lacks the searches since {on(-2):%Y-%m-%d}" in warning


@pytest.mark.only_on("postgres")
def test_postgres_builds_the_model_without_nested_loops(make_project):
    keep = """keep={'loops': "current_setting('enable_nestloop')"}"""
    sql = model("recent_results").replace("keep=['query_text', 'variant', 'device']", keep)
    project = make_project(models={"recent_results": sql})
    project.load("searches", SEARCHES, [search(1, on(0))])
    project.load("events", EVENTS, [])
    for _ in ["first build", "daily run"]:
        project.dbt("run").check()
        assert [row["loops"] for row in project.rows("recent_results")] == ["off", "off"]


@pytest.mark.only_on("duckdb")
@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (", unique_key='query_date'", ""),
        ("'delete+insert'", "'insert_overwrite', partition_by=['query_date']"),
    ],
)
def test_a_model_that_would_repeat_or_lose_days_is_refused(make_project, right, wrong):
    project = make_project(models={"recent_results": model("recent_results").replace(right, wrong)})
    project.load("searches", SEARCHES, [search(1, on(0))])
    project.load("events", EVENTS, [])
    refused = project.dbt("run")
    assert not refused.success
    assert "each run must replace the newest days" in refused.text


@pytest.mark.only_on("duckdb")
def test_user_behavior_insights(project, public_data):
    logs = {}
    for name in ("ubi_queries", "ubi_events"):
        path = public_data("ubi") / f"{name}.ndjson"
        project.load(name, {"placeholder": "text"}, [])
        project.engine.execute(
            f"create or replace table {project.table(name)} as from read_json('{path}')"
        )
        logs[name] = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]

    def plain(row):
        at = datetime.fromisoformat(row["timestamp"]).replace(tzinfo=None)
        doc_id = ((row.get("event_attributes") or {}).get("object") or {}).get("object_id")
        return row | {"searched_at": at, "occurred_at": at, "doc_id": doc_id}

    events = [plain(row) | {"action": row["action_name"]} for row in logs["ubi_events"]]

    def by_text(row):
        words = row.get("user_query")
        query_id = (
            None if words is None or not row.get("query_id") else f"{row['query_id']} {words}"
        )
        return row | {"query_id": query_id, "unit": row.get("client_id")}

    with_hits = [
        by_text(plain(row)) | {"doc_ids": row["query_response_hit_ids"]}
        for row in logs["ubi_queries"]
        if "query_response_hit_ids" in row
    ]
    impressions = defaultdict(list)
    for row in sorted(events, key=lambda row: row["occurred_at"]):
        if (row["application"], row["action"]) == ("esci_ubi_sample", "impression"):
            impressions[row["query_id"]].append(row)
    from_impressions = []
    for rows in impressions.values():
        shown = {row["event_attributes"]["position"]["ordinal"]: row["doc_id"] for row in rows}
        doc_ids = [shown[ordinal] for ordinal in range(len(shown))]
        from_impressions.append(rows[0] | {"doc_ids": doc_ids, "unit": rows[0]["client_id"]})

    distinct = reference.distinct_searches(with_hits).values()
    assert (len(distinct), sum(not row["doc_ids"] for row in distinct)) == (91, 10)

    for staged, labelled, searches, acts in [
        ("ubi_searches", "ubi_results", with_hits, map(by_text, events)),
        ("ubi_impressions", "ubi_impression_results", from_impressions, events),
    ]:
        project.engine.execute(
            f"create view {project.table(staged)} as {project.render(model(staged))}"
        )
        jinja = model(labelled).replace(f"ref('{staged}')", repr(project.table(staged)))
        expected = reference.from_events(
            searches,
            acts,
            {"click": 1, "add_to_cart": 2},
            24,
            ["unit", "application", "user_query"],
        )
        assert sum(row["grade"] > 0 for row in expected) > 50
        assert comparable(project.select(jinja)) == comparable(
            row | {"amount": None} for row in expected
        )
