"""From what was typed to files, and from files to names for their rankers."""

import glob
import os
import re
from collections.abc import Iterable
from pathlib import Path

from ranking_metrics.errors import InputError

EXTENSION = re.compile(
    r"(?<=.)(\.(csv|tsv|txt|run|res|trec|parquet|pq|json|jsonl|ndjson|xlsx|xls|ods))?(\.gz)?$",
    re.IGNORECASE,
)


def find_files(typed: Iterable[str]) -> list[Path]:
    """Each is a name or a glob. A file that is named twice is read once."""
    found = []
    for pattern in typed:
        if not (files := matches(pattern)):
            raise InputError(f"No file matches {pattern!r}. Relative paths start at {Path.cwd()}.")
        found += files
    for file in found:
        if re.search("[\udc80-\udcff]", str(file)):
            raise InputError(f"The name of {file} is not UTF-8. Rename the file.")
        if file.is_dir():
            raise InputError(f"{file} is a folder. Name its files, as in '{file}/*'.")
    return list({file.resolve(): file for file in found}.values())


def matches(pattern: str) -> list[Path]:
    pattern = os.path.expanduser(pattern)
    names = [pattern] if os.path.exists(pattern) else sorted(glob.glob(pattern, recursive=True))
    return [Path(name) for name in names]


def ranker_names(files: list[Path]) -> list[str]:
    """Each file's name without its extension, or its path where two would be the same."""
    stems = [EXTENSION.sub("", file.name, count=1) for file in files]
    return [
        stem if stems.count(stem) == 1 else str(file)
        for stem, file in zip(stems, files, strict=True)
    ]


def extension(file: Path) -> str:
    """The extension in lower case, looking past .gz."""
    return Path(file.name.lower().removesuffix(".gz")).suffix
