"""The examples of docs/guides/schedule.md, as they are written."""

import shlex

import pytest
import yaml

from harness.docs import example
from harness.jinja import call, ref
from harness.scheduled.site import DAILY, QUERY_DAILY, day, days

pytestmark = pytest.mark.only_on("duckdb")

PAGE = "guides/schedule.md"
DAILY_BUILD = "dbt build --select package:ranking_metrics\n"


def type_in(project, holding, *more):
    _, *arguments = shlex.split(example(PAGE, holding))
    vars = {}
    if "--vars" in arguments:
        *arguments, _, text = arguments
        vars = yaml.safe_load(text)
    return project.dbt(*arguments, *more, vars=vars, reparse=False).check()


def test_the_commands(make_own_site):
    site = make_own_site()
    project = site.project
    project.set_vars(yaml.safe_load(example(PAGE, "loaded_at: loaded_at"))["vars"])
    # The window tables are slow to build and have tests of their own.
    incremental_only = ["--exclude", "config.materialized:table", "resource_type:test"]

    def stored(model=QUERY_DAILY):
        return {row["query_date"] for row in project.rows(model)}

    retracted = site.search(2)
    for number in range(1, 6):
        site.search(number)
    site.load()
    type_in(project, DAILY_BUILD, *incremental_only)

    site.search(1), site.search(6)
    site.load()
    outcome = type_in(project, DAILY_BUILD, *incremental_only)
    assert set(example(PAGE, "rolling up").splitlines()) <= set(outcome.logs)

    site.remove(query_id=retracted)
    site.load()
    type_in(project, "backfill_start", *incremental_only)
    assert retracted not in site.scores("status")

    site.search(7)
    site.load()
    type_in(project, DAILY_BUILD, *incremental_only)

    type_in(project, "{start: 2025-03-01, end: 2025-03-02}")
    assert stored() == stored(DAILY) == days(3, 4, 5, 6, 7)

    site.results = [row for row in site.results if row["query_date"] == day(7)]
    site.load()
    outcome = type_in(project, "--full-refresh\n", *incremental_only)
    assert set(example(PAGE, "keeping the stored").splitlines()) <= set(outcome.logs)

    columns = project.vars["ranking_metrics__columns"] | {"rank": "rank + 1"}
    project.set_vars(project.vars | {"ranking_metrics__columns": columns})
    type_in(project, "accept_changes", *incremental_only)
    assert stored() == stored(DAILY) == days(3, 4, 5, 6, 7)
    by_day = {row["query_date"]: row["rr_at_10"] for row in project.rows(QUERY_DAILY)}
    assert (by_day[day(6)], round(by_day[day(7)], 3)) == (0.5, 0.333)

    settings = yaml.safe_load((project.path / "dbt_project.yml").read_text())
    for more, left in [(example(PAGE, "+full_refresh"), days(3, 4, 5, 6, 7)), ("{}", days(7))]:
        project.write("dbt_project.yml", settings | yaml.safe_load(more))
        type_in(project, "discard_history", *incremental_only)
        assert stored() == stored(DAILY) == left


def test_a_second_surface(make_own_site):
    site = make_own_site()
    project = site.project
    project.set_vars(project.vars | yaml.safe_load(example(PAGE, "recs__results"))["vars"])
    project.write("models/recs_query_daily.sql", call("query_daily_model", surface="recs"))
    project.write("models/recs_daily.sql", call("daily_model", ref("recs_query_daily"), "recs"))
    columns = {"query_date": "date", "user_id": "integer", "slot": "integer", "clicked": "boolean"}
    rows = [(day(1), 1, 1, True), (day(2), 1, 2, True), (day(2), 2, 3, True)]
    project.load("recommendations", columns, rows)
    site.search(1)
    site.run(models=[QUERY_DAILY, DAILY, "recs_query_daily+"])

    project.load("recommendations", columns, [(day(3), 1, 3, True)])
    project.dbt("run", "--select", "recs_query_daily", "recs_daily").check()
    type_in(project, "models: [recs_query_daily")
    values = {row["query_date"]: row["value"] for row in project.rows("recs_daily")}
    assert values == {day(2): 0.5, day(3): 0}
    site.check()


def test_a_surface_without_results_is_refused(project):
    message = project.compile_error("{{ ranking_metrics.query_daily_model(surface='recs') }}")
    assert "needs the var ranking_metrics__recs__results" in message
