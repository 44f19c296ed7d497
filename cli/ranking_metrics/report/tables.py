"""Reads the package's tables: from a warehouse through dbt, or from a project rendered here."""

import json
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ranking_metrics.errors import InputError
from ranking_metrics.rendering.project import Project
from ranking_metrics.report.dbt_run import run_dbt

Row = dict[str, Any]

MACRO = "ranking_metrics._export_report"
# These keep the file small enough to mail. docs/guides/report.md states them.
MOST_ROWS = {
    "summary": 10_000,
    "comparison": 10_000,
    "daily": 700_000,
    "changes": 10_000,
    "alerts": 2_000,
    "experiments": 5_000,
    "experiment_days": 10_000,
    "queries": 10_000,
    "movers": 5_000,
    "diagnostics": 1_000,
    "definitions": 1_000,
}
MOST_LISTS = 2_000
OF_QUERIES = ("queries", "movers")


@dataclass
class Tables:
    """`rows` has only the tables that were read, and one row too many of any past its limit."""

    about: dict[str, Any]
    rows: dict[str, list[Row]]


def read_tables(
    project_dir: Path,
    profiles_dir: Path | None,
    target: str | None,
    surface: str | None,
    with_queries: bool,
) -> Tables:
    """Through the user's dbt profile, in one command that only selects."""
    limits = {name: n for name, n in MOST_ROWS.items() if with_queries or name not in OF_QUERIES}
    with tempfile.TemporaryDirectory() as folder:
        given = {"folder": folder, "limits": limits, "most_lists": MOST_LISTS, "surface": surface}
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
        return _tables({file.stem: _rows(file) for file in Path(folder).iterdir()})


def select_tables(project: Project, names: Iterable[str] = MOST_ROWS) -> Tables:
    """Builds those of the tables that the project has switched on."""
    limits = {name: MOST_ROWS[name] for name in names}
    models = {name: project.ref(f"ranking_metrics__{name}") for name in ["query_daily", *limits]}
    built = {name: relation for name, relation in models.items() if relation}
    rows = {}
    for name, select in project.macros._report_selects(built, limits, MOST_LISTS).items():
        found = project.db.execute(f"select to_json(found) from ({select}) as found").fetchall()
        rows[name] = [json.loads(row) for (row,) in found]
    return _tables(rows)


def _tables(rows: dict[str, list[Row]]) -> Tables:
    return Tables(json.loads(rows.pop("about")[0]["about"]), rows)


def _rows(file: Path) -> list[Row]:
    def lower_case(columns: list[tuple[str, Any]]) -> Row:  # Snowflake's names are upper case.
        return {sys.intern(name.lower()): value for name, value in columns}

    return list(json.loads(file.read_bytes(), object_pairs_hook=lower_case))
