"""Reads the package's tables: from a warehouse through dbt, or from a project rendered here."""

import json
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ranking_metrics.errors import InputError
from ranking_metrics.rendering.context import Relation
from ranking_metrics.rendering.project import Project
from ranking_metrics.report.dbt_run import run_dbt

Row = dict[str, Any]

MACRO = "ranking_metrics._export_report"
# These keep the file small enough to mail. docs/guides/report.md states them.
MOST_ROWS = {
    "summary": 10_000,
    "comparison": 10_000,
    "daily": 400_000,
    "changes": 10_000,
    "alerts": 10_000,
    "experiments": 5_000,
    "experiment_days": 10_000,
    "queries": 12_000,
    "movers": 8_000,
    "diagnostics": 1_000,
    "definitions": 1_000,
}
MOST_LISTS = 10_000
OF_QUERIES = ("queries", "movers")


@dataclass
class Tables:
    """`rows` has only the tables that were read, and one row too many of any past its limit."""

    about: dict[str, Any]
    rows: dict[str, list[Row]]


def limits(names: Iterable[str] = MOST_ROWS) -> dict[str, int]:
    return {name: MOST_ROWS[name] for name in names} | {"lists": MOST_LISTS}


def read_tables(
    project_dir: Path,
    profiles_dir: Path | None,
    target: str | None,
    surface: str | None,
    with_queries: bool,
) -> Tables:
    """Through the user's dbt profile, in one command that only selects."""
    names = [name for name in MOST_ROWS if with_queries or name not in OF_QUERIES]
    with tempfile.TemporaryDirectory() as folder:
        given = {"folder": folder, "limits": limits(names), "surface": surface}
        try:
            run_dbt(
                "run-operation",
                MACRO,
                f"--args={json.dumps(given, ensure_ascii=False)}",
                "--no-write-json",  # `dbt retry` needs the run_results.json of the user's last run.
                project_dir=project_dir,
                profiles_dir=profiles_dir,
                target=target,
            )
        except InputError as error:
            if "could not find a macro with the name" not in str(error):
                raise
            raise InputError(
                f"{project_dir} lacks the dbt package ranking_metrics, or has a version without"
                " the report. Put this version in packages.yml, and run `dbt deps`."
            ) from error
        return _saved(Path(folder))


def select_tables(project: Project, names: Iterable[str] = MOST_ROWS, **made: Relation) -> Tables:
    """Builds those of the tables that the project has switched on. Others may be `made` already."""
    models = {name: project.ref(f"ranking_metrics__{name}") for name in ["query_daily", *names]}
    built = {name: relation for name, relation in models.items() if relation}
    with tempfile.TemporaryDirectory() as folder:
        project.macros._save_report(folder, built | made, limits(names))
        return _saved(Path(folder))


def _saved(folder: Path) -> Tables:
    rows: dict[str, list[Row]] = {}
    for file in sorted(folder.iterdir()):
        rows.setdefault(file.name.partition(".")[0], []).extend(
            {name.lower(): value for name, value in row.items()}  # Snowflake's are upper case.
            for row in json.loads(file.read_bytes())
        )
    return Tables(json.loads(rows.pop("about")[0]["about"]), rows)
