"""The part of the self-test that CI has time for. models/test_self_test.py runs all of it."""

import pytest

pytestmark = pytest.mark.only_on("trino")

PART = ["worked_examples", "steps_of_ap", "every_metric", "hashes", "means_and_counts"]
PART += ["comparisons", "interleaving", "effects", "cause_of_a_drop", "experiment_verdict"]


def test_scoring_and_statistics(make_project):
    project = make_project(vars={"ranking_metrics__self_test": True})
    names = [f"ranking_metrics__{name}" for name in PART]
    selection = ["--select", "resource_type:seed", *names, "--indirect-selection=empty"]
    statuses = project.dbt("build", *selection).check().statuses
    assert {statuses[name] for name in names} == {"pass"}
