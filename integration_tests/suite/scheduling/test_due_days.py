"""Which days a run scores, and what it may remove. Lists are `aBc` unless told, so AP@3 is 1/2."""

import re
from datetime import date, datetime

import pytest
import yaml

from harness.scheduled.site import DAILY, QUERY_DAILY, day, days


@pytest.mark.only_on("duckdb")
def test_lookback_backfill_and_outage(make_site):
    site = make_site()
    first = {number: site.search(number) for number in range(1, 7)}
    retracted_old, retracted_new = site.search(3), site.search(5)
    site.run()
    assert "scoring every day in the source" in site.log

    too_late, in_time = site.search(2), site.search(4)
    site.correct(first[5], "Abc")
    site.remove(query_id=retracted_old)
    site.remove(query_id=retracted_new)
    site.remove(query_date=day(6))
    for number in range(7, 13):
        site.search(number)
    site.run()
    scores = site.scores()
    assert (scores[first[5]], scores[in_time], scores[first[6]]) == (1, 0.5, 0.5)
    assert retracted_old in scores and not {too_late, retracted_new} & set(scores)
    due = "2025-03-04 to 2025-03-05, 2025-03-07 to 2025-03-12"
    assert site.log.splitlines() == [
        f"{QUERY_DAILY}: scoring {due} (lookback and later).",
        f"{QUERY_DAILY}: keeping the stored scores of 2025-03-06, "
        "for which the source has no rows.",
        f"{QUERY_DAILY}: removing 1 stored lists that have left the source, on 2025-03-05.",
        f"{DAILY}: rolling up {due} (scores are new or changed).",
    ]

    site.remove(query_date=day(1))
    site.run(backfill_start=day(1), backfill_end=day(3), lookback_days=0)
    scores = site.scores()
    assert {first[1], too_late} <= set(scores) and retracted_old not in scores
    assert "scoring 2025-03-02 to 2025-03-03 (backfill)." in site.log


def test_loaded_at_finds_late_rows_whatever_stray_dates_there_are(make_site):
    site = make_site(loaded_at=True, lookback_days=1)
    corrected, expired = site.search(2), site.search(2)
    site.search(3), site.search(4), site.search(5)
    site.search(date(1970, 1, 1)), site.search(date(2099, 1, 1)), site.search(None)
    site.search(4, loaded_at=datetime(2099, 1, 1))
    site.run()

    site.correct(corrected, "Abc")
    site.remove(query_id=expired)
    unseen_day, new = site.search(1), site.search(6)
    site.run()
    scores = site.scores()
    assert [scores[each] for each in (corrected, expired, unseen_day, new)] == [1, 0.5, 0.5, 0.5]
    assert "2025-03-01 to 2025-03-02, 2025-03-04 (rows loaded late)" in site.log

    site.run()
    assert site.written == days(4, 6) | {date(2099, 1, 1)}


@pytest.mark.only_on("duckdb", "postgres")
def test_days_beyond_the_calendar_count_as_undated(make_site, engine):
    site = make_site(loaded_at=True)
    site.search(1), site.search(date.min), site.search(date.max)
    site.load()
    engine.execute(
        f"insert into {site.project.table('results')} (query_date, query_id, rank, loaded_at)"
        " values ('57134-01-01', 'x', 1, '2025-07-01'), ('infinity', 'y', 1, '2025-07-01')"
    )
    site.run()
    site.run()
    assert site.dbt("test", "-s", "ranking_metrics__no_undated_rows").failures == {
        "ranking_metrics__no_undated_rows": 2
    }


@pytest.mark.only_on("duckdb")
def test_a_run_reads_only_the_days_that_it_scores(make_site):
    site = make_site(lookback_days=1)
    site.search(1), site.search(2)
    site.run(models=[QUERY_DAILY])
    site.search(3)
    outcome = site.run(models=[QUERY_DAILY])
    source = site.project.render("{{ source('raw', 'results') }}")
    reads = [sql for sql in outcome.statements if source in sql and "where 1 = 0" not in sql]
    assert reads
    for sql in reads:
        for after_name in sql.split(source)[1:]:
            assert "2025-03-02" in " ".join(after_name.split())[:80], sql


