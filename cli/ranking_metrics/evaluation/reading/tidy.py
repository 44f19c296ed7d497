"""From a sheet to rows with one typed column for each role."""

import dataclasses

from ranking_metrics.errors import counted
from ranking_metrics.evaluation.reading import values
from ranking_metrics.evaluation.reading.expressions import compute
from ranking_metrics.evaluation.reading.inputs import LABELS, Input
from ranking_metrics.evaluation.reading.sheet import Sheet
from ranking_metrics.sql import identifier

NUMBERS = {"rank", "score", "weight", *LABELS}
IDS = {"query_id", "query_key", "doc_id", "unit"}
NEVER_EMPTY = {"query_id", "query_key", "query_date", "ranker", "unit", "weight"}
EMPTY_MEANS = {
    "rank": "not shown",
    "score": "not shown",
    "is_relevant": "unjudged",
    "grade": "unjudged",
    "doc_id": "matching no other document",
}


def tidy_select(sheet: Sheet, given: Input, roles: dict[str, str]) -> str:
    """A select of `_row` and the roles, once every cell that it reads has been checked."""
    ids = {column for role in roles.keys() & IDS if (column := sheet.column(roles[role]))}
    selected, source = ["_row"], sheet.rows
    for role, mapped in roles.items():
        if column := sheet.column(mapped):
            cells = sheet
        else:
            cells, column = compute(sheet, given, role, mapped, ids if role in NUMBERS else None)
            source += f" join {cells.rows} using (_row)"
        selected.append(f"{_typed(cells, column, given, role, mapped)} as {identifier(role)}")
        _check_empty_cells(cells, column, given, role, mapped)
    return f"select {', '.join(selected)} from {source}"


def without_empty_judgments(sheet: Sheet, roles: dict[str, str]) -> Sheet:
    """Rating tools keep a row for a query that has no document yet. It holds no label to lose."""
    if not (document := sheet.column(roles["doc_id"])):
        return sheet
    is_empty = f"{document} is null and {sheet.column(roles['grade']) or 'null'} is null"
    if not (found := sheet.first(is_empty, "count(*) over ()")):
        return sheet
    sheet.notes.append(
        f"{found[0]}: the query has no document, so the row is skipped "
        f"({counted(found[1], 'row')} in all)."
    )
    return dataclasses.replace(sheet, rows=f"(from {sheet.rows} where not ({is_empty}))")


def _typed(sheet: Sheet, column: str, given: Input, role: str, name: str) -> str:
    if role in LABELS:
        return values.label(sheet, column, name, given.option("decimal"), given.grades)
    if role in NUMBERS:
        return values.number(sheet, column, name, given.option("decimal"))
    if role == "query_date":
        return values.date(sheet, column, name, given.option("columns"))
    return values.id_text(sheet, column, name) if role in IDS else column


def _check_empty_cells(sheet: Sheet, column: str, given: Input, role: str, name: str) -> None:
    is_empty = f"{column} is null"
    if role in NEVER_EMPTY or (given.is_judgments and role == "doc_id"):
        sheet.refuse(
            is_empty,
            "null",
            lambda _: (
                f"{name} is empty, but every row needs its {role}. Fill it in or delete the row. "
                "Merged cells are saved as one value and empty cells below it."
            ),
        )
    elif role in EMPTY_MEANS and (found := sheet.first(is_empty, "count(*) over ()")):
        sheet.notes.append(
            f"{found[0]}: {name} is empty, which counts as {EMPTY_MEANS[role]} "
            f"({counted(found[1], 'row')} in all)."
        )
