"""What a reader of the numbers should know about how the files fit together."""

from collections.abc import Iterator

from duckdb import DuckDBPyConnection

from ranking_metrics.errors import counted, shown
from ranking_metrics.evaluate.load import Table
from ranking_metrics.evaluate.plan import Plan
from ranking_metrics.evaluate.readers.headerless import TREC_RUN


def cautions(db: DuckDBPyConnection, plan: Plan, tables: dict[str, Table]) -> Iterator[str]:
    for table in tables.values():
        yield from table.notes
    if plan.judgment_columns:
        key = tables["results"].key
        yield from _respelled_ids(db, key, "query_key")
        yield from _respelled_ids(db, "doc_id", "doc_id")
        yield from _rankers_without_labels(db, key)
        yield from _conflicting_judgments(db, plan)
        if plan.options.get("population") != "judgments":
            yield from _left_out_queries(db, key)
    if "doc_id" in plan.columns and "repeated_docs" not in plan.options:
        yield from _repeated_documents(db, plan)
    if TREC_RUN in tables["results"].formats and "score" in plan.columns:
        yield from _single_precision_ties(db)


def _respelled_ids(db: DuckDBPyConnection, ours: str, theirs: str) -> Iterator[str]:
    def loose(column: str) -> str:
        return rf"regexp_replace(lower({column}), '^0+|\.0+$', '', 'g')"

    found = db.execute(
        f"""
        select ours.id, theirs.id
        from (select {ours} as id from results except select {theirs} from judgments) as ours
        join (select {theirs} as id from judgments except select {ours} from results) as theirs
            on {loose("ours.id")} = {loose("theirs.id")}
        order by all limit 1
        """
    ).fetchone()
    if found:
        yield (
            f"The {ours} {shown(found[0])} in the results does not match {shown(found[1])} in the "
            "judgments, because ids are compared as text. If they are the same, spell them alike."
        )


def _rankers_without_labels(db: DuckDBPyConnection, key: str) -> Iterator[str]:
    for (ranker,) in db.execute(
        f"""
        select ranker from results
        except
        select ranker from results semi join judgments
            on results.{key} = judgments.query_key and results.doc_id = judgments.doc_id
        order by all
        """
    ).fetchall():
        yield f"No result of {shown(ranker)} has a judgment. Check that both use the same ids."


def _conflicting_judgments(db: DuckDBPyConnection, plan: Plan) -> Iterator[str]:
    keys = ", ".join(role for role in plan.judgment_columns or {} if role != "grade")
    found = db.execute(
        f"""
        select count(*) over (), query_key, doc_id from judgments
        group by {keys} having min(grade) < max(grade) order by all limit 1
        """
    ).fetchone()
    if found:
        yield (
            f"Judgments disagree on {counted(found[0], 'document')}, such as {shown(found[2])} for "
            f"the query {shown(found[1])}. The highest grade counts."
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


def _repeated_documents(db: DuckDBPyConnection, plan: Plan) -> Iterator[str]:
    """Two rankers that were taken for one look like this."""
    keys = ", ".join(role for role in ("ranker", "query_id", "query_date") if role in plan.columns)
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
