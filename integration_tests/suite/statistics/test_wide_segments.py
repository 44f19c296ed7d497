"""Segments with very many values."""

import random
from datetime import date

import pytest

from harness.jinja import braces, call, source

pytestmark = pytest.mark.only_on("duckdb", "postgres")


def test_an_id_is_refused_as_a_segment_after_the_scores_are_stored(make_project):
    settings = {"results": braces(source("results")), "segments": {"shop": "query_id"}}
    project = make_project(vars={f"ranking_metrics__{name}": v for name, v in settings.items()})
    columns = {"query_date": "date", "query_id": "integer", "rank": "integer"}
    rows = [(date(2026, 3, 1), number, 1, True) for number in range(10_001)]
    project.load("results", columns | {"is_relevant": "boolean"}, rows)
    tables = [f"ranking_metrics__{name}" for name in ["daily", "summary", "changes", "alerts"]]
    outcome = project.dbt("run", "--select", "ranking_metrics__query_daily", *tables)
    assert outcome.statuses["ranking_metrics__query_daily"] == "success"
    assert sum("segment 'shop' has more than 10,000" in each for each in outcome.messages) == 4


def test_only_a_crowded_ranker_gets_fewer_resamples(project, load_scores):
    rng = random.Random(0)
    lists = [
        {"ranker": ranker, "tier": n % n_tiers, "query_key": str(n), "ap_at_10": rng.random() ** 3}
        for ranker, n_tiers in [("crowded", 800), ("roomy", 3)]
        for n in range(n_tiers * 10)
    ]
    scores = load_scores(lists)

    def lower_ends(resamples):
        rows = project.select(call("summarize", scores, ["ap@10"], ["tier"], resamples=resamples))
        return {(row["ranker"], row["tier"]): row["ci_low"] for row in rows}

    few, many = lower_ends(100), lower_ends(400)
    assert {key[0] for key in few if few[key] != pytest.approx(many[key])} == {"roomy"}
