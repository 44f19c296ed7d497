"""The models, built by dbt: how they scale, and what they cost a dashboard."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmark import logs
from benchmark.arena import generate, heading, slower, verdict, watch
from benchmark.peers import best_of
from harness.jinja import braces, source
from harness.project import Outcome, Project

PREFIX = "ranking_metrics__"
ROLES = {"ranker": "ranker", "query_key": "query_key"}
SETTINGS = {
    "results": braces(source("results")),
    "judgments": braces(source("judgments")),
    "judgment_columns": {"query_key": "query_key"},
    "columns": ROLES,
    "segments": ["device", "locale"],
    "baseline": "old",
}
VARS = {PREFIX + name: value for name, value in SETTINGS.items()}
SMALLER_LOG = {"duckdb": 100_000, "postgres": 10_000}


def build(project: Project, n_lists: int, n_days: int = 30) -> dict[str, float]:
    """The seconds in which each model's own statement runs, in a full refresh."""
    n_keys = max(n_lists // 100, 10)
    generate(project, "results", logs.searches(n_lists, n_keys, n_days))
    generate(project, "judgments", logs.judgments(n_keys))
    project.set_vars(VARS)
    outcome = project.dbt("run", "--full-refresh").check()
    scored = f"select count(ap_at_10) as n from {project.table(PREFIX + 'query_daily')}"
    if project.engine.query(scored) != [{"n": n_lists}]:
        raise AssertionError("Not every generated list was scored.")
    return statement_seconds(outcome)


def statement_seconds(outcome: Outcome) -> dict[str, float]:
    return {
        result.node.name.removeprefix(PREFIX): (step.completed_at - step.started_at).total_seconds()
        for result in outcome.result.results
        for step in result.timing
        if step.name == "execute"
    }


def cost(model: str, seconds: dict[str, float]) -> str:
    share = seconds[model] / seconds["query_daily"]
    return "" if model == "query_daily" else f"{share:.0%} of scoring{verdict(share <= 1, '100%')}"


def growth(project: Project, scale: float) -> None:
    n_lists = int(SMALLER_LOG[project.engine.name] * scale)
    heading(f"Each model on {n_lists * 20:,} and {n_lists * 200:,} rows on {project.engine.name}")
    small, large = build(project, n_lists), build(project, n_lists * 10)
    for model, seconds in large.items():
        grown = slower(seconds, small[model], 13)
        print(f"  {model:<14}{small[model]:7.2f} s{seconds:8.2f} s  {grown}  {cost(model, large)}")


def window_tables(project: Project, scale: float) -> None:
    n_lists = int(10_000 * scale)
    heading(f"summary and comparison in a daily run, for {n_lists * 20:,} rows on postgres")
    build(project, n_lists)
    project.engine.execute(f"vacuum analyze {project.table(PREFIX + 'query_daily')}")
    run = ["run", "--select", PREFIX + "summary", PREFIX + "comparison"]
    rounds = [statement_seconds(project.dbt(*run).check()) for _ in range(5)]
    for model in rounds[0]:
        print(f"  {model:<14}{min(seconds[model] for seconds in rounds):7.2f} s")


def large_log(project: Project, scale: float) -> None:
    n_lists = int(10_000_000 * scale)
    heading(f"Every model on {n_lists * 20:,} rows, with DuckDB limited to 4 GB")
    project.engine.execute("set global memory_limit = '4GB'")  # dbt shares this database instance.
    with ThreadPoolExecutor(1) as pool:
        seconds, peak = watch(os.getpid(), pool, build, project, n_lists)
    for model in seconds:
        print(f"  {model:<14}{seconds[model]:8.1f} s  {cost(model, seconds)}")
    print(f"  peak memory, with dbt and this program: {peak / 1e6:,.0f} MB")
    project.engine.release()  # That lifts the limit.


def wide_segment(project: Project, scale: float) -> None:
    n_lists, n_values = int(45_000 * scale), 5000
    heading(f"summary for {n_lists * 20:,} rows in 2 GB, and with a segment of {n_values:,} values")
    shop = f"{logs.draw('query_id', 14, n_values)} as shop"
    log = logs.searches(n_lists, 1000, 30)
    generate(project, "results", f"select *, {shop} from ({log}) as log")
    project.engine.execute("set global memory_limit = '2GB'")
    columns = ROLES | {"ranker": None, "is_relevant": "mod(doc_id, 7) = 0"}
    seconds = []
    for segments in ([], ["shop"]):
        settings = {"results": SETTINGS["results"], "columns": columns, "segments": segments}
        project.set_vars({PREFIX + name: value for name, value in settings.items()})
        outcome = project.dbt("run", "--full-refresh", "--select", f"+{PREFIX}summary").check()
        seconds.append(statement_seconds(outcome)["summary"])
    print(f"  {seconds[0]:6.2f} s{seconds[1]:7.2f} s  {slower(seconds[1], seconds[0], 10)}")
    project.engine.release()  # That lifts the limit.


def raw_scans(project: Project, scale: float) -> None:
    n_lists = int(10_000 * scale)
    heading("Times that a daily dbt build reads the raw table: without an index, and with one")
    results = generate(project, "results", logs.searches(n_lists, 100, 300))
    generate(project, "judgments", logs.judgments(100))

    def scans() -> float:
        project.engine.execute("select pg_stat_force_next_flush()")
        time.sleep(1.5)  # A session that has ended reports its counts.
        (row,) = project.engine.query(
            "select seq_tup_read + coalesce(idx_tup_fetch, 0) as n "
            f"from pg_stat_user_tables where relid = '{results}'::regclass"
        )
        return float(row["n"]) / (n_lists * logs.DEPTH)

    def scans_in_a_build() -> float:
        before = scans()
        project.dbt("build").check()
        return scans() - before

    clicks = {"results": SETTINGS["results"], "discard_history": True}
    is_relevant = ROLES | {"is_relevant": "mod(doc_id, 7) = 0"}
    for name, settings in {
        "labels in the log": clicks | {"columns": is_relevant},
        "with doc_id": clicks | {"columns": is_relevant | {"doc_id": "doc_id"}},
        "judgments": clicks | SETTINGS,
    }.items():
        project.set_vars({PREFIX + key: value for key, value in settings.items()})
        project.dbt("run", "--full-refresh", "--select", PREFIX + "query_daily").check()
        bare = scans_in_a_build()
        project.engine.execute(f"create index by_day on {results} (query_date)")
        indexed = scans_in_a_build()
        project.engine.execute(f"drop index {project.schema}.by_day")
        print(f"  {name:<20}{bare:5.1f}{verdict(bare < 3.5, '3')}{indexed:7.2f}")


def dashboard(project: Project, scale: float) -> None:
    heading(f"A dashboard query over a year of daily on {project.engine.name}")
    build(project, max(int(36_500 * scale), 3650), n_days=365)
    select = f"""
        select date_trunc('week', query_date) as week, ranker, segment_value,
            sum(value_sum) / sum(weight_sum) as value
        from {project.table(PREFIX + "daily")}
        where metric = 'ndcg@10' and segment = 'device'
        group by 1, 2, 3
    """
    seconds, rows = best_of(partial(project.engine.query, select))
    print(f"  {len(rows)} rows in {seconds * 1000:.0f} ms{verdict(seconds < 1, 'under 1 s')}")
