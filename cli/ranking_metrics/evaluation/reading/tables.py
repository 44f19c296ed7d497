"""The reading stage: from files to the tables `results`, `judgments` and `trusted`."""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from ranking_metrics.errors import InputError, cause, counted, shown
from ranking_metrics.evaluation.reading import lists
from ranking_metrics.evaluation.reading import roles as mapping
from ranking_metrics.evaluation.reading.formats import read_sheet
from ranking_metrics.evaluation.reading.formats.headerless import TREC_RUN
from ranking_metrics.evaluation.reading.inputs import Input
from ranking_metrics.evaluation.reading.ranks import check_order, count_from_one
from ranking_metrics.evaluation.reading.sheet import Sheet
from ranking_metrics.evaluation.reading.tidy import tidy_select, without_empty_judgments
from ranking_metrics.sql import literal

if TYPE_CHECKING:
    from ranking_metrics.evaluation.settings import Settings

SEGMENT = "segment_"


@dataclass
class Table:
    """What was loaded. The table has a column for each role, and `_file` and `_row`."""

    name: str
    roles: dict[str, str] = field(default_factory=dict)  # with their sources in the last file
    headers: list[str] = field(default_factory=list)  # of the last file, if it has names
    formats: set[str] = field(default_factory=set)
    files: dict[str, list[str]] = field(default_factory=dict)  # by how they were understood
    notes: list[str] = field(default_factory=list)

    @property
    def key(self) -> str:
        """The role by which results meet their judgments."""
        return "query_key" if "query_key" in self.roles else "query_id"


def read_tables(
    db: duckdb.DuckDBPyConnection, settings: "Settings", scratch: Path
) -> dict[str, Table]:
    db.execute("set TimeZone = 'UTC'; set enable_progress_bar = false")
    results = Table("results")
    tables = {"results": results}
    given = settings.results
    if any(
        len(it.files) < len(it.sources)
        for it in (given, settings.judgments or given, settings.trusted or given)
    ):
        raise NotImplementedError("frames and dicts")
    for index, source in enumerate(given.sources):
        file, name = source.content, source.name
        with _reading(db, file, given, settings, scratch / f"results_{index}") as sheet:
            mapped = mapping.mapped_roles(sheet, given)
            relevant = None
            if not settings.judgments:
                relevant = lists.list_column(sheet, given, mapped, "relevant")
            _add_results(sheet, mapped, results, settings, name, has_own_labels=bool(relevant))
            if relevant:
                labels = dataclasses.replace(given, table="judgments", is_in_results=True)
                mapped = {"query_key": results.roles[results.key], "relevant": relevant}
                own = dataclasses.replace(sheet, notes=[])
                _add_judgments(
                    own, mapped, tables.setdefault("judgments", Table("judgments")), labels, results
                )

    for given in filter(None, [settings.judgments, settings.trusted]):
        table = tables[given.table] = Table(given.table)
        for index, file in enumerate(given.files):
            with _reading(db, file, given, settings, scratch / f"{given.table}_{index}") as sheet:
                _add_judgments(sheet, mapping.mapped_roles(sheet, given), table, given, results)
    return tables


@contextmanager
def _reading(
    db: duckdb.DuckDBPyConnection, file: Path, given: Input, settings: "Settings", copy: Path
) -> Iterator[Sheet]:
    try:
        expected = mapping.expected_headers(given, settings.segments)
        yield read_sheet(db, file, given, expected, copy)
    except duckdb.Error as error:
        reason = cause(error).replace(str(copy), str(file))
        raise InputError(f"{file} cannot be read. DuckDB says: {reason}") from None


def _add_results(
    sheet: Sheet,
    mapped: dict[str, str],
    table: Table,
    settings: "Settings",
    name: str,
    has_own_labels: bool,
) -> None:
    given, about = settings.results, _about(sheet)
    has_judgments = has_own_labels or bool(settings.judgments)
    if not has_judgments:
        lists.refuse_unlabelled(sheet, given, mapped)
    sheet, mapped = _by_document(sheet, given, mapped, "retrieved")
    roles = mapping.result_roles(sheet, given, mapped, has_judgments)
    roles |= {SEGMENT + key: source for key, source in settings.segments.items()}
    unnamed = {} if "ranker" in roles else {"ranker": _ranker(sheet, name, given)}
    index = _append(sheet, table, given, roles, about, unnamed)
    if "score" in roles:
        check_order(sheet, given, index, roles["score"])
    elif sheet.column(roles["rank"]):
        count_from_one(sheet, index)
    if sheet.format == TREC_RUN and "repeated_docs" not in settings.options:
        _refuse_repeats(sheet, index)
    table.notes += sheet.notes


