"""Rows of text for DuckDB: straight from a regular file, or as Python has split an irregular one.

DuckDB's reader is many times quicker. Python's forgives more, and knows the line of each row.
"""

import csv
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path

from ranking_metrics.evaluation.reading.inputs import Job
from ranking_metrics.evaluation.reading.sheet import failing_if, numbered
from ranking_metrics.sql import literal

# Each call starts again, and gives each row's line and cells.
Records = Callable[[], Iterator[tuple[int, list[str]]]]

csv.field_size_limit(2**31 - 1)


def columns(width: int) -> list[str]:
    return [f"c{index}" for index in range(width)]


def read_direct(
    path: Path, width: int, delimiter: str, doubts: list[str], skip: int = 0, quote: str = ""
) -> str:
    """A relation that fails on a row of another width, and on one that meets a doubt."""
    source = _read_csv(path, width, delimiter, quote, f"skip = {skip}")
    return numbered(f"{source} {failing_if(doubts)}")


def read_rewritten(job: Job, records: Records, width: int) -> str:
    path = job.copy.with_suffix(".csv")
    with path.open("w", encoding="utf-8", newline="") as target:
        writer = csv.writer(target, quoting=csv.QUOTE_ALL, lineterminator="\n")
        longest = max((writer.writerow(cells) for _, cells in records()), default=0)
    size = 4 * longest + (1 << 20)
    options = f"max_line_size = {size}, buffer_size = {2 * size}, parallel = false"
    return numbered(_read_csv(path, width, ",", '"', options))


def place_among(records: Records, noun: str = "line") -> Callable[[int], str]:
    return lambda row: f"{noun} {next(itertools.islice(records(), row - 1, None))[0]}"


def _read_csv(path: Path, width: int, delimiter: str, quote: str, options: str) -> str:
    types = ", ".join(f"{column}: 'varchar'" for column in columns(width))
    return (
        f"read_csv({literal(path)}, columns = {{{types}}}, delim = {literal(delimiter)}, "
        rf"quote = '{quote}', escape = '{quote}', new_line = '\n', header = false, "
        f"auto_detect = false, strict_mode = true, hive_partitioning = false, {options})"
    )
