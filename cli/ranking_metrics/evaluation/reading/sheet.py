"""What every format gives: a source's cells, as SQL that has not been run yet."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from duckdb import DuckDBPyConnection

from ranking_metrics.errors import InputError, shown
from ranking_metrics.evaluation.reading.sources import Source
from ranking_metrics.sql import trimmed

NOT_ASCII = "\xa0"  # as a mark, it stands for every such character
HEAD = 50_000  # rows that are enough to show how a large source is written


def name_key(name: str) -> str:
    """Query ID, query-id, QueryId and query_id are one name; -distance is not distance."""
    return re.sub(r"[\s_]+|(?<=\w)-(?=\w)", "", name).casefold()


def numbered(relation: str) -> str:
    """With `_row`, which costs nothing in a query that does not use it."""
    return f"(select row_number() over () as _row, * from {relation})"


def stripped(cell: str) -> str:
    """Without the blanks around it, and null if nothing is left. To trim every cell is slow."""
    ends = " or ".join(f"suffix({cell}, chr({code}))" for code in (9, 32, 160))
    has_blanks = f"{cell} < '!' or prefix({cell}, chr(160)) or {ends}"
    return f"if({has_blanks}, nullif({trimmed(cell)}, ''), {cell})"


def failing_if(doubts: list[str]) -> str:
    """A clause that makes a quick read fail, so that a thorough one takes its place."""
    return f"where if({' or '.join(doubts)}, error('irregular'), true)" if doubts else ""


@dataclass
class Sheet:
    db: DuckDBPyConnection
    source: Source
    format: str
    headers: list[str]
    rows: str  # a relation in the source's order, whose `_row` counts from 1
    cells: list[str]  # for each header, SQL over `rows` for its text, which is null where empty
    place: Callable[[int], str]  # where a record is in the source, such as "line 12"
    record: str = "_row"  # a row's record, which differs where one record holds a whole list
    decimal: str | None = None  # "point" or "comma", where that is known
    delimiter: str | None = None
    has_header: bool = True  # or, as in TREC's files, names that never vary
    has_several_tags: bool = False
    marks: set[str] | None = None  # which of copies.MARKS occur, where that is known
    numbers: dict[str, str] = field(default_factory=dict)  # cells that are stored as numbers
    notes: list[str] = field(default_factory=list)

    @cached_property
    def _by_key(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index, header in enumerate(self.headers):
            found.setdefault(name_key(header), []).append(index)
        return found

    def column(self, name: str) -> str | None:
        """The cell under this header, if there is one."""
        alike = self._by_key.get(name_key(name), [])
        exact = [index for index in alike if self.headers[index] == name]
        found = exact if len(exact) == 1 else alike
        if len(found) > 1:
            raise InputError(f"{self.source} has {len(found)} columns named {name!r}. Rename one.")
        return self.cells[found[0]] if found else None

    def header(self, name: str) -> str:
        """A column's header as the source spells it."""
        return self.headers[self._by_key[name_key(name)][0]]

    def any_of(self, tiers: list[str]) -> str | None:
        """The first of these headers that the source has. See headers.py."""
        return next(
            (self.header(name) for name in " ".join(tiers).split() if self.column(name)), None
        )

    def describe_columns(self) -> str:
        listed, more = self.headers[:50], len(self.headers) - 50
        return f"Its columns are: {', '.join(map(shown, listed))}{f', {more:,} more' * (more > 0)}."

    def may_hold(self, characters: str) -> bool:
        return self.marks is None or not self.marks.isdisjoint(characters)

    def at(self, record: int) -> str:
        return f"{self.source}, {self.place(record)}"

    def one(self, select: str) -> tuple[Any, ...]:
        """Aggregates over the rows."""
        return self.db.execute(f"select {select} from {self.rows}").fetchall()[0]

    def first(self, condition: str, value: str) -> tuple[str, Any] | None:
        """The place of the first row that meets a condition, and a value from that row."""
        found = self.db.execute(
            f"select {self.record}, {value} from {self.rows} where {condition} "
            "order by _row limit 1"
        ).fetchall()
        return (self.at(found[0][0]), found[0][1]) if found else None

    def refuse(self, condition: str, value: str, message: Callable[[Any], str]) -> None:
        if found := self.first(condition, value):
            raise InputError(f"{found[0]}: {message(found[1])}")
