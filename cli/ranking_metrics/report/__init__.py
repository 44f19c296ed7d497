"""The report: one HTML file that says what a project's built tables hold."""

from pathlib import Path
from typing import Any

from ranking_metrics.errors import InputError
from ranking_metrics.report.contents import contents
from ranking_metrics.report.html import html
from ranking_metrics.report.tables import Tables, read_tables


def write_report(
    project_dir: Path,
    profiles_dir: Path | None,
    target: str | None,
    surface: str | None,
    output: Path,
    with_queries: bool = True,
) -> None:
    if output.is_dir():
        raise InputError(f"{output} is a folder. Name a file, such as {output / 'report.html'}.")
    tables = read_tables(project_dir, profiles_dir, target, surface, with_queries)
    write_page(tables, output, with_queries=with_queries)


def write_page(tables: Tables, output: Path, **about: Any) -> None:
    """`about` may hold a `note` to show under the answer, and `undated` to hide a stand-in day."""
    page = html(contents(tables, **{"with_queries": True} | about))
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(page, encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror}.") from error
