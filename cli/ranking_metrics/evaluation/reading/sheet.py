"""What every reader returns: a file's cells, as text."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from ranking_metrics.errors import InputError, shown


def name_key(name: str) -> str:
    """Query ID, query-id, QueryId and query_id are one name; -distance is not distance."""
    return re.sub(r"[\s_]+|(?<=\w)-(?=\w)", "", name).casefold()


@dataclass
class Sheet:
    """`rows` is a relation: `_row`, and text columns c0, c1, ... that are null where empty."""

    db: DuckDBPyConnection
    file: Path
    format: str
    headers: list[str]
    rows: str
    place: Callable[[int], str]  # where a row is in the file, such as "line 12"
    decimal: str | None = None  # "point" or "comma", where that is known
    delimiter: str | None = None
    has_header: bool = True  # or, as in TREC's files, names that never vary
    notes: list[str] = field(default_factory=list)

    def column(self, name: str) -> str | None:
        """The column with this header, if there is one."""
        exact = [i for i, header in enumerate(self.headers) if header == name]
        alike = [i for i, header in enumerate(self.headers) if name_key(header) == name_key(name)]
        found = exact if len(exact) == 1 else alike
        if len(found) > 1:
            raise InputError(f"{self.file} has {len(found)} columns named {name!r}. Rename one.")
        return f"c{found[0]}" if found else None

    def header(self, name: str) -> str:
        """A column's header as the file spells it."""
        return next(header for header in self.headers if name_key(header) == name_key(name))

    def any_of(self, tiers: list[str]) -> str | None:
        """The first of these headers that the file has. See headers.py."""
        return next(
            (self.header(name) for name in " ".join(tiers).split() if self.column(name)), None
        )

    def describe_columns(self) -> str:
        return f"Its columns are: {', '.join(shown(header) for header in self.headers)}."

    def one(self, select: str) -> tuple[Any, ...]:
        """Aggregates over the rows."""
        return self.db.execute(f"select {select} from {self.rows}").fetchall()[0]

    def first(self, condition: str, value: str) -> tuple[str, Any] | None:
        """The file and line of the first row that meets a condition, and a value from that row."""
        found = self.db.execute(
            f"select _row, {value} from {self.rows} where {condition} order by _row limit 1"
        ).fetchone()
        return (f"{self.file}, {self.place(found[0])}", found[1]) if found else None

    def refuse(self, condition: str, value: str, message: Callable[[Any], str]) -> None:
        if found := self.first(condition, value):
            raise InputError(f"{found[0]}: {message(found[1])}")
