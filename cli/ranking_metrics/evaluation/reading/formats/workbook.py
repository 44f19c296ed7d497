"""Excel and OpenDocument workbooks."""

from pathlib import Path

from duckdb import DuckDBPyConnection
from python_calamine import CalamineError, CalamineWorkbook

from ranking_metrics.errors import InputError, cause, shown
from ranking_metrics.evaluation.reading.formats import delimited, grid, headerless
from ranking_metrics.evaluation.reading.inputs import Input
from ranking_metrics.evaluation.reading.sheet import Sheet


def read(db: DuckDBPyConnection, file: Path, copy: Path, given: Input, names: set[str]) -> Sheet:
    sheets = _filled_sheets(file, copy)
    headers = {
        name: delimited.best_header(rows[: delimited.HEADER_WITHIN], names, ",")
        for name, rows in sheets.items()
    }
    tables = [name for name in sheets if headers[name].is_known] or list(sheets)
    if given.sheet is not None:
        tables = [name for name in sheets if name == given.sheet]
    if len(tables) != 1:
        raise InputError(
            f"{file} has the sheets {', '.join(map(shown, sheets))}. "
            f"Name the one to read with {given.option('sheet')}."
        )
    (name,) = tables
    grid.load_records(db, copy, sheets[name])
    kind, first = f"sheet {shown(name)}", next(cells for _, cells in sheets[name] if any(cells))
    if delimited.has_header(first, headers[name], given):
        return delimited.from_grid(db, file, kind, headers[name], None)
    return headerless.name_columns(delimited.from_grid(db, file, kind, None, None), given)


def _filled_sheets(file: Path, copy: Path) -> dict[str, list[tuple[int, list[str]]]]:
    try:
        with copy.open("rb") as source, CalamineWorkbook.from_filelike(source) as book:
            sheets = {
                name: book.get_sheet_by_name(name).to_python(skip_empty_area=False)
                for name in book.sheet_names
            }
    except CalamineError as error:
        raise InputError(f"{file} cannot be read as a workbook: {cause(error)}") from None
    filled = {
        name: [(number, list(map(_as_text, row))) for number, row in enumerate(rows, 1)]
        for name, rows in sheets.items()
        if any(cell != "" for row in rows for cell in row)
    }
    if not filled:
        raise InputError(f"{file} is empty.")
    return filled


def _as_text(cell: object) -> str:
    """The id 7 is stored as 7.0. Past 15 digits an id is spoilt, and shows it by its exponent."""
    return f"{cell:.15G}" if isinstance(cell, float) and cell.is_integer() else str(cell)
