"""The settings that make the longest statements, under the default limits of Spark and Trino."""

import random
from datetime import date, timedelta

import pytest

from harness.jinja import braces, source
from harness.project import Project, prefixed
from suite.cloud.test_runs import comparable

pytestmark = pytest.mark.only_on("spark", "trino")

DAYS = [date(2024, 1, 1) + timedelta(number) for number in range(36)]
RESULTS = {
    "query_date": "date",
    "query_id": "integer",
    "shopper": "integer",
    "ranker": "text",
    "device": "text",
    "rank": "integer",
    "is_relevant": "boolean",
    "amount": "double",
}
ASSIGNMENTS = {"unit": "integer", "arm": "text", "assigned_at": "timestamp"}
EXPERIMENT = {
    "name": "trial",
    "baseline": "old",
    "start": DAYS[-4],
    "end": DAYS[-1],
    "split": {"old": 1, "new": 1},
    "metric": "revenue",
    "guardrails": {"rr": 0.1},
    "assignments": source("assignments"),
}
SETTINGS = {
    "results": braces(source("results")),
    "columns": {"ranker": "ranker", "unit": "shopper"},
    "metrics": ["rr"],
    "measures": {"revenue": {"sql": "sum(amount)"}},
    "segments": ["device"],
    "baseline": "old",
    "design": "paired",
    "experiments": [EXPERIMENT],
}
MODELS = [f"ranking_metrics__{name}" for name in ["alerts", "experiments", "experiment_days"]]


def searches():
    """Generated lists of one result. On the last day, phones get a poor one."""
    rng = random.Random(0)
    for day in DAYS:
        for shopper in range(120):
            ranker = "new" if day >= EXPERIMENT["start"] and shopper % 2 else "old"
            device = "phone" if shopper % 3 else "pc"
            is_hit = rng.random() < (0.1 if (day, device) == (DAYS[-1], "phone") else 0.9)
            yield day, shopper, shopper, ranker, device, 1, is_hit, shopper % 7 + rng.random()


def build(project):
    project.load("results", RESULTS, searches())
    arms = [(unit, ["old", "new"][unit % 2], f"{DAYS[-4]} 00:00:00") for unit in range(130)]
    project.load("assignments", ASSIGNMENTS, arms)
    project.set_vars(prefixed(SETTINGS))
    outcome = project.dbt("run").check()
    assert not [sql for sql in outcome.statements if "maxIterations" in sql]
    return {model: comparable(project.rows(model)) for model in MODELS}


def test_they_give_what_they_give_on_duckdb(make_project, engine, start_once, tmp_path):
    expected = build(Project(start_once("duckdb"), tmp_path))
    alerts, experiments, _ = expected.values()
    assert any(row["cause_segment_value"] == "phone" for row in alerts)
    assert any(row["variance_reduction"] for row in experiments)

    if engine.name == "spark":  # An earlier test's macro may have raised it.
        engine.execute("reset spark.sql.analyzer.maxIterations")
    found = build(make_project())
    for model, rows in expected.items():
        assert found[model] == [pytest.approx(row, abs=1e-9) for row in rows], model
