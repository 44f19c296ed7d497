"""--queries and --documents: an id and a text, which only the report shows."""

from duckdb import DuckDBPyConnection

from ranking_metrics.errors import InputError, counted, shown
from ranking_metrics.evaluation.reading.columns import headers, roles, values
from ranking_metrics.evaluation.reading.inputs import Input
from ranking_metrics.evaluation.reading.sheet import Sheet
from ranking_metrics.evaluation.reading.table import Table

# Tiers, as in headers.py. BEIR's _id is id.
IDS = {"queries": [*headers.QUERY[:2], "id"], "documents": [*headers.DOCUMENT[:3], "id"]}
TEXTS = {
    "queries": ["text query query_text query_string question", "title"],
    "documents": ["text contents content body passage", "doc_title title", "name"],
}
LONGEST = 2000


def expected_headers(given: Input) -> set[str]:
    mapped = {name for name in given.columns.values() if not name.isdecimal()}
    return {*" ".join(IDS[given.table] + TEXTS[given.table]).split(), *mapped}


def store(sheet: Sheet, given: Input, scored: list[Table]) -> None:
    """Adds a source's texts to the input's table. A corpus is long, so only ids in use are kept."""
    role = _role(given, scored[0])
    of_labels = "query_key" if given.table == "queries" else role
    in_use = [f"select {role} from results"]
    in_use += [f"select {of_labels} from {table.name}" for table in scored[1:]]
    id, texts = _columns(sheet, given)
    sheet.db.execute(
        f"""
        create table if not exists {given.table} (id varchar, text varchar);
        insert into {given.table}
        select id, left(arg_min(text, _row), {LONGEST}) from (
            select
                _row,
                {values.id_text(sheet, str(sheet.column(id)), id)} as id,
                concat_ws(': ', {", ".join(str(sheet.column(each)) for each in texts)}) as text
            from {sheet.rows}
        )
        where text <> '' and id in ({" union all ".join(in_use)})
            and id not in (select id from {given.table})
        group by id
        """
    )


def check(db: DuckDBPyConnection, given: Input, results: Table) -> list[str]:
    """Refuses texts of other ids, and notes how many ids have none."""
    role = _role(given, results)
    ((n_ids, n_lacking, example),) = db.execute(
        f"""
        select count(*), count(*) filter (text is null), min(id) filter (text is null)
        from (select distinct {role} as id from results where {role} is not null)
        left join {given.table} using (id)
        """
    ).fetchall()
    if not n_lacking:
        return []
    if n_lacking == n_ids:
        raise InputError(
            f"--{given.table} has a text for no {role} of the results, such as {shown(example)}. "
            f"Check the file, or name its id and text with {given.option('columns')}."
        )
    lacking = f"{n_lacking:,} of {counted(n_ids, 'id')}"
    return [f"--{given.table} has no text for {lacking}, such as {shown(example)}."]


def _role(given: Input, results: Table) -> str:
    if given.table == "documents" and "doc_id" not in results.roles:
        raise InputError("--documents needs the results' ids. Map them: --columns=doc_id=<column>.")
    return results.key if given.table == "queries" else "doc_id"


def _columns(sheet: Sheet, given: Input) -> tuple[str, list[str]]:
    """The header of the id, and those of the text. A document's title goes before its text."""
    mapped = roles.mapped_roles(sheet, given)
    id = mapped.get("id") or roles.find(sheet, given, "id", IDS[given.table])
    text = mapped.get("text") or roles.find(sheet, given, "text", TEXTS[given.table])
    if len(sheet.headers) == 2 and not (id and text):
        first, second = sheet.headers
        id, text = (second, first) if second == id or first == text else (first, second)
    if not (id and text and sheet.column(id) and sheet.column(text)):
        example = "id=<column>,text=<column>" if sheet.has_header else "id=1,text=2"
        raise InputError(
            f"{sheet.source} must have an id and a text. {sheet.describe_columns()} Name the two, "
            f"as in {given.option('columns')}='{example}'."
        )
    has_title = given.table == "documents" and "text" not in mapped and sheet.column("title")
    return id, list(dict.fromkeys([sheet.header("title"), text] if has_title else [text]))
