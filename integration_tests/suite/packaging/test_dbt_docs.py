"""What a user finds of the package in `dbt docs`."""

import pytest

from harness.releases import is_public


@pytest.mark.only_on("duckdb")
def test_the_public_macros_are_the_described_ones(project):
    ours = [m for m in project.manifest.macros.values() if m.package_name == "ranking_metrics"]
    public = {macro.name for macro in ours if is_public(macro.name)}
    assert {"query_metrics", "test_no_regression"} <= public
    assert public == {macro.name for macro in ours if macro.description}
