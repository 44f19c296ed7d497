"""CSV and its kin: a header, perhaps under a title, and rows of the same width."""

import csv
import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from duckdb import DuckDBPyConnection

from ranking_metrics.errors import InputError, counted, shown
from ranking_metrics.evaluation.reading.formats import grid, headerless
from ranking_metrics.evaluation.reading.inputs import Input
from ranking_metrics.evaluation.reading.sheet import Sheet, name_key
from ranking_metrics.sql import literal, trimmed

DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
HEADER_WITHIN = 100
NUMBER = r"[-+]?[\d.]*\d([eE][-+]?\d+)?"
TOTAL = r"(?i)(grand |sub)?(totals?|sum|average|mean|count):?"

csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Header:
    names: list[str]
    n_known: int
    delimiter: str
    title: list[str]  # the rows above it that are not blank
    n_lines: int  # to its end: a header's cell may hold a line break

    @property
    def is_known(self) -> bool:
        """One known name is not enough: it may be a query, or a run's tag such as "rank"."""
        return self.n_known >= 2


def best_header(rows: Iterable[tuple[int, list[str]]], names: set[str], delimiter: str) -> Header:
    """The first row that holds the most of the expected names. Each comes with its last line."""
    keys = {name_key(name) for name in names}
    candidates: list[Header] = []
    above: list[str] = []
    for line, row in rows:
        cells = [cell.strip() for cell in row]
        n_known = len(keys & {name_key(cell) for cell in cells})
        candidates.append(Header(cells, n_known, delimiter, above, line))
        above = above + [" ".join(filter(None, cells))] * any(cells)
    return max(candidates, key=_merit)


def _merit(header: Header) -> tuple[int, int, int]:
    return header.n_known, sum(map(bool, header.names)), -header.n_lines


def find_header(lines: list[str], names: set[str]) -> Header:
    def under(delimiter: str) -> Header:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        return best_header(((reader.line_num, cells) for cells in reader), names, delimiter)

    return max(map(under, ",;\t|"), key=_merit)


def has_header(first: list[str], header: Header, given: Input) -> bool:
    """Unknown words are a header, to be listed in a message, unless columns go by their places."""
    has_number = any(re.fullmatch(NUMBER, cell.strip(' "')) for cell in first + header.names)
    return header.is_known or not (has_number or given.numbered_roles)


def read(
    db: DuckDBPyConnection, file: Path, copy: Path, given: Input, lines: list[str], header: Header
) -> Sheet:
    start, first = next((n, line.strip("\n")) for n, line in enumerate(lines, 1) if line.strip())
    delimiter = header.delimiter
    if not header.is_known:
        delimiter = next((each for each in DELIMITERS if each in first), delimiter)
    cells = first.split(None if delimiter == " " else delimiter)
    kind = f"table with {DELIMITERS[delimiter]}"
    if not has_header(cells, header, given):
        _fill_grid(db, file, copy, delimiter, 0, len(cells))
        return headerless.name_columns(from_grid(db, file, kind, None, delimiter), given)
    if delimiter == " ":
        header = Header(cells, 0, delimiter, [], start)
    _fill_grid(db, file, copy, header.delimiter, header.n_lines, len(header.names))
    return from_grid(db, file, kind, header, header.delimiter)


def _fill_grid(
    db: DuckDBPyConnection, file: Path, copy: Path, delimiter: str, skip: int, width: int
) -> None:
    grid.split_lines(db, copy, delimiter)
    ((has_quotes, is_ragged),) = db.execute(
        f"""
        select bool_or(contains(line, '"')), bool_or(len(fields) <> {width} and trim(line) <> '')
        from (select fields, array_to_string(fields, '') as line from grid where _row > {skip})
        """
    ).fetchall()
    if has_quotes and delimiter == "\t" and not is_ragged:
        # Most tools write TSV without quoting. So while each line is one whole row, a quote is
        # text, unless it stands around a whole cell.
        db.execute(
            """
            create or replace temp table grid as
            select _row, list_transform(fields, lambda cell: if(
                regexp_full_match(cell, '"([^"]|"")*"'), replace(cell[2:-2], '""', '"'), cell
            )) as fields
            from grid
            """
        )
    elif has_quotes:
        grid.load_records(db, copy, _quoted_records(file, copy, delimiter, skip))


def _quoted_records(
    file: Path, copy: Path, delimiter: str, skip: int
) -> Iterator[tuple[int, list[str]]]:
    """Python's reader, unlike DuckDB's, knows the line on which each row starts."""
    line = skip + 1
    with copy.open(encoding="utf-8") as text:
        lines = itertools.islice(text, skip, None)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield line, cells
                line = skip + reader.line_num + 1
        except csv.Error:
            raise InputError(
                f"{file}, line {line}: a cell opens with a double quote but does not end with one. "
                'Put quotes around the whole cell, and write each quote inside it as "".'
            ) from None


def from_grid(
    db: DuckDBPyConnection,
    file: Path,
    kind: str,
    header: Header | None,
    delimiter: str | None,
) -> Sheet:
    """The rows below the header. Without one, the columns are column1, column2 and so on."""
    joined = "array_to_string({}, '')".format
    body = (
        f"grid where _row > {header.n_lines if header else 0} and {trimmed(joined('fields'))} <> ''"
    )
    if header:
        names = header.names
    else:
        # A delimiter at the end of every line makes no column.
        ((width,),) = db.execute(
            f"select arg_min(len(fields), _row) - bool_and(trim(fields[-1]) = '')::int from {body}"
        ).fetchall()
        names = [f"column{i + 1}" for i in range(width or 1)]
    width, filled = len(names), max((i for i, name in enumerate(names, 1) if name), default=0)
    place = ("line {}" if delimiter else "row {}").format

    advice = f" A cell that holds {delimiter!r} needs double quotes around it." * bool(delimiter)
    if not header:
        advice = " No header was found, and a file without one can have no title."
    Sheet(db, file, kind, names, f"(from {body})", place).refuse(
        f"len(fields) < {filled} or {trimmed(joined(f'fields[{width + 1}:]'))} <> ''",
        "fields",
        lambda cells: (
            f"{shown((delimiter or ',').join(cells))} has {counted(len(cells), 'cell')}, but the "
            f"{'header' if header else 'first row'} has {width}. Mend or delete it.{advice}"
        ),
    )
    columns = [f"c{i}" for i in range(width)]
    cells = [f"nullif({trimmed(f'fields[{i + 1}]')}, '') as c{i}" for i in range(width)]
    db.execute(f"create or replace temp table cells as select _row, {', '.join(cells)} from {body}")
    sheet = Sheet(db, file, kind, names, "cells", place, None, delimiter, header is not None)

    if header and header.title:
        sheet.notes.append(
            f"{file}: skipped {counted(len(header.title), 'line')} above the header, "
            f"starting with {shown(header.title[0])}."
        )
    has_break = f"contains(concat({', '.join(columns)}), chr(10))"
    if delimiter and (found := sheet.first(has_break, "null")):
        sheet.notes.append(
            f"{found[0]}: a quoted cell runs over several lines. If those are rows of their own, "
            "remove the stray quotes."
        )
    first_cell, has_gap = f"coalesce({', '.join(columns)})", " is null or ".join(columns)
    sheet.refuse(
        f"_row = (select max(_row) from cells) and ({has_gap} is null) "
        f"and regexp_full_match({first_cell}, {literal(TOTAL)})",
        first_cell,
        lambda word: f"the last row starts with {shown(word)}, as a row of totals does. Delete it.",
    )
    return sheet
