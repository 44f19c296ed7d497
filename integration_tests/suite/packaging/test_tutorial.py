"""docs/tutorial.md, followed from top to bottom in an empty folder. It installs the HEAD commit."""

import re
import shlex
from pathlib import Path

import duckdb
import pytest
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner
from scipy.stats import ttest_rel

from harness import REPO
from harness.docs import FENCE
from harness.needs import commit

# By hand, from where each ranker shows the right product.
KEYWORD = [1 / 2, 1 / 3, 1, 1 / 2, 0, 1 / 2, 1 / 3, 1 / 2, 0, 1]
HYBRID = [1, 1, 1, 1, 1, 1, 1, 1, 1 / 2, 1 / 2]


def dbt(command):
    """The lines that a command prints."""
    messages = []
    ran = dbtRunner(callbacks=[lambda event: messages.append(event.info)]).invoke(
        [*shlex.split(command)[1:], "--no-use-colors", "--profiles-dir=."]
    )
    printed = "\n".join(each.msg for each in messages if each.level != "debug")
    assert ran.success, f"{printed}\n{ran.exception}"
    return printed.splitlines()


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    DuckDBConnectionManager.close_all_connections()


def test_each_step_prints_what_the_page_shows(empty_folder):
    page = (REPO / "docs/tutorial.md").read_text(encoding="utf-8")
    page = page.replace("<this repository's URL>", REPO.as_uri())
    page = page.replace("revision: main", f"revision: '{commit()}'")

    # The one `sh` block installs dbt, which is here already.
    for block in FENCE.finditer(page):
        language, code = block.groups()
        if language in ("yaml", "csv", "sql"):
            file = Path(re.search(r"`(\S+)`:\s*\Z", page[: block.start()])[1])
            file.parent.mkdir(exist_ok=True)
            with file.open("a", encoding="utf-8") as opened:
                opened.write(code)
        elif language == "shell":
            printed = dbt(code)
        elif language == "text" and code.startswith("|"):
            assert [line for line in printed if line.startswith("|")] == code.splitlines()
        elif language == "text":
            for line in code.splitlines():
                assert line.removesuffix("...") in "\n".join(printed)

    DuckDBConnectionManager.close_all_connections()
    with duckdb.connect("shop.duckdb") as tables:
        (found,) = tables.execute(
            "select baseline_value, value, p_value, verdict"
            " from ranking_metrics__comparison where segment = 'all'"
        ).fetchall()
    p_value = ttest_rel(HYBRID, KEYWORD).pvalue
    assert found == pytest.approx((sum(KEYWORD) / 10, sum(HYBRID) / 10, p_value, "better"))
