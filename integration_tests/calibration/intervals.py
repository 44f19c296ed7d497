"""How often intervals miss and comparisons raise a false alarm, by simulation through the real SQL.

Each trial is a small generated experiment whose true means are known. Many trials go through one
query, as the groups of a macro.
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

from calibration.lab import ALPHA, NEAR_ALPHA, Array, Lab, Result, Row, batches, main, outside

POWER_GAP = 0.05
TRIALS_PER_QUERY = 50
ERRORS = ["mean missed", "delta missed", "false alarm"]

# Most queries or users are hard and a few easy, and one list in five finds nothing at all.
EASE = (0.7, 1.6)
MEAN_EASE = EASE[0] / sum(EASE)
FINDS_SOMETHING = 0.8
CHANGED_KEYS = 0.6  # A new ranker returns the old one's list for the other keys.

# A trial holds two experiments, as two metrics: rankers that are equal, and a real gain.
EQUAL, GAIN = "ap@10", "ndcg@10"


@dataclass
class Arm:
    """One ranker's lists in one trial."""

    units: Array
    equal: Array
    gain: Array


def draw_scores(rng: np.random.Generator, ease: Array, lift: float = 0) -> Array:
    """Skewed scores from 0 to 1, whose mean is FINDS_SOMETHING times the lifted ease."""
    level = np.clip(ease + lift * (1 - ease), 1e-9, 1 - 1e-9)
    found = rng.random(len(ease)) < FINDS_SOMETHING
    return np.asarray(found * rng.beta(6 * level, 6 * (1 - level))).round(4)


def offline(
    rng: np.random.Generator, lift: float, keys: int, zipf_lists: int = 0
) -> tuple[Arm, Arm]:
    """Both rankers answer the same searches: each key once, or keys drawn by Zipf's law."""
    ease, changed = rng.beta(*EASE, keys), rng.random(keys) < CHANGED_KEYS
    old = draw_scores(rng, ease)
    equal, gain = (np.where(changed, draw_scores(rng, ease, by), old) for by in (0, lift))
    asked: Array = np.arange(keys)
    if zipf_lists:
        popularity = 1 / (asked + 1)
        asked = rng.choice(keys, zipf_lists, p=popularity / popularity.sum())
    return Arm(asked, old[asked], old[asked]), Arm(asked, equal[asked], gain[asked])


def online(rng: np.random.Generator, lift: float, users: int) -> tuple[Arm, Arm]:
    """Each user has one arm, an ease of their own, and a log-normal number of searches."""

    def arm(first_user: int, by: float) -> Arm:
        searches = np.ceil(rng.lognormal(1, 1, users)).astype(int)
        ease = np.repeat(rng.beta(*EASE, users), searches)
        units = np.repeat(first_user + np.arange(users), searches)
        return Arm(units, draw_scores(rng, ease), draw_scores(rng, ease, by))

    return arm(0, 0), arm(users, lift)


@dataclass
class Scenario:
    """`lift` is small enough that the gain is often missed, so that power can be compared."""

    title: str
    draw: Callable[[np.random.Generator, float], tuple[Arm, Arm]]
    lift: float
    design: str = "paired"
    t_test_is_valid: bool = False

    @property
    def true_delta(self) -> float:
        changed = CHANGED_KEYS if self.design == "paired" else 1
        return changed * FINDS_SOMETHING * self.lift * (1 - MEAN_EASE)

    def rates(
        self, lab: Lab, trials: int, seed: int = 0, resamples: int = 1000
    ) -> dict[str, float]:
        """The share of the trials in which each thing happened."""
        counts: Counter[str] = Counter()
        for batch in batches(trials, TRIALS_PER_QUERY, seed):
            drawn = {trial: self.draw(rng, self.lift) for trial, rng in batch.items()}
            scores = lab.load("scores", lists(drawn))
            old = lab.create("old", f"select * from {scores} where ranker = 'old'")
            settings = {"group_by": ["trial"], "resamples": resamples}
            means = lab.query(lab.macros.summarize(old, [EQUAL], **settings))
            tests = lab.query_apart(
                lab.macros.compare(scores, "old", [EQUAL, GAIN], design=self.design, **settings)
            )
            assert len(tests) == 2 * len(means) == 2 * len(batch)
            counts["mean missed"] += sum(misses(row, FINDS_SOMETHING * MEAN_EASE) for row in means)
            gains = [row for row in tests if row["metric"] == GAIN]
            counts["delta missed"] += sum(misses(row, self.true_delta) for row in gains)
            for row in tests:
                name = "power" if row["metric"] == GAIN else "false alarm"
                counts[name] += row["verdict"] != "inconclusive"
            if self.t_test_is_valid:
                counts["t-test power"] += sum(
                    int(stats.ttest_rel(new.gain, old.gain).pvalue < ALPHA)
                    for old, new in drawn.values()
                )
        return {name: count / trials for name, count in counts.items()}

    def __call__(self, lab: Lab, trials: int, seed: int) -> Iterator[Result]:
        rates = self.rates(lab, trials, seed)
        figures = {name: rates.get(name, "n/a") for name in [*ERRORS, "power", "t-test power"]}
        yield Result(self.title, figures, faults(rates))


def lists(drawn: dict[int, tuple[Arm, Arm]]) -> pd.DataFrame:
    """Each trial has unit ids of its own, so that trials do not share their buckets."""
    scores = pd.concat(
        pd.DataFrame(
            {"trial": trial, "ranker": ranker, "unit": arm.units + trial * 1_000_000}
            | {"ap_at_10": arm.equal, "ndcg_at_10": arm.gain}
        )
        for trial, arms in drawn.items()
        for ranker, arm in zip(["old", "new"], arms, strict=True)
    )
    return scores.assign(query_key=scores.unit, query_id=scores.unit, weight=1, status="scored")


def misses(row: Row, truth: float) -> bool:
    return not row["ci_low"] <= truth <= row["ci_high"]


def faults(rates: dict[str, float], allowed: tuple[float, float] = NEAR_ALPHA) -> list[str]:
    usual = rates.get("t-test power", rates["power"])
    power = {"power": (usual - POWER_GAP, usual + POWER_GAP)}
    return outside(rates, dict.fromkeys(ERRORS, allowed) | power)


SCENARIOS = {
    "few": Scenario("20 queries", partial(offline, keys=20), 0.42, t_test_is_valid=True),
    "many": Scenario("5,000 queries", partial(offline, keys=5000), 0.02, t_test_is_valid=True),
    "zipf": Scenario(
        "Zipf traffic, 2,000 lists on 500 keys", partial(offline, keys=500, zipf_lists=2000), 0.35
    ),
    "zipf_small": Scenario(
        "Zipf traffic, 300 lists on 60 keys", partial(offline, keys=60, zipf_lists=300), 0.6
    ),
    "ab": Scenario("A/B, 200 repeat users an arm", partial(online, users=200), 0.12, "unpaired"),
}

if __name__ == "__main__":
    sys.exit(main(__doc__, SCENARIOS, trials=1000))
