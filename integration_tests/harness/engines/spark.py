"""Spark in this process, which dbt shares through its session method. Nothing outlives it."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest import mock

import pyarrow
import pyarrow.parquet

from harness import REPO
from harness.engines import STANDARD_TYPES, Engine, EngineUnavailable

HOST = "127.0.0.1"
ANSI = "spark.sql.ansi.enabled"
SETTINGS = {
    "spark.driver.host": HOST,
    "spark.driver.bindAddress": HOST,
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.log.level": "OFF",
    "spark.sql.catalogImplementation": "in-memory",
    "spark.sql.session.timeZone": "UTC",
    ANSI: "false",  # As dbt-spark sets it.
}
JARS = sorted(REPO.glob(".tools/spark-jars/*.jar"))
# Delta's tables live beside those of Parquet. Iceberg's have a catalog of their own.
TABLE_FORMATS = {
    "spark.jars": ",".join(map(str, JARS)),
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.databricks.delta.snapshotPartitions": "1",
    "spark.sql.catalog.iceberg": "org.apache.iceberg.spark.SparkCatalog",
    "spark.sql.catalog.iceberg.type": "hadoop",
}
# The in-memory catalog fails when a partitioned Delta table is replaced for the second time.
HIVE_METASTORE = {
    "spark.sql.catalogImplementation": "hive",
    "spark.hadoop.javax.jdo.option.ConnectionURL": "jdbc:derby:memory:metastore;create=true",
    "spark.driver.defaultJavaOptions": f"-Dderby.stream.error.file={os.devnull}",
}
# On tables of a test's size, generating code and planning again take longer than running.
SMALL_DATA = {
    "spark.master": "local[1]",
    "spark.driver.memory": "3g",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    " -XX:ReservedCodeCacheSize=256m -Xms1g -Xss16m",
    "spark.sql.shuffle.partitions": "1",
    "spark.default.parallelism": "1",
    "spark.sql.subexpressionElimination.enabled": "false",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.ui.explainMode": "simple",
    "spark.sql.maxPlanStringLength": "1024",
    "spark.sql.sources.parallelPartitionDiscovery.threshold": "10000",
    "spark.shuffle.compress": "false",
    "spark.broadcast.compress": "false",
    "spark.buffer.pageSize": "256k",
}
# Databricks runs in ANSI mode, which fails where dbt-spark's mode gives a null or a wrong number.
FOR_TESTS = SMALL_DATA | {ANSI: "true"} | (TABLE_FORMATS if JARS else {})


class Spark(Engine):
    name = "spark"
    integer_array = "from_json({0}, 'array<bigint>')"
    types = STANDARD_TYPES | {
        "text": "string",
        "double": "double",
        "timestamp": "timestamp_ntz",
        "timestamptz": "timestamp",
        "uuid": "string",
    }

    def __init__(self, settings: Mapping[str, str] = FOR_TESTS) -> None:
        if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
            raise EngineUnavailable(
                "Java is not installed. Install version 17 or 21 "
                "(`apt-get install default-jre-headless`, or `brew install openjdk@17`)."
            )
        from dbt.adapters.spark import session
        from pyspark.sql import SparkSession

        os.environ["SPARK_LOCAL_IP"] = HOST
        self._folder = TemporaryDirectory(prefix="ranking_metrics_spark_")
        self.path = Path(self._folder.name)
        folders = {
            "spark.sql.warehouse.dir": str(self.path / "warehouse"),
            "spark.local.dir": str(self.path / "scratch"),
            "spark.sql.catalog.iceberg.warehouse": str(self.path / "iceberg"),
        }
        self.session = SparkSession.builder.config(
            map={**SETTINGS, **folders, **settings}
        ).getOrCreate()
        # dbt-spark would turn ANSI mode off before each statement. It also writes a seed's null as
        # the text 'None', which ANSI mode refuses to cast.
        wrapper = session.SessionConnectionWrapper
        bind = wrapper._fix_binding
        self._patches = ExitStack()
        self._patches.enter_context(
            mock.patch.object(session.Connection, "cursor", lambda _: session.Cursor())
        )
        self._patches.enter_context(
            mock.patch.object(
                wrapper, "_fix_binding", lambda _, v: "null" if v is None else bind(v)
            )
        )

    def profile(self, schema: str) -> dict[str, Any]:
        return {"type": "spark", "method": "session", "host": HOST, "schema": schema, "threads": 1}

    def execute(self, sql: str) -> None:
        self.session.sql(sql).collect()

    @contextmanager
    def setting(self, name: str, value: str) -> Iterator[None]:
        before = str(self.session.conf.get(name))
        self.session.conf.set(name, value)
        try:
            yield
        finally:
            self.session.conf.set(name, before)

    def drop_schema(self, schema: str) -> None:
        if self.session.catalog.currentCatalog() == "iceberg":  # It ignores `cascade`.
            shutil.rmtree(self.path / "iceberg" / schema)
        else:
            super().drop_schema(schema)

    def close(self) -> None:
        self._patches.close()
        self.session.stop()
        self._folder.cleanup()

    def _fetch(self, sql: str) -> tuple[list[str], Sequence[Sequence[Any]]]:
        frame = self.session.sql(sql)
        # An instant arrives in this machine's time zone, and does not say so.
        instants = [kind == "timestamp" for _, kind in frame.dtypes]
        return frame.columns, [
            [
                value.astimezone(UTC) if is_instant and value else value
                for value, is_instant in zip(row, instants, strict=True)
            ]
            for row in frame.collect()
        ]

    def _create(self, table: str, types: Mapping[str, str], texts: list[list[str | None]]) -> None:
        incoming = self.path / "incoming.parquet"
        arrays = [pyarrow.array(column, pyarrow.string()) for column in texts]
        pyarrow.parquet.write_table(pyarrow.table(arrays, names=list(types)), incoming)
        schema = ", ".join(f"`{name}` string" for name in types)
        casts = [f"cast(`{name}` as {kind}) as `{name}`" for name, kind in types.items()]
        rows = self.session.read.schema(schema).parquet(str(incoming)).selectExpr(*casts)
        rows.write.saveAsTable(table, mode="overwrite")


ENGINE = Spark
