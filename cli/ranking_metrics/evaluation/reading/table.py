"""What has been read of one input."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection

from ranking_metrics.evaluation.reading.sheet import Sheet
from ranking_metrics.sql import literal

SEGMENT = "segment_"


@dataclass
class Part:
    """One source."""

    sheet: Sheet  # as it was opened
    table: str  # where its rows are stored
    rows: str  # a relation over that table, with `_row`, `_source` for its record, and the roles
    roles: dict[str, str]  # with the column or SQL that plays each
    about: str
    ranker: str | None = None  # if it is one ranker, whose name is then not stored

    @property
    def relation(self) -> str:
        ranker = "" if self.ranker is None else f", {literal(self.ranker)} as ranker"
        return f"(select *{ranker} from {self.rows})"


@dataclass
class Table:
    """The view of this name has a column for each role, and `_file`, `_row` and `_source`."""

    name: str
    parts: list[Part] = field(default_factory=list)
    roles: list[str] = field(default_factory=list)

    @property
    def key(self) -> str:
        """The role by which results meet their judgments."""
        return "query_key" if "query_key" in self.roles else "query_id"

    @property
    def list_keys(self) -> str:
        return ", ".join(
            role for role in ("ranker", "query_id", "query_date") if role in self.roles
        )

    @property
    def formats(self) -> set[str]:
        return {part.sheet.format for part in self.parts}

    def create_view(self, db: DuckDBPyConnection) -> None:
        parts = (f"select {i} as _file, * from {it.relation}" for i, it in enumerate(self.parts))
        db.execute(f"create or replace view {self.name} as {' union all by name '.join(parts)}")

    def rewrite(self, db: DuckDBPyConnection, select: str, step: str) -> None:
        """Puts a select, which may read the view, in its place."""
        db.execute(f"create table {self.name}_{step} as {select}")
        db.execute(f"create or replace view {self.name} as from {self.name}_{step}")

    def describe(self) -> Iterator[str]:
        by_roles: dict[str, list[str]] = {}
        for part in self.parts:
            names = {role.removeprefix(SEGMENT): source for role, source in part.roles.items()}
            using = (it if name == it else f"{it} as {name}" for name, it in names.items())
            by_roles.setdefault(", ".join(using), []).append(part.about)
        lines = [line for roles, about in by_roles.items() for line in [*about, f"  using {roles}"]]
        for index, line in enumerate(lines):
            yield f"{'' if index else self.name.capitalize():<11}{line}"
