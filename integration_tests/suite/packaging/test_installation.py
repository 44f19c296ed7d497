"""The package as a user gets it: installed by `dbt deps` into a project outside the checkout.

Installing takes the committed HEAD, so commit before you expect these tests to see a change.
"""

import subprocess
from datetime import date

import dbt.version
import pytest

from harness import REPO
from harness.jinja import braces, call, source
from harness.needs import commit, missing
from harness.project import Project
from harness.releases import unpack

OLDEST_DBT = REPO / ".venv-dbt111/bin/dbt"
COLUMNS = {"query_date": "date", "query_id": "text", "rank": "integer", "is_relevant": "boolean"}
SEARCHES = [
    (date(2024, 1, 1), "first", 1, True),
    (date(2024, 1, 1), "second", 1, False),
    (date(2024, 1, 1), "second", 2, True),
    (date(2024, 1, 2), "nothing", None, None),
]


@pytest.fixture
def user(start_once, tmp_path):
    """A project on DuckDB with a log of searches, and no package yet."""
    log = f"select * from {braces(source('results'))}"
    project = Project(start_once("duckdb"), tmp_path / "project", models={"searches": log})
    (project.path / "dbt_packages/ranking_metrics").unlink()
    project.load("results", COLUMNS, SEARCHES)
    yield project
    project.close()


def assert_scored(project):
    lists = project.rows("ranking_metrics__query_daily")
    assert {row["query_id"]: row["ap_at_10"] for row in lists} == {
        "first": 1,
        "second": 1 / 2,
        "nothing": 0,
    }
    daily = project.rows("ranking_metrics__daily")
    assert {row["query_date"].day: row["value"] for row in daily if row["metric"] == "ap@10"} == {
        1: 3 / 4,
        2: 0,
    }
    summary = project.rows("ranking_metrics__summary")
    assert [row["value"] for row in summary if row["metric_label"] == "MRR@10"] == [1 / 2]


def test_adds_nothing_until_one_var_turns_the_models_on(user, tmp_path, monkeypatch):
    """From an archive. test_tutorial.py installs from the repository's URL."""
    monkeypatch.chdir(tmp_path)  # `dbt deps` changes directory; this puts it back afterwards.
    unpack(commit(), tmp_path / "package")
    user.write("packages.yml", {"packages": [{"local": str(tmp_path / "package")}]})
    assert user.dbt("deps", "--warn-error").check().warnings == []
    assert not (user.path / "dbt_packages/ranking_metrics").resolve().is_relative_to(REPO)

    unconfigured = user.dbt("build", "--warn-error").check()
    assert (unconfigured.statuses, unconfigured.warnings) == ({"searches": "success"}, [])

    user.set_vars({"ranking_metrics__results": "searches"})
    assert user.dbt("build", "--warn-error").check().warnings == []
    assert_scored(user)


def test_the_suite_runs_on_the_newest_supported_dbt():
    assert dbt.version.__version__.startswith("1.12.")


def test_the_oldest_supported_dbt_builds_the_models(user):
    if not OLDEST_DBT.exists():
        missing("dbt-core 1.11 is not in .venv-dbt111; `make test` installs it")
    (user.path / "dbt_packages/ranking_metrics").symlink_to(REPO)
    user.set_vars({"ranking_metrics__results": "searches"})
    scores = call("ap_per_query", source("results"), columns={"query_date": "query_date"})
    user.write("models/own_scores.sql", scores)
    user.engine.release()

    command = [OLDEST_DBT, "build", "--warn-error", "--log-level-file=none", "--no-write-json"]
    done = subprocess.run(command, cwd=user.path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Running with dbt=1.11." in done.stdout
    assert_scored(user)
    assert sorted(row["ap"] for row in user.rows("own_scores")) == [0, 1 / 2, 1]
