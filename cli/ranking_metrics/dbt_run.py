"""Runs dbt in this process, quietly and with telemetry off."""

import contextlib
import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ranking_metrics.errors import InputError

QUIET = ["--log-level=none", "--log-level-file=none", "--no-use-colors"]


def run_dbt(
    *arguments: str,
    project_dir: Path,
    profiles_dir: Path | None = None,
    target: str | None = None,
    manifest: Any = None,
    on_event: Callable[[Any], None] | None = None,
) -> Any:
    """Runs a command as if it were typed in `project_dir`, and returns dbtRunner's `result`.

    That is the manifest for `parse`, which saves later calls from parsing again. `on_event` hears
    each of dbt's events. A failure raises InputError.
    """
    if not (project_dir / "dbt_project.yml").is_file():
        raise InputError(
            f"{project_dir} has no dbt_project.yml. Name your project's folder with --project-dir."
        )
    # dbt takes seconds to import, which a fault in a file should not have to wait for.
    from dbt.cli.main import dbtRunner

    where = [f"--project-dir={project_dir.resolve()}"]
    where += [f"--profiles-dir={profiles_dir.resolve()}"] if profiles_dir else []
    where += [f"--target={target}"] if target else []
    runner = dbtRunner(manifest, [on_event] if on_event else [])
    # A profile's relative paths, such as that of a DuckDB file, start at the project.
    with contextlib.chdir(project_dir):
        try:
            ran = runner.invoke([*QUIET, "--no-send-anonymous-usage-stats", *arguments, *where])
        finally:
            _release_duckdb_file()
    if isinstance(ran.exception, KeyboardInterrupt):
        raise ran.exception
    if not ran.success:
        nodes = getattr(ran.result, "results", [])
        errors = [node.message for node in nodes if node.status in ("error", "fail")]
        raise InputError(_reason(str(errors[0] if errors else ran.exception)))
    return ran.result


@contextlib.contextmanager
def without_dbt_variables() -> Iterator[None]:
    """For our own projects: DBT_TARGET, DBT_PROFILES_DIR and the like are meant for the user's."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("DBT_")}
    try:
        yield
    finally:
        os.environ.update(hidden)


def _release_duckdb_file() -> None:
    """dbt-duckdb keeps its file open, and so locked, until the process ends."""
    if adapter := sys.modules.get("dbt.adapters.duckdb.connections"):
        adapter.DuckDBConnectionManager.close_all_connections()


def _reason(error: str) -> str:
    """The package's own message without dbt's trail of macros, or else all that dbt said."""
    own = re.search(r"ranking_metrics: (.*)", error)
    return own[1] if own else f"dbt failed: {error.strip()}"
