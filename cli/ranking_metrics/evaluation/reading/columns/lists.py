"""From a row for each query, with all its documents in one cell, to a row for each document."""

import dataclasses

from ranking_metrics.errors import InputError, shown
from ranking_metrics.evaluation.reading.columns import headers
from ranking_metrics.evaluation.reading.columns.expressions import compute
from ranking_metrics.evaluation.reading.columns.roles import POSITIONS, find, find_document
from ranking_metrics.evaluation.reading.formats.json import pointer
from ranking_metrics.evaluation.reading.inputs import LABELS, Input
from ranking_metrics.evaluation.reading.sheet import Sheet, numbered, stripped

# A cell is an object of ids and numbers, a list of records, or else ids: as JSON, as Python prints
# a list, or with spaces between.
SHAPE = r"""case
    when starts_with(cell, '{') and json_valid(cell) then 'objects'
    when regexp_matches(cell, '^\[\s*\{') and json_valid(cell) then 'records'
    when not regexp_full_match(cell, '\[\s*\]') then 'lists'
end"""
ENTRIES = r"""case
    when shape = 'objects' then json_keys(cell)
    when starts_with(cell, '[') and json_valid(cell) then cell ->> '$[*]'
    when starts_with(cell, '[') then try_cast(cell as varchar[])
    else regexp_extract_all(cell, '[^\s\xa0]+')
end"""
MISSING = "'NaN'"  # How pandas and NumPy fill a gap in a list of ids, or the place of a list.
PLACE, VALUE, LISTED = "its place", "its value", "being listed"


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


def by_document(
    sheet: Sheet, given: Input, mapped: dict[str, str], role: str, needs_label: bool = False
) -> tuple[Sheet, dict[str, str]]:
    """The sheet with a row for each document, and `mapped` with the roles of its new columns."""
    source = list_column(sheet, given, mapped, role)
    mapped = {name: each for name, each in mapped.items() if name not in ("retrieved", "relevant")}
    if source is None:
        return sheet, mapped
    longer, shape = _spread(sheet, given, role, source)
    if shape == "records":
        longer, added = _with_fields(longer, given, source, needs_label)
    elif shape == "objects":
        added = {"grade" if given.is_judgments else "score": VALUE}
    elif given.is_judgments:
        longer, added = (longer, {}) if mapped.get("grade") else _with_grades(longer, given, source)
    else:
        added = {"rank": PLACE}
    for rivals in (POSITIONS, LABELS):
        if any(map(mapped.get, rivals)):
            added = {name: each for name, each in added.items() if name not in rivals}
    mapped = {"doc_id": f"each id in {source}"} | added | mapped
    # A label beside a list is of the whole query, and must not pass for that of each result.
    if needs_label and not any(map(mapped.get, LABELS)):
        raise InputError(
            f"{sheet.source}: {source} is read as all the results of a query, but no column has "
            f"the relevant ids. {sheet.describe_columns()} Set --judgments, or map one, as in "
            "--columns='relevant=<column>'. If each row is one result, map its doc_id."
        )
    return longer, mapped


def _spread(sheet: Sheet, given: Input, role: str, source: str) -> tuple[Sheet, str]:
    cells, column = sheet, sheet.column(source)
    if column is None:
        cells, column = compute(sheet, given, role, source, None)
    table = f"working.{role}"
    sheet.db.execute(
        f"create or replace table {table} as select *, {SHAPE} as shape "
        f"from (select _row, nullif({column}, {MISSING}) as cell from {cells.rows})"
    )
    cells = dataclasses.replace(sheet, rows=table)
    (shapes,) = cells.one("list_sort(list_distinct(list(shape) filter (cell <> '{}')))")
    shape, *others = shapes or ["lists"]
    if others:
        raise InputError(
            f"{sheet.source}: {source} holds both {others[0]} and {shape}. Use one kind."
        )
    if shape == "lists":
        mapping = f'{given.option("columns")}="{role}='
        _refuse_unclear_cells(cells, "cell", source, mapping)
        if given.is_judgments:
            _refuse_splitting_ids(cells, "cell", source, mapping)

    # A query with no document keeps one row, which has neither an id nor a value.
    numbers = "cell ->> '$.*'" if shape == "objects" else "null::varchar[]"
    sheet.db.execute(
        f"create or replace table {table} as "
        f"select {ENTRIES} as _entries, {numbers} as _numbers from {table}"
    )
    # The query's own cells are worked out once, and not again for each of its documents.
    shared = {f"q{index}": cell for index, cell in enumerate(sheet.cells)}
    rows = f"""(
        select
            * exclude (_row, _numbers), _row as _source,
            unnest(if(len(_entries) > 0, _entries, [null])) as _entry,
            unnest(range(1, len(_entries) + 1)) as _place, unnest(_numbers) as _number
        from (
            select _row, {", ".join(f"{cell} as {name}" for name, cell in shared.items())}
            from {sheet.rows}
        )
        positional join {table}
    )"""
    added = {
        f"each id in {source}": f"nullif({stripped('_entry')}, {MISSING})",
        PLACE: "_place::varchar",
        VALUE: "_number",
    }
    added[LISTED] = f"if(_place is null or _entry = {MISSING}, null, '1')"
    longer = dataclasses.replace(
        sheet,
        headers=[*sheet.headers, *added],
        cells=[*shared, *added.values()],
        rows=numbered(rows),
        record="_source",
        decimal=sheet.decimal if shape == "lists" else "point",
        marks=None,
        numbers={added[PLACE]: "_place"},
    )
    return longer, shape


