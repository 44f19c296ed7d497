"""What a reader of the numbers should know about how the files fit together."""

from collections.abc import Iterator

from duckdb import DuckDBPyConnection

from ranking_metrics.errors import counted, shown
from ranking_metrics.evaluation.reading.formats.headerless import TREC_RUN
from ranking_metrics.evaluation.reading.inputs import option_name
from ranking_metrics.evaluation.reading.sheet import name_key
from ranking_metrics.evaluation.reading.tables import Table

LABEL_TABLES = {"judgments": "judgment", "trusted": "trusted judgment"}


def cautions(
    db: DuckDBPyConnection, options: dict[str, str], tables: dict[str, Table]
) -> Iterator[str]:
    for table in tables.values():
        yield from table.notes
    key = tables["results"].key
    for labels in filter(None, map(tables.get, LABEL_TABLES)):
        yield from _crossed_columns(tables["results"], labels)
        yield from _respelled_ids(db, labels.name, key, "query_key")
        yield from _respelled_ids(db, labels.name, "doc_id", "doc_id")
        yield from _rankers_without_labels(db, labels.name, key)
        yield from _conflicting_judgments(db, labels)
    if "judgments" in tables and options.get("population") != "judgments":
        yield from _left_out_queries(db, key)
    if "doc_id" in tables["results"].roles and "repeated_docs" not in options:
        yield from _repeated_documents(db, tables["results"])
    if TREC_RUN in tables["results"].formats and "score" in tables["results"].roles:
        yield from _single_precision_ties(db)


def _crossed_columns(results: Table, labels: Table) -> Iterator[str]:
    """Each file's roles are found on their own, so doc_id can meet chunk_id."""
    for role in ["doc_id"] if results.key == "query_key" else ["query_key", "doc_id"]:
        ours, theirs = results.roles.get(role, results.roles["query_id"]), labels.roles[role]
        if name_key(ours) == name_key(theirs) or "docno" in map(name_key, (ours, theirs)):
            continue
        for table, header in [(results, theirs), (labels, ours)]:
            if name_key(header) in map(name_key, table.headers):
                yield (
                    f"{ours} in the results is matched with {theirs} in the "
                    f"{LABEL_TABLES[labels.name]}s, although both have {header}. "
                    f"{option_name(table.name, 'columns')}='{role}={header}' matches by that."
                )
                break


def _respelled_ids(db: DuckDBPyConnection, labels: str, ours: str, theirs: str) -> Iterator[str]:
    def loose(column: str) -> str:
        return rf"regexp_replace(lower({column}), '^0+|\.0+$', '', 'g')"

    found = db.execute(
        f"""
        select ours.id, theirs.id
        from (select {ours} as id from results except select {theirs} from {labels}) as ours
        join (select {theirs} as id from {labels} except select {ours} from results) as theirs
            on {loose("ours.id")} = {loose("theirs.id")}
        order by all limit 1
        """
    ).fetchone()
    if found:
        yield (
            f"The {ours} {shown(found[0])} in the results does not match {shown(found[1])} in the "
            f"{LABEL_TABLES[labels]}s, because ids are compared as text. If they are the same, "
            "spell them alike."
        )


def _rankers_without_labels(db: DuckDBPyConnection, labels: str, key: str) -> Iterator[str]:
    for (ranker,) in db.execute(
        f"""
        select ranker from results
        except
        select ranker from results semi join {labels} as labels
            on results.{key} = labels.query_key and results.doc_id = labels.doc_id
        order by all
        """
    ).fetchall():
        yield (
            f"No result of {shown(ranker)} has a {LABEL_TABLES[labels]}. "
            "Check that both use the same ids."
        )


def _conflicting_judgments(db: DuckDBPyConnection, labels: Table) -> Iterator[str]:
    keys = ", ".join(role for role in labels.roles if role != "grade")
    found = db.execute(
        f"""
        select count(*) over (), query_key, doc_id from {labels.name}
        group by {keys} having min(grade) < max(grade) order by all limit 1
        """
    ).fetchone()
    if found:
        yield (
            f"{LABEL_TABLES[labels.name].capitalize()}s disagree on "
            f"{counted(found[0], 'document')}, such as {shown(found[2])} for the query "
            f"{shown(found[1])}. The highest grade counts."
        )


def _left_out_queries(db: DuckDBPyConnection, key: str) -> Iterator[str]:
    for ranker, n_missing in db.execute(
        f"""
        select ranker, (select count(distinct query_key) from judgments) - count(distinct {key})
            filter ({key} in (select query_key from judgments)) as n_missing
        from results group by ranker having n_missing > 0 order by ranker
        """
    ).fetchall():
        yield (
            f"{shown(ranker)} has no list for {n_missing:,} of the judged queries, so its means "
            "leave them out. --options=population=judgments scores them as 0."
        )


def _repeated_documents(db: DuckDBPyConnection, results: Table) -> Iterator[str]:
    """Two rankers that were taken for one look like this."""
    keys = ", ".join(role for role in ("ranker", "query_id", "query_date") if role in results.roles)
    found = db.execute(
        f"""
        select ranker, query_id, doc_id from results where doc_id is not null
        group by {keys}, doc_id having count(*) > 1 order by all limit 1
        """
    ).fetchone()
    if found:
        yield (
            f"{shown(found[0])} has the document {shown(found[2])} more than once for the query "
            f"{shown(found[1])}. If a column names rankers, map it: --columns=ranker=<column>."
        )


def _single_precision_ties(db: DuckDBPyConnection) -> Iterator[str]:
    ((n_lists,),) = db.execute(
        """
        select count(distinct (ranker, query_id)) from (
            select ranker, query_id from results
            group by ranker, query_id, try_cast(score as float) having min(score) < max(score)
        )
        """
    ).fetchall()
    if n_lists:
        yield (
            f"In {counted(n_lists, 'list')}, some scores differ only beyond single precision. "
            "trec_eval 9 and pytrec_eval would tie them, as --columns='score=score::float' does."
        )
