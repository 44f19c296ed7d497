"""Spark with two executors, each a process of its own on this machine."""

import os
from collections.abc import Mapping
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.engines.spark import FOR_TESTS, HIVE_METASTORE, Spark

TWO_EXECUTORS = {
    "spark.master": "local-cluster[2,1,3072]",
    "spark.executor.memory": "3g",
    "spark.scheduler.minRegisteredResourcesRatio": "1",
}
# Two partitions, so that rows do pass from one executor to the other.
ON_SMALL_DATA = (
    FOR_TESTS
    | HIVE_METASTORE
    | {
        "spark.executor.extraJavaOptions": FOR_TESTS["spark.driver.extraJavaOptions"],
        "spark.sql.shuffle.partitions": "2",
        "spark.locality.wait": "0",
    }
)


class SparkCluster(Spark):
    def __init__(self, settings: Mapping[str, str] = ON_SMALL_DATA) -> None:
        # Executors keep their files under SPARK_HOME, so it must not be the installed package.
        self._home = TemporaryDirectory(prefix="ranking_metrics_spark_home_")
        installed = Path(str(distribution("pyspark").locate_file("pyspark")))
        for name in ["bin", "jars", "python"]:
            Path(self._home.name, name).symlink_to(installed / name)
        os.environ.update(SPARK_HOME=self._home.name, SPARK_SCALA_VERSION="2.13")
        super().__init__({**settings, **TWO_EXECUTORS})

    @property
    def n_executors(self) -> int:
        return len(self.session._jsc.sc().statusTracker().getExecutorInfos()) - 1  # the driver

    def close(self) -> None:
        super().close()
        self._home.cleanup()


ENGINE = SparkCluster