def _add_judgments(
    sheet: Sheet, mapped: dict[str, str], table: Table, given: Input, results: Table
) -> None:
    about = _about(sheet)
    sheet, mapped = _by_document(sheet, given, mapped, "relevant")
    key = results.key
    roles = mapping.judgment_roles(sheet, given, mapped, results.roles[key], key == "query_key")
    _append(without_empty_judgments(sheet, roles), table, given, roles, about, {})
    table.notes += sheet.notes


def _about(sheet: Sheet) -> str:
    (n_rows,) = sheet.one("count(*)")
    if n_rows == 0:
        raise InputError(f"{sheet.file} has no rows.")
    return f"{sheet.file} ({sheet.format}, {counted(n_rows, 'row')})"


def _by_document(
    sheet: Sheet, given: Input, mapped: dict[str, str], role: str
) -> tuple[Sheet, dict[str, str]]:
    source = lists.list_column(sheet, given, mapped, role)
    mapped = {name: each for name, each in mapped.items() if name not in ("retrieved", "relevant")}
    if source is None:
        return sheet, mapped
    sheet, added = lists.spread(sheet, given, role, source)
    return sheet, mapped | {role: header for role, header in added.items() if role not in mapped}


def _describe(roles: dict[str, str]) -> str:
    names = {role.removeprefix(SEGMENT): source for role, source in roles.items()}
    return "using " + ", ".join(
        source if name == source else f"{source} as {name}" for name, source in names.items()
    )


def _ranker(sheet: Sheet, name: str, given: Input) -> str:
    """SQL for the ranker: the file's name, or the tags of a file with several runs.

    A lone tag is not used, because toolkits write the same one on every run.
    """
    if sheet.format != TREC_RUN or "ranker" in given.columns:
        return literal(name)
    if sheet.one(f"count(distinct {sheet.column('tag')})") == (1,):
        return literal(name)
    return "tag" if len(given.files) == 1 else f"{literal(name + ':')} || tag"


def _append(
    sheet: Sheet,
    table: Table,
    given: Input,
    roles: dict[str, str],
    about: str,
    implied: dict[str, str],
) -> int:
    """Adds the sheet's rows, and returns their `_file`. The user is not told of `implied` roles."""
    index = sum(map(len, table.files.values()))
    table.files.setdefault(_describe(roles), []).append(about)
    roles = roles | implied
    if index > 0 and (differing := roles.keys() ^ table.roles.keys()):
        raise InputError(
            f"{sheet.file} and {given.files[0]} differ in: {', '.join(sorted(differing))}. "
            f"Give them the same columns, or choose among them with {given.option('columns')}."
        )
    table.roles, table.headers = roles, sheet.headers if sheet.has_header else []
    table.formats.add(sheet.format)
    target = f"insert into {table.name} by name" if index else f"create table {table.name} as"
    sheet.db.execute(
        f"{target} select {index} as _file, * from ({tidy_select(sheet, given, roles)})"
    )
    return index


def _refuse_repeats(sheet: Sheet, index: int) -> None:
    repeat = sheet.db.execute(
        """
        select min(_row, 2) as lines, query_id, doc_id from results where _file = ?
        group by ranker, query_id, doc_id having count(*) > 1 order by lines limit 1
        """,
        [index],
    ).fetchone()
    if repeat:
        (first, second), query, document = repeat
        raise InputError(
            f"{sheet.file}, line {second}: the query {shown(query)} already has the document "
            f"{shown(str(document))}, on line {first}. trec_eval refuses such a run. Delete one "
            "line, or set --options=repeated_docs=keep_slot or --options=repeated_docs=collapse."
        )
