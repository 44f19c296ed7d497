"""`ranking-metrics surface`, and the project that it writes into."""

import shlex
from datetime import date

import pytest
import yaml
from click.testing import CliRunner

from harness.docs import example
from harness.jinja import call
from ranking_metrics.errors import InputError
from ranking_metrics.main import surface_command

PAGE = "guides/schedule.md"


def add_surface(folder, *arguments):
    arguments = [*arguments, f"--project-dir={folder}"]
    return CliRunner().invoke(surface_command, arguments, catch_exceptions=False).output


def files(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*.sql")}


@pytest.mark.only_on("duckdb")
def test_the_manuals_surface_is_built_and_tested(make_project):
    project = make_project(vars=yaml.safe_load(example(PAGE, "recs__results"))["vars"])
    columns = {"query_date": "date", "user_id": "integer", "slot": "integer", "clicked": "boolean"}
    day = date(2025, 3, 1)
    rows = [(day, 1, 1), (day, 2, 2), (day, 3, 3), (day, 4, 0), (day, 5, 0), (None, 6, 1)]
    project.load("recommendations", columns, [(*row, True) for row in rows])
    write, build = map(shlex.split, example(PAGE, "ranking-metrics surface").splitlines())
    add_surface(project.path, *write[2:])

    outcome = project.dbt(*build[1:]).check()
    warned = {
        name: outcome.failures[name] for name, was in outcome.statuses.items() if was == "warn"
    }
    assert warned == {"recs_no_invalid_lists": 2, "recs_no_undated_rows": 1}
    assert outcome.statuses["recs_some_list_scored"] == "pass"
    assert "recs_comparison" not in outcome.statuses  # It has no baseline.
    (overall,) = [row for row in project.rows("recs_summary") if row["segment"] == "all"]
    assert (overall["metric"], overall["value"]) == ("hit@2", pytest.approx(2 / 3))


def test_it_adds_only_what_is_missing(tmp_path):
    (tmp_path / "dbt_project.yml").write_text("model-paths: [sql]")
    (tmp_path / "sql").mkdir()
    (tmp_path / "sql/lists.sql").write_text(call("query_daily_model", surface="recs"))
    (tmp_path / "sql/other.sql").write_text(call("daily_model", "x", surface="recs2"))
    add_surface(tmp_path, "recs")
    written = files(tmp_path)
    assert "sql/recs/recs_query_daily.sql" not in written
    assert "daily_model(ref('lists'), surface='recs')" in written["sql/recs/recs_daily.sql"]
    assert "(ref('lists'), surface='recs')" in written["tests/recs/recs_no_invalid_lists.sql"]
    assert "Wrote" not in add_surface(tmp_path, "recs")
    assert files(tmp_path) == written

    (tmp_path / "sql/recs/recs_daily.sql").unlink()
    (tmp_path / "sql/recs/recs_summary.sql").write_text("select 1")
    before = files(tmp_path)
    with pytest.raises(InputError, match=r"Nothing was written.*recs_summary\.sql"):
        add_surface(tmp_path, "recs")
    assert files(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "words"), [("../up", "a name has"), ("a__b", "a name has"), ("recs", "--project-dir")]
)
def test_a_wrong_name_or_folder(tmp_path, name, words):
    with pytest.raises(InputError, match=words):
        add_surface(tmp_path, name)
