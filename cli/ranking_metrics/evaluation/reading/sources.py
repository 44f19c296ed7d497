"""From what a user passes to the files, frames and dicts to read, each with its ranker's name."""

import glob
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ranking_metrics.errors import InputError

EXTENSION = re.compile(
    r"(?<=.)(\.(csv|tsv|txt|run|res|trec|parquet|pq|json|jsonl|ndjson|xlsx|xls|ods))?(\.gz)?$",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Source:
    content: Any  # a Path, a frame, a nested dict or a list of records
    label: str  # what messages call it
    name: str  # its ranker, if no column names one
    is_named: bool = False  # by the user, whose word comes before a column's

    def __str__(self) -> str:
        return self.label

    @property
    def file(self) -> Path | None:
        return self.content if isinstance(self.content, Path) else None


def find_sources(given: Any, table: str) -> list[Source]:
    """`given` is one input, a list of them or, for the results, a mapping of ranker to input."""
    is_texts = table in ("queries", "documents")  # Their dict holds texts, which look like paths.
    if isinstance(given, Mapping) and not is_texts and any(map(_is_input, given.values())):
        if table != "results":
            raise InputError(f"The {table} must be inputs, or a dict {{query: {{doc: grade}}}}.")
        return [
            replace(source, name=str(ranker), is_named=True)
            for ranker, each in given.items()
            for source in _sources(each, f"{table}[{ranker!r}]", "")
        ]
    if not isinstance(given, list | tuple) or _holds_records(given):
        return _name_files(_sources(given, table, table))
    if not given:
        raise InputError(f"The list of {table} is empty.")
    places = ((each, f"{table}[{index}]") for index, each in enumerate(given))
    return _name_files([source for each, at in places for source in _sources(each, at, at)])


def is_frame(content: Any) -> bool:
    """pandas, Polars and Arrow, none of which need be installed."""
    is_table = hasattr(content, "__arrow_c_stream__") or hasattr(content, "iloc")
    return is_table and hasattr(content, "columns")


def _holds_records(content: Any) -> bool:
    """A record has a field such as the query's id, where a nested dict has only lists and dicts."""
    first = content[0] if isinstance(content, list | tuple) and content else None
    return isinstance(first, Mapping) and not all(map(is_collection, first.values()))


def is_collection(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str)


def _is_input(value: Any) -> bool:
    """Under a query stand ids or numbers. Under a ranker stands a path, a frame or more levels."""
    if isinstance(value, Mapping):
        lists = [each for each in value.values() if each is not None]
        return bool(lists) and all(map(is_collection, lists))
    # Under a query stand records of one result each. Those of a ranker have lists.
    has_rows = _holds_records(value) and any(map(is_collection, value[0].values()))
    return isinstance(value, str | os.PathLike) or is_frame(value) or has_rows


def _sources(content: Any, label: str, name: str) -> list[Source]:
    if isinstance(content, str | os.PathLike):
        return [Source(file, str(file), str(file)) for file in _find_files(os.fspath(content))]
    if isinstance(content, Mapping) or is_frame(content) or _holds_records(content):
        return [Source(content, label, name)]
    raise InputError(
        f"{label} is of the type {type(content).__name__}, but must be a path, a pandas, Polars "
        "or Arrow frame, or a dict such as {query: {doc: number}}."
    )


def _find_files(pattern: str) -> list[Path]:
    if not (files := matches(pattern)):
        raise InputError(f"No file matches {pattern!r}. Relative paths start at {Path.cwd()}.")
    for file in files:
        if re.search("[\udc80-\udcff]", str(file)):
            raise InputError(f"The name of {file} is not UTF-8. Rename the file.")
        if file.is_dir():
            raise InputError(f"{file} is a folder. Name its files, as in '{file}/*'.")
    return files


def matches(pattern: str) -> list[Path]:
    pattern = os.path.expanduser(pattern)
    names = [pattern] if os.path.exists(pattern) else sorted(glob.glob(pattern, recursive=True))
    return [Path(name) for name in names]


def _name_files(sources: list[Source]) -> list[Source]:
    """Each file is read once, and named without its extension, or by its path if two are alike."""
    sources = list({it.file.resolve() if it.file else it: it for it in sources}.values())
    stems = [EXTENSION.sub("", it.file.name, count=1) if it.file else it.name for it in sources]
    return [
        replace(source, name=stem) if stems.count(stem) == 1 else source
        for stem, source in zip(stems, sources, strict=True)
    ]


def extension(file: Path) -> str:
    """The extension in lower case, looking past .gz."""
    return Path(file.name.lower().removesuffix(".gz")).suffix
