"""A stand-in for Snowflake: dbt-snowflake and its connector, unchanged, on fakesnow on loopback.

fakesnow translates to DuckDB, so it has Snowflake's syntax and names but not its arithmetic.
"""

import os

# Otherwise the connector probes the addresses of cloud metadata services.
os.environ["SNOWFLAKE_DISABLE_PLATFORM_DETECTION"] = "true"

import logging
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any, ClassVar
from unittest import mock

import pyarrow
import snowflake.connector
from fakesnow import server as serve  # Before the module of that name replaces it.
from fakesnow.cursor import FakeSnowflakeCursor
from fakesnow.server import shared_fs

from harness.engines import STANDARD_TYPES, Engine

DATABASE = "STAND_IN"
# Patterns that fakesnow cannot run, and the nearest thing that it can.
RESPELT = {
    "create or replace temporary table": "create or replace transient table",
    "alter session set transaction_abort_on_error = true": "select 1",
    "alter session unset transaction_abort_on_error": "select 1",
    r", 'utf8'\)": ", 'posix')",
    r"to_number\((.*?), 'XXXXXXX'\)": r"cast('0x' || \1 as bigint)",
    r"cast\(to_variant\((.*?)\) as varchar\)": r"cast(\1 as varchar)",
    r", (lateral flatten\(.*), outer => true\) (as \w+)": r" left join \1) \2 on true",
}


class Snowflake(Engine):
    name = "snowflake"
    integer_array = "cast(parse_json({0}) as array)"
    types: ClassVar[Mapping[str, str]] = STANDARD_TYPES | {"float": "double", "uuid": "text"}

    def __init__(self) -> None:
        execute = FakeSnowflakeCursor.execute

        def respell(cursor: FakeSnowflakeCursor, sql: str, *more: Any, **named: Any) -> Any:
            for theirs, ours in RESPELT.items():
                sql = re.sub(theirs, ours, sql)
            return execute(cursor, sql, *more, **named)

        self._open = ExitStack()
        self._open.enter_context(mock.patch.object(FakeSnowflakeCursor, "execute", respell))
        server = self._open.enter_context(serve())
        for chatty in ("uvicorn.access", "fakesnow.server", "sqlglot"):
            logging.getLogger(chatty).setLevel(logging.ERROR)
        self._login = {
            key: server[key] for key in ("account", "user", "password", "host", "port", "protocol")
        } | {"database": DATABASE, "platform_detection_timeout_seconds": 0}
        self._connection = self._open.enter_context(snowflake.connector.connect(**self._login))

    def profile(self, schema: str) -> dict[str, Any]:
        return self._login | {"type": "snowflake", "schema": schema, "threads": 1}

    def execute(self, sql: str) -> None:
        self._connection.cursor().execute(sql)

    def create_schema(self, schema: str) -> None:
        self.execute(f"create schema {DATABASE}.{schema}")

    def close(self) -> None:
        self._open.close()

    def _fetch(self, sql: str) -> tuple[list[str], Sequence[Sequence[Any]]]:
        cursor: Any = self._connection.cursor().execute(sql)
        return [column.name.lower() for column in cursor.description], cursor.fetchall()

    def _create(self, table: str, types: Mapping[str, str], texts: list[list[str | None]]) -> None:
        """Straight into the DuckDB underneath: a long list of values is slow to translate."""
        arrays = [pyarrow.array(column, pyarrow.string()) for column in texts]
        casts = ", ".join(f'cast("{c}" as {kind}) as "{c.upper()}"' for c, kind in types.items())
        with shared_fs.duck_conn.cursor() as duck:
            duck.register("incoming", pyarrow.table(arrays, names=list(types)))
            name = f"{DATABASE}.{table.upper()}"
            duck.execute(f"create or replace table {name} as select {casts} from incoming")


ENGINE = Snowflake
