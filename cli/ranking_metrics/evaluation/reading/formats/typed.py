"""Parquet files and data frames, whose columns have types."""

import json
from collections.abc import Set
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import duckdb

from ranking_metrics.errors import InputError, cause
from ranking_metrics.evaluation.reading.formats.records import columns
from ranking_metrics.evaluation.reading.inputs import Job
from ranking_metrics.evaluation.reading.sheet import Sheet, numbered, stripped
from ranking_metrics.sql import literal

FRAME = "frame_being_read"
NUMBERS = ("INT", "INTEGER", "FLOAT", "DOUBLE")
# From here on a float skips whole numbers, so it may no longer be the id that was put in it.
EXACT_BELOW = {"FLOAT": 2**24, "DOUBLE": 2**53}


def read_parquet(job: Job, path: Path) -> Sheet:
    try:
        return _read(job, "Parquet", f"read_parquet({literal(path)}, hive_partitioning = false)")
    except duckdb.Error as error:
        reason = cause(error).replace(str(path), str(job.source))
        raise InputError(f"{job.source} cannot be read as Parquet. {reason}") from None


def read_frame(job: Job) -> Sheet:
    frame = job.source.content
    if hasattr(frame, "iloc"):
        # groupby and set_index move ids into the index.
        levels = [name for name in frame.index.names if name is not None and name not in frame]
        frame = frame.reset_index(levels) if levels else frame
        headers = list(map(str, frame.columns))
        job.db.execute(f"set pandas_analyze_sample = {len(frame) + 1}")
        frame = frame.set_axis(columns(len(headers)), axis="columns")
        job.db.register(FRAME, frame.assign(**{name: _readable(frame[name]) for name in frame}))
        return _read(job, "frame", FRAME, headers)
    # Given a Polars frame itself, DuckDB would need pyarrow.
    job.db.register(FRAME, SimpleNamespace(__arrow_c_stream__=frame.__arrow_c_stream__))
    # DuckDB 1.4 can read such a stream only once.
    job.db.execute(f"create or replace table working.frame as from {FRAME}")
    return _read(job, "frame", "working.frame")


def _readable(series: Any) -> Any:
    """A pandas column in a form that DuckDB takes."""
    labels = getattr(series.dtype, "categories", series)
    if str(labels.dtype).startswith(("period", "interval", "complex")):
        return series.astype("string")
    if series.dtype == object and isinstance(next(iter(series.dropna()), None), Set):
        # As ids with the number 1: a fair grade, and a score that is refused for giving no order.
        return series.map(
            lambda ids: json.dumps(dict.fromkeys(map(str, ids), 1)), na_action="ignore"
        )
    return series


def _read(job: Job, kind: str, relation: str, headers: list[str] | None = None) -> Sheet:
    described = job.db.execute(f"describe from {relation}").fetchall()
    types = dict(zip(columns(len(described)), (each[1] for each in described), strict=True))
    cells = {column: _as_text(column, each) for column, each in types.items()}
    return Sheet(
        job.db,
        job.source,
        kind,
        headers or [name for name, *_ in described],
        numbered(f"{relation} as typed({', '.join(types)})"),
        list(cells.values()),
        "row {}".format,
        decimal="point",
        numbers={cells[it]: it for it in types if types[it].endswith(NUMBERS)},
    )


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
        text = rf"regexp_replace({value}::varchar, '\.0+$', '')"
        text = f"if(isnan({value}), 'NaN', {text})"
        if limit := EXACT_BELOW.get(kind):
            return f"if(abs({value}) between {limit} and 1e308, printf('%.16E', {value}), {text})"
        return text
    return stripped(f"{value}::varchar")
