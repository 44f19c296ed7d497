"""Ways in which Spark could lose stored days, or misread its input, without a word."""

import shutil

import pytest

from harness.engines.spark import ANSI
from harness.jinja import call, source
from harness.scheduled.site import QUERY_DAILY, day

pytestmark = pytest.mark.only_on("spark")


def test_static_overwrite_mode_erases_nothing(make_site):
    # A hook runs after dbt has set dynamic mode.
    hook = {"+pre-hook": "set spark.sql.sources.partitionOverwriteMode = static"}
    site = make_site(lookback_days=1, config={"models": {"ranking_metrics": hook}})
    expired, _ = site.search(1), site.search(2)
    site.run()
    site.remove(query_id=expired)
    site.search(3)
    site.run()
    assert (
        site.project.engine.session.conf.get("spark.sql.sources.partitionOverwriteMode").lower()
        == "static"
    )
    assert len(site.scores()) == 3


def test_a_day_lost_in_the_middle_of_a_commit_is_restored(make_site, engine):
    """Spark deletes a day's folder, and then moves the new one into its place."""
    hook = "{{ 'select * from no_such_table' if var('ranking_metrics__fail', false) }}"
    site = make_site(lookback_days=1, config={"models": {"ranking_metrics": {"+pre-hook": hook}}})
    old, _, _ = site.search(1), site.search(2), site.search(3)
    site.run(models=[QUERY_DAILY])
    backfill = {"backfill_start": day(1), "backfill_end": day(1)}
    assert not site.dbt("run", "--select", QUERY_DAILY, fail=True, **backfill).success
    folder = engine.path / f"warehouse/{site.project.schema}.db/{QUERY_DAILY}/query_date={day(1)}"
    shutil.rmtree(folder)
    engine.execute(f"refresh table {site.project.table(QUERY_DAILY)}")
    assert old not in site.scores()

    site.dbt("run", "--select", QUERY_DAILY).check()
    assert "2025-03-01 (unfinished)" in site.log
    site.check()


def test_with_location_root_no_table_is_made_in_the_schemas_location(make_site, tmp_path):
    config = {"models": {"+location_root": str(tmp_path)}}
    site = make_site(config=config, baseline="old", metrics=["rr"])
    for key in ["boots", "hats"]:
        site.search(1, key, "aB", "old"), site.search(1, key, "Ab", "new")
    outcome = site.dbt("run", "--select", "+ranking_metrics__comparison").check()
    assert all("location" in sql for sql in outcome.statements if "create table" in sql)
    assert {row["delta"] for row in site.project.rows("ranking_metrics__comparison")} == {0.5}


def test_variables_are_not_substituted_in_text(project):
    text = "${spark.master} $\\{ ${"
    assert project.select(f"select {call('_text', text)} as text") == [{"text": text}]


@pytest.fixture
def without_ansi_mode(engine):
    """As dbt-spark runs."""
    with engine.setting(ANSI, "false"):
        yield


def test_text_that_is_no_number_is_an_error_and_not_a_null(project, without_ansi_mode):
    columns = {"query_id": "text", "rank": "text", "is_relevant": "boolean"}
    project.load("results", columns, [("q", "1", False), ("q", "second", True)])
    with pytest.raises(Exception, match="Not a number: second"):
        project.select(call("query_metrics", source("results"), metrics=["rr"]))


@pytest.mark.parametrize(
    ("role", "value", "message"),
    [
        ("query_date", "'20250301'", "Not a date: 20250301"),
        ("loaded_at", "'2025/03/04 10:00:00'", "Not a time: 2025/03/04"),
        ("loaded_at", "1741082400000", "which is a number"),
    ],
)
def test_a_time_that_cannot_be_read_stops_the_run(
    make_project, without_ansi_mode, role, value, message
):
    project = make_project(
        vars={
            "ranking_metrics__results": "{{ source('raw', 'results') }}",
            "ranking_metrics__columns": {"query_date": day(1), role: value},
        }
    )
    columns = {"query_id": "text", "rank": "integer", "is_relevant": "boolean"}
    project.load("results", columns, [("q", 1, True)])
    outcome = project.dbt("run", "--select", QUERY_DAILY)
    assert message in outcome.text and not outcome.success
