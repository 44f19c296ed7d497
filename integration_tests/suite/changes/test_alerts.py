"""Alerts on a generated log of 16 weeks, in which each ranker has a story of its own."""

import csv
import random
from datetime import UTC, date, datetime, timedelta
from itertools import product
from math import sqrt
from statistics import fmean

import pytest
from scipy import stats

from harness.docs import example
from harness.jinja import braces, call, ref, source
from harness.project import Project
from harness.reference_statistics import grouped
from suite.models import test_click_log

pytestmark = [pytest.mark.xdist_group("alerts"), pytest.mark.only_on("duckdb", "postgres")]

LAST, HALF_LOADED, MISSING = 111, 100, 102  # LAST is settled, and the day after it is not.
TODAY = (datetime.now(UTC).date() - date(2025, 12, 1)).days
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
            loss += 0.3 * (number == LAST + 1 or story == "young")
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
        project.write(name, example("guides/find-a-cause.md", name))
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
    assert ("quiet", "all", day(HALF_LOADED)) not in statuses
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
        if row["query_date"] == day(LAST) and row["ranker"] != "(all)"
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
        "On 2026-03-22, Zero results of empty rose from a usual 0.000 to 0.120. Most of it is"
        " where device is phone, which has 33.0% of the traffic and went from 0.000 to 0.364."
    )
    said = found["devices", "all"]["message"]
    assert said.startswith("On 2026-03-22, It's gain of devices fell from a usual 0.4")
    assert said.endswith("that of desktop, which went from 66.0% to 33.0% of the traffic.")
    assert "of phones where device is phone fell from" in found["phones", "phone"]["message"]


def test_a_shift_of_traffic_is_led_by_all_of_its_rankers_searches(built):
    rows = alerts_of(built, "keys")
    assert len({row["incident"] for row in rows}) == 1
    assert [row["segment_value"] for row in rows if row["is_lead"]] == ["all"]


def test_the_band_is_students_for_a_share_of_the_budget(built):
    lists = grouped([row for row in ROWS if row["ranker"] == "quiet"], ["query_date"])
    gains = {n: [row["gain"] for row in lists[day(n),]] for n in range(20, 96)}
    weekdays = [[fmean(gains[95 - back - 7 * week]) for week in range(1, 9)] for back in range(7)]
    spread = sqrt(fmean(stats.tvar(weekday) for weekday in weekdays))
    # The overall series share half the budget: eight rankers and the surface, on two metrics.
    margin = stats.t.isf(4 / 365 / 2 / (9 * 2), 49) * spread * sqrt(1 + 1 / 8)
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
    assert outcome.statuses["any_cause"] == outcome.statuses["search_has_not_dropped"] == "fail"
    assert "no_drop: On 2026-03-22, Zero results of empty rose" in outcome.text


def test_no_drop_warns_while_the_project_is_young(built):
    wanted = ["build", "--select", "ranking_metrics__alerts+"]
    outcome = built.dbt(*wanted, vars={"ranking_metrics__window_end": day(9)}, reparse=False)
    built.dbt("run", *wanted[1:]).check()
    assert outcome.statuses["search_has_not_dropped"] == "warn"
    assert "Zero results of all rankers together was not checked" in outcome.text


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


def lists(days, count=200, score=0.5, ranker="v1", app="1", key="q", status="scored"):
    """`count` stored lists on each of the days. A score of 0.5 is a hit rate, with its noise."""
    rows = []
    for number in days:
        hits = round(random.Random(f"{number} {ranker}").gauss(count / 2, sqrt(count) / 2))
        for value, n in [(1, hits), (0, count - hits)] if score == 0.5 else [(score, count)]:
            rows.append((day(number), ranker, app, key, status, value, n))
    return rows


def select_alerts(project, stored):
    columns = {"query_date": "date"} | dict.fromkeys(
        ["ranker", "app", "query_key", "status"], "text"
    )
    project.load("results", columns | {"rr": "double", "n": "integer"}, stored)
    project.engine.execute(f"drop table if exists {project.table('scores')}")
    project.engine.execute(
        f"create table {project.table('scores')} as select query_date, ranker, app, query_key,"
        " status, rr, query_key as unit, 1 as weight, '' as problem, 1 as n_results,"
        " 1 as n_relevant, copy as query_id, 0 as _is_left_out, ',app,' as _segments,"
        " 1 as _format_version, 1 as _run_id"
        f" from {project.table('results')} cross join generate_series(1, 600) as copies (copy)"
        " where copy <= n"
    )
    project.engine.execute(f"analyze {project.table('scores')}")
    settings = {"results": "results", "metrics": ["rr"], "segments": ["app"]}
    settings = {f"ranking_metrics__{name}": value for name, value in settings.items()}
    return project.select(call("alerts_model", source("scores")), settings)


