"""The answer for programs and spreadsheets."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from duckdb import DuckDBPyRelation

from ranking_metrics.evaluation.scoring.tables import Tables
from ranking_metrics.sql import identifier

# A spreadsheet runs a cell that starts with one of these as a formula, unless it is a number.
AS_TEXT = r"""if(
    regexp_matches({0}, '^[=+\-@\t\r]') and not regexp_full_match({0}, '[+-]\d+(\.\d+)?'),
    '''' || {0},
    {0}
) as {0}"""


def as_json(tables: Tables, notes: list[str]) -> str:
    board = next(iter(tables.leaderboards().values()))
    fields = ["place", "ranker", "metric", "value", "ci_low", "ci_high", "beats"]
    standings = [{name: row[name] for name in fields} for row in board.means]
    rows = {table: tables.rows(table) for table in tables.plan.tables}
    return json.dumps({"leaderboard": standings, **rows, "notes": notes}, indent=2)


def as_csv(tables: Tables) -> str:
    with TemporaryDirectory() as folder:
        file = Path(folder, "summary.csv")
        save(select_flat(tables), file)
        return file.read_bytes().decode().removesuffix("\n")


def select_flat(tables: Tables) -> DuckDBPyRelation:
    """The answer as one table: each mean, with its comparison beside it."""
    summary, comparison = tables.plan.final("summary"), tables.plan.final("comparison")
    means = tables.relation(summary)
    if comparison not in tables.plan.tables:
        return means
    tables.relation(comparison)
    return tables.db.sql(
        f"""
        select
            means.*, baseline, baseline_value, delta, compared.ci_low as delta_ci_low,
            compared.ci_high as delta_ci_high, p_adjusted, verdict
        from {summary} as means
        left join {comparison} as compared using (segment, segment_value, ranker, metric)
        order by means.rowid
        """
    )


def save(relation: DuckDBPyRelation, file: Path) -> None:
    suffix = file.suffix.lower()
    # DuckDB would read a URL or a ~ into the user's own name for the file.
    with TemporaryDirectory() as folder:
        saved = str(Path(folder, "saved"))
        if suffix == ".parquet":
            relation.write_parquet(saved)
        else:
            columns = [
                (AS_TEXT if kind == "VARCHAR" else "{0}").format(identifier(name))
                for name, kind in zip(relation.columns, relation.types, strict=True)
            ]
            separator = "\t" if suffix == ".tsv" else ","
            relation.select(", ".join(columns)).write_csv(saved, sep=separator)
        shutil.copyfile(saved, file)
