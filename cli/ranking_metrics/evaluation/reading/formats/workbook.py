"""Excel and OpenDocument workbooks."""

from pathlib import Path

from ranking_metrics.errors import InputError, cause, shown
from ranking_metrics.evaluation.reading.formats import delimited, headerless
from ranking_metrics.evaluation.reading.inputs import Job
from ranking_metrics.evaluation.reading.sheet import Sheet
from ranking_metrics.evaluation.reading.sources import Source


def read(job: Job, path: Path) -> Sheet:
    sheets, given = _filled_sheets(job.source, path), job.given
    headers = {
        name: delimited.best_header(rows[: delimited.HEADER_WITHIN], job.names, ",")
        for name, rows in sheets.items()
    }
    tables = [name for name in sheets if headers[name].is_known] or list(sheets)
    name = job.choose_sheet(list(sheets), tables)
    first = next(cells for _, cells in sheets[name] if any(cells))
    header = headers[name] if delimited.has_header(first, headers[name], given) else None
    body = sheets[name][header.n_lines if header else 0 :]
    rows = [row for row in body if "".join(row[1]).strip(delimited.BLANKS)]
    sheet = delimited.from_records(job, f"sheet {shown(name)}", header, lambda: iter(rows))
    return sheet if header else headerless.name_columns(sheet, given)


def _filled_sheets(file: Source, path: Path) -> dict[str, list[tuple[int, list[str]]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with path.open("rb") as source, CalamineWorkbook.from_filelike(source) as book:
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
