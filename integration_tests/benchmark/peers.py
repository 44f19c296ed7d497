"""The work that is timed. Each function runs in a process of its own, so imports are local."""

import time
import warnings
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import duckdb
import numpy as np
from numpy.typing import NDArray

ROUNDS = 5
Nested = dict[str, dict[str, Any]]


@dataclass
class Timed:
    seconds: float
    values: NDArray[np.float64]  # what the contenders must agree on
    loading: float = 0
    peak_bytes: int = 0


def best_of(work: Callable[[], Any], rounds: int = ROUNDS) -> tuple[float, Any]:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def floor(log: str) -> str:
    """One bare group by over the lists: less than any scoring must do."""
    return f"select query_id, sum(is_relevant::integer) as ap_at_10 from {log} group by query_id"


def textbook(log: str, stored: bool = False) -> str:
    """AP@10 as it is usually written. It checks nothing."""
    return f"""
        with log as {"" if stored else "not"} materialized (select * from {log} as log),
        running as (
            select query_id, rank, is_relevant,
                sum(is_relevant::integer) over (partition by query_id order by rank) as hits
            from log where rank <= 10
        ),
        sums as (
            select query_id, sum(hits::float8 / rank) as total
            from running where is_relevant group by query_id
        ),
        relevant as (select query_id, count(*) as r from log where is_relevant group by query_id),
        queries as (select distinct query_id from log)
        select query_id, coalesce(total / r, 0) as ap_at_10
        from queries left join sums using (query_id) left join relevant using (query_id)
    """


def write_table(cursor: Any, select: str, read_back: str) -> Timed:
    """Times writing a select to a table. Each round reuses the memory of the last: a virtual
    machine is slow to hand out new pages, which would count against whoever runs first."""
    times = []
    for _ in range(ROUNDS):
        cursor.execute("drop table if exists timed")
        times.append(best_of(lambda: cursor.execute(f"create temp table timed as {select}"), 1)[0])
    cursor.execute(f"select {read_back.format('timed')}")
    return Timed(min(times), np.array(cursor.fetchall(), dtype=float))


def on_duckdb(path: str, select: str, read_back: str) -> Timed:
    with duckdb.connect(path, read_only=True) as connection:
        connection.execute("set enable_progress_bar = false")
        return write_table(connection, select, read_back)


def export(path: str, results: str, judgments: str) -> tuple[Nested, Nested]:
    """The run and the qrels as the nested dicts that the libraries take, both by list."""
    lists = f"(select distinct query_id, query_key from {results})"
    run: Nested = defaultdict(dict)
    qrels: Nested = defaultdict(dict)
    with duckdb.connect(path, read_only=True) as connection:
        connection.execute("set enable_progress_bar = false")
        for nested, columns in [
            (run, f"query_id::text, doc_id::text, -rank::double from {results}"),
            (qrels, f"query_id::text, doc_id::text, grade from {lists} natural join {judgments}"),
        ]:
            for query, document, value in connection.execute(f"select {columns}").fetchall():
                nested[query][document] = value
    return dict(run), dict(qrels)


def with_pytrec_eval(path: str, results: str, judgments: str) -> Timed:
    import pytrec_eval

    measures = ["map_cut_10", "recip_rank", "ndcg_cut_10", "P_10", "success_10"]
    start = time.perf_counter()
    run, qrels = export(path, results, judgments)
    evaluator = pytrec_eval.RelevanceEvaluator(qrels, measures)
    loading = time.perf_counter() - start
    seconds, scores = best_of(lambda: evaluator.evaluate(run))
    values = np.array([[scores[query][m] for m in measures] for query in sorted(scores, key=int)])
    values[:, 1] *= values[:, 4]  # Its reciprocal rank has no cutoff.
    return Timed(seconds, values, loading)


def with_ranx(path: str, results: str, judgments: str) -> Timed:
    import ranx

    warnings.filterwarnings("ignore", module="ranx")  # Numba remarks on its casts.
    metrics = ["map@10", "mrr@10", "ndcg@10", "precision@10", "hit_rate@10"]
    sample = {"q": {"a": 1, "b": 2}}
    ranx.evaluate(ranx.Qrels(sample), ranx.Run(sample), metrics)  # Compiling is not timed.
    start = time.perf_counter()
    run, qrels = export(path, results, judgments)
    run_object, qrels_object = ranx.Run(run), ranx.Qrels(qrels)
    loading = time.perf_counter() - start
    seconds, scores = best_of(
        lambda: ranx.evaluate(
            qrels_object, run_object, metrics, return_mean=False, save_results_in_run=False
        )
    )
    order = np.argsort([int(query) for query in qrels_object.get_query_ids()])
    return Timed(seconds, np.column_stack([scores[name] for name in metrics])[order], loading)


def with_scipy(path: str, scores: str) -> Timed:
    from scipy import stats

    with duckdb.connect(path, read_only=True) as connection:
        values = connection.execute(f"select ap_at_10 from {scores}").fetchnumpy()["ap_at_10"]
    seconds, result = best_of(
        lambda: stats.bootstrap(
            (values,), np.mean, n_resamples=1000, batch=10, method="percentile", rng=0
        ),
        rounds=1,
    )
    return Timed(seconds, np.array([[values.mean(), *result.confidence_interval]]))
