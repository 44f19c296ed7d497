"""What a user finds of the package in `dbt docs`."""

import pytest

import private_macros


def test_the_list_of_private_macros_is_current():
    is_current = private_macros.FILE.read_text(encoding="utf-8") == private_macros.listing()
    assert is_current, f"run `{private_macros.COMMAND}`"


@pytest.mark.only_on("duckdb")
def test_the_macros_that_are_shown_are_the_described_ones(project):
    ours = [m for m in project.manifest.macros.values() if m.package_name == "ranking_metrics"]
    shown = {macro.name for macro in ours if macro.docs.show}
    assert {"query_metrics", "test_no_regression"} <= shown
    assert shown == {macro.name for macro in ours if macro.description}
