import os
import shutil
import subprocess
import sys
from math import log2
from types import SimpleNamespace

import duckdb
import pytest

from harness import REPO

EXAMPLE = ["dbt_project.yml", "packages.yml", "profiles.yml", "models", "macros"]


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """`make demo`, in a copy of the checkout. Its tests share the xdist group `demo`."""
    checkout = tmp_path_factory.mktemp("a checkout")
    project = checkout / "integration_tests"
    project.mkdir()
    for name in ["Makefile", "dbt_project.yml", "macros", "models", "seeds", "tests"]:
        (checkout / name).symlink_to(REPO / name)
    (project / "demo.py").symlink_to(REPO / "integration_tests/demo.py")
    for name in EXAMPLE:
        original = REPO / "integration_tests" / name
        (shutil.copytree if original.is_dir() else shutil.copy)(original, project / name)

    # A dbt user's own settings must not lead the demo away from its DuckDB file.
    elsewhere = {"DBT_PROFILES_DIR": str(checkout / "elsewhere"), "DBT_TARGET": "production"}
    # Nothing is installed: `true` stands in for uv, and this environment for .venv.
    done = subprocess.run(
        ["make", "--silent", "demo", f"UV={shutil.which('true')}", f"BIN={sys.prefix}/bin"],
        cwd=checkout,
        env=os.environ | elsewhere | {"COLUMNS": "80"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr

    def query(sql):
        with duckdb.connect(project / "example.duckdb", read_only=True) as tables:
            return tables.execute(sql).fetchall()

    return SimpleNamespace(project=project, output=done.stdout, query=query)


@pytest.fixture(scope="session")
def searches(demo):
    """Each judged search of the raw log, with its metrics worked out here."""

    def dcg(grades):
        return sum(grade / log2(rank + 1) for rank, grade in enumerate(grades[:10], 1))

    labels = {}
    for text, sku, grade in demo.query("select query_text, sku, grade from judgments"):
        labels.setdefault(text, {})[sku] = grade
    found = []
    for day, ranker, device, text, shown in demo.query(
        "select searched_at::date, ranker, device, query_text, list(sku order by slot)"
        " from search_results group by search_id, 1, 2, 3, 4"
    ):
        if text not in labels:
            continue
        grades = [labels[text].get(sku, 0) for sku in shown]
        best = sorted(filter(None, labels[text].values()), reverse=True)
        hits = [rank for rank, grade in enumerate(grades, 1) if grade]
        found.append(
            SimpleNamespace(
                day=day,
                ranker=ranker,
                device=device,
                ndcg=dcg(grades) / dcg(best) if hits else 0,
                ap=sum(n / rank for n, rank in enumerate(hits, 1)) / len(best) if hits else 0,
                rr=1 / hits[0] if hits else 0,
            )
        )
    return found
