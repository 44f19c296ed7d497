"""The keywords of `evaluate`, checked. Messages name the command's options."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ranking_metrics.errors import InputError
from ranking_metrics.evaluation.reading.inputs import TEXTS, Input, option_name
from ranking_metrics.evaluation.reading.sources import find_sources

REPORT, SUMMARY, SCORES = "report.html", "summary.csv", "scores.csv"
OUTPUT_FORMATS = ["text", "json", "csv", "markdown"]
SCORE_FILES = [".csv", ".tsv", ".parquet"]
# The keyword that holds each table's sources.
SOURCES = {"results": "results", "judgments": "judgments", "trusted": "trusted_judgments"}
SOURCES |= {table: table for table in TEXTS}
# Each table has its own of these, as in --judgment-columns. Some take one of a few words.
READING = {
    "columns": None,
    "format": ["trec", "csv", "tsv", "parquet", "json", "xlsx"],
    "encoding": None,
    "decimal": ["point", "comma"],
    "sheet": None,
}


@dataclass(frozen=True)
class Settings:
    results: Input
    judgments: Input | None
    trusted: Input | None
    texts: list[Input]
    baseline: str | None
    metrics: list[str]
    segments: dict[str, str]
    options: dict[str, str]
    format: str
    output: Path | None
    scores: Path | None
    fail_if_worse: bool


def to_settings(given: Mapping[str, Any]) -> Settings:
    if not (results := _input(given, "results")):
        raise InputError("There are no results. Give a path, a frame or a dict.")
    _check_choice("--format", given["format"], OUTPUT_FORMATS)
    settings = Settings(
        results=results,
        judgments=_input(given, "judgments"),
        trusted=_input(given, "trusted"),
        texts=[each for table in TEXTS if (each := _input(given, table))],
        baseline=None if given["baseline"] is None else str(given["baseline"]),
        metrics=re.findall(r"[^,\s]+", ",".join(_listed(given["metrics"]))),
        segments=_segments(given["segments"]),
        options=_mapping("--options", given["options"]),
        format=given["format"],
        output=given["output"] and Path(given["output"]).expanduser(),
        scores=given["scores"] and Path(given["scores"]).expanduser(),
        fail_if_worse=given["fail_if_worse"],
    )
    for name in settings.options.keys() & given:
        raise InputError(f"--options holds {name}, an option of its own: write --{name}=.")
    if settings.trusted and not settings.judgments:
        raise InputError("--trusted-judgments corrects the labels of --judgments. Give both.")
    _check_outputs(settings)
    return settings


def keyword(option: str) -> str:
    return option.removeprefix("--").replace("-", "_")


def _input(given: Mapping[str, Any], table: str) -> Input | None:
    sources, option = given[SOURCES[table]], "--" + SOURCES[table].replace("_", "-")
    reading = {name: given.get(keyword(option_name(table, name))) for name in READING}
    for name in filter(reading.get, reading):
        _check_choice(option_name(table, name), reading[name], READING[name])
        if sources is None:
            raise InputError(
                f"{option_name(table, name)} is set, but {option} is not. Name a file."
            )
    if sources is None:
        return None
    listed = sources if isinstance(sources, list | tuple) else [sources]
    if any(isinstance(each, str) and not each.strip() for each in listed):
        raise InputError(f"{'RESULTS' if table == 'results' else option} is empty. Name a file.")
    return Input(
        table=table,
        sources=find_sources(sources, table),
        columns=_mapping(option_name(table, "columns"), reading["columns"]),
        format=reading["format"],
        encoding=reading["encoding"] or "utf-8",
        decimal=reading["decimal"],
        sheet=reading["sheet"],
        grades=_grades(given["grades"]),
    )


def _check_choice(option: str, given: Any, allowed: list[str] | None) -> None:
    if allowed and given not in allowed:
        raise InputError(f"{option} is {given!r}, but must be one of: {', '.join(allowed)}.")


def _check_outputs(settings: Settings) -> None:
    if file := settings.scores:
        if file.suffix.lower() not in SCORE_FILES:
            raise InputError(f"--scores is '{file}', but must be a {', '.join(SCORE_FILES)} file.")
        if not file.parent.is_dir():
            raise InputError(f"--scores: the folder {file.parent} does not exist.")
    inputs = filter(None, [settings.results, settings.judgments, settings.trusted, *settings.texts])
    read = [file for each in inputs for file in each.files]
    written = [settings.output / name for name in (SUMMARY, SCORES)] if settings.output else []
    for file in filter(None, [settings.scores, *written]):
        if file.exists() and any(map(file.samefile, read)):
            raise InputError(f"The output would overwrite {file}, which is being read.")


def _listed(given: str | Iterable[Any] | None) -> list[str]:
    return [given] if isinstance(given, str) else [str(each) for each in given or []]


def _mapping(option: str, given: Any) -> dict[str, str]:
    """Names in lower case, and values as they would be typed. None is nothing after the =."""
    if given is not None and not isinstance(given, Mapping):
        raise InputError(f"{keyword(option)} is {given!r}, but must be a dict of names and values.")
    return {
        str(name).strip().lower(): "" if value is None else str(value)
        for name, value in (given or {}).items()
    }


def segment_name(column: str) -> str:
    """A bare column is a segment of the same name."""
    return re.sub(r"\W+", "_", column).strip("_")


def _segments(given: Any) -> dict[str, str]:
    if not isinstance(given, Mapping):
        given = {segment_name(column): column for column in _listed(given)}
    return _mapping("--segments", given)


def _grades(given: Any) -> dict[str, float]:
    words = _mapping("--grades", given)
    for word, grade in words.items():
        if not re.fullmatch(r"-?\d+(\.\d+)?", grade):
            raise InputError(f"--grades gives {word!r} the grade {grade!r}, which is not a number.")
    return {word: float(grade) for word, grade in words.items()}
