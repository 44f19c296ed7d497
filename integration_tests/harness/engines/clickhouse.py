"""ClickHouse embedded in this process (chdb). dbt-clickhouse runs unmodified, with no server."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from tempfile import TemporaryDirectory
from typing import Any, ClassVar
from unittest.mock import patch

import clickhouse_connect
from clickhouse_connect.driver import create_client

from harness.engines import Engine

# Compiling takes longer than running, on tables of a test's size.
SPEED = {
    "compile_expressions": 0,
    "compile_aggregate_expressions": 0,
    "compile_sort_description": 0,
}


class ClickHouse(Engine):
    name = "clickhouse"
    integer_array = "JSONExtract(ifNull({0}, '[]'), 'Array(Int64)')"
    types: ClassVar[Mapping[str, str]] = {
        "text": "String",
        "smallint": "Int16",
        "integer": "Int32",
        "bigint": "Int64",
        "float": "Float32",
        "double": "Float64",
        "decimal": "Decimal(18, 6)",
        "boolean": "Bool",
        "date": "Date32",
        "timestamp": "DateTime64(6)",
        "timestamptz": "DateTime64(6, 'UTC')",
        "uuid": "UUID",
    }

    def __init__(self) -> None:
        # The settings of the user's profile. They apply to dbt and to `query`.
        self.settings: dict[str, Any] = {}
        with ExitStack() as cleanup:
            folder = cleanup.enter_context(TemporaryDirectory(prefix="ranking_metrics_clickhouse_"))
            self.folder = folder
            clients = []

            def connect(settings: Mapping[str, Any], **_: Any) -> Any:
                clients.append(
                    create_client(interface="chdb", path=folder, settings=SPEED | dict(settings))
                )
                return clients[-1]

            cleanup.enter_context(patch.object(clickhouse_connect, "get_client", connect))
            cleanup.callback(lambda: [client.close() for client in clients])
            self.connect, self.client = connect, connect({})
            self._cleanup = cleanup.pop_all()

    def profile(self, schema: str) -> dict[str, Any]:
        return {
            "type": "clickhouse",
            "schema": schema,
            "threads": 1,
            "custom_settings": dict(self.settings),
        }

    def execute(self, sql: str) -> None:
        self.client.command(sql)

    def columns(self, table: str) -> list[str]:
        """An empty result comes without the names of its columns."""
        return [row["name"] for row in self.query(f"describe {table}")]

    def create_schema(self, schema: str) -> None:
        self.execute(f"create database {schema}")

    def drop_schema(self, schema: str) -> None:
        self.execute(f"drop database if exists {schema} sync")

    def close(self) -> None:
        self._cleanup.close()

    def _fetch(self, sql: str) -> tuple[list[str], Sequence[Sequence[Any]]]:
        result = self.client.query(sql, settings=self.settings)
        return list(result.column_names), result.result_rows

    def _create(self, table: str, types: Mapping[str, str], texts: list[list[str | None]]) -> None:
        """A column is Nullable only if it has a null, as is the custom in ClickHouse."""
        columns = [
            f"`{name}` {f'Nullable({kind})' if None in column else kind}"
            for (name, kind), column in zip(types.items(), texts, strict=True)
        ]
        self.execute(f"create or replace table {table} ({', '.join(columns)}) order by ()")
        as_text = ["Nullable(String)"] * len(types)
        self.client.insert(
            table, texts, list(types), column_type_names=as_text, column_oriented=True
        )


ENGINE = ClickHouse
