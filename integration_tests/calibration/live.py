"""Error rates on live traffic, by simulation through the real SQL: comparisons that are read every
day, and a long-tailed total. As in intervals.py, the trials go through one query as its groups.
"""

import argparse
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from calibration.intervals import ALPHA, DRIFT, EASE, EQUAL, GAIN, Array, draw_scores, misses
from harness.engines import start_engine
from harness.jinja import braces, call, source
from harness.project import Project
from harness.reference_statistics import grouped

WINDOW = 30
LISTS_A_DAY, UNITS, LIFT = 60, 300, 0.2
TRIALS_PER_QUERY = 25
MOST_FALSE, LEAST_COVERED = 0.06, 0.93
COLUMNS = {"trial": "integer", "day": "integer", "ranker": "text", "unit": "integer"}
COLUMNS |= {"ap_at_10": "double", "ndcg_at_10": "double"}
LISTS = f"""
    select *, date '2000-01-01' + day as query_date, unit as query_key, 0 as query_id,
        1 as weight, 'scored' as status
    from {braces(source("scores"))}
"""

# The table `comparison` on each of WINDOW mornings. Each look of each trial is a family of its own.
LOOKS = """
    {{% set study = ranking_metrics._call_study(
        'seen', {metrics}, none, ['trial', 'look'], 'list', 0, 0.95, 0, {{}}
    ) %}}
    {{% set study = ranking_metrics._as_comparison(
        dict(study, family=['group_1', 'group_2'], n_looks={window}), 'old', '{design}'
    ) %}}
    with lists as ({lists}),
    seen as (
        select lists.*, look from lists cross join generate_series({first}, {last}) as looks (look)
        where day between look - {window} + 1 and look
    ),
    found as ({{{{ ranking_metrics._statement(
        ranking_metrics._comparison_ctes(study, 'seen', 'lists'), 'select * from rm_comparison'
    ) }}}})
    select * from found
"""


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


TRAFFIC = {
    "paired_launch": Traffic("Paired, ramp and drift", "paired", True),
    "unpaired_launch": Traffic("Unpaired, ramp and drift", "unpaired", True),
    "paired_steady": Traffic("Paired, moving window", "paired", False),
    "unpaired_steady": Traffic("Unpaired, moving window", "unpaired", False),
}


def read_daily(project: Project, traffic: Traffic, trials: int, seed: int = 0) -> dict[str, float]:
    counts: Counter[str] = Counter()
    last = traffic.n_days - 1
    settings = {"window": WINDOW, "design": traffic.design, "lists": LISTS, "last": last}
    for first in range(0, trials, TRIALS_PER_QUERY):
        batch = range(first, min(first + TRIALS_PER_QUERY, trials))
        rows: list[tuple[Any, ...]] = []
        for trial in batch:
            columns = traffic.draw(np.random.default_rng([seed, trial]))
            rows += [(trial, *row) for row in zip(*(c.tolist() for c in columns), strict=True)]
        project.load("scores", COLUMNS, rows)
        equal = project.select(LOOKS.format(metrics=[EQUAL], first=last - WINDOW + 1, **settings))
        gains = project.select(LOOKS.format(metrics=[GAIN], first=last, **settings))
        assert len(gains) == len(batch)
        for looks in grouped(equal, ["trial"]).values():
            counts["false alarm at one look"] += (
                max(looks, key=lambda r: r["look"])["p_value"] < ALPHA
            )
            counts["ever a verdict"] += any(row["verdict"] != "inconclusive" for row in looks)
        counts["power"] += sum(row["verdict"] == "better" for row in gains)
        counts["power of one look"] += sum(row["p_value"] < ALPHA for row in gains)
    return {name: count / trials for name, count in counts.items()}


@dataclass
class Revenue:
    """One list in fifty sells a log-normal amount. The new ranker has a tenth of the traffic."""

    lists: int
    sigma: float

    @property
    def title(self) -> str:
        return f"{self.lists:,} lists, sigma {self.sigma}"


