"""`ranking-metrics demo`: builds the example project, prints its results and writes its report."""

import shutil
from pathlib import Path

import duckdb
import jinja2
import yaml

from ranking_metrics.demo.summary import print_summary
from ranking_metrics.errors import InputError, cause
from ranking_metrics.rendering.macros import DBT_PACKAGE
from ranking_metrics.rendering.project import Project
from ranking_metrics.report import write_page
from ranking_metrics.report.tables import select_tables
from ranking_metrics.terminal import working

EXAMPLE = DBT_PACKAGE / "integration_tests"
DATABASE = "example.duckdb"
NOTE = "This page shows a generated search log, with faults planted in it."


def demo(folder: Path, report: Path) -> None:
    _place_example(folder)
    try:
        with duckdb.connect(folder / DATABASE) as db:
            db.execute("set enable_progress_bar = false")
            with working("Generating a search log and scoring it"):
                settings = yaml.safe_load((folder / "dbt_project.yml").read_bytes())
                project = Project(db, settings["name"], settings.get("vars") or {}, folder)
                for model in project.models:
                    project.ref(model)
                write_page(select_tables(project), report, note=NOTE)
            print_summary(db)
    except (duckdb.Error, jinja2.TemplateError, yaml.YAMLError) as error:
        raise InputError(
            f"The example in {folder} cannot be built: {cause(error)}. If you have edited it, "
            "build it with dbt itself, or name a new folder with --output."
        ) from error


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
