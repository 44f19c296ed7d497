"""The command line of `evaluate`, and its way to Settings."""

import re
from pathlib import Path
from typing import Any

import click

from ranking_metrics.errors import InputError
from ranking_metrics.evaluation.reading.inputs import PREFIXES, Input, option_name
from ranking_metrics.evaluation.reading.sources import find_sources
from ranking_metrics.evaluation.settings import Settings, grades, items, pairs, segments
from ranking_metrics.evaluation.showing.saving import FILE_FORMATS


def _option(name: str, metavar: str | None, help: str, **more: Any) -> click.Option:
    return click.Option([name], metavar=metavar, help=help, **more)


def _choice(*words: str) -> click.Choice[str]:
    return click.Choice(words, case_sensitive=False)


# Each input has its own of these: --columns, --judgment-columns, --trusted-columns.
READING: dict[str, dict[str, Any]] = {
    "columns": {
        "metavar": "ROLE=COLUMN,...",
        "multiple": True,
        "help": "Which column, or SQL over the columns, plays a role, where the header is unclear.",
    },
    "format": {
        "type": _choice("trec", "csv", "tsv", "parquet", "json", "xlsx"),
        "help": "The kind of file, where its name misleads.",
    },
    "encoding": {"metavar": "NAME", "help": "Such as utf-16 or cp1252.  [default: utf-8]"},
    "decimal": {"type": _choice("point", "comma"), "help": "The decimal mark, if it is unclear."},
    "sheet": {"metavar": "NAME", "help": "The sheet to read, in a workbook with several tables."},
}
PARAMETERS: list[click.Parameter] = [
    click.Argument(["results"], nargs=-1, required=True),
    _option("--judgments", "FILE", "The labels, unless the results hold them.", multiple=True),
    _option("--baseline", "NAME", "The ranker to compare the others with.  [default: the first]"),
    _option("--metrics", "NAME,...", "Such as ndcg@10,map,recall@100.", multiple=True),
    _option("--segments", "COLUMN,...", "Columns to break the means down by.", multiple=True),
    _option("--grades", "WORD=GRADE,...", "Grades for labels that are words.", multiple=True),
    _option("--options", "NAME=VALUE,...", "Such as min_grade=2 or confidence=0.9.", multiple=True),
    _option(
        "--trusted-judgments",
        "FILE",
        "Better labels for a random part of the queries, to correct the means with.",
        multiple=True,
    ),
    _option(
        "--format",
        None,
        "How to print the answer.  [default: text]",
        type=_choice("text", "json", "csv", "markdown"),
        default="text",
    ),
    _option(
        "--output",
        "DIR",
        "A folder for an HTML report, and the tables as CSV.",
        type=click.Path(file_okay=False, path_type=Path),
    ),
    _option(
        "--scores",
        "FILE",
        "A .csv, .tsv or .parquet file for the scores of each list.",
        type=click.Path(dir_okay=False, path_type=Path),
    ),
    _option("--fail-if-worse", None, "Exit with 1 if a ranker is worse.", is_flag=True),
    *(
        click.Option([option_name(table, name), f"{table}_{name}"], hidden=bool(prefix), **details)
        for table, prefix in PREFIXES.items()
        for name, details in READING.items()
    ),
]
FILES = {"results": "results", "judgments": "judgments", "trusted": "trusted_judgments"}


def to_settings(given: dict[str, Any]) -> Settings:
    """From the values of PARAMETERS, by name."""
    results = _input(given, "results")
    assert results is not None
    settings = Settings(
        results=results,
        judgments=_input(given, "judgments"),
        trusted=_input(given, "trusted"),
        baseline=given["baseline"],
        metrics=re.findall(r"[^,\s]+", ",".join(given["metrics"])),
        segments=segments(given["segments"]),
        options=pairs("--options", items(given["options"])),
        format=given["format"],
        output=given["output"] and given["output"].expanduser(),
        scores=given["scores"] and given["scores"].expanduser(),
        fail_if_worse=given["fail_if_worse"],
    )
    for name in settings.options.keys() & {*given, "columns", "encoding", "decimal"}:
        raise InputError(f"--options holds {name}, an option of its own: write --{name}=.")
    if settings.trusted and not settings.judgments:
        raise InputError("--trusted-judgments corrects the labels of --judgments. Give both.")
    if file := settings.scores:
        if file.suffix.lower() not in FILE_FORMATS:
            raise InputError(f"--scores is '{file}', but must be a {', '.join(FILE_FORMATS)} file.")
        if not file.parent.is_dir():
            raise InputError(f"--scores: the folder {file.parent} does not exist.")
    return settings


def _input(given: dict[str, Any], table: str) -> Input | None:
    typed, option = given[FILES[table]], "--" + FILES[table].replace("_", "-")
    reading = {name: given[f"{table}_{name}"] for name in READING}
    if not typed:
        for name in filter(reading.get, reading):
            raise InputError(
                f"{option_name(table, name)} is set, but {option} is not. Name a file."
            )
        return None
    if not all(each.strip() for each in typed):
        raise InputError(f"{option if PREFIXES[table] else 'RESULTS'} is empty. Name a file.")
    return Input(
        table=table,
        sources=find_sources(typed, table),
        columns=pairs(option_name(table, "columns"), items(reading["columns"])),
        format=reading["format"],
        encoding=reading["encoding"] or "utf-8",
        decimal=reading["decimal"],
        sheet=reading["sheet"],
        grades=grades(given["grades"]),
    )
