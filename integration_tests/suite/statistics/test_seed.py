"""The same seed gives the same interval on each engine and path, whatever the order of the rows."""

import pytest

from harness.jinja import call, source
from harness.project import Project
from harness.reference_statistics import assert_same

KEYS = ["ranker", "region", "metric"]
SETTINGS = {"metrics": ["ap@10", "dcg"], "group_by": ["region"], "seed": 7}
CALLS = {
    "summarize": call("summarize", source("scores"), **SETTINGS),
    "paired": call("compare", source("scores"), "old's", **SETTINGS),
    "unpaired": call("compare", source("scores"), "old's", design="unpaired", **SETTINGS),
}


@pytest.fixture(scope="session")
def duckdb_project(start_once, tmp_path_factory):
    made = Project(start_once("duckdb"), tmp_path_factory.mktemp("project"))
    yield made
    made.close()


@pytest.mark.parametrize("name", CALLS)
def test_the_same_as_on_duckdb(project, duckdb_project, load_scores, messy_lists, name):
    load_scores(messy_lists[::-1], into=duckdb_project)
    expected = duckdb_project.select(CALLS[name], {"ranking_metrics__fast_paths": False})
    load_scores(messy_lists)
    assert_same(project.select(CALLS[name]), expected, KEYS, tolerance=1e-9)


def test_another_seed_moves_the_interval_a_little(project, load_scores, messy_lists):
    scores = load_scores([row for row in messy_lists if row["ranker"] == "new"])
    (first,), (second,) = (
        project.select(call("summarize", scores, ["ap@10"], seed=seed)) for seed in [0, 1]
    )
    width = first["ci_high"] - first["ci_low"]
    assert second["ci_high"] - second["ci_low"] == pytest.approx(width)
    assert 1e-6 < abs(first["ci_low"] - second["ci_low"]) < width / 10
