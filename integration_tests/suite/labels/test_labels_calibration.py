"""A short run of calibration/labels.py, which holds the rates to tighter bounds."""

import pytest
from scipy import stats

from calibration import labels as calibration
from calibration.lab import Lab

TRIALS = 300


@pytest.fixture(scope="module")
def lab():
    return Lab()


@pytest.mark.parametrize(
    ("judge", "baseline", "widest"),
    [("generous", calibration.BASELINE, 0.8), ("noise", None, 1.1), ("nearly right", None, 1)],
)
def test_corrected_intervals_cover_the_trusted_mean(lab, judge, baseline, widest):
    topics = calibration.generated_topics(judge, seed=1)
    draws = calibration.draw_keys(lab, topics, TRIALS, keys=100, seed=1)
    found = calibration.intervals(lab, topics, draws, 20, baseline)["new"]
    assert found.given == 1
    assert found.coverage >= stats.binom.ppf(0.001, TRIALS, 0.95) / TRIALS
    assert found.width < widest


def test_the_curve_is_found(lab):
    error, in_stated_errors = calibration.curve_error(lab, 20_000, seed=1)
    assert error < calibration.CURVE_TOLERANCE
    assert in_stated_errors < 3


@pytest.mark.parametrize(("n_keys", "skew", "metric"), [(50, 0, "ndcg@10"), (1000, 1, "dcg@10")])
def test_learnt_judgments_overturn_raw_clicks(lab, n_keys, skew, metric):
    wins = calibration.wins_of_the_better(lab, ["raw clicks", "learnt"], 1, 1, n_keys, skew)
    assert wins[metric] == {"raw clicks": 0, "learnt": 1}
