"""The models of docs/guides/get-labels.md, built by dbt as the page gives them."""

import re
from math import log2

import pytest

from harness.docs import example, examples

pytestmark = pytest.mark.only_on("duckdb")
LABELS = dict.fromkeys(["query_id", "doc_id", "grade"], "integer")
RUNS = {"ranker": "text"} | dict.fromkeys(["query_id", "rank", "doc_id"], "integer")
PAGE = "guides/get-labels.md"
KEYS = range(60)


def labels(keys, best):
    return [
        (key, doc, 2 + key % 3 if doc == best else key % 2) for key in keys for doc in (0, 1, 2)
    ]


def test_the_page(make_project):
    models = {re.match(r"-- models/(\w+)", sql)[1]: sql for sql in examples(PAGE, "sql")[1:]}
    tables = "votes runs model_labels trusted_labels click_log replayed_runs".split()  # noqa: SIM905
    project = make_project(models=models, sources=tables)
    project.write("models/verdicts.yml", example(PAGE, "# models/verdicts.yml"))

    votes = [(1, 1, 2, "editor"), (1, 1, 3, "model"), (1, 1, 3, "model"), (1, 2, 0, "model")]
    project.load("votes", LABELS | {"judge": "text"}, votes)
    # The candidate swaps the first two results. Only the model likes that.
    orders = {"live": [0, 1, 2], "candidate": [1, 0, 2]}
    runs = [
        (ranker, key, rank, doc)
        for ranker, order in orders.items()
        for key in KEYS
        for rank, doc in enumerate(order, 1)
    ]
    project.load("runs", RUNS, runs)
    project.load("replayed_runs", RUNS, runs)
    project.load("model_labels", LABELS, labels(KEYS, best=1))
    project.load("trusted_labels", LABELS, labels(KEYS[:12], best=0))
    # Of 80 lists in each order, rank 2 gets half the clicks of rank 1.
    clicks = [
        (80 * first + n, "0", rank, doc, n < (20, 40)[doc] / rank, n)
        for first in (0, 1)
        for n in range(80)
        for rank, doc in [(1, first), (2, 1 - first)]
    ]
    columns = {"query_id": "integer", "query_text": "text", "rank": "integer", "doc_id": "integer"}
    project.load("click_log", columns | {"is_relevant": "boolean", "user_id": "integer"}, clicks)

    built = project.dbt("build")
    assert built.warnings == []
    assert [status for status in built.statuses.values() if status != "success"] == ["fail"]
    assert "Significantly worse than the baseline" in built.text
    (verdict,) = project.rows("verdicts")
    assert verdict["cheap_delta"] > 0 > verdict["ci_high"]
    assert {row["doc_id"]: row["grade"] for row in project.rows("settled_labels")} == {1: 2, 2: 0}
    assert len(project.rows("keys_to_label")) == 50
    replayed = [row for row in project.rows("replayed_scores") if row["query_id"] == 0]
    assert {row["ranker"]: row["dcg_at_10"] for row in replayed} == pytest.approx(
        {"live": 1 / 4 + 1 / 2 / log2(3), "candidate": 1 / 2 + 1 / 4 / log2(3)}
    )

    project.load("trusted_labels", LABELS, labels(KEYS[:7], best=1))
    project.load("votes", LABELS | {"judge": "text"}, [(1, 1, 2, "Editor")])
    again = project.dbt("build", "--select", "verdicts", "settled_labels")
    assert "too few units" in again.text
    assert "prefer names the judge 'editor', who has no vote" in "".join(again.warnings)
