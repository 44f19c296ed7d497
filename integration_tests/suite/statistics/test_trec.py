"""Five runs on TREC Deep Learning 2019, against scipy and statsmodels."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from harness.jinja import call, source
from harness.reference import column_name
from harness.reference_statistics import grouped, holm

METRICS = ["ap", "ndcg@10", "rr"]


def fields(path):
    return [line.split() for line in path.read_text().splitlines()]


def assert_close_to_scipys_bootstrap(row, values):
    """With 43 queries, Student's t makes the interval 4% wider, and 1,000 resamples add noise."""
    interval = stats.bootstrap([values], np.mean, method="percentile", rng=0).confidence_interval
    width = interval.high - interval.low
    assert [row["ci_low"], row["ci_high"]] == pytest.approx([*interval], abs=0.1 * width)


def test_dl19(project, public_data):
    folder = public_data("trec_dl19")
    project.load(
        "judgments",
        {"query_id": "text", "doc_id": "text", "grade": "integer"},
        [(query, document, grade) for query, _, document, grade in fields(folder / "qrels.txt")],
    )
    project.load(
        "results",
        {"ranker": "text", "query_id": "text", "doc_id": "text", "score": "double"},
        [(run.stem, f[0], f[2], f[4]) for run in folder.glob("runs/*.txt") for f in fields(run)],
    )
    settings = {"columns": {"ranker": "ranker", "score": "score"}, "min_grade": 2}
    lists = project.select(
        call("query_metrics", source("results"), METRICS, judgments=source("judgments"), **settings)
    )
    columns = dict.fromkeys(["ranker", "query_key", "unit", "status"], "text")
    columns |= dict.fromkeys(["weight", *map(column_name, METRICS)], "double")
    project.load("scores", columns, lists)
    judged = sorted((r for r in lists if r["status"] != "unjudged"), key=lambda r: r["query_key"])
    values = {
        (ranker, metric): np.array([row[column_name(metric)] for row in rows])
        for (ranker,), rows in grouped(judged, ["ranker"]).items()
        for metric in METRICS
    }

    means = project.select(call("summarize", source("scores"), METRICS))
    assert len(means) == 15
    for row in means:
        assert row["value"] == pytest.approx(values[row["ranker"], row["metric"]].mean())
        assert_close_to_scipys_bootstrap(row, values[row["ranker"], row["metric"]])

    compared = project.select(call("compare", source("scores"), "bm25", METRICS))
    assert len(compared) == 12
    for (metric,), rows in grouped(compared, ["metric"]).items():
        deltas = [values[row["ranker"], metric] - values["bm25", metric] for row in rows]
        p_values = [
            stats.ttest_rel(values[row["ranker"], metric], values["bm25", metric]).pvalue
            for row in rows
        ]
        rejected, adjusted, *_ = multipletests(p_values, method="holm")
        assert [row["p_value"] for row in rows] == pytest.approx(p_values, abs=1e-8)
        assert [row["p_adjusted"] for row in rows] == pytest.approx(adjusted, abs=1e-8)
        assert [row["verdict"] != "inconclusive" for row in rows] == list(rejected)
        factors = dict(zip((row["ranker"] for row in rows), holm(p_values), strict=True))
        for row, delta in zip(rows, deltas, strict=True):
            assert row["n_pairs"] == 43
            level = 1 - 0.05 / factors[row["ranker"]]
            interval = stats.ttest_1samp(delta, 0).confidence_interval(level)
            assert [row["ci_low"], row["ci_high"]] == pytest.approx([*interval])
            assert (interval.low < 0 < interval.high) == (row["verdict"] == "inconclusive")
