"""Runs that fail, are killed, overlap, or see their input change half way."""

import os
import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from dbt_common.exceptions import DbtDatabaseError

from harness.scheduled.other_process import PATIENCE, OtherProcess
from harness.scheduled.site import DAILY, QUERY_DAILY, day, days
from harness.scheduled.statements import before_each_statement

pytestmark = pytest.mark.only_on("duckdb", "postgres")  # The others have no transactions.

BOTH = ["run", "--select", QUERY_DAILY, DAILY]
THOROUGH = "RANKING_METRICS_STEPS" in os.environ


@pytest.fixture
def site(make_site):
    """Four stored days."""
    site = make_site("judgments", loaded_at=True, lookback_days=1)
    site.judge("cats", "b", 1)
    site.judge("dogs", "b", 1)
    for number, key in enumerate(["cats", "cats", "dogs", "dogs"], 1):
        site.search(number, key)
    site.search(1, query_id="expires")
    site.run()
    return site


def change_everything(site):
    """Gives the next run a day of each kind, a column to add and a list that only the table has."""
    site.remove(query_id="expires")
    site.search(1, docs="bca")
    site.judge("cats", "z", 1)
    site.search(5)
    site.settings["metrics"] = ["ap@3", "rr"]
    site.load()


def lose_day_3(site):
    """Gives the next run of daily a day to remove."""
    table = site.project.table(QUERY_DAILY)
    site.project.engine.execute(f"delete from {table} where query_date = '{day(3)}'")
    site.history.forget(day(3), day(3))


def contents(site, model):
    return sorted(map(str, site.project.rows(model)))


@pytest.mark.parametrize("flags", [[], ["--full-refresh"]], ids=["incremental", "full_refresh"])
def test_between_any_two_statements_each_table_is_whole(site, engine, flags):
    """What another connection sees at a moment is what a kill at that moment would leave."""
    change_everything(site)
    site.settings["metrics"] = ["ap@3"]
    lose_day_3(site)
    seen = {model: [contents(site, model)] for model in (QUERY_DAILY, DAILY)}
    # From its rename to its commit, Postgres makes a reader wait.
    is_locked = False

    def look(sql):
        nonlocal is_locked
        for model in seen if not is_locked else []:
            seen[model].append(contents(site, model))
        if engine.name == "postgres":
            is_locked = "rename to" in sql or (is_locked and "COMMIT" not in sql)

    with before_each_statement(look):
        site.run(*flags)
    for model, states in seen.items():
        old, new = states[0], contents(site, model)
        assert len(states) > 20 and old != new
        assert all(state in (old, new) for state in states)


def fail_at(site, model, number):
    """Runs a model with one statement failing. Only deletes and commits count, unless THOROUGH."""
    counted = []

    def fail(sql):
        has_begun = counted or "node_id" in sql
        if has_begun and (THOROUGH or re.search(r"delete\s+from|COMMIT", sql)):
            counted.append(sql)
            if len(counted) == number:
                raise DbtDatabaseError("failed on purpose")

    with before_each_statement(fail):
        outcome = site.dbt("run", "--select", model)
    assert outcome.success or "failed on purpose" in outcome.text
    return outcome


def test_a_failure_at_any_statement_changes_nothing(site):
    lose_day_3(site)
    change_everything(site)
    for model in (QUERY_DAILY, DAILY):
        before, number = contents(site, model), 1
        # dbt sends a few statements after the commit, so the last run may fail too.
        while not fail_at(site, model, number).success and contents(site, model) == before:
            number += 1
        print(f"{model}: unchanged by a failure at each of {number - 1} statements")
        assert number > 2
        site.expect([model])
        site.check()


def test_a_killed_run_is_repaired_by_the_next(site, engine):
    change_everything(site)
    engine.release()
    with OtherProcess(site.project) as other:
        other.start(BOTH, site.vars(), hold_after="insert into")
    site.check()
    site.run()
    assert site.written == days(1, 2, 3, 4, 5)


@pytest.mark.only_on("postgres")
def test_labels_that_change_during_a_run_are_seen_by_the_next(site, engine):
    def relabel(sql):
        if "rm_scores" in sql:
            engine.execute(f"insert into {site.project.table('judgments')} values ('cats', 'a', 1)")

    with before_each_statement(relabel):
        site.run(models=[QUERY_DAILY])
    site.judge("cats", "a", 1)
    site.run(models=[QUERY_DAILY])
    assert site.written == days(1, 2, 4)


def overlap(site, other, arguments, hold_after):
    """Holds one run at a statement until a second waits for it. Returns the second's outcome."""
    engine = site.project.engine
    site.load()
    other.start(arguments, site.vars(), hold_after)

    def finish_once_awaited():
        deadline = time.monotonic() + PATIENCE
        while not engine.query("select pid from pg_locks where not granted"):
            assert time.monotonic() < deadline, "the second run did not wait"
            time.sleep(0.05)
        return other.finish()

    with ThreadPoolExecutor() as pool:
        first = pool.submit(finish_once_awaited)
        second = site.dbt(*arguments)
        assert first.result()
    return second


@pytest.mark.only_on("postgres")
def test_overlapping_runs_take_turns(make_site):
    site = make_site(loaded_at=True, lookback_days=1)
    late = site.search(1)
    site.search(2), site.search(3)
    only_scores = ["run", "--select", QUERY_DAILY]
    with OtherProcess(site.project) as other:
        # dbt decides to create a table before any lock can be taken, so the second must give up.
        second = overlap(site, other, only_scores, "rm_scores")
        assert not second.success and "already exists" in second.text
        site.expect([QUERY_DAILY])
        site.check()
        site.run()

        # The first has yet to add its column. The second must choose its days after the commit.
        site.correct(late, "Abc")
        site.search(4)
        site.settings["metrics"] = ["ap@3", "rr"]
        overlap(site, other, only_scores, "rm_scores").check()
        assert site.log == f"{QUERY_DAILY}: scoring 2025-03-04 (lookback and later)."
        site.expect([QUERY_DAILY])
        site.check()

        overlap(site, other, ["run", "--select", DAILY], "insert into").check()
        site.expect([DAILY])
        site.check()

        # Neither sees the other's rows until they are committed.
        overlap(site, other, only_scores, "insert into").check()
        site.check()

        # Both build under the name that ends in __dbt_tmp.
        overlap(site, other, [*only_scores, "--full-refresh"], "rm_scores").check()
        site.expect([QUERY_DAILY], full_refresh=True)
        site.check()


@pytest.mark.only_on("postgres")
def test_daily_keeps_a_day_that_was_stored_while_it_waited(site, engine):
    tables, pending = [site.project.table(name) for name in (QUERY_DAILY, DAILY)], []
    for table in tables:
        engine.execute(f"create table {table}_new as table {table}")
        engine.execute(f"delete from {table}")
        pending.append(f"insert into {table} table {table}_new")

    def commit_the_other_run(sql):
        while "pg_advisory" in sql and pending:
            engine.execute(pending.pop())

    with before_each_statement(commit_the_other_run):
        site.dbt("run", "--select", DAILY).check()
    assert not pending and "removing" not in site.log
    assert len({row["query_date"] for row in site.project.rows(DAILY)}) == 4
