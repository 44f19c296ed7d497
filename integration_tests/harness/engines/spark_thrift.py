"""Spark with its Thrift server on loopback, through which dbt connects as it does to a cluster."""

import socket
import time
from collections.abc import Sequence
from typing import Any

from harness.engines import free_port
from harness.engines.spark import HOST, JARS, SMALL_DATA, TABLE_FORMATS, Spark

PATIENCE = 120  # seconds


class SparkThrift(Spark):
    def __init__(self) -> None:
        self.port = free_port(HOST)
        server = {
            "spark.hadoop.hive.server2.thrift.bind.host": HOST,
            "spark.hadoop.hive.server2.thrift.port": str(self.port),
            "spark.hadoop.hive.server2.enable.doAs": "false",
            "spark.hadoop.hive.server2.logging.operation.enabled": "false",
            # The server's threads do not find all of Delta's classes through spark.jars.
            "spark.driver.extraClassPath": ":".join(map(str, JARS)),
        }
        super().__init__(SMALL_DATA | TABLE_FORMATS | server)
        java: Any = self.session._jvm
        java.System.setProperty("derby.stream.error.file", str(self.path / "derby.log"))
        thrift = java.org.apache.spark.sql.hive.thriftserver.HiveThriftServer2
        self._server = thrift.startWithContext(self.session._jsparkSession.sqlContext())
        deadline = time.monotonic() + PATIENCE
        while not self._is_listening():
            assert time.monotonic() < deadline, "the Thrift server did not start"
            time.sleep(0.2)

    def _is_listening(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.port)) == 0

    def profile(self, schema: str) -> dict[str, Any]:
        return super().profile(schema) | {"method": "thrift", "port": self.port}

    def close(self) -> None:
        self._server.stop()
        super().close()

    def _fetch(self, sql: str) -> tuple[list[str], Sequence[Sequence[Any]]]:
        # A session remembers a table's files, and dbt has written in sessions of its own.
        self.session._jsparkSession.sessionState().catalog().invalidateAllCachedTables()
        return super()._fetch(sql)


ENGINE = SparkThrift
