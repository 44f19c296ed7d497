"""The command line of `evaluate`, and its way to the function's keywords."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from ranking_metrics.errors import InputError
from ranking_metrics.evaluation.reading.inputs import PREFIXES, TEXTS, option_name
from ranking_metrics.evaluation.settings import (
    OUTPUT_FORMATS,
    READING,
    keyword,
    segment_name,
)


def _option(name: str, metavar: str | None, help: str, **more: Any) -> click.Option:
    return click.Option([name], metavar=metavar, help=help, **more)


def _choice(words: list[str] | None) -> click.Choice[str] | None:
    return click.Choice(words, case_sensitive=False) if words else None


READING_HELP: dict[str, dict[str, Any]] = {
    "columns": {
        "metavar": "ROLE=COLUMN,...",
        "multiple": True,
        "help": "Which column, or SQL over the columns, plays a role, where the header is unclear.",
    },
    "format": {"help": "The kind of file, where its name misleads."},
    "encoding": {"metavar": "NAME", "help": "Such as utf-16 or cp1252.  [default: utf-8]"},
    "decimal": {"help": "The decimal mark, if it is unclear."},
    "sheet": {
        "metavar": "NAME",
        "help": "The table to read, in a workbook or JSON file with several.",
    },
}
PARAMETERS: list[click.Parameter] = [
    click.Argument(["results"], nargs=-1, required=True),
    _option("--judgments", "FILE", "The labels, unless the results hold them.", multiple=True),
    _option("--baseline", "NAME", "Also compare each ranker with this one."),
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
    _option("--queries", "FILE", "Each query's id and text, for the report.", multiple=True),
    _option("--documents", "FILE", "Each document's id and text, for the report.", multiple=True),
    _option(
        "--format",
        None,
        "How to print the answer.  [default: text]",
        type=_choice(OUTPUT_FORMATS),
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
    _option(
        "--fail-if-worse",
        None,
        "Exit with 1 if a ranker is worse than the baseline, or the first.",
        is_flag=True,
    ),
    *(
        click.Option(
            [option_name(table, name)], type=_choice(READING[name]), hidden=bool(prefix), **help
        )
        for table, prefix in PREFIXES.items()
        for name, help in READING_HELP.items()
        if not (table in TEXTS and name == "decimal")
    ),
]


def to_keywords(given: dict[str, Any]) -> dict[str, Any]:
    """From the values of PARAMETERS, by name. Comma lists become mappings."""
    keywords = {name: None if value == () else value for name, value in given.items()}
    for option in ["--options", *(option_name(table, "columns") for table in PREFIXES)]:
        keywords[keyword(option)] = _pairs(option, _items(given[keyword(option)]))
    segments = (
        item if "=" in item else f"{segment_name(item)}={item}"
        for item in _items(given["segments"])
    )
    return keywords | {
        "segments": _pairs("--segments", segments),
        "grades": _pairs("--grades", _items(given["grades"]), name_pattern="[^=]+"),
    }


def _pairs(option: str, items: Iterable[str], name_pattern: str = r"\w+") -> dict[str, str]:
    found = {}
    for item in items:
        if not (match := re.fullmatch(rf"({name_pattern})\s*=\s*(.*)", item, re.DOTALL)):
            raise InputError(f"{option} holds {item!r}. Write name=value, with commas between.")
        if (name := match[1].strip().lower()) in found:
            raise InputError(f"{option} sets {name} twice. Keep one.")
        found[name] = match[2]
    return found


def _items(texts: Iterable[str]) -> list[str]:
    """Splits at the commas that are outside brackets and quotes."""
    found, depth = [""], 0
    for token in re.findall(r"""'[^']*'|"[^"]*"|.""", ",".join(texts), re.DOTALL):
        depth += (token in ("(", "[")) - (token in (")", "]"))
        if token == "," and depth == 0:
            found.append("")
        else:
            found[-1] += token
    return [item.strip() for item in found if item.strip()]
