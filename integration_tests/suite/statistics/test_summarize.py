"""summarize, against harness/reference_statistics.py and scipy."""

import numpy as np
import pytest
from scipy import stats

from harness import reference_statistics as reference
from harness.jinja import call, source

METRICS = ["ap@10", "dcg", "judged@10"]


def lists_of(samples):
    """One region for each sample, and one key for each of its values."""
    return [
        {"region": name, "query_key": f"q{n}", "ap_at_10": value, "dcg": value}
        for name, values in samples.items()
        for n, value in enumerate(values)
    ]


def by_region(project, scores, metric, **settings):
    rows = project.select(call("summarize", scores, [metric], group_by=["region"], **settings))
    return {row["region"]: row for row in rows}


@pytest.mark.parametrize(
    "settings",
    [{"group_by": ["region", "tier"]}, {"average_over": "query_key", "confidence": 0.8}],
    ids=["grouped", "over_keys"],
)
def test_matches_the_reference(project, load_scores, messy_lists, settings):
    scores = load_scores(messy_lists)
    rows = project.select(call("summarize", scores, metrics=METRICS, resamples=0, **settings))
    expected = reference.summarize(messy_lists, METRICS, **settings)
    reference.assert_same(rows, expected, ["ranker", "metric", *settings.get("group_by", [])])
    assert {row["metric_label"] for row in rows} == {"MAP@10", "DCG", "Judged@10"}


@pytest.mark.parametrize("confidence", [0.05, 0.95, 0.99999])
def test_the_jackknife_is_students_interval(project, load_scores, confidence):
    rng = np.random.default_rng(1)
    samples = {f"n{n}": rng.uniform(1e5, 1e5 + 1, n) for n in [2, 3, 5, 30, 2000]}
    scores = load_scores(lists_of(samples))
    rows = by_region(project, scores, "dcg", resamples=0, confidence=confidence)
    for name, values in samples.items():
        low, high = stats.ttest_1samp(values, 0).confidence_interval(confidence)
        assert rows[name]["ci_high"] - rows[name]["value"] == pytest.approx((high - low) / 2, 1e-6)


def test_the_bootstrap_leans_as_scipys_does(project, load_scores):
    skewed = np.random.default_rng(2).beta(0.5, 12, 40)
    skewed[0] = 0.6
    samples = {"right": 0.2 + skewed, "left": 0.8 - skewed}
    rows = by_region(project, load_scores(lists_of(samples)), "ap@10", resamples=5000)
    for name, values in samples.items():
        row = rows[name]
        low, high = stats.bootstrap(
            [values], np.mean, method="percentile", rng=0
        ).confidence_interval
        share_below = (values.mean() - low) / (high - low)
        assert abs(share_below - 0.5) > 0.08
        width = row["ci_high"] - row["ci_low"]
        assert (row["value"] - row["ci_low"]) / width == pytest.approx(share_below, abs=0.04)
        assert width == pytest.approx(np.ptp(stats.ttest_1samp(values, 0).confidence_interval()))


def test_degenerate_input(project, load_scores):
    few = [0.1, 0.5, 0.4, 0.3, 0.6, 0.35]
    samples = {"one": [0.5], "constant": [0.1] * 7, "wide": [0, 1, 1], "few": few}
    samples |= {"never": [0] * 12, "always": [1] * 5}
    lists = lists_of(samples) + lists_of({"repeated": few}) * 200
    lists += lists_of({"one_repeated": [0.2]}) * 50 + lists_of({"one_repeated": [0.4]}) * 50
    lists += [row | {"weight": 0} for row in lists_of({"weightless": few})]
    lists += [row | {"status": "invalid"} for row in lists_of({"invalid": [None] * 3})]
    rows = by_region(project, load_scores(lists), "ap@10")

    def figures(region):
        return [rows[region][name] for name in ["value", "ci_low", "ci_high", "n_units"]]

    assert figures("one") == [0.5, None, None, 1]
    assert figures("one_repeated") == pytest.approx([0.3, None, None, 1])
    assert figures("never") == pytest.approx([0, *stats.binomtest(0, 12).proportion_ci(), 12])
    assert figures("always") == pytest.approx([1, *stats.binomtest(5, 5).proportion_ci(), 5])
    unseen = stats.binomtest(0, 7).proportion_ci().high
    assert figures("constant") == pytest.approx([0.1, 0.1 - 0.1 * unseen, 0.1 + 0.9 * unseen, 7])
    assert figures("wide") == pytest.approx([2 / 3, 0, 1, 3])
    assert figures("weightless") == figures("invalid") == [None, None, None, 0]
    assert (rows["invalid"]["n_queries"], rows["invalid"]["n_invalid"]) == (0, 3)
    # A query asked 200 times is no more evidence than a query asked once.
    assert figures("repeated") == pytest.approx(figures("few"))
    assert rows["repeated"]["n_queries"] == 1200


def test_no_lists_give_no_rows(project, load_scores):
    assert project.select(call("summarize", load_scores([]), ["ap@10"])) == []


def test_after_query_metrics_in_one_statement(project):
    """A search with no results counts as 0, and one that nobody judged does not count."""
    project.load(
        "results",
        {"query_id": "integer", "rank": "integer", "doc_id": "text"},
        [(1, 1, "a"), (2, 1, "x"), (2, 2, "a"), (3, None, None), (4, 1, "a"), (5, 0, "a")],
    )
    labels = {"query_id": "integer", "doc_id": "text", "grade": "integer"}
    project.load("judgments", labels, [(query, "a", 1) for query in [1, 2, 3, 5]])
    scores = call("query_metrics", source("results"), ["rr"], judgments=source("judgments"))
    summary = call("summarize", "scored", ["MRR"], resamples=0)
    (row,) = project.select(f"with scored as ({scores}), means as ({summary}) select * from means")
    expected = {"ranker": "default", "metric": "rr", "value": 0.5, "n_queries": 3, "n_units": 3}
    expected |= {"n_no_relevant": 0, "n_no_results": 1, "n_unjudged": 1, "n_invalid": 1}
    assert {name: row[name] for name in expected} == expected
