"""The commands, and their exit statuses."""

import gc
import io
import sys
from pathlib import Path
from typing import Any

import click

from ranking_metrics import GateFailed, InputError, evaluate
from ranking_metrics.evaluation import arguments
from ranking_metrics.evaluation.settings import REPORT
from ranking_metrics.report import write_report
from ranking_metrics.terminal import printable, working

GATE_FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
PROJECT_DIR = click.option(
    "--project-dir",
    type=FOLDER,
    default=".",
    envvar="DBT_PROJECT_DIR",
    help="Your dbt project.  [default: .]",
)


def say(text: str, aside: bool = False) -> None:
    """Prints a line, to standard error if it is an `aside`."""
    click.echo(printable(text), err=aside)


class Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        # Jinja and dbt make many objects and keep them. Searching them for garbage wastes time.
        gc.set_threshold(200_000)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(context)
        except BrokenPipeError:
            raise  # As under `| head`. Click ends quietly.
        except (InputError, OSError) as error:
            say(str(error), aside=True)
            context.exit(BAD_INPUT)
        except KeyboardInterrupt:
            context.exit(INTERRUPTED)


@click.group(
    cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="ranking-metrics")
def main() -> None:
    """Measure the quality of search, recommendations and retrieval.

    The exit status is 0 when done, 1 if a gate failed and 2 for bad input.
    """


@main.command("evaluate", params=arguments.PARAMETERS, short_help="Score files of results.")
def evaluate_command(**given: Any) -> None:
    """Score files of results against judgments, and name the best ranker.

    \b
      ranking-metrics evaluate bm25.txt dense.txt --judgments qrels.txt --output report

    It reads TREC, MS MARCO, ColBERT and BEIR files, CSV, TSV, Parquet, xlsx, JSON and JSON Lines.
    The last five options below are for the results. The other files have their own, such as
    --judgment-columns, --judgment-format, --trusted-columns and --document-columns.
    """
    try:
        evaluation, failures = evaluate(**arguments.to_keywords(given)), ""
    except GateFailed as failed:
        evaluation, failures = failed.evaluation, str(failed)
    answer, remarks = evaluation.printed()
    click.echo(answer)
    # Standard output holds nothing but the format that was asked for.
    scores, output = given["scores"], given["output"]
    for remark in [
        remarks,
        scores and f"\nThe scores of each list are in {scores}.",
        output and f"\nOpen {output / REPORT} in a browser. The tables are beside it.",
    ]:
        if remark:
            say(remark, aside=given["format"] != "text")
    if failures:
        say(f"\n{failures}", aside=True)
        sys.exit(GATE_FAILED)


@main.command("report")
@PROJECT_DIR
@click.option(
    "--profiles-dir",
    type=FOLDER,
    help="Where profiles.yml is.  [default: the project, else ~/.dbt]",
)
@click.option("--target", metavar="NAME", help="The profile's target that holds the tables.")
@click.option("--surface", metavar="NAME", help="A further surface, in place of the first.")
@click.option("--output", type=FILE, default="report.html", show_default=True, help="The page.")
@click.option(
    "--queries/--no-queries",
    default=True,
    help="Show query text and result lists, or leave them out.",
)
def report_command(
    project_dir: Path,
    profiles_dir: Path | None,
    target: str | None,
    surface: str | None,
    output: Path,
    queries: bool,
) -> None:
    """Write one HTML page from the tables that your dbt project has built."""
    with working("Reading the tables"):
        write_report(project_dir, profiles_dir, target, surface, output, queries)
    say(f"Open the report in a browser: {output.resolve()}")


@main.command("surface", short_help="Add a further surface to your dbt project.")
@click.argument("name")
@PROJECT_DIR
def surface_command(name: str, project_dir: Path) -> None:
    """Write the models and data tests of the surface NAME, such as recs.

    It writes only those that the project lacks, and never changes a file.
    """
    from ranking_metrics.surface import add_surface  # Its imports would slow the other commands.

    add_surface(name, project_dir)


@main.command("demo")
@click.option(
    "--output",
    type=FOLDER,
    default="ranking_metrics_demo",
    show_default=True,
    help="A folder for the example project and its tables.",
)
@click.option("--report", type=FILE, help="The page.  [default: report.html in that folder]")
def demo_command(output: Path, report: Path | None) -> None:
    """Build an example project on generated data, and write its report."""
    from ranking_metrics.demo import demo  # Its imports would slow the other commands.

    page = report or output / REPORT
    demo(output, page)
    say(f"The dbt project and its tables are in {output}.")
    say(f"Open the report in a browser: {page.resolve()}")
