"""Types are known whichever way dbt connects, although each driver has its own names for them."""

import pytest

from harness.jinja import source

pytestmark = pytest.mark.only_on("spark")

FAMILIES = {"integer": "integer", "bigint": "integer", "text": "text", "date": "date"}


def test_types_do_not_depend_on_the_driver(project, monkeypatch):
    from dbt.adapters.spark.connections import SparkConnectionManager

    # As PyHive names them over Thrift: INT_TYPE, BIGINT_TYPE, STRING_TYPE.
    as_thrift = classmethod(lambda _, name: f"{name.upper()}_TYPE")
    monkeypatch.setattr(SparkConnectionManager, "data_type_code_to_name", as_thrift)
    project.load("results", {f"a_{kind}": kind for kind in FAMILIES}, [])
    found = project.render(
        f"{{% for type in ranking_metrics._describe({source('results')}).values() %}}"
        "{{ ranking_metrics._type_family(type) }} {% endfor %}"
    )
    assert found.split() == list(FAMILIES.values())
