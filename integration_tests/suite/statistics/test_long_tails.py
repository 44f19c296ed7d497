"""A user's own measure may have a long tail. calibration/live.py measures the coverage."""

import numpy as np
import pytest
from scipy import stats

from harness.jinja import call

RNG = np.random.default_rng(11)
# The small side happens to have none of the large amounts.
OLD = RNG.lognormal(0, 1.5, (20, 45)) * (RNG.random((20, 45)) < 0.3)
NEW = RNG.uniform(0, 0.3, (20, 5))
REVENUE = {"metrics": [], "measures": ["dcg"]}


@pytest.fixture
def scores(load_scores):
    return load_scores(
        {"ranker": ranker, "query_key": f"q{key}", "unit": f"{ranker}{key} {n}", "dcg": value}
        for ranker, values in {"old": OLD, "new": NEW}.items()
        for (key, n), value in np.ndenumerate(values)
    )


def test_a_mean_reaches_further_on_the_side_of_its_tail(project, scores):
    rows = project.select(call("summarize", scores, resamples=0, **REVENUE))
    (row,) = [row for row in rows if row["ranker"] == "old"]
    low, high = stats.ttest_1samp(OLD.ravel(), 0).confidence_interval()
    stretch = 1 + 10 * stats.skew(OLD.ravel()) ** 2 / OLD.size
    assert stretch > 1.5
    assert [row["ci_low"], row["ci_high"]] == pytest.approx(
        [low, OLD.mean() + stretch * (high - OLD.mean())]
    )


@pytest.mark.parametrize("design", ["paired", "unpaired"])
def test_a_small_side_is_given_the_spread_of_both(project, scores, design):
    (row,) = project.select(call("compare", scores, "old", design=design, **REVENUE))
    if design == "paired":
        by_key = stats.ttest_ind(NEW, OLD, axis=1)
        error = np.linalg.norm((NEW.mean(1) - OLD.mean(1)) / by_key.statistic) / 20
        df = 19
    else:
        error = row["delta"] / stats.ttest_ind(NEW.ravel(), OLD.ravel()).statistic
        df = stats.ttest_ind(NEW.ravel(), OLD.ravel(), equal_var=False).df
    assert row["delta"] == pytest.approx(NEW.mean() - OLD.mean())
    assert row["ci_high"] - row["delta"] == pytest.approx(stats.t.isf(0.025, df) * error, rel=1e-3)
    assert stats.ttest_rel(NEW.mean(1), OLD.mean(1)).pvalue < row["p_value"] / 100