def _with_fields(
    sheet: Sheet, given: Input, source: str, needs_label: bool
) -> tuple[Sheet, dict[str, str]]:
    """The fields of each entry become columns, such as hits.score, and play roles by name."""
    (keys,) = sheet.one("list_sort(list_distinct(flatten(list(distinct json_keys(_entry)))))")
    fields = [f"nullif(trim(_entry ->> {pointer(key)}), '')" for key in keys]
    entry = dataclasses.replace(sheet, headers=keys, cells=fields)
    tiers = {"doc_id": headers.DOCUMENT[:3] + headers.ENTRY_ID + headers.DOCUMENT[3:]}
    if given.is_judgments or needs_label:
        tiers["grade"] = headers.GRADE + headers.ENTRY_LABEL + ["score"] * given.is_judgments
    if not given.is_judgments:
        tiers |= {"rank": headers.RANK, "score": headers.SCORE}
    mapped = {} if given.is_in_results else given.columns
    found = {
        role: key
        for role in tiers
        if not mapped.get(role) and (key := find(entry, given, role, tiers[role]))
    }
    if "doc_id" not in found and not mapped.get("doc_id"):
        role = "relevant" if given.is_judgments else "retrieved"
        raise InputError(
            f"{sheet.source}: the entries of {source} have no id, but {', '.join(map(shown, keys))}"
            f""". Name it, as in {given.option("columns")}="{role}={source}->>'$[*].<field>'"."""
        )
    roles = {role: f"{source}.{key}" for role, key in found.items()}
    if given.is_judgments:
        roles.setdefault("grade", LISTED)
    elif "rank" in roles or "score" not in roles or _is_sorted(entry, found["score"]):
        roles = {"rank": PLACE} | {role: each for role, each in roles.items() if role != "score"}
    names = [f"{source}.{key}" for key in keys]
    cells = [*sheet.cells, *entry.cells]
    return dataclasses.replace(sheet, headers=[*sheet.headers, *names], cells=cells), roles


def _is_sorted(entry: Sheet, score: str) -> bool:
    """Where the scores agree with the order of the entries, that order also settles their ties."""
    value = f"try_cast({entry.column(score)} as double)"
    rises = f"{value} > lag({value}) over (partition by _source order by _place)"
    return not entry.db.execute(f"select 1 from {entry.rows} qualify {rises} limit 1").fetchall()


def _with_grades(sheet: Sheet, given: Input, source: str) -> tuple[Sheet, dict[str, str]]:
    """Each listed id has grade 1, unless a list of grades stands beside the list of ids."""
    header = sheet.any_of(["grades labels relevances", *headers.GRADE])
    if not header or header == source:
        return sheet, {"grade": LISTED}
    column = sheet.column(header)
    if sheet.one(f"bool_or(starts_with({column}, '['))") != (True,):
        # Beside the results, one label is that of the answer as a whole.
        if given.is_in_results:
            return sheet, {"grade": LISTED}
        raise InputError(
            f"{sheet.source}: {header} may be the grade of the ids in {source}. Set "
            f"{given.option('columns')}='grade={header}' if it is, or grade=1 if all are relevant."
        )
    grades = f"try_cast({column} as varchar[])"
    sheet.refuse(
        f"coalesce(len({grades}), 0) <> coalesce(len(_entries), 0)",
        "null",
        lambda _: f"{header} must have one grade for each id in {source}.",
    )
    name, cells = f"each of {header}", [*sheet.cells, f"{grades}[_place]"]
    return dataclasses.replace(sheet, headers=[*sheet.headers, name], cells=cells), {"grade": name}


def _refuse_unclear_cells(sheet: Sheet, column: str, name: str, mapping: str) -> None:
    sheet.refuse(
        rf"regexp_matches({column}, '^\[\s*[\[{{]')",
        column,
        lambda cell: (
            f"{name} is {shown(cell)}, but must be a list of plain ids, or of records in JSON. If "
            f"""each entry starts with its id, write {mapping}{name}->>'$[*][0]'"."""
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
