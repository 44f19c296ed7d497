"""Parquet, whose typed cells become text like those of any other file."""

from pathlib import Path

import duckdb

from ranking_metrics.errors import InputError, cause
from ranking_metrics.evaluation.reading.sheet import Sheet
from ranking_metrics.sql import identifier, literal


def read(db: duckdb.DuckDBPyConnection, file: Path, copy: Path) -> Sheet:
    source = f"read_parquet({literal(copy)}, hive_partitioning = false)"
    try:
        described = db.execute(f"describe from {source}").fetchall()
    except duckdb.Error as error:
        reason = cause(error).replace(str(copy), str(file))
        raise InputError(f"{file} cannot be read as Parquet. {reason}") from None
    cells = [
        f"{_as_text(identifier(name), kind)} as c{i}"
        for i, (name, kind, *_) in enumerate(described)
    ]
    rows = f"(select row_number() over () as _row, {', '.join(cells)} from {source})"
    headers = [name for name, *_ in described]
    return Sheet(db, file, "Parquet", headers, rows, "row {}".format, decimal="point")


def _as_text(value: str, kind: str) -> str:
    if kind.endswith(")[]") and not kind.startswith("DECIMAL"):
        return f"to_json({value})::varchar"
    if kind.startswith(("STRUCT", "MAP")):
        # A struct has a field for the documents of every row. The patch drops those that are null.
        return f"json_merge_patch('{{}}', to_json({value}))::varchar"
    if kind.endswith("]"):
        entry = _as_text("entry", kind.rpartition("[")[0])
        return f"to_json(list_transform({value}, lambda entry: {entry}))::varchar"
    if kind.startswith(("FLOAT", "DOUBLE", "DECIMAL")):
        # pandas stores whole numbers as floats once one is missing, and the id 7.0 must match 7.
        return rf"regexp_replace({value}::varchar, '\.0+$', '')"
    return f"nullif({value}::varchar, '')"
