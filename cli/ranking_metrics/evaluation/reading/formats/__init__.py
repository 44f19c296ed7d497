"""One reader for each kind of file, and the choice between them."""

import dataclasses
import itertools
import re
from pathlib import Path

from duckdb import DuckDBPyConnection

from ranking_metrics.errors import InputError
from ranking_metrics.evaluation.reading.formats import (
    delimited,
    headerless,
    json,
    parquet,
    workbook,
)
from ranking_metrics.evaluation.reading.formats.copies import copy_bytes, copy_text
from ranking_metrics.evaluation.reading.inputs import Input
from ranking_metrics.evaluation.reading.sheet import Sheet
from ranking_metrics.evaluation.reading.sources import extension

FORMATS = {
    "parquet": [".parquet", ".pq"],
    "xlsx": [".xlsx", ".xlsm", ".xls", ".ods"],
    "json": [".json", ".jsonl", ".ndjson"],
    "unread": [".numbers", ".zip", ".bz2", ".xz", ".zst", ".pkl"],
}


def read_sheet(
    db: DuckDBPyConnection, file: Path, given: Input, names: set[str], copy: Path
) -> Sheet:
    """`names` are headers to expect, and `copy` is a free path."""
    kind = given.format or next((it for it in FORMATS if extension(file) in FORMATS[it]), None)
    if kind == "unread":
        raise InputError(
            f"{file}: {extension(file)} files are not read. Unpack it, or save it as CSV."
        )
    if kind in ("parquet", "xlsx"):
        copy_bytes(file, copy)
        if kind == "parquet":
            return parquet.read(db, file, copy)
        sheet = workbook.read(db, file, copy, given, names)
        return dataclasses.replace(sheet, decimal=given.decimal)

    copy_text(file, given, copy)
    with copy.open(encoding="utf-8") as text:
        lines = list(itertools.islice(text, delimited.HEADER_WITHIN))
    filled = [line.strip() for line in lines if line.strip()]
    if not filled:
        raise InputError(f"{file} is empty.")
    if kind == "json" or (kind is None and re.match(r'\[?\s*\{\s*("|$)|\[$', filled[0])):
        return json.read(db, file, copy, given, names)

    first = next((line for line in filled if not line.startswith("#")), "")
    if re.match(r"\S+\s+qid:\S", first):
        raise InputError(
            f"{file} is a LETOR (SVMlight) file, which holds features to train on and no ranking. "
            "Write a table with query_id, doc_id, grade and your model's score."
        )
    header = delimited.find_header(lines, names)
    is_table = header.is_known or extension(file) in (".csv", ".tsv")
    if kind == "trec" or (kind is None and headerless.is_trec(first, given, is_table)):
        sheet = headerless.read_trec(db, file, copy, given)
    else:
        sheet = delimited.read(db, file, copy, given, lines, header)
    headerless.refuse_times(sheet, given)
    return dataclasses.replace(sheet, decimal=given.decimal)
