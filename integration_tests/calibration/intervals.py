"""How often intervals miss and comparisons raise a false alarm, by simulation through the real SQL.

Each trial is a small generated experiment whose true means are known. Many trials go through one
query, as the groups of a macro or as the experiments of a model.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from harness.engines import Row, start_engine
from harness.jinja import braces, call, source
from harness.project import Project
from harness.reference_statistics import grouped

Array = NDArray[Any]

ALPHA = 0.05
ALLOWED = (0.03, 0.075)
POWER_GAP = 0.05
ROWS_PER_QUERY = 500_000

# Most queries or users are hard and a few easy, and one list in five finds nothing at all.
EASE = (0.7, 1.6)
MEAN_EASE = EASE[0] / sum(EASE)
FINDS_SOMETHING = 0.8
CHANGED_KEYS = 0.6  # A new ranker returns the old one's list for the other keys.

# A trial holds two experiments, as two metrics: rankers that are equal, and a real gain.
EQUAL, GAIN = "ap@10", "ndcg@10"
COLUMNS = {"trial": "integer", "ranker": "text", "unit": "bigint"}
COLUMNS |= {"ap_at_10": "double", "ndcg_at_10": "double"}
SCORES = (
    "select trial, ranker, unit, unit as query_key, 1 as weight, 'scored' as status,"
    f" unit as query_id, ap_at_10, ndcg_at_10 from {braces(source('scores'))}"
)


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


def batches(scenario: Scenario, trials: int, seed: int) -> Iterator[dict[int, tuple[Arm, Arm]]]:
    batch, size = {}, 0
    for trial in range(trials):
        batch[trial] = scenario.draw(np.random.default_rng([seed, trial]), scenario.lift)
        size += sum(len(arm.units) for arm in batch[trial])
        if size >= ROWS_PER_QUERY or trial == trials - 1:
            yield batch
            batch, size = {}, 0


def lists(batch: dict[int, tuple[Arm, Arm]]) -> Iterator[tuple[Any, ...]]:
    """Each trial has unit ids of its own, so that trials do not share their buckets."""
    for trial, arms in batch.items():
        for ranker, arm in zip(["old", "new"], arms, strict=True):
            columns = (arm.units + trial * 1_000_000, arm.equal, arm.gain)
            for values in zip(*(column.tolist() for column in columns), strict=True):
                yield (trial, ranker, *values)


def misses(row: Row, truth: float) -> bool:
    return not row["ci_low"] <= truth <= row["ci_high"]


def select_apart(project: Project, jinja: str) -> list[Row]:
    """Each row as a family of one test. Holm's correction would take all the trials for one."""
    sql = project.render(jinja).replace("(partition by measure ", "(partition by cell, measure ")
    return project.engine.query(sql)


def calibrate(
    project: Project, scenario: Scenario, trials: int, seed: int = 0, resamples: int = 1000
) -> dict[str, float]:
    """The share of the trials in which each thing happened."""

    def select(scores: str, macro: str, **settings: Any) -> list[Row]:
        statement = call(macro, "lists", group_by=["trial"], resamples=resamples, **settings)
        return select_apart(
            project, f"with lists as ({scores}), found as ({statement}) select * from found"
        )

    counts: Counter[str] = Counter()
    for batch in batches(scenario, trials, seed):
        project.load("scores", COLUMNS, lists(batch))
        means = select(f"{SCORES} where ranker = 'old'", "summarize", metrics=[EQUAL])
        tests = select(
            SCORES, "compare", metrics=[EQUAL, GAIN], baseline="old", design=scenario.design
        )
        assert len(tests) == 2 * len(means) == 2 * len(batch)
        counts["mean missed"] += sum(misses(row, FINDS_SOMETHING * MEAN_EASE) for row in means)
        for row in tests:
            if row["metric"] == EQUAL:
                counts["false alarm"] += row["verdict"] != "inconclusive"
            else:
                counts["delta missed"] += misses(row, scenario.true_delta)
                counts["power"] += row["verdict"] != "inconclusive"
        if scenario.t_test_is_valid:
            counts["t-test power"] += sum(
                int(stats.ttest_rel(new.gain, old.gain).pvalue < ALPHA)
                for old, new in batch.values()
            )
    return {name: count / trials for name, count in counts.items()}


ERRORS = ["mean missed", "delta missed", "false alarm"]


def faults(rates: dict[str, float], allowed: tuple[float, float] = ALLOWED) -> list[str]:
    found = [name for name in ERRORS if not allowed[0] <= rates[name] <= allowed[1]]
    gap = abs(rates["power"] - rates.get("t-test power", rates["power"]))
    return found + ["power"] * (gap > POWER_GAP)


