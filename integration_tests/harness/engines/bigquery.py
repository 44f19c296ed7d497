"""A stand-in for BigQuery: dbt-bigquery, unchanged, with its API client replaced by one in memory.

ZetaSQL runs every select. It runs no DDL and no MERGE, so the few statements that dbt and the
package send are recognised here and carried out as selects. Nothing opens a connection.
"""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from types import SimpleNamespace
from typing import IO, Any, ClassVar
from unittest import mock

from google.api_core.exceptions import BadRequest, NotFound
from google.cloud import bigquery
from zetasql.core.exceptions import ServerError

from harness.engines import Engine
from harness.zetasql import Table, ZetaSQL

PROJECT = "stand-in"
NAME = r"`[\w-]+`\.`(?P<dataset>\w+)`\.`(?P<table>\w+)`"
LEADING_COMMENTS = re.compile(r"\A(?:\s+|/\*.*?\*/|--[^\n]*)*", re.DOTALL)


def _name(reference: Any) -> str:
    return f"{reference.dataset_id}.{reference.table_id}"


def _schema(table: Table) -> list[bigquery.SchemaField]:
    return [
        bigquery.SchemaField(name, kind.strip("[]"), "REPEATED" if "[]" in kind else "NULLABLE")
        for name, kind in table.types.items()
    ]


class _Rows:
    def __init__(self, table: Table) -> None:
        self.schema, self._table = _schema(table), table

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self._table.types, row, strict=True)) for row in self._table.values())


class Client:
    """The part of google.cloud.bigquery.Client that dbt calls."""

    def __init__(self, zetasql: ZetaSQL) -> None:
        self._zetasql = zetasql
        self.datasets: set[str] = set()
        self.tables: dict[str, Table] = {}
        self.views: dict[str, str] = {}
        self.layouts: dict[str, str] = {}  # what stood between each name and its `as`

    def select(self, sql: str, **more: Table) -> Table:
        tables = self.tables | more
        for name, view in self.views.items():
            if "`{}`.`{}`".format(*name.split(".")) in sql or name in sql:
                tables[name] = self.select(view)
        return self._zetasql.select(sql, tables)

    def load(self, name: str, types: Mapping[str, str], texts: list[list[str | None]]) -> None:
        casts = ", ".join(f"cast(`{c}` as {kind}) as `{c}`" for c, kind in types.items())
        incoming = Table.of_texts(dict(zip(types, texts, strict=True)))
        self.tables[name] = self.select(f"select {casts} from incoming", incoming=incoming)

    def run(self, sql: str) -> Table:
        sql = LEADING_COMMENTS.sub("", sql).rstrip().removesuffix(";").rstrip()
        for pattern, action in [
            (
                rf"create (?:or replace )?(?P<kind>[a-z ]+) {NAME}(.*?)\sas\s(?P<body>.*)",
                self._create,
            ),
            (rf"drop table if exists {NAME}", lambda name, _: self.tables.pop(name, None)),
            (rf"declare dbt_partitions.*?(?P<merge>merge into {NAME}.*?);.*", self._merge),
            (rf"delete from {NAME} where (?P<condition>.*)", self._delete),
            (rf"alter table {NAME} set OPTIONS\(\)", lambda *_: None),
        ]:
            if found := re.fullmatch(pattern, sql, re.DOTALL):
                action(f"{found['dataset']}.{found['table']}", found)
                return Table({})
        return self.select(sql)

    def _create(self, name: str, found: re.Match[str]) -> None:
        table = self.select(found["body"])
        self.layouts[name] = " ".join(found[4].split())
        if found["kind"] == "table":
            self.tables[name] = table
        else:
            self.views[name] = found["body"]

    def _delete(self, name: str, found: re.Match[str]) -> None:
        self.tables[name] = self.select(
            f"select * from {name} where ({found['condition']}) is not true"
        )

    def _merge(self, name: str, found: re.Match[str]) -> None:
        """dbt's insert_overwrite: the days of the temporary table replace those of the target."""
        (staged,) = set(re.findall(r"`[\w-]+`\.`\w+`\.`\w+__dbt_tmp\d*`", found["merge"]))
        days = f"array(select distinct query_date from {staged})"
        merge = found["merge"].replace("dbt_partitions_for_replacement", days)
        self._zetasql.check_merge(merge, self.tables)
        new = self.select(f"select * from {staged}")
        columns = ", ".join(
            f"cast({f'`{c}`' if c in new.types else 'null'} as {kind}) as `{c}`"
            for c, kind in self.tables[name].types.items()
        )
        self.tables[name] = self.select(
            f"select * from {name} where query_date not in unnest({days})"
            f" union all select {columns} from {staged}"
        )

    def query(self, query: str, **_: Any) -> Any:
        try:
            rows = _Rows(self.run(query))
        except ServerError as error:
            raise BadRequest(str(error), errors=[{"message": str(error)}]) from error
        unknown = ["location", "job_id", "project", "statement_type", "slot_millis"]
        unknown += ["total_bytes_processed", "total_bytes_billed"]
        return SimpleNamespace(result=lambda **_: rows, **dict.fromkeys(unknown))

    def load_table_from_file(self, file: IO[bytes], table: Any, job_config: Any, **_: Any) -> Any:
        rows = list(csv.reader(io.StringIO(file.read().decode())))[1:]
        types = {field.name: field.field_type for field in job_config.schema}
        self.load(
            _name(table), types, [[row[i] or None for row in rows] for i in range(len(types))]
        )
        return SimpleNamespace(result=lambda **_: SimpleNamespace(state="DONE", error_result=None))

    def _entry(self, name: str) -> bigquery.Table:
        entry = bigquery.Table(f"{PROJECT}.{name}")
        entry._properties["type"] = "VIEW" if name in self.views else "TABLE"
        return entry

    def get_table(self, reference: Any) -> bigquery.Table:
        name = _name(reference)
        if name not in self.tables | self.views:
            raise NotFound(name)
        entry = self._entry(name)
        entry.schema = _schema(self.tables.get(name) or self.select(self.views[name]))
        if partition := re.search(r"partition by (\w+)", self.layouts.get(name, "")):
            entry.time_partitioning = bigquery.TimePartitioning(field=partition[1])
        if cluster := re.search(r"cluster by (\w+(?:, ?\w+)*)", self.layouts.get(name, "")):
            entry.clustering_fields = re.findall(r"\w+", cluster[1])
        return entry

    def update_table(self, table: bigquery.Table, fields: list[str]) -> None:
        name = _name(table)
        added = [f for f in table.schema if f.name not in self.tables[name].types]
        nulls = "".join(f", cast(null as {f.field_type}) as `{f.name}`" for f in added)
        self.tables[name] = self.select(f"select *{nulls} from {name}")

    def delete_table(self, reference: Any, **_: Any) -> None:
        for held in (self.tables, self.views, self.layouts):
            held.pop(_name(reference), None)

    def list_tables(self, dataset: Any, **_: Any) -> list[bigquery.Table]:
        names = [*self.tables, *self.views]
        return [self._entry(name) for name in names if name.split(".")[0] == dataset.dataset_id]

    def list_datasets(self, **_: Any) -> list[bigquery.DatasetReference]:
        return [bigquery.DatasetReference(PROJECT, name) for name in self.datasets]

    def list_routines(self, dataset: Any) -> list[Any]:
        return []

    def get_routine(self, reference: Any) -> None:
        raise NotFound(str(reference))

    def close(self) -> None:
        """The tables outlive a connection."""


