"""What the package adds to a small project's daily `dbt build`, beside its newest release."""

import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

from benchmark import logs
from benchmark.arena import generate, heading, install, slower
from benchmark.models import VARS
from harness.project import Project
from harness.releases import RELEASES

ROUNDS = 3
N_LISTS, N_KEYS, N_DAYS = 3000, 100, 30


def small_project(project: Project, _scale: float) -> None:
    heading(f"Seconds of a daily dbt build over {N_LISTS:,} lists on {project.engine.name}")
    release = RELEASES[-1]
    empty, earlier = (Project(project.engine, project.path / name) for name in ["empty", "earlier"])
    empty.write("packages.yml", {"packages": []})
    (empty.path / "dbt_packages/ranking_metrics").unlink()
    install(earlier, release.commit)
    for each in (earlier, project):
        generate(each, "results", logs.searches(N_LISTS, N_KEYS, N_DAYS))
        generate(each, "judgments", logs.judgments(N_KEYS))
        each.set_vars(VARS)
    projects = {"empty": empty, "then": earlier, "now": project}
    for each in projects.values():
        each.write("models/own.sql", "select 1 as id")
    project.engine.release()

    times = defaultdict(list)
    for _ in range(1 + ROUNDS):  # The first build parses the project and scores every day.
        for name, each in projects.items():
            times[name].append(build(each))
    without, then, now = (min(seconds[1:]) for seconds in times.values())
    print(f"  {'without the package':<22}{without:6.2f} s")
    print(f"  {release!s:<22}{then - without:+6.2f} s")
    print(f"  {'now':<22}{now - without:+6.2f} s  {slower(now - without, then - without, 0.5)}")
    empty.close()
    earlier.close()


def build(project: Project) -> float:
    """In a process of its own, as a scheduler runs it, so that dbt compiles the macros again."""
    start, dbt = time.perf_counter(), Path(sys.executable).with_name("dbt")
    subprocess.run([dbt, "build", "--quiet"], cwd=project.path, check=True)
    return time.perf_counter() - start