# Experiments, read after each of their days.
N_DAYS = 28
RAMP = np.repeat([0.01, 0.1, 0.5, 0.5], 7)
DRIFT = 0.2  # What the scores gain from the first day to the last.
MOST_EVER, END_POWER_GAP = 0.06, 0.12
FIRST_DAY = date(2000, 1, 1)
STORED = {"day": "integer"} | {name: kind for name, kind in COLUMNS.items() if name != "trial"}
AS_QUERY_DAILY = f"""
    select date '{FIRST_DAY}' + day as query_date, ranker, unit, unit as query_key, 1 as weight,
        'scored' as status, '' as problem, 1 as n_results, 1 as n_relevant, ap_at_10, ndcg_at_10,
        0 as query_id, 0 as _is_left_out, 1 as _run_id
"""
EXPERIMENT_DAYS = """
    {% set plan = ranking_metrics._model_plan(none, reads_inputs=false) %}
    {{ ranking_metrics._select_experiments(
        plan, source('raw', 'results'), ranking_metrics._experiment_day_ctes(plan),
        'rm_daily_answers'
    ) }}
"""


@dataclass
class Live:
    """Repeat users with uneven activity. A ramp moves some from one arm to the other."""

    title: str
    users: int
    lift: float
    has_ramp: bool

    @property
    def true_delta(self) -> float:
        return (1 - DRIFT) * FINDS_SOMETHING * self.lift * (1 - MEAN_EASE)

    def draw(self, rng: np.random.Generator) -> tuple[Array, Array, Arm]:
        """Each list's day, whether it is the new ranker's, and its scores."""
        units = np.repeat(
            np.arange(self.users), np.ceil(rng.lognormal(1, 1, self.users)).astype(int)
        )
        days, ease = rng.integers(N_DAYS, size=len(units)), rng.beta(*EASE, self.users)[units]
        is_new = rng.random(self.users)[units] < (RAMP[days] if self.has_ramp else 0.5)
        equal = draw_scores(rng, ease)
        gain = np.where(is_new, draw_scores(rng, ease, self.lift), equal)
        drift = DRIFT * days / N_DAYS * self.has_ramp
        return days, is_new, Arm(units, *((1 - DRIFT) * each + drift for each in (equal, gain)))


LIVE = {
    "small": Live("200 users", 200, 0.23, has_ramp=False),
    "small_ramp": Live("200 users, ramp and drift", 200, 0.23, has_ramp=True),
    "large": Live("5,000 users", 5000, 0.05, has_ramp=False),
    "large_ramp": Live("5,000 users, ramp and drift", 5000, 0.05, has_ramp=True),
}


def single_t_test_finds(days: Array, is_new: Array, lists: Arm) -> bool:
    """One look at the end: the regression with a term for each day, clustered by user."""
    x, y = (
        each - (np.bincount(days, each) / np.maximum(np.bincount(days), 1))[days]
        for each in (is_new.astype(float), lists.gain)
    )
    delta, n_units = x @ y / (x @ x), len(set(lists.units))
    error = np.linalg.norm(np.bincount(lists.units, x * (y - delta * x))) / (x @ x)
    return bool(delta / error > stats.t.isf(ALPHA / 2, n_units - 1))


