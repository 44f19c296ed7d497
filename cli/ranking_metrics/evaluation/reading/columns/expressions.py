"""Roles that are SQL over a file's columns, such as `position + 1`."""

import dataclasses
import re

import duckdb

from ranking_metrics.errors import InputError, cause
from ranking_metrics.evaluation.reading.columns import values
from ranking_metrics.evaluation.reading.inputs import Input
from ranking_metrics.evaluation.reading.sheet import Sheet
from ranking_metrics.sql import identifier

TEXT = r"'[^']*'"
NAME = r'"[^"]+"|\b[^\W\d]\w*\b(?!\s*\()'


def names_in(expression: str) -> list[str]:
    """The words that may be columns: not texts, and not functions."""
    return [name.strip('"') for name in re.findall(NAME, re.sub(TEXT, "", expression))]


def compute(
    sheet: Sheet, given: Input, role: str, expression: str, ids: set[str] | None
) -> tuple[Sheet, str]:
    """The expression's value for each row, as text: a sheet of its own, and the column.

    Without `ids` it sees every cell as text. With them it sees columns of numbers as numbers,
    but for those ids and whatever it compares with them, as in `doc_id = clicked_id`.
    """
    as_text = set(ids or ())
    for pair in re.findall(rf"({NAME})\s*(?:==?|!=|<>)\s*({NAME})", expression):
        compared = {column for name in pair if (column := sheet.column(name.strip('"')))}
        if compared & as_text:
            as_text |= compared

    inputs = {}
    for name in names_in(expression):
        if column := sheet.column(name):
            if column in as_text:
                column = values.plain_id(column)
            elif ids is not None and values.holds_numbers(sheet, column):
                column = values.number(sheet, column, name, given.option("decimal"), values.FLAGS)
            inputs[name.lower()] = f"{column} as {identifier(name)}"

    table, count = "working." + identifier(f"computed_{role}"), sheet.one("count(*)")
    inner = ", ".join(["_row", f"{sheet.record} as _record", *inputs.values()])
    try:
        stored = sheet.db.execute(
            f"create or replace table {table} as "
            f"select _row, _record, cast(({expression}) as varchar) as value "
            f"from (select {inner} from {sheet.rows}) order by _row"
        ).fetchone()
    except duckdb.Error as error:
        raise InputError(
            f"{sheet.source}: {role} is mapped to {expression!r}, which is neither a column nor "
            f"SQL that works on it. {sheet.describe_columns()} DuckDB says: {cause(error)}"
        ) from None
    if stored != count:
        raise InputError(f"{role} is mapped to {expression!r}, but must give one value a row.")
    computed = dataclasses.replace(sheet, rows=table, record="_record", decimal="point", marks=None)
    return computed, f"{table}.value"
