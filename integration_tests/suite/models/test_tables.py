"""What one full build leaves behind: documented columns, users' text intact, and indexes."""

import re
from collections import Counter
from datetime import date

import pytest

from harness.jinja import braces, source
from harness.project import Project

OLD, NEW = "l'ancien \\ modèle", 'new "v2"; -- 100%'
GROUP = "{{ 1 + 1 }} <b>'é'</b>"
COLUMNS = {
    "query_date": "date",
    "ranker": "text",
    "query_id": "text",
    "group": "text",
    "rank": "integer",
    "doc_id": "text",
}


@pytest.fixture(scope="module")
def built(engine, tmp_path_factory):
    settings = {
        "results": braces(source("results")),
        "judgments": braces(source("judgments")),
        "columns": {"ranker": "ranker"},
        "segments": {"cohort": "group"},
        "baseline": OLD,
    }
    project = Project(
        engine,
        tmp_path_factory.mktemp("project"),
        vars={f"ranking_metrics__{name}": value for name, value in settings.items()},
    )
    rows = [
        (date(2024, 3, 1), ranker, query, group, rank, document)
        for ranker, order in [(OLD, "ab"), (NEW, "bc")]
        for query, group in [("one", GROUP), ("two", None)]
        for rank, document in enumerate(order, 1)
    ]
    project.load("results", COLUMNS, rows)
    labels = {"query_id": "text", "doc_id": "text", "grade": "integer"}
    project.load("judgments", labels, [("one", "b", 1), ("two", "b", 1)])
    if engine.name == "spark":  # An earlier test's macro may have raised it.
        engine.execute("reset spark.sql.analyzer.maxIterations")
    project.statements = project.dbt("build", "--warn-error").check().statements
    yield project
    project.close()


def test_names_with_quotes_and_markup_stay_text(built):
    def by_segment(table, column):
        return {
            (row["ranker"], row["segment_value"]): row[column]
            for row in built.rows(f"ranking_metrics__{table}")
            if row["metric"] == "rr@10"
        }

    values = ["all", GROUP, "(none)"]
    expected = {(ranker, value): rr for ranker, rr in [(OLD, 0.5), (NEW, 1)] for value in values}
    assert by_segment("daily", "value") == by_segment("summary", "value") == expected
    assert by_segment("comparison", "baseline") == {(NEW, value): OLD for value in values}


@pytest.mark.only_on("duckdb")
def test_a_build_asks_each_question_once(built):
    sent = Counter(re.sub(r"/\*.*?\*/", "", sql).strip() for sql in built.statements)
    for question in ["as combinations", "as n_rows", "where 1 = 0 limit 0"]:
        assert {times for sql, times in sent.items() if question in sql} == {1}, question


@pytest.mark.only_on("spark")
def test_spark_needs_no_setting_and_keeps_no_parts(built):
    assert not [sql for sql in built.statements if "maxIterations" in sql]
    assert [sql for sql in built.statements if re.search(r"create table \S+__rm_alerts", sql)]
    assert not built.engine.query(f"show tables in {built.schema} like '*__rm_*'")


def test_every_model_and_column_is_described(built):
    models = [
        node
        for node in built.manifest.nodes.values()
        if (node.package_name, node.resource_type) == ("ranking_metrics", "model")
    ]
    assert len(models) >= 6
    for model in models:
        assert model.description, model.name
        stored = set(built.engine.columns(built.table(model.name))) - {"cohort"}
        described = {name for name, column in model.columns.items() if column.description}
        assert stored == described, model.name


@pytest.mark.only_on("postgres")
def test_postgres_has_indexes_for_runs_and_dashboards(built):
    indexes = built.engine.query(f"select * from pg_indexes where schemaname = '{built.schema}'")
    assert {
        (row["tablename"].removeprefix("ranking_metrics__"), row["indexdef"].partition("(")[2])
        for row in indexes
    } >= {
        ("query_daily", "query_date)"),
        ("daily", "query_date)"),
        ("daily", "metric, segment, query_date)"),
    }