def read_daily(project: Project, live: Live, trials: int, seed: int = 0) -> dict[str, float]:
    """Each trial is an experiment on days of its own."""
    counts: Counter[str] = Counter()
    deltas, size = [], min(ROWS_PER_QUERY // (5 * live.users), 100)
    for first in range(0, trials, size):
        rows, experiments = [], []
        for place, trial in enumerate(range(first, min(first + size, trials))):
            days, is_new, drawn = live.draw(np.random.default_rng([seed, trial]))
            counts["t-test power"] += single_t_test_finds(days, is_new, drawn)
            rankers = np.where(is_new, "new", "old")
            columns = (days + place * N_DAYS, rankers, drawn.units, drawn.equal, drawn.gain)
            rows += list(zip(*(column.tolist() for column in columns), strict=True))
            start, even, end = (FIRST_DAY + timedelta(place * N_DAYS + n) for n in (0, 14, 27))
            experiments.append(
                {"name": str(trial), "baseline": "old", "start": start, "end": end}
                | {"split": {"old": 1, "new": 1}, "split_from": even if live.has_ramp else start}
            )
        # A later day shows that the last experiment has ended.
        project.load("scores", STORED, [*rows, (size * N_DAYS, "old", 0, 0, 0)])
        stored = project.table("results")
        project.engine.execute(f"drop table if exists {stored}")
        project.engine.execute(
            f"create table {stored} as {AS_QUERY_DAILY} from {project.table('scores')}"
        )
        settings: dict[str, Any] = {"columns": {"ranker": "ranker", "unit": "unit"}}
        settings |= {"results": "unused", "metrics": [EQUAL, GAIN], "experiments": experiments}
        vars = {f"ranking_metrics__{name}": value for name, value in settings.items()}
        found = grouped(project.select(EXPERIMENT_DAYS, vars), ["experiment", "metric"])
        assert len(found) == 2 * len(experiments)
        for (_, metric), looks in found.items():
            if metric == EQUAL:
                counts["ever a verdict"] += any(row["verdict"] != "inconclusive" for row in looks)
            else:
                last = max(looks, key=lambda row: row["query_date"])
                counts["power at the end"] += last["verdict"] == "better"
                deltas.append(last["delta"] / live.true_delta - 1)
    bias = {"bias": float(np.mean(deltas)), "its error": float(stats.sem(deltas))}
    return {name: count / trials for name, count in counts.items()} | bias


def live_faults(rates: dict[str, float]) -> list[str]:
    is_out = {
        "ever a verdict": rates["ever a verdict"] > MOST_EVER,
        "bias": abs(rates["bias"]) > 3 * rates["its error"],
        "power at the end": rates["t-test power"] - rates["power at the end"] > END_POWER_GAP,
    }
    return [name for name in is_out if is_out[name]]


def interleave(project: Project, users: int, trials: int, seed: int = 0) -> dict[str, float]:
    """Each user leans to one team, and as many lean one way as the other."""
    rows: list[tuple[Any, ...]] = []
    for trial in range(trials):
        rng = np.random.default_rng([seed, trial])
        units = np.repeat(np.arange(users), np.ceil(rng.lognormal(1, 1, users)).astype(int))
        is_new = rng.random(len(units)) < rng.beta(2, 2, users)[units]
        clicked = rng.random(len(units)) < 0.6
        rows += [
            (trial, len(rows) + n, unit, "new" if new else "old", click)
            for n, (unit, new, click) in enumerate(zip(units, is_new, clicked, strict=True))
        ]
    columns = dict.fromkeys(["trial", "query_id", "unit"], "integer")
    project.load("results", columns | {"team": "text", "is_relevant": "boolean"}, rows)
    roles = {"unit": "unit", "rank": "1"}
    tests = project.select(call("interleaving", source("results"), "old", roles, ["trial"]))
    assert len(tests) == trials
    return {"false alarm": sum(row["p_value"] < ALPHA for row in tests) / trials}


INTERLEAVED = {"interleaved_small": 30, "interleaved": 200}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m calibration.intervals", description=__doc__)
    parser.add_argument("--engine", default="duckdb")
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--resamples", type=int, default=1000)
    known = [*SCENARIOS, *LIVE, *INTERLEAVED]
    parser.add_argument("--scenarios", nargs="+", choices=known, default=known)
    arguments = parser.parse_args()
    if arguments.trials < 1 or arguments.seed < 0:
        parser.error("--trials must be 1 or more, and --seed 0 or more")

    trials, seed, failed = arguments.trials, arguments.seed, []
    heading: list[str] = []
    with start_engine(arguments.engine) as engine, TemporaryDirectory() as folder:
        project = Project(engine, Path(folder))
        for name in arguments.scenarios:
            if name in SCENARIOS:
                title, names = SCENARIOS[name].title, [*ERRORS, "power", "t-test power"]
                rates = calibrate(project, SCENARIOS[name], trials, seed, arguments.resamples)
                found = faults(rates)
            elif name in LIVE:
                title, rates = LIVE[name].title, read_daily(project, LIVE[name], trials, seed)
                names = ["ever a verdict", "bias", "its error", "power at the end", "t-test power"]
                found = live_faults(rates)
            else:
                title, names = f"Interleaving, {INTERLEAVED[name]} users", ["false alarm"]
                rates = interleave(project, INTERLEAVED[name], trials, seed)
                found = [] if ALLOWED[0] <= rates["false alarm"] <= ALLOWED[1] else names
            if names != heading:
                heading = names
                print(f"\n| scenario | {' | '.join(names)} |\n{'|---' * (len(names) + 1)}|")
            cells = [f"{rates[rate]:.1%}" if rate in rates else "n/a" for rate in names]
            print(f"| {title} | {' | '.join(cells)} |", flush=True)
            failed += [f"{title}: {rate} is out of bounds" for rate in found]
    for line in failed:
        print(line, file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
