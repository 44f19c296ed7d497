"""Headings, tables and sentences, as plain text, Markdown or HTML."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape
from typing import Any

from ranking_metrics.evaluation.scoring.tables import Row
from ranking_metrics.terminal import printable


@dataclass(frozen=True)
class Titled:
    """A table under a heading. Numbers get four places, and a missing value is a dash."""

    heading: str
    rows: list[Row]


Block = Titled | str


def as_text(blocks: Iterable[Block]) -> str:
    return _paragraphs(each if isinstance(each, str) else _text_table(each) for each in blocks)


def as_markdown(blocks: Iterable[Block]) -> str:
    return _paragraphs(
        _escaped(each) if isinstance(each, str) else _markdown_table(each) for each in blocks
    )


def as_html(blocks: Iterable[Block]) -> str:
    return _paragraphs(
        f'<p style="white-space: pre-wrap">{escape(each)}</p>'
        if isinstance(each, str)
        else _html_table(each)
        for each in blocks
    )


def _paragraphs(texts: Iterable[str]) -> str:
    return printable("\n\n".join(texts))


def _text_table(table: Titled) -> str:
    columns = []
    for cells, is_text in _columns(table.rows):
        align, width = str.ljust if is_text else str.rjust, max(map(len, cells))
        columns.append([align(cell, width) for cell in cells])
    lines = ("  ".join(line).rstrip() for line in zip(*columns, strict=True))
    return "\n".join([table.heading, *lines])


def _markdown_table(table: Titled) -> str:
    columns = [
        [_escaped(cells[0]), "---" if is_text else "---:", *map(_escaped, cells[1:])]
        for cells, is_text in _columns(table.rows)
    ]
    lines = (f"| {' | '.join(line)} |" for line in zip(*columns, strict=True))
    return "\n".join([f"### {_escaped(table.heading)}\n", *lines])


def _html_table(table: Titled) -> str:
    columns = [
        [f"<th>{escape(cells[0])}</th>", *(f"<td>{escape(cell)}</td>" for cell in cells[1:])]
        for cells, _ in _columns(table.rows)
    ]
    lines = "".join(f"<tr>{''.join(line)}</tr>" for line in zip(*columns, strict=True))
    return f"<h4>{escape(table.heading)}</h4><table>{lines}</table>"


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
