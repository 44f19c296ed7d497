"""DuckDB on a temporary file, which dbt shares when it runs in this process."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import pyarrow
from dbt.adapters.duckdb.connections import DuckDBConnectionManager

from harness.engines import Engine


class DuckDB(Engine):
    name = "duckdb"
    integer_array = "cast(cast({0} as json) as bigint[])"

    def __init__(self) -> None:
        self._folder = TemporaryDirectory(prefix="ranking_metrics_duckdb_")
        self.path = Path(self._folder.name) / "warehouse.duckdb"
        self._open: duckdb.DuckDBPyConnection | None = None

    @property
    def connection(self) -> duckdb.DuckDBPyConnection:
        if self._open is None:
            self._open = duckdb.connect(self.path)
        return self._open

    def profile(self, schema: str) -> dict[str, Any]:
        return {"type": "duckdb", "path": str(self.path), "schema": schema, "threads": 1}

    def execute(self, sql: str) -> None:
        self.connection.execute(sql)

    def release(self) -> None:
        DuckDBConnectionManager.close_all_connections()
        if self._open is not None:
            self._open.close()
            self._open = None

    def close(self) -> None:
        self.release()
        self._folder.cleanup()

    def _fetch(self, sql: str) -> tuple[list[str], Sequence[Sequence[Any]]]:
        cursor = self.connection.execute(sql)
        return [column[0] for column in cursor.description], cursor.fetchall()

    def _create(self, table: str, types: Mapping[str, str], texts: list[list[str | None]]) -> None:
        arrays = [pyarrow.array(column, pyarrow.string()) for column in texts]
        casts = ", ".join(f'cast("{name}" as {kind}) as "{name}"' for name, kind in types.items())
        self.connection.register("incoming", pyarrow.table(arrays, names=list(types)))
        self.execute(f"create or replace table {table} as select {casts} from incoming")
        self.connection.unregister("incoming")


ENGINE = DuckDB
