"""Logs as they are kept in ClickHouse: unsigned, LowCardinality, computed, and without nulls."""

from datetime import date

import pytest

from harness.jinja import call, source
from harness.scheduled.site import DAILY, QUERY_DAILY

pytestmark = pytest.mark.only_on("clickhouse")

NATIVE = """(
    query_id UInt64, slot UInt8, rank UInt8 alias slot + 1, is_relevant UInt8, visitor UInt32,
    doc_id FixedString(2), variant Enum8('old' = 1, 'new' = 2), device LowCardinality(String),
    searched_at DateTime('Asia/Tokyo'), query_date Date materialized toDate(searched_at),
    loaded_at DateTime('America/New_York')
) order by query_date"""
LARGEST = 2**64 - 1


def test_a_native_log_through_two_runs(make_project, engine):
    roles = {"ranker": "variant", "doc_id": "doc_id", "unit": "visitor", "loaded_at": "loaded_at"}
    settings = {
        "results": "{{ source('raw', 'results') }}",
        "columns": roles,
        "metrics": ["rr"],
        "lookback_days": 1,
    }
    project = make_project(vars={f"ranking_metrics__{k}": v for k, v in settings.items()})
    log = project.table("results")
    engine.execute(f"create table {log} {NATIVE}")

    def search(query_id, day, slot, loaded_at):
        engine.execute(
            f"insert into {log} values ({query_id}, {slot}, 1, 7, 'd', 'new', 'phone',"
            f" '{day} 00:30:00', '2024-11-03T{loaded_at}:00Z')"
        )

    def run(**vars):
        project.dbt("run", "-s", QUERY_DAILY, DAILY, vars=vars, reparse=False).check()
        rows = project.rows(QUERY_DAILY)
        return {r["query_id"]: (r["query_date"], r["rr"], r.get("device")) for r in rows}

    # New York has 01:30 twice on this day, at 05:30 and at 06:30 in UTC.
    search(1, "1970-01-02", 0, "05:30"), search(2, "2024-03-01", 1, "05:30")
    search(3, "2024-03-02", 1, "05:30"), search(4, "2099-01-01", 0, "05:30")
    run()
    search(LARGEST, "1970-01-02", 3, "06:10")
    assert run(ranking_metrics__segments=["device"]) == {
        1: (date(1970, 1, 2), 1, "phone"),
        LARGEST: (date(1970, 1, 2), 1 / 4, "phone"),
        2: (date(2024, 3, 1), 1 / 2, "phone"),
        3: (date(2024, 3, 2), 1 / 2, "phone"),
        4: (date(2099, 1, 1), 1, "phone"),
    }
    everything = {"backfill_start": "0001-01-01", "backfill_end": "9999-12-31"}
    rows = run(
        ranking_metrics__segments=["device"],
        **{f"ranking_metrics__{name}": day for name, day in everything.items()},
    )
    assert rows[2] == (date(2024, 3, 1), 1 / 2, "phone")


def test_an_id_that_outgrows_its_column_is_refused(make_project):
    project = make_project(vars={"ranking_metrics__results": "{{ source('raw', 'results') }}"})
    columns = {"query_date": "date", "rank": "integer", "is_relevant": "boolean"}
    project.load("results", columns | {"query_id": "integer"}, [("2024-03-01", 1, True, 7)])
    project.dbt("run", "-s", QUERY_DAILY).check()
    project.load("results", columns | {"query_id": "bigint"}, [("2024-03-02", 1, True, 2**32 + 8)])
    assert "cannot be safely converted" in project.dbt("run", "-s", QUERY_DAILY).text
    assert [row["query_id"] for row in project.rows(QUERY_DAILY)] == [7]


@pytest.mark.parametrize("role", ["rank", "grade", "weight", "query_date"])
def test_text_that_cannot_be_read_fails_and_is_not_null(project, role):
    good = {"query_id": "q", "rank": "1", "grade": "1", "weight": "1", "query_date": "2024-03-01"}
    project.load("results", dict.fromkeys(good, "text"), [good | {role: x} for x in ("n/a", None)])
    with pytest.raises(Exception, match="CANNOT_PARSE"):
        project.select(call("query_metrics", source("results"), columns={r: r for r in good}))
