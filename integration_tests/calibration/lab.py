"""What the simulations share: a database in memory, the macros without dbt, and their output."""

import argparse
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from harness import REPO
from ranking_metrics.rendering.context import Relation
from ranking_metrics.rendering.project import Project

Array = NDArray[Any]
Row = dict[str, Any]

ALPHA = 0.05
# What an error rate may be over 1,000 trials: of one look, and of all looks together.
NEAR_ALPHA, MOST_FALSE = (0.03, 0.075), 0.06
PREFIX = "ranking_metrics__"


class Lab:
    """One thread, so that several simulations can share a machine."""

    def __init__(self) -> None:
        self.db = duckdb.connect(config={"threads": 1})
        self.db.execute("set enable_progress_bar = false")
        self.macros = Project(self.db, "calibration", {}).macros

    def load(self, name: str, columns: Any) -> Relation:
        """A table from anything that pandas makes a frame of."""
        self.db.register("loaded", pd.DataFrame(columns))
        return self.create(name, "select * from loaded")

    def create(self, name: str, select: str) -> Relation:
        self.db.execute(f"create or replace table {name} as {select}")
        return Relation(name)

    def query(self, select: str) -> list[Row]:
        result = self.db.execute(select)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def query_apart(self, select: str) -> list[Row]:
        """Each row as a family of one test. Holm's correction would take all trials for one."""
        return self.query(select.replace("(partition by measure ", "(partition by cell, measure "))

    def model(self, name: str, lists: str, **settings: Any) -> list[Row]:
        """The rows of one of the package's models, if query_daily held the select `lists`."""
        self.create(PREFIX + "query_daily", lists)
        vars = {PREFIX + key: value for key, value in {"results": "unused", **settings}.items()}
        project = Project(self.db, "calibration", vars)
        del project.models[PREFIX + "query_daily"]
        return self.query(f"select * from {project.ref(PREFIX + name)}")


@dataclass
class Result:
    """A row of a printed table. A float is a share. `faults` names the figures out of bounds."""

    title: str
    figures: dict[str, Any]
    faults: list[str] = field(default_factory=list)


# From a lab, a number of trials and a seed.
Scenario = Callable[[Lab, int, int], Iterator[Result]]


def public_data(name: str) -> Path:
    """The folder of a public collection, where the suite looks for it."""
    for root in (REPO / "public_data", REPO.parent / "shared/data"):
        if (root / name).is_dir():
            return root / name
    sys.exit(f"The public data {name} is missing. CONTRIBUTING.md says how to get it.")


def batches(trials: int, size: int, seed: int) -> Iterator[dict[int, np.random.Generator]]:
    """A generator for each trial by its number, in groups that go through one query."""
    for first in range(0, trials, size):
        numbers = range(first, min(first + size, trials))
        yield {number: np.random.default_rng([seed, number]) for number in numbers}


def outside(figures: Mapping[str, float], bounds: Mapping[str, tuple[float, float]]) -> list[str]:
    return [name for name, (low, high) in bounds.items() if not low <= figures[name] <= high]


def main(
    about: str | None,
    scenarios: Mapping[str, Scenario],
    trials: int,
    optional: Collection[str] = (),
) -> int:
    """Prints each scenario's results as Markdown. The status is 1 if any is out of bounds."""
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("--trials", type=int, default=trials)
    parser.add_argument("--seed", type=int, default=0)
    usual = [name for name in scenarios if name not in optional]
    parser.add_argument("--scenarios", nargs="+", choices=list(scenarios), default=usual)
    arguments = parser.parse_args()
    if arguments.trials < 1 or arguments.seed < 0:
        parser.error("--trials must be 1 or more, and --seed 0 or more")

    failed: list[str] = []
    heading: list[str] = []
    for name in arguments.scenarios:
        for result in scenarios[name](Lab(), arguments.trials, arguments.seed):
            if [*result.figures] != heading:
                heading = [*result.figures]
                print(f"\n| scenario | {' | '.join(heading)} |\n{'|---' * (len(heading) + 1)}|")
            cells = [f"{v:.1%}" if isinstance(v, float) else v for v in result.figures.values()]
            print(f"| {result.title} | {' | '.join(map(str, cells))} |", flush=True)
            failed += [f"{result.title}: {fault} is out of bounds" for fault in result.faults]
    for line in failed:
        print(line, file=sys.stderr)
    return 1 if failed else 0
