"""Results with a row for each query. Each row is one list, with its own relevant ids."""

from duckdb import DuckDBPyConnection

from ranking_metrics.errors import InputError, counted, shown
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


def have_own_truths(db: DuckDBPyConnection, results: Table) -> bool:
    """Whether two rows of one query differ in their relevant ids. No judgments can serve both."""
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
    return bool(differ)


def take_own_labels(db: DuckDBPyConnection, results: Table, is_log: bool) -> list[str]:
    """Gives each list its labels as a column, under the rules of judgments. Returns any note.

    A row without a rank stands for each relevant id that a list missed, and for each query that
    a ranker left out.
    """
    of_a_list = ", ".join(role for role in results.roles if role not in ("doc_id", "rank", "score"))
    key = results.key
    select = f"""
        with labels as (
            select _file, _source, doc_id, max(grade) as grade from judgments
            where doc_id is not null group by all
        ),
        judged as (from results semi join labels using (_file, _source)),
        lists as (select distinct _file, _source, {of_a_list} from judged),
        first_lists as (
            select distinct on ({key}) * exclude (ranker) from lists order by _file, _source
        ),
        skipped as (
            from first_lists cross join (select distinct ranker from results)
            anti join results using (ranker, {key})
            where not {is_log}
        )
        from judged left join labels using (_file, _source, doc_id)
        union all by name
        from lists
        join (from labels anti join results using (_file, _source, doc_id)) using (_file, _source)
        union all by name
        from skipped join labels using (_file, _source)
    """
    ((n_unjudged,),) = db.execute(
        "select count(distinct (_file, _source)) from results "
        "anti join (from judgments where doc_id is not null) using (_file, _source)"
    ).fetchall()
    results.rewrite(db, select, "labelled")
    results.roles.append("grade")
    db.execute("drop view judgments")
    note = f"No relevant id is given for {counted(n_unjudged, 'list')}. Such lists are left out."
    return [note] if n_unjudged else []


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
