"""What the package adds to a user's `dbt parse`, beside what its newest release added."""

import resource
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from benchmark.arena import heading, verdict
from benchmark.models import VARS
from harness.project import Project
from harness.releases import RELEASES, unpack

ROUNDS = 3
SETTINGS = {"installed": {}, "every model on": VARS}


def added_time(project: Project, _: float) -> None:
    heading("CPU seconds that the package adds to dbt parse: in full, and from its saved state")
    release = RELEASES[-1]
    unpack(release.commit, project.path / "release")
    versions = {str(release): project.path / "release", "now": project.path / "now"}
    installed = project.path / "dbt_packages/ranking_metrics"
    installed.rename(versions["now"])
    # dbt prepares its checks of models and tests on first use, which any real project pays for.
    project.write("models/own.sql", "select 1 as id")
    column = {"name": "id", "data_tests": ["not_null"]}
    project.write("models/own.yml", {"models": [{"name": "own", "columns": [column]}]})
    project.engine.release()

    times = defaultdict(list)
    for _ in range(ROUNDS):
        project.write("packages.yml", {"packages": []})
        times["without"].append(parse(project))
        project.write("packages.yml", {"packages": [{"local": str(installed)}]})
        for version, folder in versions.items():
            installed.symlink_to(folder)
            for name, settings in SETTINGS.items():
                project.set_vars(settings)
                times[f"{version} {name}"].append(parse(project))
            installed.unlink()

    for kind in ["full", "partial"]:
        best = {name: min(each[kind] for each in rounds) for name, rounds in times.items()}
        print(f"  {kind + ', without the package':<32}{best['without']:6.2f} s")
        for name in SETTINGS:
            then, now = (best[f"{version} {name}"] - best["without"] for version in versions)
            ratio = f", so {now / then:.2f}x{verdict(now <= 0.75 * then, '0.75x')}"
            beside = f", {release} {then:+.2f} s" + (ratio if kind == "full" else "")
            print(f"  {kind + ', ' + name:<32}{now:+6.2f} s{beside}")


def parse(project: Project) -> dict[str, float]:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    seconds, dbt = {}, Path(sys.executable).with_name("dbt")
    for kind, flag in {"full": "--no-partial-parse", "partial": "--partial-parse"}.items():
        before = used()
        subprocess.run([dbt, "parse", "--quiet", flag], cwd=project.path, check=True)
        seconds[kind] = used() - before
    return seconds
