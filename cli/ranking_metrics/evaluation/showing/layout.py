"""Headings, tables and sentences, as plain text or as Markdown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ranking_metrics.evaluation.showing.answer import Row
from ranking_metrics.terminal import printable


@dataclass(frozen=True)
class Titled:
    """A table under a heading. Numbers get four places, and a missing value is a dash."""

    heading: str
    rows: list[Row]


Block = Titled | str


def as_text(block: Block) -> Iterator[str]:
    if isinstance(block, str):
        yield block
        return
    yield f"\n{block.heading}"
    columns = []
    for cells, is_text in _columns(block.rows):
        align, width = str.ljust if is_text else str.rjust, max(map(len, cells))
        columns.append([align(cell, width) for cell in cells])
    for line in zip(*columns, strict=True):
        yield "  ".join(line).rstrip()


def as_markdown(block: Block) -> Iterator[str]:
    if isinstance(block, str):
        yield f"\n{_escaped(block.strip())}"
        return
    yield f"\n### {_escaped(block.heading)}\n"
    columns = [
        [_escaped(cells[0]), "---" if is_text else "---:", *map(_escaped, cells[1:])]
        for cells, is_text in _columns(block.rows)
    ]
    for line in zip(*columns, strict=True):
        yield f"| {' | '.join(line)} |"


def _columns(rows: list[Row]) -> Iterator[tuple[list[str], bool]]:
    for name in rows[0] if rows else []:
        values = [row[name] for row in rows]
        yield [name.strip(), *map(_cell, values)], any(isinstance(each, str) for each in values)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:z.4f}"
    return "-" if value is None else printable(str(value).replace("\n", r"\n"))


def _escaped(text: str) -> str:
    """A bracket starts a link only if ( or : follows its end, and an inner _ is never emphasis."""
    return re.sub(r"[\\`*<|~&#$]|\](?=[(:])|\b_|_\b", r"\\\g<0>", text)
