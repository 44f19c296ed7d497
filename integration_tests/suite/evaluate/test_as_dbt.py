"""The command renders the macros itself. Real dbt must build the same tables of the same rows."""

import random

import pytest

import ranking_metrics
from harness.jinja import braces, call, ref, source
from harness.tables import assert_same_rows
from ranking_metrics.evaluation.showing.page import package_vars
from ranking_metrics.report.tables import MOST_ROWS


@pytest.mark.only_on("duckdb")
def test_the_tables_behind_the_output_are_those_of_dbt(write, make_project):
    draw = random.Random(3)
    results = [
        f"2026-01-0{day},{ranker},{ranker}{day}{query},q{query},{'xy'[query % 2]},{rank},d{doc}"
        for day in (1, 2)
        for ranker in ("it's a", "b", "c")
        for query in range(20)
        for rank, doc in enumerate(draw.sample(range(9), 4), 1)
    ]
    labels = [f"q{query} 0 d{doc} {draw.randint(0, 2)}" for query in range(20) for doc in range(7)]
    header = "query_date,ranker,query_id,query_key,shop,rank,doc_id"
    evaluation = ranking_metrics.evaluate(
        write("log.csv", "\n".join([header, *results])),
        write("qrels", "\n".join(labels)),
        metrics=["ndcg@3", "ap"],
        segments=["shop"],
        options={"min_grade": 2, "confidence": 0.9},
        output="out",
    )
    db, plan = evaluation._tables.db, evaluation._tables.plan

    inputs = {name: source(name) for name in ("results", "judgments")}
    roles = {name: getattr(plan, name) for name in ("columns", "judgment_columns", "segments")}
    common = {"metrics": ["ndcg@3", "ap"], "confidence": 0.9}
    calls = {
        "scores": call("query_metrics", **inputs, **roles, metrics=plan.metrics, **plan.options),
        "summary": call("summarize", ref("scores"), **common),
        "comparison": call("compare", ref("scores"), baseline="it's a", **common),
        "pairs": call("compare", ref("scores"), baseline=None, **common),
    }
    project = make_project(
        models=calls,
        vars=package_vars(evaluation._tables)
        | {f"ranking_metrics__{name}": braces(relation) for name, relation in inputs.items()},
        config={"models": {"user_project": {"+materialized": "table"}}},
    )
    warehouse = project.engine.connection
    for name in inputs:
        warehouse.from_arrow(db.table(name).to_arrow_table()).create(project.table(name))
    models = [f"ranking_metrics__{name}" for name in ["query_daily", *MOST_ROWS]]
    built = {name for (name,) in db.sql("show tables").fetchall()} & {*models, *calls}
    assert len(built) >= 12
    project.dbt("run", "--select", *built).check()

    for name in built:
        ours = db.table(name)
        if name in calls and name != "scores":
            ours = ours.filter("segment = 'all'").select("* exclude (segment, segment_value)")
        theirs = project.engine.connection.table(project.table(name))
        assert_same_rows(ours, db.from_arrow(theirs.to_arrow_table()))
