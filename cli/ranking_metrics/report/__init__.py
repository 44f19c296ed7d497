"""The report: one HTML file that says what a project's built tables hold."""

from pathlib import Path

from ranking_metrics.errors import InputError
from ranking_metrics.report.contents import contents
from ranking_metrics.report.html import html
from ranking_metrics.report.tables import read_tables


def write_report(
    project_dir: Path,
    profiles_dir: Path | None,
    target: str | None,
    surface: str | None,
    output: Path,
    with_queries: bool = True,
    *,
    note: str = "",
    undated: bool = False,
) -> None:
    """`note` is shown under the answer. `undated` hides the days, for scores whose one day is a
    stand-in."""
    if output.is_dir():
        raise InputError(f"{output} is a folder. Name a file, such as {output / 'report.html'}.")
    tables = read_tables(project_dir, profiles_dir, target, surface, with_queries)
    page = html(contents(tables, with_queries=with_queries, note=note, undated=undated))
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(page, encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror}.") from error
