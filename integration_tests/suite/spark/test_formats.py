"""Delta and Iceberg. Delta is tested in ANSI mode, as on Databricks, and Iceberg without it."""

import functools
import random
import threading
from datetime import date

import pytest

from harness.engines.spark import ANSI, JARS
from harness.needs import missing
from harness.project import Project
from harness.scheduled.events import CONFIGURATIONS, live_at_random
from harness.scheduled.site import DAILY, QUERY_DAILY, Site, day
from harness.scheduled.statements import before_each_statement

pytestmark = pytest.mark.only_on("spark", "spark_cluster")

REFRESH = "--full-refresh"
DEPTH = "spark.sql.analyzer.maxIterations"


@pytest.fixture(params=["delta", "iceberg"])
def file_format(request, engine):
    if not JARS:
        missing("the jars of Delta and Iceberg are missing: `make spark-jars` installs them")
    is_delta = request.param == "delta"
    engine.session.catalog.setCurrentCatalog("spark_catalog" if is_delta else "iceberg")
    with engine.setting(ANSI, str(is_delta)):
        yield request.param
    engine.session.catalog.setCurrentCatalog("spark_catalog")


@pytest.fixture
def make_site(file_format, make_project):
    config = {
        kind: {"ranking_metrics": {"+file_format": file_format}} for kind in ["models", "seeds"]
    }
    return functools.partial(Site, make_project, config=config)


def formats(site):
    """The format of each table and view beside the inputs."""
    rows = site.project.engine.query(f"show table extended in {site.project.schema} like 'rank*'")
    return {
        row["tableName"]: row["information"].partition("Provider: ")[2].partition("\n")[0]
        for row in rows
        if not row["isTemporary"]
    }


def test_a_short_history(make_site, file_format):
    site = make_site(loaded_at=True, lookback_days=0)
    gone, expired, kept = site.search(1), site.search(2), site.search(2, docs="Abc")
    site.search(3)
    site.run(models=[QUERY_DAILY])

    site.remove(query_id=gone), site.remove(query_id=expired)
    late = site.search(2, docs="abC")
    site.settings["metrics"] = ["ap@3", "hit@2"]
    statements = site.run(models=[QUERY_DAILY]).statements
    scores = site.scores("hit_at_2")
    assert [scores[each] for each in (gone, expired, kept, late)] == [None, None, 1, 0]

    statements += site.run(REFRESH, models=[QUERY_DAILY]).statements
    assert formats(site) == {QUERY_DAILY: file_format}
    assert not [sql for sql in statements if "__unfinished" in sql]
    # dbt drops an Iceberg table before it rebuilds it.
    assert any("__kept" in sql for sql in statements) == (file_format == "iceberg")


def test_a_day_is_written_as_one_file(make_site, engine):
    site = make_site()
    for number in [1, 2] * 8:
        site.search(number)
    with (
        engine.setting("spark.sql.adaptive.enabled", "true"),
        engine.setting("spark.sql.adaptive.coalescePartitions.enabled", "false"),
        engine.setting("spark.sql.shuffle.partitions", "4"),
    ):
        site.run(models=[QUERY_DAILY])
    files = f"select distinct input_file_name() from {site.project.table(QUERY_DAILY)}"
    assert len(engine.query(files)) == 2


def test_a_hook_that_would_erase_history_is_refused(make_project, file_format):
    hook = "set spark.sql.sources.partitionOverwriteMode = static"
    config = {"models": {"+file_format": file_format, "+pre-hook": hook}}
    outcome = Site(make_project, config=config).dbt("run", "--select", QUERY_DAILY)
    assert not outcome.success and "changes partitionOverwriteMode" in outcome.text


def killed(site, statement, *flags):
    """Runs query_daily, and cancels every job from the given statement on."""
    has_ended = threading.Event()

    def cancel():
        while not has_ended.wait(0.01):
            site.project.engine.session.sparkContext.cancelAllJobs()

    killer = threading.Thread(target=cancel)
    try:
        with before_each_statement(lambda sql: statement in sql and killer.start()):
            outcome = site.dbt("run", "--select", QUERY_DAILY, *flags)
    finally:
        has_ended.set()
    killer.join()
    assert not outcome.success and "cancelled" in outcome.text, outcome.text


