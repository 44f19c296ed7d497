"""Alerts on a generated log of 16 weeks, in which each ranker has a story of its own."""

import random
from datetime import date, timedelta
from math import sqrt
from statistics import fmean

import pytest
from scipy import stats

import calibration_alerts
from harness.docs import example
from harness.jinja import braces, call, ref, source
from harness.project import Project
from harness.reference_statistics import grouped

pytestmark = [pytest.mark.xdist_group("alerts"), pytest.mark.only_on("duckdb", "postgres")]

LAST, HALF_LOADED, MISSING = 111, 100, 102  # LAST is settled, and the day after it is not.
SETTINGS = {
    "results": braces(source("results")),
    "columns": {"ranker": "ranker", "query_key": "words", "grade": "grade"},
    "metrics": ["zero_results"],
    "measures": {"gain": {"sql": "max(gain)", "label": "It's gain"}},
    "segments": ["device"],
    "settle_days": 1,
    "window_days": 41,
}
COLUMNS = {"query_date": "date", "ranker": "text", "query_id": "integer", "words": "text"}
COLUMNS |= {"device": "text", "rank": "integer", "grade": "integer", "gain": "double"}
RANKERS = ["quiet", "lasting", "outage", "phones", "devices", "keys", "empty", "young", "better"]


def day(number):
    return date(2025, 12, 1) + timedelta(number)


def generate():
    """Phones score 0.2 less than desktops, the key `hard` 0.3 less than the others, and weekends
    0.1 less than weekdays. Tablets are few."""
    rng, rows = random.Random(5), []
    for number in (each for each in range(LAST + 2) if each != MISSING):
        for ranker in (each for each in RANKERS if each != "young" or number > LAST - 15):
            story = ranker if number == LAST else None
            loss = 0.1 * (number % 7 > 4) + rng.uniform(-0.004, 0.004)
            loss += 0.3 * (number in (HALF_LOADED, LAST + 1) or story == "young")
            loss += 0.1 * (ranker == "lasting" and number >= 75) - 0.1 * (story == "better")
            loss += {90: 0.5, LAST: 0.05}.get(number, 0) * (ranker == "outage")
            for n in range(0, 100, 2 if number == HALF_LOADED else 1):
                device = "phone" if n < (66 if story == "devices" else 33) else "desktop"
                device = "tablet" if n == 99 else device
                key = "hard" if n % (2 if story == "keys" else 11) == 0 else f"easy {n % 3}"
                gain = 0.6 - loss - 0.3 * (key == "hard") - 0.2 * (device == "phone")
                gain -= 0.15 * (story == "phones" and device == "phone")
                gain -= 0.4 * (story == "quiet" and device == "tablet")
                is_empty = n < {"empty": 12, "quiet": 1}.get(story, 0)
                rank = None if is_empty else 1
                rows.append((day(number), ranker, len(rows), key, device, rank, 1, gain))
    return [dict(zip(COLUMNS, row, strict=True)) for row in rows]


ROWS = generate()


@pytest.fixture(scope="module")
def built(engine, tmp_path_factory):
    settings = {f"ranking_metrics__{name}": value for name, value in SETTINGS.items()}
    project = Project(engine, tmp_path_factory.mktemp("project"), vars=settings)
    for name in ["tests/search_has_not_dropped.sql", "models/unwatched_series.sql"]:
        project.write(name, example("changes.md", name))
    alerts = braces(ref("ranking_metrics__alerts"))
    project.write("models/calm.sql", f"select * from {alerts} where ranker in ('lasting', 'keys')")
    tests = [{"name": "any_cause"}, {"name": "real_drop", "arguments": {"cause": "quality"}}]
    declared = {"name": "calm", "data_tests": [{"ranking_metrics.no_drop": each} for each in tests]}
    project.write("models/calm.yml", {"models": [declared]})
    project.load("results", COLUMNS, ROWS)
    wanted = ["+calm", "ranking_metrics__changes", "unwatched_series"]
    project.dbt("run", "--select", *wanted).check()
    yield project
    project.close()


def alerts_of(built, *rankers):
    return [row for row in built.rows("ranking_metrics__alerts") if row["ranker"] in rankers]


def test_what_raises_no_alert(built):
    """Weekends, a half-loaded, a missing and an unsettled day, a tiny segment, one empty list,
    a short history, and a gain."""
    assert alerts_of(built, "quiet", "young", "better") == []
    statuses = {
        (row["ranker"], row["segment_value"], row["query_date"]): row["status"]
        for row in built.rows("unwatched_series")
    }
    assert statuses["quiet", "all", day(HALF_LOADED)] == "partly_loaded"
    assert statuses["quiet", "tablet", day(LAST)] == "too_few_lists"
    assert statuses["young", "all", day(LAST)] == "too_little_history"
    assert ("quiet", "all", day(LAST)) not in statuses


def test_a_lasting_drop_alerts_for_two_to_three_weeks(built):
    days = sorted({row["query_date"] for row in alerts_of(built, "lasting")})
    assert days == [day(75 + n) for n in range(len(days))]
    assert 14 <= len(days) <= 21


def test_an_outage_does_not_hide_a_later_drop(built):
    assert {row["query_date"] for row in alerts_of(built, "outage")} == {day(90), day(LAST)}


