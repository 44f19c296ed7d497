"""What Spark plans to do for a daily run."""

import re

import pytest

from harness.jinja import call, source
from harness.scheduled.site import DAILY, QUERY_DAILY, day

pytestmark = pytest.mark.only_on("spark")


def steps(engine, select):
    """Every operator of a select's physical plan, and of its subqueries."""
    session = engine.session.newSession()
    session.conf.set("spark.sql.shuffle.partitions", "200")  # The default. The suite has 1.
    # With this, a scan cannot list its files until the other side of a join has run.
    session.conf.set("spark.sql.optimizer.dynamicPartitionPruning.enabled", "false")
    pending = [session.sql(select)._jdf.queryExecution().executedPlan()]
    while pending:
        step = pending.pop()
        yield step
        for below in (step.children(), step.subqueries()):
            pending += [below.apply(index) for index in range(below.size())]


def days_read(engine, select, table):
    """The partitions of a table whose files the select will open."""
    return {
        found
        for step in steps(engine, select)
        if step.nodeName().startswith("Scan") and step.nodeName().strip().endswith(f".{table}")
        for found in re.findall(r"query_date=([\d-]+)", files(step))
    }


def files(scan):
    return " ".join(file.toString() for file in scan.selectedPartitions().toPartitionArray())


def gathers_rows(engine, select):
    """Whether any shuffle sends all its rows to one task."""
    return any(
        step.nodeName() == "Exchange" and step.outputPartitioning().toString() == "SinglePartition"
        for step in steps(engine, select)
    )


def test_a_daily_run_reads_only_its_days(make_site, engine):
    site = make_site(lookback_days=1)
    for number in range(1, 5):
        site.search(number)
    site.run()
    site.search(5)
    site.load()
    results = site.project.table("results")
    engine.execute(f"create table {results}_copy as table {results}")
    engine.execute(f"drop table {results}")
    engine.execute(f"create table {results} partitioned by (query_date) as table {results}_copy")

    outcome = site.run()
    scoring, rollup = (each.node.compiled_code for each in outcome.result)
    (looking,) = [sql for sql in outcome.statements if "as source_day" in sql]
    due = {str(day(4)), str(day(5))}
    assert days_read(engine, looking, "results") == due
    assert days_read(engine, scoring, "results") == due
    assert days_read(engine, rollup, QUERY_DAILY) == due
    assert len(days_read(engine, f"select * from {site.project.table(DAILY)}", DAILY)) == 5
    assert not gathers_rows(engine, scoring)


@pytest.mark.parametrize(
    "arguments",
    [
        {"columns": {"doc_id": "doc_id"}, "segments": ["device"], "repeated_docs": "collapse"},
        {
            "columns": {"score": "-rank", "query_key": "device"},
            "judgments": source("judgments"),
            "metrics": ["ap", "ndcg@5", "err@5", "judged@5", "bpref"],
            "tie_break": "best",
            "population": "judgments",
        },
    ],
    ids=["clicks", "judgments"],
)
def test_scoring_never_passes_through_a_single_partition(project, engine, arguments):
    ids = {"query_id": "text", "doc_id": "text"}
    project.load(
        "results", ids | {"rank": "integer", "is_relevant": "boolean", "device": "text"}, []
    )
    project.load("judgments", ids | {"grade": "integer"}, [])
    assert gathers_rows(
        engine, f"select rank() over (order by rank) from {project.table('results')}"
    )
    assert not gathers_rows(
        engine, project.render(call("query_metrics", source("results"), **arguments))
    )


def test_the_bootstrap_does_not_add_up_the_scores_again(project, engine):
    texts = dict.fromkeys(["ranker", "query_key", "unit", "status"], "text")
    project.load("scores", texts | {"weight": "double", "rr": "double"}, [])

    def n_scans(resamples):
        select = project.render(call("summarize", source("scores"), ["rr"], resamples=resamples))
        names = [step.nodeName().strip() for step in steps(engine, select)]
        return sum(name.startswith("Scan") and name.endswith(".scores") for name in names)

    assert n_scans(1000) == n_scans(0) > 0
