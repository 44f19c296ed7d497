"""The report. It has the figures that are printed, and the package's models add the rest."""

from datetime import date
from pathlib import Path
from typing import Any

from ranking_metrics.evaluation.scoring.tables import Row, Tables
from ranking_metrics.evaluation.showing import text
from ranking_metrics.evaluation.showing.leaderboard import leaderboards
from ranking_metrics.rendering.project import Project
from ranking_metrics.report import write_page
from ranking_metrics.report.tables import MOST_ROWS, select_tables

PRINTED = ["summary", "comparison"]
OF_DAYS = ["daily", "changes", "alerts"]
CORRECTED = (
    "The means and verdicts are corrected with the trusted labels. "
    "Trends, single queries and findings use the other labels."
)


def write(tables: Tables, notes: list[str], file: Path) -> None:
    plan, settings = tables.plan, package_vars(tables)
    undated = "query_date" not in plan.columns
    left_out = PRINTED + OF_DAYS * undated
    shown = select_tables(
        Project(tables.db, "", settings), [name for name in MOST_ROWS if name not in left_out]
    )

    first, last = _days(tables)
    window = {"window_start": str(first), "window_end": str(last)}
    boards = leaderboards(tables).values()
    shown.rows["summary"] = [_counted(row) | window for board in boards for row in board.means]
    if len(plan.rankers) > 1:
        shown.rows["comparison"] = tables.rows(plan.final("comparison"))
        shown.rows["pairs"] = tables.rows(plan.final("pairs"))
        shown.rows["winners"] = [
            {name: board.means[0][name] for name in ("metric", "segment", "segment_value")}
            | {"sentence": board.winner()}
            for board in boards
        ]
    corrected = [CORRECTED] if plan.trusted_columns else []
    note = " ".join([*corrected, *text.reasons(tables), *notes])
    write_page(shown, file, note=note, undated=undated, has_chosen_baseline=plan.shows_baseline)


def package_vars(tables: Tables) -> dict[str, Any]:
    """The plan as settings of the package's models, with a window that holds every day."""
    plan, (first, last) = tables.plan, _days(tables)
    settings = {
        "results": "results",
        "judgments": "judgments" if plan.judgment_columns else None,
        "columns": {"query_date": f"date '{last}'"} | plan.columns,
        "judgment_columns": plan.judgment_columns,
        "metrics": plan.metrics,
        "segments": plan.segments,
        "baseline": plan.baseline if len(plan.rankers) > 1 else None,
        "design": plan.design,
        "window_end": str(last),
        "window_days": (last - first).days + 1,
        **plan.options,
        **plan.statistics,
    }
    return {f"ranking_metrics__{name}": value for name, value in settings.items()}


def _days(tables: Tables) -> tuple[date, date]:
    """The package's models need a day for each list, so results without dates get today's."""
    if "query_date" not in tables.plan.columns:
        return date.today(), date.today()
    ((first, last),) = tables.db.sql(
        "select min(query_date), max(query_date) from scores"
    ).fetchall()
    return first, last


def _counted(row: Row) -> Row:
    """A corrected mean counts keys."""
    return {"n_queries": row.get("n_keys")} | row
