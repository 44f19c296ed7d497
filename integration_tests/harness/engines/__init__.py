"""One module for each engine. It is named for the engine and holds its class as `ENGINE`."""

import importlib
import socket
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, ClassVar, Self
from uuid import UUID

Row = dict[str, Any]

# The type names that tests use, in standard SQL. An engine overrides those it spells otherwise.
STANDARD_TYPES = {
    "text": "text",
    "smallint": "smallint",
    "integer": "integer",
    "bigint": "bigint",
    "float": "real",
    "double": "double precision",
    "decimal": "decimal(18, 6)",
    "boolean": "boolean",
    "date": "date",
    "timestamp": "timestamp",
    "timestamptz": "timestamp with time zone",
    "uuid": "uuid",
}


class EngineUnavailable(Exception):
    """The engine cannot start on this machine. The message says how to get it."""


class Engine(ABC):
    """A throw-away database that is running from construction until `close`."""

    name: ClassVar[str]
    types: ClassVar[Mapping[str, str]] = STANDARD_TYPES
    # SQL that makes a native array of whole numbers from the JSON text in the column {0}.
    integer_array: ClassVar[str]
    # What the engine's page of the manual tells users to add to their project, by path.
    project_files: ClassVar[Mapping[str, str]] = {}

    @abstractmethod
    def profile(self, schema: str) -> dict[str, Any]:
        """The dbt target that builds in `schema`."""

    @abstractmethod
    def execute(self, sql: str) -> None:
        """Run a statement and commit it."""

    @abstractmethod
    def close(self) -> None:
        """Stop the database and delete its files."""

    @abstractmethod
    def _fetch(self, sql: str) -> tuple[list[str], Sequence[Sequence[Any]]]:
        """The column names and rows of a select."""

    @abstractmethod
    def _create(self, table: str, types: Mapping[str, str], texts: list[list[str | None]]) -> None:
        """Replace a table, casting each list of `texts` to its column's type."""

    def query(self, sql: str) -> list[Row]:
        """The rows of a select. Decimals arrive as floats and UUIDs as text, on every engine."""
        names, rows = self._fetch(sql)
        if len(set(names)) < len(names):
            raise ValueError(f"The select repeats a column name: {names}")
        return [dict(zip(names, map(_plain, row), strict=True)) for row in rows]

    def columns(self, table: str) -> list[str]:
        return self._fetch(f"select * from {table} where 1 = 0")[0]

    def load(
        self,
        table: str,
        columns: Mapping[str, str],
        rows: Iterable[Sequence[Any] | Mapping[str, Any]],
    ) -> None:
        """Replace `schema.table`. `columns` maps each name to a key of STANDARD_TYPES.

        A row is a sequence in the order of `columns`, or a mapping that may hold other keys too.
        """
        texts: list[list[str | None]] = [[] for _ in columns]
        for row in rows:
            values = [row[name] for name in columns] if isinstance(row, Mapping) else row
            for column, value in zip(texts, values, strict=True):
                column.append(None if value is None else str(value))
        self._create(table, {name: self.types[kind] for name, kind in columns.items()}, texts)

    def create_schema(self, schema: str) -> None:
        self.execute(f"create schema {schema}")

    def drop_schema(self, schema: str) -> None:
        self.execute(f"drop schema if exists {schema} cascade")

    def release(self) -> None:  # noqa: B027 - a server has nothing to release
        """Let another process open the database. The next statement reconnects."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        return float(value)
    return str(value) if isinstance(value, UUID) else value


def free_port(host: str) -> int:
    with socket.create_server((host, 0)) as probe:
        return int(probe.getsockname()[1])


def start_engine(name: str) -> Engine:
    try:
        engine: Engine = importlib.import_module(f"{__name__}.{name}").ENGINE()
    except ModuleNotFoundError as error:
        raise EngineUnavailable(f"{error}: `make test-engines` installs every engine") from error
    return engine