def test_causes_and_messages(built):
    found = {
        (row["ranker"], row["segment_value"]): row
        for row in built.rows("ranking_metrics__alerts")
        if row["query_date"] == day(LAST)
    }
    assert {
        key: (row["metric"], row["cause"], row["cause_segment_value"])
        for key, row in found.items()
        if key[0] != "devices" or key[1] == "all"
    } == {
        **{("outage", value): ("gain", "quality", None) for value in ["all", "phone", "desktop"]},
        **{("keys", value): ("gain", "mix", "hard") for value in ["all", "phone", "desktop"]},
        ("phones", "all"): ("gain", "quality", "phone"),
        ("phones", "phone"): ("gain", "quality", None),
        ("devices", "all"): ("gain", "mix", "desktop"),
        ("empty", "all"): ("zero_results", "quality", "phone"),
        ("empty", "phone"): ("zero_results", "quality", None),
    }
    assert found["empty", "all"]["message"] == (
        "On 2026-03-22, Zero results of empty rose from a usual 0.0000 to 0.1200. Most of it is"
        " where device is phone, which has 33.0% of the traffic and went from 0.0000 to 0.3636."
    )
    said = found["devices", "all"]["message"]
    assert said.startswith("On 2026-03-22, It's gain of devices fell from a usual 0.40")
    assert said.endswith("that of desktop, which went from 66.0% to 33.0% of the traffic.")
    assert "of phones where device is phone fell from" in found["phones", "phone"]["message"]


def test_the_band_is_students_for_a_share_of_the_budget(built):
    lists = grouped([row for row in ROWS if row["ranker"] == "quiet"], ["query_date"])
    gains = {n: [row["gain"] for row in lists[day(n),]] for n in range(20, 96)}
    weekdays = [[fmean(gains[95 - back - 7 * week]) for week in range(1, 9)] for back in range(7)]
    spread = sqrt(fmean(stats.tvar(weekday) for weekday in weekdays))
    # The overall series share half the budget. Eight rankers have enough history, on two metrics.
    margin = stats.t.isf(4 / 365 / 2 / (8 * 2), 49) * spread * sqrt(1 + 1 / 8)
    expected = fmean(weekdays[0])

    series = built.select(call("alert_series", ref("ranking_metrics__query_daily")))
    (row,) = grouped(series, ["query_date", "ranker", "metric", "segment"])[
        day(95), "quiet", "gain", "all"
    ]
    assert (row["value"], row["expected"]) == pytest.approx((fmean(gains[95]), expected))
    assert row["expected_low"] == pytest.approx(
        expected - margin - 2 * (expected - min(gains[95])) / 100, abs=margin / 200
    )


def test_no_drop_fails_on_the_newest_settled_day(built):
    outcome = built.dbt("test", "--select", "search_has_not_dropped", "calm")
    assert {name: count > 0 for name, count in outcome.failures.items()} == {
        "search_has_not_dropped": True,
        "any_cause": True,
        "real_drop": False,
    }
    assert "no_drop: On 2026-03-22, Zero results of empty rose" in outcome.text


def test_changes_reads_the_newest_settled_days(built):
    rows = grouped(built.rows("ranking_metrics__changes"), ["ranker", "metric", "segment"])
    (row,) = rows["phones", "gain", "all"]
    periods = [row[name] for name in ["before_start", "before_end", "after_start", "after_end"]]
    assert periods == [day(LAST - 14), day(LAST - 7), day(LAST - 6), day(LAST)]
    for name, (first, last) in {"value_before": periods[:2], "value_after": periods[2:]}.items():
        its = [each for each in ROWS if each["ranker"] == "phones"]
        mean = fmean(each["gain"] for each in its if first <= each["query_date"] <= last)
        assert row[name] == pytest.approx(mean)
    model = call("changes_model", ref("ranking_metrics__query_daily"))
    assert built.select(model, {"ranking_metrics__window_end": "2025-12-07"}) == []


def select_alerts(project, lists):
    """The alerts of stored lists, given as (day, ranker, key, score, how many)."""
    columns = {"query_date": "date", "ranker": "text", "query_key": "text", "rr": "double"}
    rows = [(day(number), *its) for number, *its, count in lists for _ in range(count)]
    project.load("results", columns, rows)
    project.engine.execute(f"drop table if exists {project.table('scores')}")
    project.engine.execute(
        f"create table {project.table('scores')} as select *, query_key as unit, 1 as weight,"
        " 'scored' as status, '' as problem, 1 as n_results, 1 as n_relevant, 0 as _is_left_out"
        f" from {project.table('results')}"
    )
    settings = {"ranking_metrics__results": "results", "ranking_metrics__metrics": ["rr"]}
    rows = project.select(call("alerts_model", source("scores")), settings)
    return sorted(
        ((row["query_date"] - day(0)).days, row["cause"], row["is_newest"]) for row in rows
    )


def test_a_drop_is_quality_though_the_queries_are_new_each_day(project):
    lists = [(n, "live", f"story {n}", 0.6 if n < 30 else 0.3, 60) for n in range(31)]
    lists += [(n, "live", "news", 0.6 if n < 30 else 0.3, 20) for n in range(31)]
    assert select_alerts(project, lists) == [(30, "quality", True)]


def test_neither_a_stopped_ranker_nor_this_morning_hides_a_drop(project):
    lists = [(n, ranker, "q", 0.6, 120) for n in range(30) for ranker in ["live", "shadow"]]
    lists += [(30, "live", "q", 0.2, 120), (31, "live", "q", 0.2, 120), (32, "live", "q", 0.2, 40)]
    assert select_alerts(project, lists) == [(30, "quality", False), (31, "quality", True)]


def test_a_weekly_series_stays_watched_after_an_alert(project):
    scores = [0.6, 0.601, 0.599, 0.6, 0.601, 0.3, 0.6, 0.1]
    lists = [(7 * week, "live", "q", score, 50) for week, score in enumerate(scores)]
    assert [number for number, *_ in select_alerts(project, lists)] == [35, 49]


@pytest.mark.only_on("duckdb")
def test_a_short_calibration(project):
    results = list(calibration_alerts.calibrate(project, {2000: 1}, trials=1))
    assert len(results) == 5 and all(is_met for _, is_met in results), results
