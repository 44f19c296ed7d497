"""The first step: a reader for each kind of source, and the choice between them."""

import dataclasses
import itertools
import re
from collections.abc import Callable
from functools import partial

from ranking_metrics.errors import InputError
from ranking_metrics.evaluation.reading.formats import (
    copies,
    delimited,
    headerless,
    json,
    typed,
    workbook,
)
from ranking_metrics.evaluation.reading.inputs import Job
from ranking_metrics.evaluation.reading.sheet import Sheet
from ranking_metrics.evaluation.reading.sources import extension, is_frame

FORMATS = {
    "parquet": [".parquet", ".pq"],
    "xlsx": [".xlsx", ".xlsm", ".xls", ".ods"],
    "json": [".json", ".jsonl", ".ndjson"],
    "unread": [".numbers", ".zip", ".bz2", ".xz", ".zst", ".pkl"],
}


def ways_to_open(job: Job) -> list[Callable[[], Sheet]]:
    """The quickest first. If DuckDB fails on the rows of one, the next is to be tried."""
    file, given = job.source.file, job.given
    if file is None:
        return [partial(typed.read_frame if is_frame(job.source.content) else json.read_dict, job)]
    kind = given.format or next((it for it in FORMATS if extension(file) in FORMATS[it]), None)
    if kind == "unread":
        raise InputError(
            f"{file}: {extension(file)} files are not read. Unpack it, or save it as CSV."
        )
    if kind in ("parquet", "xlsx"):
        read = typed.read_parquet if kind == "parquet" else workbook.read
        return [partial(read, job, copies.as_bytes(file, job.copy))]

    text = copies.as_text(file, given, job.copy)
    with text.path.open(encoding="utf-8") as opened:
        lines = list(itertools.islice(opened, delimited.HEADER_WITHIN))
    filled = [line.strip() for line in lines if line.strip()]
    if not filled:
        raise InputError(f"{file} is empty.")
    if kind == "json" or (kind is None and re.match(r'\[?\s*\{\s*("|$)|\[$', filled[0])):
        return [partial(json.read, job, text.path)]

    first = next((line for line in filled if not line.startswith("#")), "")
    if re.match(r"\S+\s+qid:\S", first):
        raise InputError(
            f"{file} is a LETOR (SVMlight) file, which holds features to train on and no ranking. "
            "Write a table with query_id, doc_id, grade and your model's score."
        )
    if given.is_texts and first.startswith("<"):
        raise InputError(f"{file} is XML, which is not read. Write a table of ids and texts.")
    header = delimited.find_header(lines, job.names)
    is_table = header.is_known or extension(file) in (".csv", ".tsv")

    def read_text(is_direct: bool) -> Sheet:
        is_trec = kind == "trec" or (kind is None and headerless.is_trec(first, given, is_table))
        if is_trec and not given.is_texts:
            sheet = headerless.read_trec(job, text, first, is_direct)
        else:
            sheet = delimited.read(job, text, lines, header, is_direct)
        return dataclasses.replace(sheet, marks=text.marks)

    return [partial(read_text, True), partial(read_text, False)]
