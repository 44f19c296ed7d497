"""Error rates on live traffic, by simulation through the real SQL: comparisons that are read every
day, and a long-tailed total. As in intervals.py, the trials go through one query as its groups.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from calibration.intervals import EASE, EQUAL, GAIN, draw_scores, misses
from calibration.lab import ALPHA, MOST_FALSE, Array, Lab, Result, Row, batches, main, outside
from harness.reference_statistics import grouped

WINDOW = 30
LISTS_A_DAY, UNITS, LIFT = 60, 300, 0.2
DRIFT = 0.2  # What the scores gain from the first day to the last.
TRIALS_PER_QUERY = 25
LEAST_COVERED = 0.93
COLUMNS = ["day", "ranker", "unit", "ap_at_10", "ndcg_at_10"]


def comparisons(lab: Lab, metric: str, design: str, first: int, last: int) -> list[Row]:
    """The table `comparison` on some mornings. Each look of each trial is a family of its own."""
    macros = lab.macros
    study = macros._call_study("seen", [metric], None, ["trial", "look"], "list", 0, 0.95, 0, {})
    study |= {"family": ["group_1", "group_2"], "n_looks": WINDOW}
    ctes = macros._comparison_ctes(macros._as_comparison(study, "old", design), "seen", "lists")
    return lab.query(f"""
        with lists as (
            select *, date '2000-01-01' + day::integer as query_date, unit as query_key,
                0 as query_id, 1 as weight, 'scored' as status
            from scores
        ),
        seen as (
            select lists.*, look from lists, generate_series({first}, {last}) as looks (look)
            where day between look - {WINDOW} + 1 and look
        ),
        found as ({macros._statement(ctes, "select * from rm_comparison")})
        select * from found
    """)


@dataclass
class Traffic:
    """Scores drift upwards. At a launch the new ranker's share is ramped up from the first look;
    otherwise it has had half of the traffic for a whole window by then."""

    title: str
    design: str
    is_launch: bool

    @property
    def n_days(self) -> int:
        return WINDOW if self.is_launch else 2 * WINDOW - 1

    def draw(self, rng: np.random.Generator) -> tuple[Array, ...]:
        """Paired, units are query keys by Zipf's law. Unpaired, they are users with an arm."""
        days = np.repeat(np.arange(self.n_days), LISTS_A_DAY)
        is_paired = self.design == "paired"
        activity = 1 / np.arange(1, UNITS + 1) if is_paired else rng.lognormal(1, 1, UNITS)
        units = rng.choice(UNITS, len(days), p=activity / activity.sum())
        share = np.repeat([0.05, 0.2, 0.5], WINDOW // 3)[days] if self.is_launch else 0.5
        is_new = (rng.random(len(days)) if is_paired else rng.random(UNITS)[units]) < share
        ease = rng.beta(*EASE, UNITS)[units]
        equal = draw_scores(rng, ease)
        gain = np.where(is_new, draw_scores(rng, ease, LIFT), equal)
        scores = ((1 - DRIFT) * each + DRIFT * days / self.n_days for each in (equal, gain))
        return days, np.where(is_new, "new", "old"), units, *scores

    def __call__(self, lab: Lab, trials: int, seed: int) -> Iterator[Result]:
        counts: Counter[str] = Counter()
        last = self.n_days - 1
        for batch in batches(trials, TRIALS_PER_QUERY, seed):
            drawn = [
                pd.DataFrame(dict(zip(COLUMNS, self.draw(rng), strict=True))).assign(trial=trial)
                for trial, rng in batch.items()
            ]
            lab.load("scores", pd.concat(drawn))
            equal = comparisons(lab, EQUAL, self.design, last - WINDOW + 1, last)
            gains = comparisons(lab, GAIN, self.design, last, last)
            assert len(gains) == len(batch)
            for looks in grouped(equal, ["trial"]).values():
                newest = max(looks, key=lambda row: row["look"])
                counts["false alarm at one look"] += newest["p_value"] < ALPHA
                counts["ever a verdict"] += any(row["verdict"] != "inconclusive" for row in looks)
            counts["power"] += sum(row["verdict"] == "better" for row in gains)
            counts["power of one look"] += sum(row["p_value"] < ALPHA for row in gains)
        yield result(self.title, counts, trials)


@dataclass
class Revenue:
    """One list in fifty sells a log-normal amount. The new ranker has a tenth of the traffic."""

    lists: int
    sigma: float

    def __call__(self, lab: Lab, trials: int, seed: int) -> Iterator[Result]:
        """The mean is the new ranker's. Each list is a unit, with one of 300 keys by Zipf's law."""
        counts: Counter[str] = Counter()
        popularity, n = 1 / np.arange(1, UNITS + 1), np.arange(self.lists)
        keys = np.random.default_rng(seed).choice(UNITS, len(n), p=popularity / popularity.sum())
        lists = pd.DataFrame({"query_id": n, "query_key": keys, "weight": 1, "status": "scored"})
        lists["ranker"] = np.where(n < len(n) // 10, "new", "old")
        settings = {"metrics": [], "measures": ["revenue"], "group_by": ["trial"]}
        for batch in batches(trials, 4 * TRIALS_PER_QUERY, seed):
            drawn = []
            for trial, rng in batch.items():
                sold, revenue = rng.random(len(n)) < 0.02, np.zeros(len(n))
                revenue[sold] = rng.lognormal(0, self.sigma, sold.sum())
                drawn.append(lists.assign(trial=trial, unit=trial * len(n) + n, revenue=revenue))
            scores = lab.load("scores", pd.concat(drawn))
            counts["mean covered"] += sum(
                row["ci_low"] is None or not misses(row, 0.02 * np.exp(self.sigma**2 / 2))
                for row in lab.query(lab.macros.summarize(scores, **settings))
                if row["ranker"] == "new"
            )
            for design in ["paired", "unpaired"]:
                tests = lab.query(lab.macros.compare(scores, "old", design=design, **settings))
                counts[f"false alarm, {design}"] += sum(row["p_value"] < ALPHA for row in tests)
        yield result(f"{self.lists:,} lists, sigma {self.sigma}", counts, trials)


def result(title: str, counts: Counter[str], trials: int) -> Result:
    rates = {name: count / trials for name, count in counts.items()}
    bounds = {
        name: (LEAST_COVERED, 1.0) if "covered" in name else (0.0, MOST_FALSE)
        for name in rates
        if "power" not in name
    }
    return Result(title, rates, outside(rates, bounds))


SCENARIOS: dict[str, Traffic | Revenue] = {
    "paired_launch": Traffic("Paired, ramp and drift", "paired", True),
    "unpaired_launch": Traffic("Unpaired, ramp and drift", "unpaired", True),
    "paired_steady": Traffic("Paired, moving window", "paired", False),
    "unpaired_steady": Traffic("Unpaired, moving window", "unpaired", False),
    "revenue": Revenue(5000, 1),
    "revenue_wild": Revenue(5000, 1.5),
}

if __name__ == "__main__":
    sys.exit(main(__doc__, SCENARIOS, trials=1000))
