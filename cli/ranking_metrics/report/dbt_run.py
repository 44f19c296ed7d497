"""Runs the dbt that is installed beside this package, quietly and with telemetry off."""

import contextlib
import re
import sys
from pathlib import Path

from ranking_metrics.errors import InputError

QUIET = ["--log-level=none", "--log-level-file=none", "--no-use-colors"]


def run_dbt(
    *arguments: str,
    project_dir: Path,
    profiles_dir: Path | None = None,
    target: str | None = None,
) -> None:
    """Runs a command as if it were typed in `project_dir`. A failure raises InputError."""
    if not (project_dir / "dbt_project.yml").is_file():
        raise InputError(
            f"{project_dir} has no dbt_project.yml. Name your project's folder with --project-dir."
        )
    try:
        from dbt.cli.main import dbtRunner
    except ModuleNotFoundError as error:
        raise InputError(
            "`report` reads your warehouse through dbt, which this Python environment lacks. "
            "Install ranking-metrics where your dbt is, or add dbt-core and your adapter here, "
            "as in: pip install dbt-core dbt-postgres"
        ) from error

    where = [f"--project-dir={project_dir.resolve()}"]
    where += [f"--profiles-dir={profiles_dir.resolve()}"] if profiles_dir else []
    where += [f"--target={target}"] if target else []
    # A profile's relative paths, such as that of a DuckDB file, start at the project.
    with contextlib.chdir(project_dir):
        try:
            ran = dbtRunner().invoke(
                [*QUIET, "--no-send-anonymous-usage-stats", *arguments, *where]
            )
        finally:
            _release_duckdb_file()
    if isinstance(ran.exception, KeyboardInterrupt):
        raise ran.exception
    if not ran.success:
        nodes = getattr(ran.result, "results", [])
        errors = [node.message for node in nodes if node.status in ("error", "fail")]
        raise InputError(_reason(str(errors[0] if errors else ran.exception)))


def _release_duckdb_file() -> None:
    """dbt-duckdb keeps its file open, and so locked, until the process ends."""
    if adapter := sys.modules.get("dbt.adapters.duckdb.connections"):
        adapter.DuckDBConnectionManager.close_all_connections()


def _reason(error: str) -> str:
    """The package's own message without dbt's trail of macros, or else all that dbt said."""
    own = re.search(r"ranking_metrics: (.*)", error)
    return own[1] if own else f"dbt failed: {error.strip()}"
