"""Ways in which Trino could lose stored days, or misread its input, without a word."""

import re

import pytest

from harness.jinja import braces, call, source
from harness.scheduled.site import QUERY_DAILY, day, days

pytestmark = pytest.mark.only_on("trino")


def test_a_short_history(make_site):
    """The second run keeps an expired day and list, corrects a list, and adds a day."""
    site = make_site(loaded_at=True, lookback_days=0)
    expired = [site.search(1), site.search(2)]
    corrected = site.search(2)
    site.search(3)
    site.run()
    for query_id in expired:
        site.remove(query_id=query_id)
    site.correct(corrected, "Abc")
    site.search(4)
    outcome = site.run()
    assert site.written == days(2, 4) and len(site.scores()) == 5
    writes = re.findall(r"\b(merge into|insert into|delete from)\b", "\n".join(outcome.statements))
    assert writes == ["merge into"] * 2


def test_a_first_build_may_have_more_days_than_a_writer_has_partitions(make_site):
    site = make_site()
    for number in range(1, 400):
        site.search(number, docs="A")
    site.run(models=[QUERY_DAILY])


def test_a_contract_is_refused(make_project):
    """dbt would replace the table with an empty one, and only then fill it."""
    project = make_project(
        vars={"ranking_metrics__results": braces(source("results"))},
        config={"models": {"+contract": {"enforced": True}}},
    )
    outcome = project.dbt("run", "--select", QUERY_DAILY)
    assert "sets contract to" in outcome.text and not outcome.success


def test_a_further_surface_is_told_which_macro_to_add(make_project):
    project = make_project(
        vars={"ranking_metrics__app__results": braces(source("results"))},
        models={"app_query_daily": call("query_daily_model", surface="app")},
    )
    (macro_file,) = project.engine.project_files
    (project.path / macro_file).unlink()
    columns = {"query_date": "date", "query_id": "text", "rank": "integer"}
    project.load("results", columns | {"is_relevant": "boolean"}, [(day(1), "q", 1, True)])
    outcome = project.dbt("run", "--select", "app_query_daily")
    project.write(macro_file, re.search("Add this macro: (.*)", outcome.text)[1])
    for _ in range(2):
        project.dbt("run", "--select", "app_query_daily").check()
    assert len(project.rows("app_query_daily")) == 1


@pytest.mark.parametrize(
    ("kind", "column"), [("timestamp", "(at_time)"), ("timestamptz", "cast(at_time as date)")]
)
def test_a_zoned_timestamp_is_filtered_by_its_own_date(project, kind, column):
    """Bare bounds would be in the session's time zone, and select part of a day."""
    project.load("results", {"at_time": kind}, [])
    types = f"ranking_metrics._inspect_roles({source('results')}, 'columns', roles)"
    jinja = "{% set roles = {'query_date': 'at_time'} %}"
    assert project.render(jinja + braces(f"ranking_metrics._day_column(roles, {types})")) == column


def test_there_can_be_more_resamples_than_a_sequence_holds(project):
    numbers = call("_integers", 100_000, "numbers")
    found = project.select(f"select min(n) as low, max(n) as high, count(*) as size from {numbers}")
    assert found == [{"low": 1, "high": 100_000, "size": 100_000}]


def test_diagnostics_samples_a_log_with_types_that_iceberg_lacks(make_project):
    """One list of two results, of which one has no label."""
    columns = {"rank": "cast(rank as smallint)", "grade": "cast(grade as tinyint)"}
    settings = {"results": braces(source("results")), "columns": columns}
    project = make_project(vars={f"ranking_metrics__{name}": v for name, v in settings.items()})
    types = {"query_date": "date", "query_id": "text", "rank": "integer", "grade": "integer"}
    project.load("results", types, [(day(1), "q", 1, 0), (day(1), "q", 2, None)])
    project.dbt("run", "--select", "+ranking_metrics__diagnostics").check()
    found = {row["finding"]: row["figure"] for row in project.rows("ranking_metrics__diagnostics")}
    assert found["low_label_coverage"] == 1 / 2


def test_replace_days_adds_an_undated_row_once(make_project):
    strategy = "materialized='incremental', incremental_strategy='replace_days'"
    model = braces(f"config({strategy})") + " select * from " + braces(source("results"))
    project = make_project(models={"copied": model})
    for rows in [[(day(1), 1)], [(day(1), 2), (None, 3)]]:
        project.load("results", {"query_date": "date", "n": "integer"}, rows)
        project.dbt("run", "--select", "copied").check()
    assert sorted(row["n"] for row in project.rows("copied")) == [2, 3]
