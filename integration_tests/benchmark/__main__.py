"""Times the package beside its peers on generated logs, and stops if their numbers differ."""

import argparse
import os
import platform
from collections.abc import Callable
from importlib.metadata import version
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmark import (
    changes,
    command,
    daily,
    events,
    experiments,
    history,
    labels,
    libraries,
    models,
    parsing,
    queries,
    report,
    spark,
)
from benchmark.arena import POSTGRES_SETTINGS, install
from harness.engines import start_engine
from harness.project import Project

BOTH = ["duckdb", "postgres"]
ENGINES = [*BOTH, "spark"]
PARTS: dict[str, tuple[Callable[[Project, float], None], list[str]]] = {
    "command": (command.against_evaluators, ["duckdb"]),
    "sql": (queries.against_sql, BOTH),
    "evaluators": (libraries.evaluators, ["duckdb"]),
    "bootstrap": (libraries.bootstrap, ["duckdb"]),
    "shapes": (queries.shapes, BOTH),
    "events": (events.against_sql, ["duckdb"]),
    "labels": (labels.growth, BOTH),
    "growth": (models.growth, BOTH),
    "window": (models.window_tables, ["postgres"]),
    "daily": (daily.small_project, BOTH),
    "history": (history.growth, BOTH),
    "experiments": (experiments.with_ended, BOTH),
    "units": (experiments.many_units, ["duckdb"]),
    "segment": (models.wide_segment, ["duckdb"]),
    "scans": (models.raw_scans, ["postgres"]),
    "changes": (changes.against_summary, BOTH),
    "dashboard": (models.dashboard, BOTH),
    "report": (report.year, ["duckdb"]),
    "parsing": (parsing.added_time, ["duckdb"]),
    "mllib": (spark.against_ranking_metrics, ["spark"]),
    "cluster": (spark.every_model, ["spark"]),
    "large": (models.large_log, ["duckdb"]),
}
ON_REQUEST = ["large"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmark", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=ENGINES)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the size of every log")
    parser.add_argument("--beside", metavar="COMMIT", help="run each part on this commit first")
    arguments = parser.parse_args()
    chosen = arguments.only or [name for name in PARTS if name not in ON_REQUEST]

    tools = ["dbt-core", "duckdb", "pytrec-eval-terrier", "ranx", "scipy"]
    memory = psutil.virtual_memory().total / 2**30
    print(f"{os.cpu_count()} cores ({platform.machine()}), {memory:.0f} GiB")
    print(", ".join(f"{tool} {version(tool)}" for tool in tools))
    for engine_name in arguments.engines:
        parts = [PARTS[name][0] for name in chosen if engine_name in PARTS[name][1]]
        if not parts:
            continue
        with spark.cluster() if engine_name == "spark" else start_engine(engine_name) as engine:
            for setting, value in POSTGRES_SETTINGS.items() if engine_name == "postgres" else []:
                engine.execute(f"alter database postgres set {setting} = '{value}'")
            for part, commit in product(parts, [*filter(None, [arguments.beside]), None]):
                with TemporaryDirectory(prefix="ranking_metrics_benchmark_") as folder:
                    project = Project(engine, Path(folder))
                    if commit:
                        print(f"\nAt {commit}:", end="")
                        install(project, commit)
                    part(project, arguments.scale)
                    project.close()


if __name__ == "__main__":
    main()
