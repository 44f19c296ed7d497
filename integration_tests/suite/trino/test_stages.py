"""Trino refuses a query of over 150 stages. These are the settings that make the largest ones."""

import pytest

from harness import REPO
from harness.jinja import call, source
from suite.cloud import conftest as history
from suite.cloud.test_runs import comparable

pytestmark = pytest.mark.only_on("trino")

MODELS = {path.stem for path in (REPO / "models").glob("*.sql")}
LARGEST = {
    "columns": history.SETTINGS["columns"] | {"score": "-ceil(rank / 2.0)", "unit": "query_id"},
    "population": "judgments",
    "repeated_docs": "collapse",
    "self_test": False,
}


def build(engine, path):
    project = history.configured(engine, path, **LARGEST)
    project.load("results", history.RESULTS, history.log_of(history.DAYS))
    project.load("judgments", history.LABELS, history.labels())
    return project, project.dbt("build").check()


def test_every_model_and_data_test_gives_what_it_gives_on_duckdb(engine, start_once, tmp_path):
    expected, wanted = build(start_once("duckdb"), tmp_path / "duckdb")
    project, outcome = build(engine, tmp_path / "trino")
    assert (outcome.statuses, outcome.failures) == (wanted.statuses, wanted.failures)
    for model in MODELS:
        rows = [pytest.approx(row, abs=1e-9) for row in comparable(expected.rows(model))]
        assert comparable(project.rows(model)) == rows, model
    tables = {row["Table"] for row in engine.query(f"show tables from {project.schema}")}
    assert tables == MODELS | {"results", "judgments"}


def test_position_bias_of_twenty_ranks(project):
    """A document is clicked 2 times in 4 at rank 1, and once in 4 at rank 2."""
    columns = {"query_id": "integer", "rank": "integer", "doc_id": "text", "is_relevant": "boolean"}
    project.load("results", columns, [(n, 1 + n // 4, "a", n in (0, 1, 4)) for n in range(8)])
    rows = project.select(call("position_bias", source("results"), {"query_key": "'q'"}, k=20))
    assert {row["rank"]: row["propensity"] for row in rows}[2] == pytest.approx(0.5)
