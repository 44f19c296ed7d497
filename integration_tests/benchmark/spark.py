"""The package on a Spark cluster of two executors: against RankingMetrics, then every model."""

import math
from datetime import date
from functools import partial
from typing import Any

import numpy as np

from benchmark.arena import check_agreement, faster, heading, install, slower
from benchmark.logs import CATALOGUE, DEPTH, JUDGED
from benchmark.models import PREFIX, VARS
from benchmark.peers import ROUNDS, Timed, best_of
from benchmark.queries import scoring
from harness import mllib
from harness.engines.spark import HIVE_METASTORE, TABLE_FORMATS, Spark
from harness.engines.spark_cluster import SparkCluster
from harness.jinja import source
from harness.project import Project
from harness.reference import column_name
from harness.releases import RELEASES

N_LISTS, N_KEYS, N_DAYS, K = 1_000_000, 20_000, 30, 10
FIRST_DAY = date(2024, 1, 1)
CLUSTER = {"spark.driver.memory": "3g", "spark.sql.shuffle.partitions": "8"}
UNUSED = dict.fromkeys(["ranker", "query_date", "query_key"])  # The race is over all the lists.


def draw(of: str, salt: int, below: int | str) -> str:
    return f"pmod(xxhash64({of}, {salt}), {below})"


def searches(first: int, end: int, lists_a_day: int, n_keys: int) -> str:
    """The lists with these ids: two rankers, two segments, skewed traffic, one click in seven."""
    step = f"(3 + 4 * {draw('id', 1, 3)})"  # Coprime to CATALOGUE, so that no document repeats.
    return f"""
        select
            id as query_id,
            query_key,
            rank,
            query_key * {CATALOGUE} + ({draw("id", 2, CATALOGUE)} + rank * {step}) % {CATALOGUE}
                as doc_id,
            {draw("id, rank", 3, 7)} = 0 as is_relevant,
            if({draw("id", 4, 2)} = 0, 'old', 'new') as ranker,
            if({draw("id", 5, 3)} = 0, 'desktop', 'phone') as device,
            array('de', 'fr', 'en', 'en')[{draw("id", 6, 4)}] as locale,
            date_add('{FIRST_DAY}', int(id div {lists_a_day})) as query_date
        from (
            select id, {draw("id", 7, f"{draw('id', 8, n_keys)} + 1")} as query_key
            from range({first}, {end})
        )
        lateral view explode(sequence(1, {DEPTH})) as rank
    """


def judgments(n_keys: int) -> str:
    """Grades of 0 and 1, since RankingMetrics compares with no others."""
    return f"""
        select
            id div {JUDGED} as query_key,
            id div {JUDGED} * {CATALOGUE} + id % {JUDGED} * {CATALOGUE // JUDGED} as doc_id,
            int({draw("id", 9, 2)}) as grade
        from range({n_keys * JUDGED})
    """


def cluster() -> Spark:
    return SparkCluster(CLUSTER | TABLE_FORMATS | HIVE_METASTORE)


def generate(project: Project, scale: float, work: str) -> tuple[int, int]:
    """Writes the log and the judgments, and returns the numbers of lists a day and of keys."""
    spark = project.engine
    assert isinstance(spark, SparkCluster)
    lists_a_day, n_keys = math.ceil(N_LISTS * scale / N_DAYS), math.ceil(N_KEYS * scale)
    log = searches(0, lists_a_day * N_DAYS, lists_a_day, n_keys)
    spark.execute(f"create table {project.table('results')} partitioned by (query_date) as {log}")
    spark.execute(f"create table {project.table('judgments')} as {judgments(n_keys)}")
    heading(
        f"{work} on {lists_a_day * N_DAYS * DEPTH:,} rows, "
        f"on Spark {spark.session.version} with {spark.n_executors} executors"
    )
    return lists_a_day, n_keys


def race(project: Project, name: str, arrays: str, **arguments: Any) -> None:
    """The two take turns, so that neither has the warmer JVM."""
    spark, names = project.engine, mllib.metric_names(K)
    assert isinstance(spark, Spark)
    means = ", ".join(f"avg({column_name(each)}) as `{each}`" for each in names)
    select = f"select {means} from ({scoring(project, metrics=names, **arguments)})"
    ours = theirs = math.inf
    for _ in range(ROUNDS):
        our_time, (found,) = best_of(partial(spark.query, select), 1)
        their_time, expected = best_of(partial(mllib.means, spark.session, arrays, K), 1)
        check_agreement(
            Timed(our_time, np.array([found[each] for each in names])),
            Timed(their_time, np.array([expected[each] for each in names])),
        )
        ours, theirs = min(ours, our_time), min(theirs, their_time)
    print(f"  {name:<20}{ours:6.1f} s  RankingMetrics {theirs:.1f} s, {faster(ours, theirs, 1)}")


def against_ranking_metrics(project: Project, scale: float) -> None:
    generate(project, scale, "Five means")
    results, labels = project.table("results"), project.table("judgments")
    race(project, "labels in the log", mllib.from_clicks(results), columns=UNUSED)
    race(
        project,
        "judgments",
        mllib.from_judgments(results, labels),
        columns=UNUSED | {"query_key": "query_key"},
        judgments=source("judgments"),
        judgment_columns={"query_key": "query_key"},
    )


def run_models(project: Project, n_lists: int) -> dict[str, float]:
    outcome = project.dbt("run").check()
    stored = project.table(PREFIX + "query_daily")
    (row,) = project.engine.query(f"select count(*) as n from {stored} where status = 'scored'")
    if not 0.99 * n_lists <= row["n"] <= n_lists:
        raise AssertionError(f"{row['n']} of {n_lists} lists were scored.")
    return {each.node.name.removeprefix(PREFIX): each.execution_time for each in outcome.result}


def first_build(project: Project, scale: float, version: str) -> int:
    """Builds every model, adds a day to the log, and returns the number of lists that it has."""
    lists_a_day, n_keys = generate(project, scale, f"A first build of {version} on Delta,")
    n_lists = lists_a_day * N_DAYS
    project.set_vars(VARS)
    print(f"  {sum(run_models(project, n_lists).values()):.0f} s")
    next_day = searches(n_lists, n_lists + lists_a_day, lists_a_day, n_keys)
    project.engine.execute(f"insert into {project.table('results')} {next_day}")
    return n_lists + lists_a_day


def every_model(project: Project, scale: float) -> None:
    """Both first builds warm the JVMs before either daily run is timed."""
    release = RELEASES[-1]
    current, earlier = (
        Project(project.engine, project.path / name, config={"models": {"+file_format": "delta"}})
        for name in ["current", "earlier"]
    )
    install(earlier, release.commit)
    first_build(earlier, scale, str(release))
    n_lists = first_build(current, scale, "the package")
    then, now = run_models(earlier, n_lists), run_models(current, n_lists)

    heading(f"The next day's run, at {release} and now")
    for model, seconds in now.items():
        print(f"  {model:<14}{then[model]:7.1f} s{seconds:8.1f} s")
    before, whole, scores = sum(then.values()), sum(now.values()), now["query_daily"]
    print(f"  {'all':<14}{before:7.1f} s{whole:8.1f} s  {slower(whole, before, 0.33)}")
    print(f"  the other tables, against scoring: {slower(whole - scores, scores, 3)}")
    current.close()
    earlier.close()
