"""A throw-away dbt project, whose models call the package's macros on the loaded tables."""

import dataclasses
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import date
from pathlib import Path
from typing import Any

import yaml
from platformdirs import user_cache_path

from ranking_metrics import DBT_PACKAGE
from ranking_metrics.dbt_run import run_dbt
from ranking_metrics.errors import InputError
from ranking_metrics.evaluation.scoring.plan import STATISTICS_OPTIONS, Plan
from ranking_metrics.terminal import working

DATABASE = "files.duckdb"

# Parsing macros is most of a run's time, so the project gets only the layers that it calls.
LAYERS = [
    "sql",
    "dialect",
    "statistics",
    "catalog",
    "scoring",
    "analysis/rollups",
    "analysis/labels",
]
FOR_THE_ANSWER = [f"macros/{layer}" for layer in LAYERS]
FOR_THE_REPORT = ["macros", "models", "tests/generic"]

SCORES = """{{ ranking_metrics.query_metrics(
    source('files', 'results'),
    metrics=plan.metrics,
    columns=plan.columns,
    judgments=source('files', 'LABELS') if plan.COLUMNS else none,
    judgment_columns=plan.COLUMNS,
    segments=plan.segments,
    **plan.options
) }}"""
CORRECTED = """{{ ranking_metrics.corrected(
    ref('scores'), ref('trusted_scores'), baseline=BASELINE,
    metrics=plan.metrics, group_by=group_by, confidence=plan.statistics.get('confidence', 0.95)
) }}"""
TABLES = {
    "summary": """{{ ranking_metrics.summarize(
        ref('scores'), metrics=plan.metrics, group_by=group_by, **plan.statistics
    ) }}""",
    "comparison": """{{ ranking_metrics.compare(
        ref('scores'), baseline=plan.baseline, design=plan.design,
        metrics=plan.metrics, group_by=group_by, **plan.statistics
    ) }}""",
    "corrected_summary": CORRECTED.replace("BASELINE", "none"),
    "corrected_comparison": CORRECTED.replace("BASELINE", "plan.baseline"),
}


def build(folder: Path, plan: Plan, report_days: tuple[date, date] | None) -> None:
    """Adds `scores` to the folder's DATABASE, and the plan's tables as `summary_0`, `_1` and so on.

    With `report_days` it also builds the package's own models, which the report reads.
    """
    _write_project(folder, plan, report_days)
    # The report's vars differ from call to call, so no parse can serve it twice.
    parse = nullcontext() if report_days else _kept_parse(folder)
    try:
        with working("Scoring with dbt") as on_event, parse:
            run_dbt(
                "run", "--no-write-json", project_dir=folder, profiles_dir=folder, on_event=on_event
            )
    except InputError as error:
        raise InputError(_in_our_terms(str(error))) from None


@contextmanager
def _kept_parse(folder: Path) -> Iterator[None]:
    """Carries dbt's parse from one call to the next. dbt checks it against every file."""
    own = folder / "target/partial_parse.msgpack"
    kept = user_cache_path("ranking-metrics") / own.name
    own.parent.mkdir()
    with suppress(OSError):
        shutil.copyfile(kept, own)
    yield
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(own, kept)


def _write_project(folder: Path, plan: Plan, report_days: tuple[date, date] | None) -> None:
    package = folder / "dbt_packages/ranking_metrics"
    for part in FOR_THE_REPORT if report_days else FOR_THE_ANSWER:
        shutil.copytree(DBT_PACKAGE / part, package / part)
    shutil.copy(DBT_PACKAGE / "dbt_project.yml", package)
    (folder / "models").mkdir()

    target = {"type": "duckdb", "path": DATABASE, "threads": 1}
    target["settings"] = {"enable_progress_bar": False}
    tables = [{"name": name} for name in ("results", "judgments", "trusted")]
    for name, content in {
        "profiles.yml": {"evaluate": {"target": "files", "outputs": {"files": target}}},
        "packages.yml": {"packages": [{"local": "dbt_packages/ranking_metrics"}]},
        "dbt_project.yml": {
            "name": "evaluate",
            "profile": "evaluate",
            "models": {"evaluate": {"+materialized": "table"}},
            "vars": _package_vars(plan, *report_days) if report_days else {},
        },
        "models/files.yml": {"sources": [{"name": "files", "schema": "main", "tables": tables}]},
    }.items():
        (folder / name).write_text(yaml.safe_dump(content, sort_keys=False), encoding="utf-8")

    models = {
        "scores": SCORES.replace("LABELS", "judgments").replace("COLUMNS", "judgment_columns")
    }
    if plan.trusted_columns:
        models["trusted_scores"] = SCORES.replace("LABELS", "trusted").replace(
            "COLUMNS", "trusted_columns"
        )
    for index in range(len(plan.segments) + 1):
        group_by = f"[(plan.segments | list)[{index - 1}] | tojson]" if index else "[]"
        for table in plan.tables:
            models[f"{table}_{index}"] = "{% set group_by = " + group_by + " %}\n" + TABLES[table]
    # As a literal and not a var, whose every change would make dbt parse all macros again.
    preamble = f"{{% set plan = {dataclasses.asdict(plan)!a} %}}\n"
    for name, sql in models.items():
        (folder / f"models/{name}.sql").write_text(preamble + sql, encoding="utf-8")


def _package_vars(plan: Plan, first: date, last: date) -> dict[str, Any]:
    """The same plan for the package's models, with a window that holds every day."""
    # Each text is a Jinja literal, so that rendering it gives the text back.
    texts = plan.options | plan.statistics | {"baseline": plan.baseline, "design": plan.design}
    settings = {name: f"{{{{ {text!r} }}}}" for name, text in texts.items() if text is not None} | {
        "results": "{{ source('files', 'results') }}",
        "judgments": "{{ source('files', 'judgments') }}" if plan.judgment_columns else None,
        "columns": {"query_date": f"date '{last}'"} | plan.columns,
        "judgment_columns": plan.judgment_columns,
        "metrics": plan.metrics,
        "segments": plan.segments,
        "window_end": str(last),
        "window_days": (last - first).days + 1,
    }
    return {f"ranking_metrics__{name}": value for name, value in settings.items()}


def _in_our_terms(message: str) -> str:
    if message.startswith("unknown option"):
        return f"{message} For the statistics: {', '.join(STATISTICS_OPTIONS)}, design."
    if "segment name" in message or "segment's name" in message:
        return f"{message.partition('. ')[0]}. Give it another, as in --segments='day=query_date'."
    return message
