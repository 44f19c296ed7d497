"""From a sheet to rows with one typed column for each role."""

import dataclasses
from contextlib import suppress

import duckdb

from ranking_metrics.errors import InputError, counted
from ranking_metrics.evaluation.reading.columns import values
from ranking_metrics.evaluation.reading.columns.expressions import compute
from ranking_metrics.evaluation.reading.inputs import LABELS, Input
from ranking_metrics.evaluation.reading.sheet import Sheet, failing_if
from ranking_metrics.sql import identifier

NUMBERS = {"rank", "score", "weight", *LABELS}
IDS = {"query_id", "query_key", "doc_id", "unit"}
KINDS = dict.fromkeys(NUMBERS, "number") | dict.fromkeys(LABELS, "label")
KINDS |= dict.fromkeys(IDS, "id") | {"query_date": "date"}
NEVER_EMPTY = {"query_id", "query_key", "query_date", "ranker", "unit", "weight"}
EMPTY_MEANS = {
    "rank": "not shown",
    "score": "not shown",
    "is_relevant": "unjudged",
    "grade": "unjudged",
    "doc_id": "matching no other document",
}


def store(sheet: Sheet, given: Input, roles: dict[str, str], table: str) -> tuple[Sheet, int]:
    """Makes the table. Returns it as a sheet with the roles as its cells, and its records' count.

    Most sources are read in one pass. Cells are examined only once that has failed.
    """
    ids = {column for role in roles.keys() & IDS if (column := sheet.column(roles[role]))}
    cells, source = {}, sheet.rows
    for role, mapped in roles.items():
        if column := sheet.column(mapped):
            cells[role] = sheet, column
        else:
            cells[role] = compute(sheet, given, role, mapped, ids if role in NUMBERS else None)
            source += f" positional join {cells[role][0].rows}"
    is_spread = sheet.record != "_row"
    record = "" if is_spread else "_row as _source,"
    stored = dataclasses.replace(
        sheet,
        rows=f"(select rowid + 1 as _row, {record} * from {table})",
        record="_source",
        headers=list(roles),
        cells=list(map(identifier, roles)),
    )

    def create(typed: dict[str, str], doubts: list[str]) -> int:
        selected = [f"{typed.get(role, cells[role][1])} as {identifier(role)}" for role in roles]
        ((n_rows,),) = sheet.db.execute(
            f"create or replace table {table} as select {'_source, ' * is_spread}"
            f"{', '.join(selected)} from {source} {failing_if(doubts)}"
        ).fetchall()
        return int(n_rows)

    typed = [role for role in roles if role in KINDS]
    plain = {role: values.plain(*cells[role], KINDS[role], given.grades) for role in typed}
    has_nan = " or ".join(f"isnan({role})" for role in roles.keys() & NUMBERS)
    has_gap = " or ".join(f"{identifier(role)} is null" for role in roles)
    is_read, has_gaps = False, True
    with suppress(duckdb.ConversionException, duckdb.InvalidInputException):
        doubts = [doubt for _, each in plain.values() for doubt in each]
        n_rows = create({role: value for role, (value, _) in plain.items()}, doubts)
        ((any_nan, has_gaps),) = sheet.db.execute(
            f"select bool_or({has_nan}), bool_or({has_gap}) from {table} "
            f"where {has_nan} or {has_gap}"
        ).fetchall()
        is_read = not any_nan
    if not is_read:
        n_rows = create({it: _examined(*cells[it], given, it, roles[it]) for it in typed}, [])
    if n_rows == 0:
        raise InputError(f"{sheet.source} has no rows.")
    if is_spread:
        (n_rows,) = stored.one("max(_source)")
    if has_gaps or not is_read:
        _check_empty_cells(stored, given, roles, is_spread)
    return stored, n_rows


def _examined(sheet: Sheet, column: str, given: Input, role: str, name: str) -> str:
    if role in LABELS:
        return values.label(sheet, column, name, given.option("decimal"), given.grades)
    if role in NUMBERS:
        return values.number(sheet, column, name, given.option("decimal"))
    if role == "query_date":
        return values.date(sheet, column, name, given.option("columns"))
    return values.id_text(sheet, column, name)


def _check_empty_cells(stored: Sheet, given: Input, roles: dict[str, str], is_spread: bool) -> None:
    def note(condition: str, meaning: str) -> None:
        if found := stored.first(condition, "count(*) over ()"):
            stored.notes.append(f"{found[0]}: {meaning} ({counted(found[1], 'row')} in all).")

    if given.is_judgments:
        # Rating tools keep a row for a query that has no document yet. It holds no label to lose.
        is_void = "doc_id is null and grade is null"
        note(is_void, "the query has no document, so the row is skipped")
        stored.rows = f"(from {stored.rows} where not ({is_void}))"
    for role, name in roles.items():
        if role in NEVER_EMPTY or (given.is_judgments and role == "doc_id"):
            if found := stored.first(f"{role} is null", "null"):
                raise InputError(
                    f"{found[0]}: {name} is empty, but every row needs its {role}. Fill it in or "
                    "delete the row. Merged cells are saved as one value and empty cells below it."
                )
        elif role in EMPTY_MEANS:
            # An empty list is plain enough.
            is_empty = f"{role} is null" + " and doc_id is not null" * is_spread
            note(is_empty, f"{name} is empty, which counts as {EMPTY_MEANS[role]}")
