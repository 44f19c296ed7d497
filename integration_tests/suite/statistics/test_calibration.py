"""A short run of the simulations in calibration/, which hold the rates to tighter bounds."""

import pytest
from scipy import stats

from calibration import alerts, experiments, intervals, live
from calibration.lab import ALPHA, Lab

TRIALS = 150


@pytest.mark.parametrize("name", ["few", "zipf_small", "ab"])
def test_error_rates_are_near_five_percent(name):
    rates = intervals.SCENARIOS[name].rates(Lab(), TRIALS, resamples=100)
    low, high = stats.binom.interval(0.999, TRIALS, ALPHA)
    assert not intervals.faults(rates, (low / TRIALS, high / TRIALS)), rates
    assert rates["power"] > 0.4


def test_daily_reading_under_a_ramp_seldom_gives_a_verdict():
    (result,) = live.SCENARIOS["paired_launch"](Lab(), 25, 0)
    assert result.figures["ever a verdict"] <= stats.binom.isf(0.01, 25, ALPHA) / 25, result
    assert result.figures["power of one look"] > 0.6


@pytest.mark.parametrize("name", ["ramp", "searches"])
def test_equal_revenue_per_unit_seldom_gives_a_verdict(name):
    (result,) = experiments.SCENARIOS[name](Lab(), 25, 0)
    assert result.figures["revenue"] <= stats.binom.isf(0.01, 25, ALPHA) / 25, result


@pytest.mark.parametrize("name", ["quiet_releases", *alerts.FAULTS])
def test_alerts_are_seldom_false_and_name_each_fault(name):
    (result,) = alerts.SCENARIOS[name](Lab(), 1, 0)
    assert not result.faults, result
