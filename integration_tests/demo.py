"""`make demo`: builds the example project with dbt itself, and shows it as the command does."""

import os
import sys
from pathlib import Path

import duckdb

from ranking_metrics.demo import DATABASE, NOTE
from ranking_metrics.demo.summary import print_summary
from ranking_metrics.report import write_page
from ranking_metrics.report.dbt_run import run_dbt
from ranking_metrics.report.tables import read_tables


def main(project: Path) -> None:
    # DBT_TARGET, DBT_PROFILES_DIR and the like are meant for the user's own project.
    for name in [name for name in os.environ if name.startswith("DBT_")]:
        del os.environ[name]
    print("Generating a search log and scoring it with dbt on DuckDB...")
    # In full, so that a second run follows any edit to the example's settings.
    for command in (["deps"], ["build", "--full-refresh"]):
        run_dbt(*command, project_dir=project, profiles_dir=project)
    with duckdb.connect(project / DATABASE, read_only=True) as tables:
        print_summary(tables)
    page = project.resolve() / "target/dashboard.html"
    write_page(read_tables(project, project, None, None, with_queries=True), page, note=NOTE)
    print(f"Open the report in a browser: {page}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
