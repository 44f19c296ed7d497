"""`lost` in the table queries: the distance from the best score that a list could have had."""

from datetime import date

import pytest

from harness import reference
from harness.jinja import braces, call, source

pytestmark = pytest.mark.only_on("duckdb", "postgres")

METRICS = ["ap@2", "ap", "ap_capped@2", "ap_hits@2", "rr@2", "precision@2", "recall@2", "recall"]
METRICS += ["f1@2", "hit@2", "ndcg@2", "rprec", "bpref", "rbp"]
# Each key's number of relevant documents, which are 1, 2 and so on, and the documents shown.
KEYS = {"top_2": (50, [1, 2]), "late": (50, [0, 1]), "one": (1, [1, 0]), "missed": (1, [0])}
KEYS |= {"nothing_to_find": (0, [0])}
STORED = {"query_date": "date", "status": "text", "problem": "text", "weight": "double"}
STORED |= dict.fromkeys(["ranker", "query_id", "query_key", "unit"], "text")
PRIVATE = {"_is_left_out": 0, "_format_version": 1, "_run_id": 1}
STORED |= dict.fromkeys(["n_results", "n_relevant", *PRIVATE], "integer")
STORED |= dict.fromkeys(map(reference.column_name, METRICS), "double")


def score(lists):
    results = [
        {"query_date": date(2026, 3, 1), "query_id": key, "rank": rank, "doc_id": doc}
        for key, shown in lists.items()
        for rank, doc in enumerate(shown, 1)
    ]
    judgments = [
        {"query_key": key, "doc_id": doc, "grade": int(doc > 0)}
        for key, (n_relevant, _) in KEYS.items()
        for doc in range(n_relevant + 1)
    ]
    return {row["query_id"]: row for row in reference.query_metrics(results, METRICS, judgments)}


SCORES = score({key: shown for key, (_, shown) in KEYS.items()})
BEST = score({key: [*range(1, n_relevant + 1), 0] for key, (n_relevant, _) in KEYS.items()})


def losses(project, metric, **settings):
    project.load("scores", STORED, [row | PRIVATE for row in SCORES.values()])
    settings |= {"results": braces(source("results")), "metrics": [metric]}
    jinja = call("queries_model", source("scores"))
    rows = project.select(jinja, {f"ranking_metrics__{name}": v for name, v in settings.items()})
    return {row["query_key"]: row["lost"] for row in rows}


@pytest.mark.parametrize("metric", METRICS)
def test_a_list_loses_what_the_best_order_would_gain(project, metric):
    column = reference.column_name(metric)
    expected = {key: BEST[key][column] - SCORES[key][column] for key in KEYS}
    assert losses(project, metric, judgments="judgments") == pytest.approx(expected)


def test_a_search_without_a_click_missed_one_document(project):
    assert losses(project, "precision@2")["nothing_to_find"] == 1 / 2
