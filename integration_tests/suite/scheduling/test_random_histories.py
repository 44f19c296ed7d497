"""Both tables keep the contract through random histories. RANKING_METRICS_STEPS runs all six."""

import os

import pytest

from harness.scheduled.events import CONFIGURATIONS, live_at_random

QUICK = ["left_out-loaded_at", "dated-loaded_at"]


@pytest.mark.parametrize("name", CONFIGURATIONS if "RANKING_METRICS_STEPS" in os.environ else QUICK)
def test_runs_keep_the_contract(make_site, engine, name):
    live_at_random(make_site(**CONFIGURATIONS[name]), f"{engine.name} {name}")
