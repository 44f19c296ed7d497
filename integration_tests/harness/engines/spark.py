"""Spark in this process, which dbt shares through its session method. Nothing outlives it."""

import os
import shutil
from collections.abc import Mapping, Sequence
from datetime import UTC
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow
import pyarrow.parquet

from harness.engines import STANDARD_TYPES, Engine, EngineUnavailable

HOST = "127.0.0.1"
SETTINGS = {
    "spark.driver.host": HOST,
    "spark.driver.bindAddress": HOST,
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.log.level": "OFF",
    "spark.sql.catalogImplementation": "in-memory",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.ansi.enabled": "false",  # As dbt-spark sets it.
}
# On tables of a test's size, generating code and planning again take longer than running.
SMALL_DATA = {
    "spark.master": "local[2]",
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

    def __init__(self, settings: Mapping[str, str] = SMALL_DATA) -> None:
        if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
            raise EngineUnavailable(
                "Java is not installed. Install version 17 or 21 "
                "(`apt-get install default-jre-headless`, or `brew install openjdk@17`)."
            )
        from pyspark.sql import SparkSession

        os.environ["SPARK_LOCAL_IP"] = HOST
        self._folder = TemporaryDirectory(prefix="ranking_metrics_spark_")
        self.path = Path(self._folder.name)
        folders = {
            "spark.sql.warehouse.dir": str(self.path / "warehouse"),
            "spark.local.dir": str(self.path / "scratch"),
        }
        self.session = SparkSession.builder.config(
            map={**SETTINGS, **folders, **settings}
        ).getOrCreate()

    def profile(self, schema: str) -> dict[str, Any]:
        return {"type": "spark", "method": "session", "host": HOST, "schema": schema, "threads": 1}

    def execute(self, sql: str) -> None:
        self.session.sql(sql).collect()

    def close(self) -> None:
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