NAMED = ["ranker", "status", "cause"]
BASE, WEEK = lists(range(70)), range(70, 77)
TO_TODAY = lists(range(TODAY - 30, TODAY - 1))
# The stored lists, the open overall rows as (day, ranker, status, cause), and words of a message.
STORIES = {
    "a collapse with less traffic": (
        BASE + lists(range(70, 74), 120, 0),
        {(73, "v1", "alert", "quality")},
        "to 0.000.",
    ),
    "a collapse a week after triple traffic": (
        BASE + lists([70], 600) + lists(range(71, 77)) + lists([77], score=0.05),
        {(77, "v1", "alert", "quality")},
        "to 0.050.",
    ),
    "a broken app version, after a small rollout": (
        BASE
        + lists([63], 1, 0, app="0")
        + lists(range(63, 70), 2, 0, app="2")
        + lists([70], 120)
        + lists([70], 80, 0, app="2"),
        {(70, "v1", "alert", "quality")},
        "where app is 2, which is new, has 40.0% of the traffic and scores 0.000.",
    ),
    "a bad release": (
        BASE + lists(WEEK, score=0.05, ranker="v2"),
        {(76, "(all)", "alert", "quality")},
        "where ranker is v2, which is new",
    ),
    "a bad ranker is ramped up": (
        BASE + lists(range(70), 40, 0.05, "v2") + lists([70], score=0.05, ranker="v2"),
        {(70, "(all)", "alert", "quality")},
        "of all rankers together fell",
    ),
    "a good release": (BASE + lists(WEEK, ranker="v2", app="2"), set(), ""),
    "a stray row": (
        BASE + lists([70], score=0.05) + lists([250], 1, 1),
        {(70, "v1", "alert", "quality"), (250, "v1", "too_few_lists", None)},
        "was not checked: 1 lists have a score",
    ),
    "a partly loaded day after a drop": (
        BASE + lists([70], score=0.05) + lists([71], 40),
        {(70, "v1", "alert", "quality")},
        "to 0.050.",
    ),
    "invalid lists": (
        BASE + lists(range(70, 73), 40) + lists(range(70, 73), 160, None, status="invalid"),
        {(72, "v1", "scores_stopped", "quality")},
        "could no longer be checked: 40 of 200 lists have a score, where 200 were due",
    ),
    "one ranker's invalid lists": (
        BASE
        + lists([70])
        + lists(range(70), ranker="v2")
        + lists([70], score=None, ranker="v2", status="invalid"),
        {(70, "v2", "scores_stopped", "quality")},
        "of v2 could no longer be checked",
    ),
    "a trickle": (
        BASE + lists(WEEK, 25, 0),
        {(76, "v1", "scores_stopped", "quality")},
        "25 of 25 lists have a score, where 200 were due",
    ),
    "judgments stop": (
        BASE + lists([70], score=None, status="unjudged"),
        {(70, "v1", "labels_stopped", "quality")},
        "0 of 200 lists with results have a relevant document, where 200 were due",
    ),
    "a small site dips under 30": (
        lists(range(70), 35) + lists([70], 25),
        {(70, "v1", "too_few_lists", None)},
        "was not checked: 25 lists have a score, and it takes 30.",
    ),
    "a young project": (
        lists(range(20)),
        {(19, "v1", "too_little_history", None)},
        "was not checked: it takes three earlier weeks",
    ),
    "no day": ([], {(None, None, "too_little_history", None)}, "Nothing was checked"),
    "this morning": (
        TO_TODAY + lists([TODAY - 1], score=0.05) + lists([TODAY], 60, 0),
        {(TODAY - 1, "v1", "alert", "quality")},
        "to 0.050.",
    ),
    "a full run today": (
        TO_TODAY + lists([TODAY], score=0.05),
        {(TODAY, "v1", "alert", "quality")},
        "to 0.050.",
    ),
    "new queries each day": (
        [row for n in range(31) for row in lists([n], 60, 0.6 if n < 30 else 0.3, key=str(n))],
        {(30, "v1", "alert", "quality")},
        "to 0.300.",
    ),
}


