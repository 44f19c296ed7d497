"""A large report: its time beside a release's, its size, and how soon its page can be used."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

from benchmark import logs
from benchmark.arena import generate, heading, slower, verdict
from benchmark.command import OURS
from benchmark.models import PREFIX, VARS
from benchmark.peers import best_of
from harness.browser import chromium
from harness.engines.duckdb import DuckDB
from harness.project import Project
from harness.releases import unpack
from harness.reports import report_contents

RELEASE, PACKAGE = "d8d03be", "dbt_packages/ranking_metrics"
RANKERS, SHELVES, LISTS_A_CELL, KEYS = 5, 50, 3, 3000
PAINTED = "new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))"


def year(project: Project, scale: float) -> None:
    n_days = max(int(365 * scale), 3)
    heading(f"The report of {n_days} days, {RANKERS} rankers and {SHELVES} segment values")
    build(project, n_days)
    file = project.path / "report.html"
    with released(project):
        before = write(project, file)
    print(f"  {f'written by {RELEASE} in':<24}{before:6.1f} s, {file.stat().st_size / 1e6:.1f} MB")
    seconds = write(project, file)
    print(f"  {'written in':<24}{seconds:6.1f} s, {slower(seconds, before, 0.33)}")
    size = file.stat().st_size / 1e6
    print(f"  {'size':<24}{size:6.1f} MB{verdict(size < 8, 'under 8 MB')}")
    print(f"  {'rows kept where cut':<24}{report_contents(file)['about']['cut']}")

    with chromium() as browser:
        page = browser.new_page()
        opened, _ = best_of(partial(load, page, file))
        print(f"  {'drawn after':<24}{opened:6.2f} s{verdict(opened < 2, 'under 2 s')}")
        redrawn, _ = best_of(partial(next_segment, page))
        print(f"  {'another segment after':<24}{redrawn:6.2f} s, {redrawn / opened:.0%} of that")


@contextmanager
def released(project: Project) -> Iterator[None]:
    """Meanwhile the project has the release's package and command, and its own tables."""
    package, aside = project.path / PACKAGE, project.path / "set_aside"
    package.rename(aside)
    unpack(RELEASE, package)
    yield
    shutil.rmtree(package)
    aside.rename(package)


def write(project: Project, file: Path) -> float:
    """The seconds of the whole command, once dbt has parsed the project."""
    assert isinstance(project.engine, DuckDB)
    project.engine.release()
    here = [f"--project-dir={project.path}", f"--profiles-dir={project.path}"]
    environment = os.environ | {"PYTHONPATH": str(project.path / PACKAGE / "cli")}
    run = partial(subprocess.run, env=environment, check=True, stdout=subprocess.DEVNULL)
    run([sys.executable, "-c", "from dbt.cli.main import cli; cli()", "parse", *here])
    started = time.perf_counter()
    run([*OURS, "report", f"--output={file}", *here])
    return time.perf_counter() - started


def build(project: Project, n_days: int) -> None:
    """Every ranker has lists on every shelf and day, so that `daily` has all its rows."""
    lists_a_day = RANKERS * SHELVES * LISTS_A_CELL
    columns = f""",
        date '2024-01-01' + (query_id // {lists_a_day})::integer as query_date,
        'ranker ' || query_id % {RANKERS} as ranker,
        'shelf ' || query_id // {RANKERS} % {SHELVES} as shelf
    """
    key = logs.draw("query_id", 6, KEYS)
    generate(project, "results", logs.shown_for_keys(n_days * lists_a_day, key, columns))
    generate(project, "judgments", logs.judgments(KEYS))
    project.set_vars(VARS | {PREFIX + "segments": ["shelf"], PREFIX + "baseline": "ranker 0"})
    project.dbt("run").check()


def load(page: Page, file: Path) -> None:
    page.goto(file.as_uri())
    page.locator("#trend canvas").wait_for()
    page.evaluate(PAINTED)


def next_segment(page: Page) -> None:
    page.locator("#controls").get_by_label("Segment").press("ArrowDown")
    page.evaluate(PAINTED)