def test_a_killed_run_loses_nothing(make_site):
    site = make_site(lookback_days=1)
    expired = site.search(1)
    site.search(2), site.search(3)
    site.run()
    site.remove(query_id=expired)
    site.search(3), site.search(4)

    killed(site, "insert overwrite")
    site.check()
    assert not site.written
    killed(site, "create or replace table", REFRESH)
    site.run()
    assert expired in site.scores() and set(formats(site)) == {QUERY_DAILY, DAILY}

    site.forget(day(2), day(2))
    site.run(REFRESH, models=[QUERY_DAILY], discard_history=True)
    assert expired not in site.scores()


@pytest.mark.parametrize("file_format", ["delta"], indirect=True)
def test_a_full_refresh_moves_history_from_parquet(make_project, file_format):
    config = {"models": {"+file_format": "{{ var('ranking_metrics__format', 'parquet') }}"}}
    site = Site(make_project, config=config)
    expired, _ = site.search(1), site.search(2)
    site.run(models=[QUERY_DAILY])
    site.remove(query_id=expired)
    site.load()
    vars = site.vars(format=file_format)
    site.project.dbt("run", "--select", QUERY_DAILY, REFRESH, vars=vars).check()
    site.expect([QUERY_DAILY], full_refresh=True)
    site.check()
    assert expired in site.scores() and formats(site) == {QUERY_DAILY: file_format}


def test_a_random_history_keeps_the_contract(make_site, file_format):
    name = {"delta": "left_out-loaded_at", "iceberg": "dated-loaded_at"}[file_format]
    live_at_random(make_site(**CONFIGURATIONS[name]), file_format)


def test_the_self_test_passes(make_site):
    selection = ["--select", "tag:ranking_metrics_self_test"]
    vars = {"ranking_metrics__self_test": True}
    outcome = make_site().project.dbt("build", "--warn-error", *selection, vars=vars).check()
    assert "pass" in outcome.statuses.values()


def build_every_model(make_site):
    """A daily build, after twelve generated days of two rankers. Returns the rows of each table."""
    experiment = {"name": "trial", "baseline": "old", "start": day(8), "end": day(13)}
    site = make_site("judgments", segments=["device"], baseline="old", experiments=[experiment])
    rng, keys = random.Random(0), [f"query {number}" for number in range(12)]
    for key in keys[:-1]:
        for doc_id in "abcd":
            site.judge(key, doc_id, rng.randint(0, 2))
    for number in range(1, 14):
        if number == 13:
            site.run()
        for ranker, key in ((ranker, key) for ranker in ["old", "new"] for key in keys):
            docs = "".join(rng.sample("abcdef", 3))
            site.search(number, key, docs, ranker, device=rng.choice(["pc", "phone"]))
    outcome = site.dbt("build").check()
    models = [name for name, status in outcome.statuses.items() if status == "success"]
    return site, {name: public(site.project.rows(name)) for name in models}


def public(rows):
    rows = [{name: row[name] for name in sorted(row) if name[0] != "_"} for row in rows]
    return sorted(rows, key=lambda row: [str(v) for v in row.values() if isinstance(v, str | date)])


def check_every_model(make_site, file_format, duckdb, path):
    _, expected = build_every_model(
        functools.partial(Site, functools.partial(Project, duckdb, path))
    )
    site, found = build_every_model(make_site)
    assert formats(site) == dict.fromkeys(expected, file_format)
    assert "ranking_metrics__experiments" in found
    for name, rows in expected.items():
        assert found[name] == [pytest.approx(row, abs=1e-9) for row in rows], name


def test_every_model_is_as_on_duckdb(make_site, file_format, engine, start_once, tmp_path):
    with engine.setting(
        DEPTH, "100"
    ):  # The default, which an earlier test's macro may have raised.
        check_every_model(make_site, file_format, start_once("duckdb"), tmp_path)
        assert engine.session.conf.get(DEPTH) == "100"
