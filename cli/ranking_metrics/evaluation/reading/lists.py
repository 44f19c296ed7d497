"""From a row for each query, with all its documents in one cell, to a row for each document."""

import dataclasses

from ranking_metrics.errors import InputError, shown
from ranking_metrics.evaluation.reading import headers
from ranking_metrics.evaluation.reading.expressions import compute
from ranking_metrics.evaluation.reading.inputs import LABELS, Input
from ranking_metrics.evaluation.reading.roles import find, find_document
from ranking_metrics.evaluation.reading.sheet import Sheet

IS_OBJECT = "starts_with({0}, '{{') and json_valid({0})"
# JSON, a list as Python prints it, or ids with spaces between.
IDS = r"""case
    when starts_with({0}, '{{') and json_valid({0}) then json_keys({0})
    when starts_with({0}, '[') and json_valid({0}) then {0} ->> '$[*]'
    when starts_with({0}, '[') then try_cast({0} as varchar[])
    else regexp_extract_all({0}, '[^\s\xa0]+')
end"""


def list_column(sheet: Sheet, given: Input, mapped: dict[str, str], role: str) -> str | None:
    """The source of `retrieved` or `relevant`, unless the file has a row for each document."""
    if role in mapped:
        return mapped[role] or None
    if role == "relevant" and not given.is_judgments:
        has_lists = list_column(sheet, given, mapped, "retrieved")
        return find(sheet, given, role, headers.RELEVANT) if has_lists else None
    if mapped.get("doc_id") or mapped.get("rank") or sheet.any_of(headers.RANK):
        return None
    # Kaggle's solutions have the header of a submission.
    tiers = headers.RELEVANT * given.is_judgments + headers.RETRIEVED
    return None if find_document(sheet, given) else find(sheet, given, role, tiers)


def refuse_unlabelled(sheet: Sheet, given: Input, mapped: dict[str, str]) -> None:
    """A label beside a list is of the whole query, and must not pass for that of each result."""
    source = list_column(sheet, given, mapped, "retrieved")
    if source and not any(map(mapped.get, LABELS)):
        raise InputError(
            f"{sheet.file}: {source} is read as all the results of a query, but no column has the "
            f"relevant ids. {sheet.describe_columns()} Set --judgments, or map one, as in "
            "--columns='relevant=<column>'. If each row is one result, map its doc_id."
        )


def spread(sheet: Sheet, given: Input, role: str, source: str) -> tuple[Sheet, dict[str, str]]:
    """The sheet with a row for each document, and the roles that its two new columns play."""
    cells, column = sheet, sheet.column(source)
    if column is None:
        cells, column = compute(sheet, given, role, source, None)
    ids, is_object = IDS.format(column), IS_OBJECT.format(column)
    mapping = f'{given.option("columns")}="{role}='
    _refuse_unclear_cells(cells, column, source, mapping)
    if given.is_judgments:
        _refuse_splitting_ids(cells, column, source, mapping)
    n_objects, n_lists = cells.one(
        f"count(*) filter ({is_object}), count(*) filter (len({ids}) > 0 and not ({is_object}))"
    )
    if n_objects and n_lists:
        raise InputError(f"{sheet.file}: {source} holds both objects and lists. Use one kind.")

    # A query with no document keeps one row, which has neither an id nor a value.
    sheet.db.execute(
        f"""
        create or replace temp table documents as
        select row_number() over (order by _source, place) as _row, * from (
            select
                _row as _source,
                unnest(if(len(ids) > 0, ids, [null])) as id,
                unnest(range(1, len(ids) + 1)) as place,
                unnest(numbers) as number
            from (
                select _row, {ids} as ids, if({is_object}, {column} ->> '$.*', null) as numbers
                from {cells.rows}
            )
        )
        """
    )
    if n_objects:
        value_role, value, label = "grade" if given.is_judgments else "score", "number", "its value"
    elif given.is_judgments:
        value_role, value, label = "grade", "if(place is null, null, '1')", "being listed"
        if (
            unused := sheet.any_of(["grades labels relevances", *headers.GRADE])
        ) and unused != source:
            sheet.notes.append(
                f"{sheet.file}: the column {unused} is not used. Each id in {source} has grade 1."
            )
    else:
        value_role, value, label = "rank", "place::varchar", "its place"
    width, id_label = len(sheet.headers), f"each id in {source}"
    rows = (
        f"(select documents._row, _source, queries.* exclude (_row), id as c{width}, "
        f"{value} as c{width + 1} from documents join {sheet.rows} as queries "
        "on _source = queries._row)"
    )

    def place(row: int) -> str:
        (found,) = sheet.db.execute(
            "select _source from documents where _row = ?", [row]
        ).fetchall()
        return sheet.place(found[0])

    longer = dataclasses.replace(
        sheet,
        headers=[*sheet.headers, id_label, label],
        rows=rows,
        place=place,
        decimal="point" if n_objects else sheet.decimal,
    )
    return longer, {"doc_id": id_label, value_role: label}


def _refuse_unclear_cells(sheet: Sheet, column: str, name: str, mapping: str) -> None:
    sheet.refuse(
        rf"regexp_matches({column}, '^\[\s*[\[{{]')",
        column,
        lambda cell: (
            f"{name} is {shown(cell)}, but must be a list of plain ids. If they are a field of "
            f"""each entry, name it, as in {mapping}{name}->>'$[*].id'"."""
        ),
    )
    sheet.refuse(
        rf"regexp_matches({column}, '^[^\[{{].*[,;|]')",
        column,
        lambda cell: (
            f"{name} is {shown(cell)}, but must be an array, or ids with spaces between. To split "
            f"""it elsewhere, write {mapping}string_split({name}, ',')"."""
        ),
    )
    # NumPy prints an array without commas, and would come out as one long id.
    sheet.refuse(
        rf"""regexp_matches({column}, '^[\[{{]') and not json_valid({column}) and (
            try_cast({column} as varchar[]) is null
            or regexp_matches({column}, '^\[\s*(\d+\s+\d|''[^'']*''\s+'')')
        )""",
        column,
        lambda cell: f"{name} is {shown(cell)}, which is not a list with commas between its ids.",
    )


def _refuse_splitting_ids(sheet: Sheet, column: str, name: str, mapping: str) -> None:
    sheet.refuse(
        rf"regexp_matches({column}, '^[^\[{{].*[\s\xa0]') "
        "and exists (from results where contains(doc_id, ' '))",
        column,
        lambda cell: (
            f"{name} is {shown(cell)}, which may be one id or several, since ids in the results "
            f"""hold spaces. Write {mapping}[{name}]" for one, or """
            f"""{mapping}string_split({name}, ' ')" for several."""
        ),
    )