class BigQuery(Engine):
    name = "bigquery"
    integer_array = (
        "array(select cast(id as int64) from unnest(json_value_array({0})) as id"
        " with offset as n order by n)"
    )
    types: ClassVar[Mapping[str, str]] = {
        "text": "string",
        "smallint": "int64",
        "integer": "int64",
        "bigint": "int64",
        "float": "float64",
        "double": "float64",
        "decimal": "numeric",
        "boolean": "bool",
        "date": "date",
        "timestamp": "datetime",
        "timestamptz": "timestamp",
        "uuid": "string",
    }

    def __init__(self) -> None:
        self._open = ExitStack()
        self.client = Client(self._open.enter_context(closing(ZetaSQL())))
        self._open.enter_context(
            mock.patch("dbt.adapters.bigquery.clients.BigQueryClient", return_value=self.client)
        )

    def profile(self, schema: str) -> dict[str, Any]:
        """Without a project and a token, Google's library would look for them on the network."""
        return {
            "type": "bigquery",
            "method": "oauth-secrets",
            "token": "throw-away",
            "database": PROJECT,
            "schema": schema,
            "threads": 1,
            "job_retries": 0,
        }

    def execute(self, sql: str) -> None:
        self.client.run(sql)

    def create_schema(self, schema: str) -> None:
        self.client.datasets.add(schema)

    def drop_schema(self, schema: str) -> None:
        for table in self.client.list_tables(bigquery.DatasetReference(PROJECT, schema)):
            self.client.delete_table(table)
        self.client.datasets.discard(schema)

    def close(self) -> None:
        self._open.close()

    def _fetch(self, sql: str) -> tuple[list[str], Sequence[Sequence[Any]]]:
        table = self.client.select(sql)
        return list(table.types), table.values()

    def _create(self, table: str, types: Mapping[str, str], texts: list[list[str | None]]) -> None:
        self.client.load(table, types, texts)


ENGINE = BigQuery