@pytest.mark.parametrize("story", STORIES)
def test_the_newest_day_is_checked_or_said_not_to_be(project, story):
    stored, expected, words = STORIES[story]
    rows = [row for row in select_alerts(project, stored) if row["is_newest"]]
    overall = [row for row in rows if row["segment"] == "all"]
    assert {
        (row["query_date"] and (row["query_date"] - day(0)).days, *map(row.get, NAMED))
        for row in overall
    } == expected
    assert any(words in row["message"] for row in overall) if expected else rows == []
    assert all((row["incident"] is None) == (row["cause"] is None) for row in rows)


def grid(days, *drops):
    """Three rankers with three app versions each. A drop is (its days, a ranker, an app), where
    None stands for all of them, and halves the score."""
    rows = []
    for number, ranker, app in product(days, "abc", "123"):
        hit = [number in when and r in (ranker, None) and a in (app, None) for when, r, a in drops]
        score = 0.6 / 2 ** sum(hit) + random.Random(f"{number}{ranker}{app}").gauss(0, 0.005)
        rows += lists([number], 30, score, ranker, app)
    return rows


LATE = range(58, 64)
# The drops, which are the incidents too. The window is days 34 to 63.
INCIDENTS = {
    "one value of one ranker": [(LATE, "a", "1")],
    "a whole ranker": [(LATE, "b", None)],
    "one value of every ranker": [(LATE, None, "2")],
    "everything": [(LATE, None, None)],
    "two rankers on one day": [(LATE, "a", "1"), (LATE, "b", "2")],
    "two values, a few days apart": [(range(54, 64), "a", "1"), (LATE, "a", "2")],
    "a ranker, and a value of another": [(range(54, 64), "a", None), (LATE, "b", "3")],
    "the same series twice": [(range(45, 47), "a", "1"), (LATE, "a", "1")],
    "one that began before the window": [(range(30, 37), "c", "3")],
}


@pytest.mark.parametrize("story", INCIDENTS)
def test_one_drop_is_one_incident(project, story):
    drops = INCIDENTS[story]
    rows = select_alerts(project, grid(range(64), *drops))
    leads = sorted((row for row in rows if row["is_lead"]), key=lambda row: row["incident"])
    assert len(rows) > 2 * len(leads) and min(row["query_date"] for row in rows) >= day(34)
    assert {row["incident"] for row in rows} == set(range(1, len(drops) + 1))
    assert [row["incident_start"] for row in leads] == [day(when[0]) for when, _, _ in drops]
    assert {
        (row["query_date"], row["ranker"], row["segment_value"], row["n_lists"]) for row in leads
    } == {
        (day(when[-1]), ranker or "(all)", app or "all", 30 * 3 ** [ranker, app].count(None))
        for when, ranker, app in drops
    }


def test_a_rare_events_rate_is_not_shown_as_zero(project):
    stored = [row for n in range(31) for row in lists([n], 30, 0.0004 if n < 30 else 0.0001)]
    assert "from a usual 0.000400 to 0.000100." in select_alerts(project, stored)[0]["message"]


def test_a_weekly_series_stays_watched_after_an_alert(project):
    scores = [0.6, 0.601, 0.599, 0.6, 0.601, 0.3, 0.6, 0.1]
    stored = [row for week, score in enumerate(scores) for row in lists([7 * week], 50, score)]
    assert {row["query_date"] for row in select_alerts(project, stored)} == {day(35), day(49)}


def test_clicks_stop_in_a_real_news_log(make_project, public_data):
    """EB-NeRD has eight days, of which the last has 22 lists."""
    (path,) = public_data("ebnerd").glob("*.csv")
    log = list(csv.DictReader(path.read_text().splitlines()))
    for row in log:
        row["clicked"] = row["clicked"] if row["impression_time"] < "2023-03" else 0
    settings = {"results": braces(source("results")), "columns": test_click_log.COLUMNS}
    project = make_project(vars={f"ranking_metrics__{n}": v for n, v in settings.items()})
    project.write("tests/quiet.sql", example("guides/find-a-cause.md", "search_has_not_dropped"))
    project.load("results", test_click_log.TYPES, log)
    outcome = project.dbt("build", "--select", "+quiet", "ranking_metrics__diagnostics")
    assert outcome.statuses["quiet"] == "fail"
    assert "lost its labels: 0 of 153 lists" in outcome.text
    found = grouped(project.rows("ranking_metrics__diagnostics"), ["finding"])
    assert [row["query_date"] for row in found["labels_stopped",]] == [date(2023, 3, 1)]
