"""The steps of `evaluate`: read, score with dbt, print, save."""

import json
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import duckdb

from ranking_metrics.dbt_run import without_dbt_variables
from ranking_metrics.errors import InputError
from ranking_metrics.evaluation.reading import load
from ranking_metrics.evaluation.scoring.plan import Plan, make_plan
from ranking_metrics.evaluation.scoring.project import DATABASE, build
from ranking_metrics.evaluation.settings import Settings
from ranking_metrics.evaluation.showing import answer, layout, text
from ranking_metrics.evaluation.showing.saving import save
from ranking_metrics.report import write_report
from ranking_metrics.terminal import say, working

REPORT, SUMMARY, SCORES = "report.html", "summary.csv", "scores.csv"
ALL_SCORES = "from scores order by all"


def evaluate(settings: Settings) -> list[str]:
    """Returns the reasons why --fail-if-worse fails, if it was given."""
    _refuse_overwriting(settings)
    with TemporaryDirectory(prefix="ranking_metrics_") as folder, without_dbt_variables():
        return _evaluate(settings, Path(folder))


def _evaluate(settings: Settings, scratch: Path) -> list[str]:
    with duckdb.connect(scratch / DATABASE) as db:
        loaded = load(db, settings, scratch)
        plan, notes = make_plan(settings, loaded), loaded.notes
        days = _days(db, plan) if settings.output else None
    # Standard output holds nothing but the format that was asked for.
    aside = settings.format != "text"
    for line in loaded.description:
        say(line, aside)
    if options := plan.options | plan.statistics:
        say("Options    " + ", ".join(f"{name}={value}" for name, value in options.items()), aside)

    build(scratch, plan, days)

    with duckdb.connect(scratch / DATABASE) as db:
        answer.gather(db, plan)
        is_scored = answer.n_scored(db) > 0
        _print_answer(db, settings, plan, notes, is_scored, scratch)
        if settings.scores:
            save(db, ALL_SCORES, settings.scores, scratch)
            say(f"\nThe scores of each list are in {settings.scores}.", aside)
        if not is_scored:
            raise InputError("\nNo list could be scored. The reasons are above.")
        if settings.output:
            settings.output.mkdir(parents=True, exist_ok=True)
            save(db, ALL_SCORES, settings.output / SCORES, scratch)
            save(db, answer.select_flat(plan), settings.output / SUMMARY, scratch)
        failures = answer.gate_failures(db, plan) if settings.fail_if_worse else []
    if settings.output:
        _write_report(scratch, settings.output / REPORT, plan, notes)
        say(f"\nOpen {settings.output / REPORT} in a browser. The tables are beside it.", aside)
    return failures


def _refuse_overwriting(settings: Settings) -> None:
    written = [settings.output / name for name in (SUMMARY, SCORES)] if settings.output else []
    for file in filter(None, [settings.scores, *written]):
        if file.exists() and any(map(file.samefile, settings.files)):
            raise InputError(f"The output would overwrite {file}, which is being read.")


def _days(db: duckdb.DuckDBPyConnection, plan: Plan) -> tuple[date, date]:
    """The package's models need a day for each list, so results without dates get today's."""
    if "query_date" not in plan.columns:
        return date.today(), date.today()
    ((first, last),) = db.execute("select min(query_date), max(query_date) from results").fetchall()
    return first, last


def _print_answer(
    db: duckdb.DuckDBPyConnection,
    settings: Settings,
    plan: Plan,
    notes: list[str],
    is_scored: bool,
    scratch: Path,
) -> None:
    def show(blocks: Iterable[layout.Block], aside: bool = False) -> None:
        lay_out = layout.as_markdown if settings.format == "markdown" else layout.as_text
        for block in blocks:
            say("\n".join(lay_out(block)), aside)

    is_for_programs = settings.format in ("json", "csv")
    if is_scored and settings.format == "json":
        tables = {table: answer.rows(db, table) for table in plan.tables}
        click.echo(json.dumps(tables | {"notes": notes}, indent=2))
    elif is_scored and settings.format == "csv":
        save(db, answer.select_flat(plan), scratch / SUMMARY, scratch)
        click.echo((scratch / SUMMARY).read_bytes(), nl=False)
    elif is_scored:
        show(text.means(db, plan, settings.baseline is not None))
    show([*text.lists(db, plan), *(f"\nNote: {note}" for note in notes)], aside=is_for_programs)


def _write_report(project: Path, file: Path, plan: Plan, notes: list[str]) -> None:
    if plan.trusted_columns:
        uncorrected = "The figures and verdicts on this page ignore the trusted labels."
        notes = [f"{uncorrected} The corrected ones are in {SUMMARY}, and may differ.", *notes]
    undated = "query_date" not in plan.columns
    with working("Writing the report"):
        write_report(project, project, None, None, file, note=" ".join(notes), undated=undated)
