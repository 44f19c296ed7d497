"""The part of dbt's Jinja context that the macros use, as dbt-duckdb has it in `dbt compile`."""

import datetime
import hashlib
import json
import os
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn

from duckdb import DuckDBPyConnection

from ranking_metrics.errors import InputError
from ranking_metrics.rendering.macros import return_from_macro
from ranking_metrics.sql import identifier

OWN_MESSAGE = "ranking_metrics: "
CROSS_DATABASE = SimpleNamespace(
    concat=" || ".join,
    current_timestamp="now()".format,
    dateadd="({2} + cast({1} as bigint) * interval 1 {0})".format,
    datediff="date_diff('{2}', {0}::timestamp, {1}::timestamp)".format,
    escape_single_quotes=lambda text: text.replace("'", "''"),
    hash="md5(cast({0} as text))".format,
    listagg="string_agg({0}, {1})".format,
    position="position({0} in {1})".format,
    type_int="integer".format,
)


@dataclass(frozen=True)
class Relation:
    identifier: str
    database: None = None
    schema: str = "main"
    is_cte: bool = False

    def __str__(self) -> str:
        return f"{self.schema}.{identifier(self.identifier)}"

    def incorporate(self, path: Mapping[str, str], type: str) -> "Relation":
        return Relation(path["identifier"])


class Config(dict[str, Any]):
    def __call__(self, **settings: Any) -> str:
        self.update(settings)
        return ""


class Var:
    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = values

    def __call__(self, name: str, default: Any) -> Any:
        return self._values.get(name, default)

    def has_var(self, name: str) -> bool:
        return name in self._values


class Row(tuple[Any, ...]):
    def values(self) -> tuple[Any, ...]:
        return self


@dataclass(frozen=True)
class Found:
    """What `run_query` returns."""

    rows: list[Row]
    description: Any

    def to_json(self, path: str, ensure_ascii: bool) -> None:
        names = [name for name, *_ in self.description]
        records = [dict(zip(names, row, strict=True)) for row in self.rows]
        text = json.dumps(records, ensure_ascii=ensure_ascii, default=str)
        Path(path).write_text(text, encoding="utf-8")


def base_context(db: DuckDBPyConnection, vars: Mapping[str, Any]) -> dict[str, Any]:
    """The caller adds `ranking_metrics`, `ref`, and what belongs to one model."""

    def dispatch(name: str, package: str) -> Any:
        macros = names[package]
        return getattr(macros, f"duckdb__{name}", None) or getattr(macros, f"default__{name}")

    def describe(select: str) -> list[SimpleNamespace]:
        columns = db.execute(f"describe {select}").fetchall()
        return [SimpleNamespace(name=name, dtype=kind) for name, kind, *_ in columns]

    def run_query(select: str) -> Found:
        return Found(list(map(Row, db.execute(select).fetchall())), db.description)

    names: dict[str, Any] = {
        "adapter": SimpleNamespace(
            type=lambda: "duckdb",
            dispatch=dispatch,
            quote=identifier,
            get_column_schema_from_query=describe,
            get_relation=lambda database, schema, name: Relation(name),  # `ref` has built it.
        ),
        "dbt": CROSS_DATABASE,
        "exceptions": SimpleNamespace(raise_compiler_error=_refuse, warn=warnings.warn),
        "modules": SimpleNamespace(re=re, datetime=datetime),
        "run_query": run_query,
        "var": Var(vars),
        "return": return_from_macro,
        "zip": zip,
        "tojson": json.dumps,
        "fromjson": json.loads,
        "local_md5": lambda text: hashlib.md5(text.encode(), usedforsecurity=False).hexdigest(),
        "log": lambda message, info=False: "",
        "execute": True,
        "flags": SimpleNamespace(WHICH="compile", EMPTY=False),
        "graph": {},
        "invocation_args_dict": {},
        "invocation_id": os.urandom(16).hex(),
        "run_started_at": datetime.datetime.now(datetime.UTC),
        # Every build is a first one.
        "load_relation": lambda relation: None,
        "is_incremental": lambda: False,
        "should_full_refresh": lambda: False,
    }
    return names


def _refuse(message: str) -> NoReturn:
    raise InputError(message.removeprefix(OWN_MESSAGE))
