"""Files whose columns are known by their places: those of TREC, MS MARCO and ColBERT."""

import dataclasses
import re
from pathlib import Path

from duckdb import DuckDBPyConnection

from ranking_metrics.errors import InputError, counted, shown
from ranking_metrics.evaluation.reading.formats import grid
from ranking_metrics.evaluation.reading.inputs import Input
from ranking_metrics.evaluation.reading.sheet import Sheet

TREC_RUN, QRELS = "TREC run", "TREC qrels"
RUNS = {
    TREC_RUN: ["query_id", "iteration", "doc_id", "rank", "score", "tag"],
    "MS MARCO run": ["query_id", "doc_id", "rank"],
    "ColBERT run": ["query_id", "doc_id", "rank", "score"],
    "run of scores": ["query_id", "doc_id", "score"],
}
JUDGMENTS = {
    QRELS: ["query_id", "iteration", "doc_id", "grade"],
    "qrels of three columns": ["query_id", "doc_id", "grade"],
}


def is_trec(first: str, given: Input, is_table: bool) -> bool:
    """By the first line. The second field is nearly always Q0 or 0, and else its width must do."""
    rest = r"-?\d+" if given.is_judgments else r"\d+\s+\S+\s+\S+"
    if re.fullmatch(rf"\S+\s+Q?0\s+\S+\s+{rest}", first):
        return True
    # Where tabs part three or four columns, spaces are part of an id.
    if is_table or first.count("\t") in (2, 3):
        return False
    rest = r"[-.\d]+" if given.is_judgments else r"\S+\s+[-+.\d]\S*\s+.+"
    return bool(re.fullmatch(rf"(\S+\s+){{3}}{rest}", first))


def read_trec(db: DuckDBPyConnection, file: Path, copy: Path, given: Input) -> Sheet:
    kind = QRELS if given.is_judgments else TREC_RUN
    headers = (RUNS | JUDGMENTS)[kind]
    width = len(headers)
    grid.split_lines(db, copy, " ")
    cells = ", ".join(f"fields[{i + 1}] as c{i}" for i in range(width))
    db.execute(
        f"""
        create or replace temp table cells as
        select _row, {cells}, len(fields) as width, fields[{width + 1}:] as extra
        from grid where not starts_with(fields[1], '#')
        """
    )
    sheet = Sheet(db, file, kind, headers, "cells", "line {}".format)

    # trec_eval ignores what follows the tag. But the same look comes of two lines run together,
    # or of an id with a space in it, and then the sixth field is not a tag of the whole lines.
    shifted = f"""width > {width} and (
        list_contains(extra, 'Q0') or try_cast(c3 as double) is null
        or c5 <> all (select c5 from cells where width = 6)
            and exists (from cells where width = 6)
    )"""
    sheet.refuse(
        f"width < {width} or ({shifted if kind == TREC_RUN else f'width > {width}'})",
        f"list_filter([{', '.join(f'c{i}' for i in range(width))}] || extra, lambda f: f <> '')",
        lambda fields: (
            f"{shown(' '.join(fields))} has {counted(len(fields), 'field')}, but a line of a "
            f"{kind} file has {width}: {' '.join(headers)}. Mend the line, or start it with # to "
            f"skip it. If the file is a table with a header, set {given.option('format')}=csv."
        ),
    )
    if found := sheet.first(f"width > {width}", "null"):
        sheet.notes.append(
            f"{found[0]}: text after the tag is ignored, here and on any later line."
        )
    return sheet


def refuse_times(sheet: Sheet, given: Input) -> None:
    """MovieLens's user, item, rating and time have the shape of qrels."""
    if sheet.format == QRELS and "grade" not in given.columns:
        sheet.refuse(
            "try_cast(c3 as double) >= 1e8",
            "c3",
            lambda cell: (
                f"{shown(cell)} stands where qrels have the grade, but looks like a time. Map the "
                f"columns by their places, as in {given.option('columns')}="
                "query_key=1,doc_id=2,grade=3."
            ),
        )


def name_columns(sheet: Sheet, given: Input) -> Sheet:
    """Recognises a table that has no header, unless the user says which column is the query."""
    if given.columns.keys() & {"query_id", "query_key"}:
        return dataclasses.replace(sheet, format=f"{sheet.format} and no header")
    layouts = JUDGMENTS if given.is_judgments else RUNS
    if kind := _layout(sheet, given):
        return dataclasses.replace(sheet, format=kind, headers=layouts[kind])
    known = "; ".join(f"{kind}: {' '.join(names)}" for kind, names in layouts.items())
    example = "query_key=1,doc_id=2,grade=3" if given.is_judgments else "query_id=1,doc_id=2,rank=3"
    raise InputError(
        f"{sheet.file} has no header, and with {counted(len(sheet.headers), 'column')} on its "
        "first line it is in no known layout "
        f"of {'judgments' if given.is_judgments else 'results'} ({known}). Add a header, or map "
        f"the columns by their places, as in {given.option('columns')}={example}."
    )


def _layout(sheet: Sheet, given: Input) -> str | None:
    width = len(sheet.headers)
    has_iteration = width > 3 and sheet.one("bool_and(c1 in ('0', 'Q0'))") == (True,)
    if given.is_judgments:
        if width == 4 and (has_iteration or sheet.delimiter == "\t"):
            return QRELS
        return "qrels of three columns" if width == 3 else None
    if has_iteration or width not in (3, 4):
        return TREC_RUN if has_iteration and width == 6 else None

    # Whole numbers may also be scores or grades. Ranks start at 0 or 1 and do not repeat, and
    # numbers that fall to there in every list are more likely scores.
    ((are_whole, are_ranks),) = sheet.db.execute(
        f"""
        select bool_and(are_whole), bool_and(are_ranks) and bool_and(falls) is not true from (
            select
                case when count(*) > 1
                    then list(number order by _row) = list(number order by number desc)
                end as falls,
                bool_and(regexp_full_match(c2, '-?\\d+([.,]0+)?')) as are_whole,
                min(number) in (0, 1) and count(distinct c2) = count(*) as are_ranks
            from (select *, try_cast(c2 as int) as number from {sheet.rows}) group by c0
        )
        """
    ).fetchall()
    if are_whole and are_ranks:
        return "MS MARCO run" if width == 3 else "ColBERT run"
    return "run of scores" if width == 3 and not are_whole else None
