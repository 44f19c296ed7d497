"""Runs GoogleSQL selects on tables held in memory, with ZetaSQL's reference evaluator."""

import ctypes
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Any
from unittest import mock

import wasmtime
from zetasql.core import wasm_client
from zetasql.wasi import get_wasm_path
from zetasql.wasi._pb2.zetasql.local_service import local_service_pb2 as service
from zetasql.wasi._pb2.zetasql.public import options_pb2 as options
from zetasql.wasi._pb2.zetasql.public import type_pb2

from harness import REPO

# Only features that BigQuery has, so that SQL which it would refuse is refused here.
FEATURES = (
    "ADDITIONAL_STRING_FUNCTIONS",
    "ANALYTIC_FUNCTIONS",
    "BY_NAME",
    "CIVIL_TIME",
    "CORRESPONDING",
    "CORRESPONDING_FULL",
    "DATE_TIME_CONSTRUCTORS",
    "EXTENDED_DATE_TIME_SIGNATURES",
    "IS_DISTINCT",
    "JSON_ARRAY_FUNCTIONS",
    "JSON_TYPE",
    "NULL_HANDLING_MODIFIER_IN_AGGREGATE",
    "NULLS_FIRST_LAST_IN_ORDER_BY",
    "NUMERIC_TYPE",
    "SELECT_STAR_EXCEPT_REPLACE",
    "WITH_ON_SUBQUERY",
)
# BigQuery's name for each type, and ZetaSQL's.
KINDS = {
    "BOOLEAN": type_pb2.TYPE_BOOL,
    "DATE": type_pb2.TYPE_DATE,
    "DATETIME": type_pb2.TYPE_DATETIME,
    "FLOAT64": type_pb2.TYPE_DOUBLE,
    "INT64": type_pb2.TYPE_INT64,
    "NUMERIC": type_pb2.TYPE_NUMERIC,
    "STRING": type_pb2.TYPE_STRING,
    "TIMESTAMP": type_pb2.TYPE_TIMESTAMP,
}
TABLE_NAME = re.compile(r"`[\w-]+`\.`(\w+)`\.`(\w+)`")


@dataclass
class Table:
    """Column types by name, and rows in the evaluator's own encoding."""

    types: dict[str, str]
    rows: list[Any] = field(default_factory=list)

    def values(self) -> list[list[Any]]:
        return [[_value(cell) for cell in row.cell] for row in self.rows]

    @classmethod
    def of_texts(cls, columns: Mapping[str, list[str | None]]) -> "Table":
        table = cls(dict.fromkeys(columns, "STRING"))
        for texts in zip(*columns.values(), strict=True):
            table.rows.append(service.TableData.Row(cell=[{"string_value": t} for t in texts]))
        return table


class _Client(wasm_client.WasmClient):  # type: ignore[misc, unused-ignore]
    """The library copies requests and answers byte by byte."""

    def write_bytes(self, pointer: int, data: bytes) -> None:
        ctypes.memmove(self._address(pointer), data, len(data))

    def read_bytes(self, pointer: int, size: int) -> bytes:
        return ctypes.string_at(self._address(pointer), size)

    def _address(self, pointer: int) -> int:
        return ctypes.addressof(self.memory.data_ptr().contents) + pointer


class ZetaSQL:
    def __init__(self) -> None:
        with mock.patch.object(wasm_client, "Config", _caching_config):
            self._client = _Client(get_wasm_path())

    def close(self) -> None:
        """wasmtime cannot free its objects once the interpreter is shutting down."""
        del self._client

    def select(self, sql: str, tables: Mapping[str, Table]) -> Table:
        """`tables` go by `dataset.table`, which is also how the SQL may name them."""
        request = service.EvaluateQueryRequest()
        request.sql = _describe(request, sql, tables)
        for table in request.simple_catalog.table:
            request.table_content[table.name].table_data.row.extend(tables[table.name].rows)
        response = self._client.call_grpc_func(
            "ZetaSqlLocalService_EvaluateQuery", request, service.EvaluateQueryResponse
        )
        types = {c.name: _type_name(c.type) for c in response.prepared.columns}
        if len(types) < len(response.prepared.columns):
            raise ValueError(f"The select repeats a column name: {sql}")
        return Table(types, list(response.content.table_data.row))

    def check_merge(self, sql: str, tables: Mapping[str, Table]) -> None:
        """Resolve the names and types of a MERGE, which the evaluator cannot run."""
        request = service.AnalyzeRequest()
        request.sql_statement = _describe(request, sql, tables)
        kinds = request.options.language_options.DESCRIPTOR.fields_by_name[
            "supported_statement_kinds"
        ].enum_type.values_by_name
        request.options.language_options.supported_statement_kinds.append(
            kinds["RESOLVED_MERGE_STMT"].number
        )
        self._client.call_grpc_func("ZetaSqlLocalService_Analyze", request, service.AnalyzeResponse)


def _type_name(described: Any) -> str:
    if described.type_kind == type_pb2.TYPE_ARRAY:
        return _type_name(described.array_type.element_type) + "[]"
    return next(name for name, kind in KINDS.items() if kind == described.type_kind)


def _caching_config() -> wasmtime.Config:
    """Compiling ZetaSQL takes half a minute, so the machine code is kept with the other tools."""
    folder = REPO / ".tools/wasmtime"
    folder.mkdir(parents=True, exist_ok=True)
    settings = folder / "cache.toml"
    settings.write_text(f"[cache]\ndirectory = {json.dumps(str(folder / 'cache'))}\n")
    config = wasmtime.Config()
    config.cache = str(settings)
    return config


def _describe(request: Any, sql: str, tables: Mapping[str, Table]) -> str:
    """Give a request the language and the tables that `sql` names. Returns the SQL to send."""
    language = request.options.language_options
    language.product_mode = options.PRODUCT_EXTERNAL
    language.enabled_language_features.extend(getattr(options, f"FEATURE_{f}") for f in FEATURES)
    language.reserved_keywords.append("QUALIFY")
    request.options.default_timezone = "UTC"
    request.options.error_message_mode = options.ERROR_MESSAGE_MULTI_LINE_WITH_CARET
    request.simple_catalog.builtin_function_options.language_options.CopyFrom(language)
    sql = TABLE_NAME.sub(r"\1.\2", sql)
    for name, table in tables.items():
        sql, mentions = re.subn(rf"\b{re.escape(name)}\b", f"`{name}`", sql)
        if mentions:
            columns = [{"name": n, "type": {"type_kind": KINDS[t]}} for n, t in table.types.items()]
            request.simple_catalog.table.add(name=name, column=columns)
    return sql


def _value(cell: Any) -> Any:
    match cell.WhichOneof("value"):
        case None:
            return None
        case "date_value":
            return date(1970, 1, 1) + timedelta(days=cell.date_value)
        case "timestamp_value":
            return cell.timestamp_value.ToDatetime(UTC)
        case "numeric_value":
            return Decimal(int.from_bytes(cell.numeric_value, "little", signed=True)).scaleb(-9)
        case "datetime_value":
            bits = cell.datetime_value.bit_field_datetime_seconds
            fields = [(26, 14), (22, 4), (17, 5), (12, 5), (6, 6), (0, 6)]
            parts: Any = [bits >> shift & (1 << width) - 1 for shift, width in fields]
            return datetime(*parts).replace(microsecond=cell.datetime_value.nanos // 1000)
        case kind:
            return getattr(cell, kind)
