"""Whether the results and their labels fit together."""

from collections.abc import Iterator

from duckdb import DuckDBPyConnection

from ranking_metrics.errors import InputError, counted, shown
from ranking_metrics.evaluation.reading.inputs import LABELS, Input, option_name
from ranking_metrics.evaluation.reading.sheet import HEAD, name_key
from ranking_metrics.evaluation.reading.table import Table
from ranking_metrics.sql import identifier

NOUNS = {"judgments": "judgment", "trusted": "trusted judgment"}


def refuse_crossed_columns(results: Table, labels: Table, inputs: list[Input]) -> None:
    """Each source's roles are found on their own, so doc_id could meet chunk_id."""
    ours, theirs = results.parts[-1], labels.parts[-1]
    for role in ["doc_id"] if "query_key" in ours.roles else ["query_key", "doc_id"]:
        own = role if role in ours.roles else "query_id"
        first, second = ours.roles[own], theirs.roles[role]
        keys = {name_key(first), name_key(second)}
        if (
            len(keys) == 1
            or "docno" in keys
            or any({own, role} & it.columns.keys() for it in inputs)
        ):
            continue
        for table, sheet, header in [(results, ours.sheet, second), (labels, theirs.sheet, first)]:
            if ours.sheet.has_header and theirs.sheet.has_header and sheet.column(header):
                raise InputError(
                    f"{first} in the results would be matched with {second} in the "
                    f"{NOUNS[labels.name]}s, although both have {header}. Map the one that is "
                    f"meant, as in {option_name(table.name, 'columns')}='{role}={header}'."
                )


def refuse_respelled_ids(db: DuckDBPyConnection, results: Table, labels: Table) -> None:
    """007 and 7, or Q1 and q1, where each side has only its own spelling."""
    ours, theirs = results.parts[-1], labels.parts[-1]
    key = "query_key" if "query_key" in ours.roles else "query_id"
    first_rows = " union all ".join(
        f"(select {key} as query_key, doc_id from {part.table} limit {HEAD})"
        for part in results.parts
    )
    alike = "lower(ltrim(ours.{0}, '0')) = lower(ltrim(theirs.{0}, '0'))".format
    pairs = (
        f"({first_rows}) as ours join {labels.name} as theirs "
        f"on {alike('query_key')} and {alike('doc_id')}"
    )
    differ = "ours.query_key <> theirs.query_key or ours.doc_id <> theirs.doc_id"
    if db.execute(f"select bool_or({differ}) from {pairs}").fetchall() != [(True,)]:
        return
    for own, role in [(key, "query_key"), ("doc_id", "doc_id")]:
        # SQL is taken at its word.
        if not (ours.sheet.column(ours.roles[own]) and theirs.sheet.column(theirs.roles[role])):
            continue
        for first, second in db.execute(
            f"""
            from (select distinct ours.{role} as first, theirs.{role} as second from {pairs})
            anti join {labels.name} as labels on first = labels.{role}
            anti join results on second = results.{results.key if role == "query_key" else role}
            order by all limit 1
            """
        ).fetchall():
            column = identifier(ours.roles[own])
            raise InputError(
                f"The {own} {shown(first)} in the results does not match {shown(second)} in the "
                f"{NOUNS[labels.name]}s, because ids are compared as text. If they are the same, "
                "spell them alike, in the data or with SQL such as lower() or ltrim(). If they "
                f"are not, set --columns='{own}=({column})'."
            )


def check_matches(
    db: DuckDBPyConnection, results: Table, labels: Table | None, rankers: list[str], repeats: bool
) -> Iterator[str]:
    """One pass over the results that have a label. Without `repeats`, refuses one that comes twice.

    Two rankers that were taken for one look like that. Other repeats earn nothing either way.
    """
    if labels:
        # To match by one column first is twice as quick.
        judged = (
            f"(from results semi join {labels.name} using (doc_id)) as ours semi join "
            f"{labels.name} as theirs on (ours.{results.key}, ours.doc_id) "
            "= (theirs.query_key, theirs.doc_id)"
        )
    else:
        (label,) = {*LABELS} & {*results.roles}
        judged = f"results where {label} is not null and doc_id is not null"
    by_document = f"from {judged} group by {results.list_keys}, doc_id"
    most = dict(
        db.execute(
            f"select ranker, max(n) from (select ranker, count(*) as n {by_document}) group by all"
        ).fetchall()
    )
    if not repeats and any(n > 1 for n in most.values()):
        _refuse_repeat(db, results, by_document)
    if not labels:
        return
    noun = NOUNS[labels.name]
    if not most:
        raise InputError(
            f"No result has a {noun}. Check that both use the same ids: the results have "
            f"{_example(db, results)}, and the {noun}s {_example(db, labels)}."
        )
    for ranker in rankers:
        if ranker not in most:
            yield f"No result of {shown(ranker)} has a {noun}. Check that both use the same ids."


def _example(db: DuckDBPyConnection, table: Table) -> str:
    select = f"select {table.key}, doc_id from {table.name} where doc_id is not null limit 1"
    for query, document in db.execute(select).fetchall():
        return f"the document {shown(document)} for the query {shown(query)}"
    return "no document"


def _refuse_repeat(db: DuckDBPyConnection, results: Table, by_document: str) -> None:
    (((first, second), query, document),) = db.execute(
        f"select min([_file, _source], 2) as places, query_id, doc_id {by_document} "
        "having count(*) > 1 order by places limit 1"
    ).fetchall()
    earlier, later = results.parts[first[0]].sheet, results.parts[second[0]].sheet
    place = earlier.place(first[1]) if earlier is later else earlier.at(first[1])
    raise InputError(
        f"{later.at(second[1])}: the query {shown(query)} already has the document "
        f"{shown(document)}, on {place}. If a column names rankers, map it: "
        "--columns=ranker=<column>. Otherwise delete one, or set "
        "--options=repeated_docs=keep_slot or --options=repeated_docs=collapse."
    )


def conflicting_judgments(db: DuckDBPyConnection, labels: Table) -> Iterator[str]:
    keys = ", ".join(role for role in labels.roles if role != "grade")
    found = db.execute(
        f"select query_key, doc_id from {labels.name} group by {keys} "
        "having min(grade) < max(grade)"
    ).fetchall()
    if found:
        query, document = min(found)
        yield (
            f"{NOUNS[labels.name].capitalize()}s disagree on {counted(len(found), 'document')}, "
            f"such as {shown(document)} for the query {shown(query)}. The highest grade counts."
        )
