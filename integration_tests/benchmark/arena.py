"""Runs contenders one at a time, watches their memory, and prints how they compare."""

import os
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import replace
from multiprocessing import get_context
from typing import Any, TypeVar

import numpy as np
import psutil
import psycopg2

from benchmark import peers
from benchmark.peers import Timed
from harness.engines.duckdb import DuckDB
from harness.engines.postgres import Postgres
from harness.project import Project
from harness.releases import unpack

Result = TypeVar("Result")
POSTGRES_SETTINGS = {"jit": "on"}  # The default, which the suite's server turns off.


def watch(
    pid: int, pool: Executor, work: Callable[..., Result], *arguments: Any
) -> tuple[Result, int]:
    """What `work` returns, and the most memory that a process held meanwhile."""
    process, future, peak = psutil.Process(pid), pool.submit(work, *arguments), 0
    while not future.done():
        peak = max(peak, process.memory_info().rss)
        wait([future], timeout=0.02)
    return future.result(), peak


def in_own_process(project: Project, work: Callable[..., Timed], *arguments: Any) -> Timed:
    """`work` is given the path of the project's DuckDB file first."""
    assert isinstance(project.engine, DuckDB)
    project.engine.release()
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        pid = pool.submit(os.getpid).result()
        timed, peak = watch(pid, pool, work, str(project.engine.path), *arguments)
    return replace(timed, peak_bytes=peak)


def time_select(
    project: Project, select: str, read_back: str = "ap_at_10 from {} order by query_id"
) -> Timed:
    if not isinstance(project.engine, Postgres):
        return in_own_process(project, peers.on_duckdb, select, read_back)
    with closing(psycopg2.connect(**project.engine.login)) as connection:
        cursor, pid = connection.cursor(), connection.get_backend_pid()
        with ThreadPoolExecutor(1) as pool:
            timed, peak = watch(pid, pool, peers.write_table, cursor, select, read_back)
    return replace(timed, peak_bytes=peak)


def install(project: Project, commit: str) -> None:
    """Puts an earlier commit of the package in place of the checkout."""
    package = project.path / "dbt_packages/ranking_metrics"
    package.unlink()
    unpack(commit, package)


def generate(project: Project, name: str, select: str) -> str:
    table = project.table(name)
    if isinstance(project.engine, DuckDB):
        project.engine.execute("set enable_progress_bar = false")
    project.engine.execute(f"drop table if exists {table} cascade")
    project.engine.execute(f"create table {table} as {select}")
    project.engine.execute(f"vacuum analyze {table}")
    return table


def check_agreement(ours: Timed, theirs: Timed, tolerance: float = 1e-9) -> None:
    if not ours.values.any():
        raise AssertionError("Every value is 0, so agreement would show nothing.")
    np.testing.assert_allclose(ours.values, theirs.values, rtol=0, atol=tolerance)


def heading(text: str) -> None:
    print(f"\n{text}", flush=True)


def report(name: str, timed: Timed, remark: str = "") -> None:
    memory = f"{timed.peak_bytes / 1e6:6,.0f} MB" if timed.peak_bytes else " " * 9
    print(f"  {name:<36}{timed.seconds:8.2f} s {memory}  {remark}".rstrip(), flush=True)


def faster(ours: float, theirs: float, target: float | None = None) -> str:
    ratio = theirs / ours
    return f"we are {ratio:.1f}x faster" + (
        verdict(ratio >= target, f"{target}x") if target else ""
    )


def slower(ours: float, theirs: float, limit: float | None = None) -> str:
    ratio = ours / theirs
    return f"{ratio:.2f}x the time" + (
        verdict(ratio <= limit, f"at most {limit}x") if limit else ""
    )


def verdict(is_met: bool, target: str) -> str:
    return f" (target {target}: {'met' if is_met else 'MISSED'})"
