"""Delta as the guide has it for a cluster: over Thrift, where each model has its own session."""

import functools

import pytest

from harness.scheduled.site import Site
from suite.spark.test_formats import check_every_model

pytestmark = pytest.mark.only_on("spark_thrift")


def test_every_model_is_as_on_duckdb(make_project, start_once, tmp_path):
    on_delta = functools.partial(Site, make_project, config={"models": {"+file_format": "delta"}})
    check_every_model(on_delta, "delta", start_once("duckdb"), tmp_path)
