"""The report. It has the figures that are printed, and the package's models add the rest."""

from datetime import date
from pathlib import Path
from typing import Any

from ranking_metrics.evaluation.scoring.tables import Row, Tables
from ranking_metrics.evaluation.showing import text
from ranking_metrics.rendering.context import Relation
from ranking_metrics.rendering.project import Project
from ranking_metrics.report import write_page
from ranking_metrics.report.lists import documents, result_lists
from ranking_metrics.report.tables import MOST_ROWS, OF_QUERIES, select_tables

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
    names = [name for name in MOST_ROWS if name not in left_out]
    shown = select_tables(Project(tables.db, "", settings), names, summary=Relation("summary"))

    first, last = _days(tables)
    window = {"window_start": str(first), "window_end": str(last)}
    shown.rows["summary"] = [_counted(row) | window for row in tables.rows(plan.final("summary"))]
    if len(plan.rankers) > 1:
        shown.rows["comparison"] = tables.rows(plan.final("comparison"))
        shown.rows["pairs"] = tables.rows(plan.final("pairs"))
    shown.rows |= _texts(tables, shown.rows)
    corrected = [CORRECTED] if plan.trusted_columns else []
    note = " ".join([*corrected, *text.reasons(tables), *notes])
    write_page(
        shown,
        file,
        project=", ".join(plan.rankers)
        if len(plan.rankers) <= 3
        else f"{len(plan.rankers)} rankers",
        note=note,
        undated=undated,
        leads_with_winner=not plan.shows_baseline,
    )


def _texts(tables: Tables, rows: dict[str, list[Row]]) -> dict[str, list[Row]]:
    """What --queries and --documents say of the queries and documents that the page may show."""
    found = {}
    if "queries" in tables.plan.texts:
        keys = {row["key_text"] for name in OF_QUERIES for row in rows.get(name, [])}
        texts = tables.db.sql("from queries").fetchall()
        found["query_texts"] = [{"key_text": id, "text": text} for id, text in texts if id in keys]
    if "documents" in tables.plan.texts:
        shown = list(documents(result_lists(rows)["slots"]))
        texts = tables.db.execute(
            "from documents where id in (select unnest(?))", [shown]
        ).fetchall()
        found["titles"] = rows.get("titles", []) + [
            {"doc_text": id, "title": text} for id, text in texts
        ]
    return found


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