@pytest.mark.only_on("duckdb")
def test_a_data_test_names_the_backfill_for_older_days(make_site):
    test = "ranking_metrics__no_unscored_days"
    site = make_site(lookback_days=1)
    site.search(3), site.search(5), site.search(6), site.search(date(2099, 1, 1))
    site.run(models=[QUERY_DAILY])
    site.search(1), site.search(4), site.search(7)

    outcome = site.dbt("test", "--select", test)
    assert outcome.statuses == {test: "warn"} and "on 2025-03-01, 2025-03-04, which" in site.log
    backfill = yaml.safe_load(re.search("--vars '(.+?)'", site.log)[1])
    assert list(backfill.values()) == [day(1), day(4)]
    site.dbt("test", "--select", test, tests_since=day(2))
    assert "on 2025-03-04, which" in site.log

    site.run(models=[QUERY_DAILY], **{name.split("__")[1]: on for name, on in backfill.items()})
    assert len(site.scores()) == 7
    assert site.dbt("test", "--select", test).statuses == {test: "pass"}


def test_partial_and_empty_input_delete_nothing(make_site):
    site = make_site("judgments", loaded_at=True)
    site.judge("cats", "b", 1)
    site.search(1), site.search(2)
    site.run("--empty")
    assert site.scores() == {}
    site.run()

    site.search(2), site.search(3)
    sample = "--sample={'start': '2025-03-02', 'end': '2025-03-03'}"
    site.run("--empty")
    assert "left as it is" in site.log
    site.run(sample)
    site.run("--empty", "--full-refresh")
    site.run(sample, "--full-refresh")

    rows, site.results = site.results, []
    site.run()
    assert "no day is due" in site.log and "the source has no rows" in site.log
    assert len(site.scores()) == 2
    site.results = rows
    site.run()
    assert len(site.scores()) == 4


def test_rollups_converge_and_follow_forgotten_days(make_site):
    site = make_site(lookback_days=1)
    for number in range(1, 6):
        site.search(number)
    site.run()

    site.search(2, docs="Abc")
    site.run(models=[QUERY_DAILY], backfill_start=day(2), backfill_end=day(2))
    site.search(6)
    site.run(models=[QUERY_DAILY])
    site.forget(day(1), day(1))
    assert site.log.splitlines() == [
        f"{name}: removed 2025-03-01." for name in (QUERY_DAILY, DAILY)
    ]
    site.forget(day(3), day(3), models=[QUERY_DAILY])
    site.run(models=[DAILY])
    values = {row["query_date"]: row["value"] for row in site.project.rows(DAILY)}
    assert values == {day(2): 0.75, day(4): 0.5, day(5): 0.5, day(6): 0.5}
    assert "removing 2025-03-03" in site.log


@pytest.mark.only_on("duckdb")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("start='2025-03-01'", "end"),
        ("start='2025-02-30', end='2025-03-01'", "2025-02-30"),
        ("start='2025-03-02', end='2025-03-01'", "no earlier than start"),
        ("start='2025-03-01', end=\"2025-03-01' or 1 = 1\"", "a date written as"),
    ],
)
def test_forget_days_refuses_a_wrong_range(project, arguments, message):
    assert message in project.compile_error(f"{{{{ ranking_metrics.forget_days({arguments}) }}}}")


@pytest.mark.only_on("duckdb")
@pytest.mark.parametrize(
    ("name", "value", "blamed"),
    [
        ("lookback_days", -1, "lookback_days"),
        ("backfill_start", "2025-03-01", "backfill_end"),
        ("backfill_start", "yesterday", "backfill_start"),
    ],
)
def test_a_wrong_schedule_is_refused(project, name, value, blamed):
    vars = {f"ranking_metrics__{name}": value}
    assert blamed in project.compile_error("{{ ranking_metrics._schedule(none) }}", vars)


@pytest.mark.only_on("duckdb", "postgres", "clickhouse")
def test_daily_follows_a_list_that_was_deleted_by_hand(make_site, engine):
    site = make_site()
    site.search(1, docs="Abc")
    erased = site.search(1)
    site.run()
    engine.execute(f"delete from {site.project.table(QUERY_DAILY)} where query_id = '{erased}'")
    site.dbt("run", "--select", DAILY).check()
    assert [row["value"] for row in site.project.rows(DAILY)] == [1]
