"""What reading hands to scoring."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from ranking_metrics.evaluation.reading.cautions import cautions
from ranking_metrics.evaluation.reading.formats.headerless import QRELS, RUNS, TREC_RUN
from ranking_metrics.evaluation.reading.tables import SEGMENT, Table, read_tables

if TYPE_CHECKING:
    from ranking_metrics.evaluation.settings import Settings


@dataclass(frozen=True)
class Loaded:
    tables: dict[str, Table]
    notes: list[str]
    rankers: list[str]  # in the order read
    options: dict[str, str]  # that the inputs imply; the user's come first
    columns: dict[str, str]  # this and the next three are arguments of query_metrics
    judgment_columns: dict[str, str] | None
    trusted_columns: dict[str, str] | None
    segments: dict[str, str]
    is_trec_run: bool
    description: list[str]  # lines that say how each input was read


def load(db: DuckDBPyConnection, settings: "Settings", scratch: Path) -> Loaded:
    """Makes the tables in `db`. `scratch` is an empty folder, which is not needed afterwards."""
    tables = read_tables(db, settings, scratch)
    results, judgments = tables["results"], tables.get("judgments")
    columns = {
        name: {role: role for role in table.roles if not role.startswith(SEGMENT)}
        for name, table in tables.items()
    }
    options = {}
    if judgments and QRELS in judgments.formats:
        options["min_grade"] = "1"  # trec_eval's -l
    if judgments and results.formats & RUNS.keys():
        options["population"] = "judgments"  # trec_eval's -c, and the rule of MS MARCO's script
    in_order = "select ranker from results group by ranker order by min((_file, _row))"
    return Loaded(
        tables=tables,
        notes=list(cautions(db, options | settings.options, tables)),
        rankers=[ranker for (ranker,) in db.execute(in_order).fetchall()],
        options=options,
        columns=columns["results"],
        judgment_columns=columns.get("judgments"),
        trusted_columns=columns.get("trusted"),
        segments={name: SEGMENT + name for name in settings.segments},
        is_trec_run=TREC_RUN in results.formats,
        description=list(_description(tables)),
    )


def _description(tables: dict[str, Table]) -> Iterator[str]:
    for name, table in tables.items():
        lines = [line for roles, files in table.files.items() for line in [*files, f"  {roles}"]]
        for index, line in enumerate(lines):
            yield f"{'' if index else name.capitalize():<11}{line}"
