"""A short run of the simulations in calibration/, which hold the rates to tighter bounds."""

import pytest
from scipy import stats

from calibration import intervals, live

TRIALS = 150


@pytest.mark.parametrize("name", ["few", "zipf_small", "ab"])
def test_error_rates_are_near_five_percent(project, name):
    rates = intervals.calibrate(project, intervals.SCENARIOS[name], TRIALS, resamples=100)
    low, high = stats.binom.interval(0.999, TRIALS, intervals.ALPHA)
    assert not intervals.faults(rates, (low / TRIALS, high / TRIALS)), rates
    assert rates["power"] > 0.4


@pytest.mark.only_on("duckdb")
def test_daily_reading_under_a_ramp_seldom_gives_a_verdict(project):
    rates = live.read_daily(project, live.TRAFFIC["paired_launch"], 25)
    assert rates["ever a verdict"] <= stats.binom.isf(0.01, 25, intervals.ALPHA) / 25, rates
    assert rates["power of one look"] > 0.6