REVENUE = {
    "revenue": Revenue(5000, 1),
    "revenue_wild": Revenue(5000, 1.5),
}


def sell(project: Project, revenue: Revenue, trials: int, seed: int = 0) -> dict[str, float]:
    """The mean is the new ranker's. Each list is a unit, and has one of 300 keys by Zipf's law.
    Lists that sold nothing are made in SQL, since loading them would take most of the time."""
    counts: Counter[str] = Counter()
    popularity, n = 1 / np.arange(1, UNITS + 1), revenue.lists
    keys = np.random.default_rng(seed).choice(UNITS, n, p=popularity / popularity.sum())
    project.load("results", {"n": "integer", "query_key": "integer"}, enumerate(keys.tolist()))
    lists = f"""
        select trial, case when n < {n // 10} then 'new' else 'old' end as ranker, query_key,
            trial * {n} + n as unit, n as query_id, 1 as weight, 'scored' as status,
            coalesce(amount, 0) as revenue
        from (select distinct trial from {braces(source("scores"))}) as trials
        cross join {braces(source("results"))} as searches
        left join {braces(source("scores"))} as sales using (trial, n)
    """

    def select(macro: str, **settings: Any) -> list[dict[str, Any]]:
        found = call(
            macro, "lists", metrics=[], measures=["revenue"], group_by=["trial"], **settings
        )
        return project.select(f"with lists as ({lists}), found as ({found}) select * from found")

    for first in range(0, trials, 4 * TRIALS_PER_QUERY):
        sales = []
        for trial in range(first, min(first + 4 * TRIALS_PER_QUERY, trials)):
            rng = np.random.default_rng([seed, trial])
            sold = np.flatnonzero(rng.random(n) < 0.02).tolist()
            sales += [(trial, search, rng.lognormal(0, revenue.sigma)) for search in sold]
        project.load("scores", {"trial": "integer", "n": "integer", "amount": "double"}, sales)
        counts["mean covered"] += sum(
            row["ci_low"] is None or not misses(row, 0.02 * np.exp(revenue.sigma**2 / 2))
            for row in select("summarize")
            if row["ranker"] == "new"
        )
        for design in ["paired", "unpaired"]:
            # Not the interval: Holm's correction would take all the trials for one family.
            tests = select("compare", baseline="old", design=design)
            counts[f"false alarm, {design}"] += sum(row["p_value"] < ALPHA for row in tests)
    return {name: count / trials for name, count in counts.items()}


def faults(rates: dict[str, float]) -> list[str]:
    return [
        name
        for name, rate in rates.items()
        if (
            rate < LEAST_COVERED if "covered" in name else rate > MOST_FALSE and "power" not in name
        )
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m calibration.live", description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    known = [*TRAFFIC, *REVENUE]
    parser.add_argument("--scenarios", nargs="+", choices=known, default=known)
    arguments = parser.parse_args()

    failed: list[str] = []
    heading: list[str] = []
    with start_engine("duckdb") as engine, TemporaryDirectory() as folder:
        project = Project(engine, Path(folder))
        for name in arguments.scenarios:
            if name in TRAFFIC:
                title = TRAFFIC[name].title
                rates = read_daily(project, TRAFFIC[name], arguments.trials, arguments.seed)
            else:
                title = REVENUE[name].title
                rates = sell(project, REVENUE[name], arguments.trials, arguments.seed)
            if [*rates] != heading:
                heading = [*rates]
                print(f"\n| scenario | {' | '.join(rates)} |\n{'|---' * (len(rates) + 1)}|")
            print(f"| {title} | {' | '.join(f'{r:.1%}' for r in rates.values())} |", flush=True)
            failed += [f"{title}: {rate} is out of bounds" for rate in faults(rates)]
    for line in failed:
        print(line, file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
