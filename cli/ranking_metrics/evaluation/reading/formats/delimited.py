"""CSV and its kin: a header, perhaps under a title, and rows of the same width."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from ranking_metrics.errors import InputError, counted, shown
from ranking_metrics.evaluation.reading.formats import headerless
from ranking_metrics.evaluation.reading.formats.copies import PADDED_QUOTE, Text
from ranking_metrics.evaluation.reading.formats.records import (
    Records,
    columns,
    place_among,
    read_direct,
    read_rewritten,
)
from ranking_metrics.evaluation.reading.inputs import Input, Job
from ranking_metrics.evaluation.reading.sheet import NOT_ASCII, Sheet, name_key, stripped

DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
HEADER_WITHIN = 100
LONGEST_NAME = 1000
TOTAL = r"(grand |sub)?(totals?|sum|average|mean|count):?"
BLANKS = " \t\xa0"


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
        n_known = len(keys & {name_key(cell) for cell in cells if len(cell) < LONGEST_NAME})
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
    if given.is_texts:  # Neither an id nor a text need be a number.
        return header.is_known
    has_number = any(headerless.NUMBER.fullmatch(cell.strip(' "')) for cell in first + header.names)
    return header.is_known or not (has_number or given.numbered_roles)


def read(job: Job, text: Text, lines: list[str], header: Header, is_direct: bool) -> Sheet:
    start, first = next((n, line.strip("\n")) for n, line in enumerate(lines, 1) if line.strip())
    delimiter = header.delimiter
    if not header.is_known:
        delimiter = next((each for each in DELIMITERS if each in first), delimiter)
    cells = first.split(None if delimiter == " " else delimiter)
    kind = f"table with {DELIMITERS[delimiter]}"
    found = None
    if has_header(cells, header, job.given):
        found = Header(cells, 0, delimiter, [], start) if delimiter == " " else header
        delimiter, cells = found.delimiter, found.names
    skip = found.n_lines if found else 0
    records = partial(_records, job, text, delimiter, skip, len(cells))
    is_direct = is_direct and skip <= 1 and _is_regular(text, delimiter)
    sheet = from_records(job, kind, found, records, delimiter, text if is_direct else None)
    has_break = f"contains(concat({', '.join(columns(len(sheet.headers)))}), chr(10))"
    if '"' in text.marks and (broken := sheet.first(has_break, "null")):
        sheet.notes.append(
            f"{broken[0]}: a quoted cell runs over several lines. If those are rows of their own, "
            "remove the stray quotes."
        )
    return sheet if found else headerless.name_columns(sheet, job.given)


def _is_regular(text: Text, delimiter: str) -> bool:
    """Whether DuckDB will either split the lines as _records does, or fail."""
    unsure = {" ": {*'"\t\v\f', NOT_ASCII}, "\t": {'"'}}.get(delimiter, {PADDED_QUOTE})
    may_be_total = re.match(rf'[\s"{delimiter}]*{TOTAL}', text.last_line(), re.IGNORECASE)
    return text.marks.isdisjoint(unsure) and not may_be_total


def _records(
    job: Job, text: Text, delimiter: str, skip: int, width: int
) -> Iterator[tuple[int, list[str]]]:
    """The rows below the header that are not blank."""
    has_quotes = '"' in text.marks
    rows: Iterator[tuple[int, list[str]]]
    if delimiter == " " and not has_quotes:
        rows = ((number, line.split()) for number, line in text.lines() if number > skip)
    elif delimiter == "\t" and has_quotes and _has_whole_lines(text, skip, width):
        # Most tools write TSV without quoting. So while each line is one whole row, a quote is
        # text, unless it stands around a whole cell.
        rows = (
            (number, [_unquoted(cell) for cell in line.rstrip("\n").split("\t")])
            for number, line in text.lines()
            if number > skip
        )
    else:
        rows = _quoted_rows(job, text, delimiter, skip)
    return (row for row in rows if "".join(row[1]).strip(BLANKS))


def _has_whole_lines(text: Text, skip: int, width: int) -> bool:
    lines = (line for number, line in text.lines() if number > skip and line.strip())
    return all(line.count("\t") + 1 == width for line in lines)


def _unquoted(cell: str) -> str:
    is_quoted = cell.startswith('"') and re.fullmatch('"([^"]|"")*"', cell)
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def _quoted_rows(
    job: Job, text: Text, delimiter: str, skip: int
) -> Iterator[tuple[int, list[str]]]:
    lines = (line for number, line in text.lines() if number > skip)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = skip + 1
    try:
        for cells in reader:
            yield start, cells
            start = skip + reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{job.source}, line {start}: a cell opens with a double quote but does not end with "
            'one. Put quotes around the whole cell, and write each quote inside it as "".'
        ) from None


def from_records(
    job: Job,
    kind: str,
    header: Header | None,
    records: Records,
    delimiter: str | None = None,
    regular: Text | None = None,
) -> Sheet:
    """Without a header, the columns are column1, column2 and so on."""
    names = header.names if header else [f"column{i + 1}" for i in range(_width(records))]
    cells = columns(len(names))
    if not (regular and regular.marks.isdisjoint(BLANKS.replace(delimiter or "", ""))):
        cells = list(map(stripped, cells))
    if regular and delimiter:
        # An empty first cell may be that of a blank row, and two spaces hold no cell between them.
        doubts = [f"{cell} is null" for cell in (cells if delimiter == " " else cells[:1])]
        quote = '"' if '"' in regular.marks else ""
        rows = read_direct(regular.path, len(names), delimiter, doubts, int(bool(header)), quote)
    else:
        evened = partial(_evened, job, records, names, header, delimiter)
        rows = read_rewritten(job, evened, len(names))
    place = place_among(records, "line" if delimiter else "row")
    sheet = Sheet(job.db, job.source, kind, names, rows, cells, place, decimal=job.given.decimal)
    sheet.delimiter, sheet.has_header = delimiter, header is not None
    if header and header.title:
        sheet.notes.append(
            f"{job.source}: skipped {counted(len(header.title), 'line')} above the header, "
            f"starting with {shown(header.title[0])}."
        )
    return sheet


def _width(records: Records) -> int:
    """A delimiter at the end of every line makes no column."""
    _, first = next(records(), (0, [""]))
    return max(1, len(first) - all(not cells[-1].strip() for _, cells in records()))


def _evened(
    job: Job, records: Records, names: list[str], header: Header | None, delimiter: str | None
) -> Iterator[tuple[int, list[str]]]:
    """The rows, each as wide as the header."""
    width, filled = len(names), max((i for i, name in enumerate(names, 1) if name), default=0)
    at = f"{job.source}, {'line' if delimiter else 'row'}"
    advice = f" A cell that holds {delimiter!r} needs double quotes around it." * bool(delimiter)
    if not header:
        advice = " No header was found, and a file without one can have no title."
    line, cells = 0, [""]
    for line, cells in records():
        if len(cells) < filled or "".join(cells[width:]).strip(BLANKS):
            raise InputError(
                f"{at} {line}: {shown((delimiter or ',').join(cells))} has "
                f"{counted(len(cells), 'cell')}, but the {'header' if header else 'first row'} "
                f"has {width}. Mend or delete it.{advice}"
            )
        yield line, cells[:width] + [""] * (width - len(cells))
    words = [word for cell in cells if (word := cell.strip(BLANKS))]
    if 0 < len(words) < width and re.fullmatch(TOTAL, words[0], re.IGNORECASE):
        raise InputError(
            f"{at} {line}: the last row starts with {shown(words[0])}, as a row of totals does. "
            "Delete it."
        )
