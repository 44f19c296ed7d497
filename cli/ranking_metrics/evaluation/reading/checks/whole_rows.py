"""Results with a row for each query. Each row is one list, with its own relevant ids."""

from duckdb import DuckDBPyConnection

from ranking_metrics.errors import InputError, shown
from ranking_metrics.evaluation.reading.formats.nested import MTEB
from ranking_metrics.evaluation.reading.table import Table


def keep_apart(db: DuckDBPyConnection, results: Table) -> None:
    """A query's later rows get ids of their own, such as "why? (2)". Its key stays as it was."""
    if all(part.sheet.record == "_row" for part in results.parts):
        return
    ((n_repeated, n_queries, example),) = db.execute(
        f"""
        select count(*) filter (n > 1), count(*), min(query_id) filter (n > 1) from (
            select query_id, count(distinct (_file, _source)) as n from results
            group by {results.list_keys}
        )
        """
    ).fetchall()
    if not n_repeated:
        return
    if n_repeated > 1 and 2 * n_repeated > n_queries:
        raise InputError(
            f"Most queries have several lists of results, as {shown(example)} has. If a column "
            "names rankers, map it: --columns=ranker=<column>. If they are all of one ranker, "
            "map query_id to what tells the rows apart, and query_key to the query."
        )
    turn = f"dense_rank() over (partition by {results.list_keys} order by _file, _source)"
    added = "" if "query_key" in results.roles else ", query_id as query_key"
    own_id = f"query_id || if({turn} = 1, '', ' (' || {turn} || ')')"
    results.rewrite(db, f"select * replace ({own_id} as query_id){added} from results", "apart")
    results.roles += ["query_key"] * bool(added)


def take_own_labels(db: DuckDBPyConnection, results: Table, own: Table) -> bool:
    """Where two rows of one query differ in their relevant ids, no judgments can serve both.

    Then each list gets its labels as a column, and a row without a rank for each relevant id that
    it missed. Returns whether that was done.
    """
    differ = db.execute(
        f"""
        select 1 from (select distinct _file, _source, {results.key} as query_key from results)
        left join (
            select _file, _source, bit_xor(distinct hash(doc_id, grade)) as truth from judgments
            group by all
        ) using (_file, _source)
        group by query_key having count(distinct coalesce(truth, 0)) > 1 limit 1
        """
    ).fetchall()
    if not differ:
        return False
    of_a_list = ", ".join(role for role in results.roles if role not in ("doc_id", "rank", "score"))
    select = f"""
        with labels as (
            select _file, _source, doc_id, max(grade) as grade from judgments group by all
        )
        from results left join labels using (_file, _source, doc_id)
        union all by name
        from (select distinct _file, _source, {of_a_list} from results)
        join (from labels anti join results using (_file, _source, doc_id)) using (_file, _source)
    """
    results.rewrite(db, select, "labelled")
    results.roles.append("grade")
    db.execute(f"drop view {own.name}")
    return True


def drop_own_hits(db: DuckDBPyConnection, results: Table) -> None:
    """Where the queries are in the corpus, MTEB saves each as its own first hit, and skips it."""
    for part in results.parts:
        if part.sheet.format != MTEB or "score" not in part.roles:
            continue
        ((is_first, is_wanted),) = db.execute(
            f"""
            select
                avg(is_first::int) > 0.5,
                exists (from judgments where query_key = doc_id and grade > 0)
            from (
                select
                    coalesce(max(score) filter (doc_id = query_id) = max(score), false) as is_first
                from {part.table} group by query_id having count(score) > 0
            )
            """
        ).fetchall()
        if is_first and not is_wanted:
            db.execute(f"update {part.table} set score = null where doc_id = query_id")
            part.sheet.notes.append(
                f"{part.sheet.source}: most queries are their own first hit. Those hits are left "
                "out, as MTEB leaves them out."
            )
