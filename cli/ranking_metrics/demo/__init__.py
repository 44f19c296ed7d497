"""`ranking-metrics demo`: builds the example project, prints its results and writes its report."""

import shutil
from pathlib import Path

import yaml

from ranking_metrics import DBT_PACKAGE
from ranking_metrics.dbt_run import run_dbt, without_dbt_variables
from ranking_metrics.demo.summary import print_summary
from ranking_metrics.errors import InputError
from ranking_metrics.report import write_report
from ranking_metrics.terminal import say, working

EXAMPLE = DBT_PACKAGE / "integration_tests"
NOTE = "This page shows a generated search log, with faults planted in it."


def demo(project: Path, report: Path) -> None:
    _place_example(project)
    say("Generating a search log and scoring it with dbt on DuckDB...")
    with without_dbt_variables():
        with working("Building") as on_event:
            # In full, so that a second run follows any edit to the example's settings.
            for command in (["deps"], ["build", "--full-refresh"]):
                run_dbt(*command, project_dir=project, profiles_dir=project, on_event=on_event)
        print_summary(project / "example.duckdb")
        with working("Writing the report"):
            write_report(project, project, None, None, report, note=NOTE)
    say(f"The dbt project and its tables are in {project}.")
    say(f"Open the report in a browser: {report.resolve()}")


def _place_example(project: Path) -> None:
    """A folder that already holds the example stays as it is, with any edits."""
    settings = project / "dbt_project.yml"
    if settings.is_file() and b"\nname: search_example" in b"\n" + settings.read_bytes():
        return
    if project.exists() and any(project.iterdir()):
        raise InputError(f"{project} holds other files. Name a new folder with --output.")
    for folder in ("models", "macros"):
        shutil.copytree(EXAMPLE / folder, project / folder)
    packages = {"packages": [{"local": str(DBT_PACKAGE)}]}
    (project / "packages.yml").write_text(yaml.safe_dump(packages), encoding="utf-8")
    for file in ("profiles.yml", "dbt_project.yml"):
        shutil.copyfile(EXAMPLE / file, project / file)
