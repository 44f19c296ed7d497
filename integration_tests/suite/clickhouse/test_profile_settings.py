"""The settings of a user's profile change no result, and the package's change none of theirs."""

from contextlib import closing

import pytest
import yaml

from harness import reference
from harness.docs import example
from harness.jinja import call, source
from harness.random_logs import Shape, generate
from harness.scheduled.site import QUERY_DAILY

pytestmark = pytest.mark.only_on("clickhouse")

# ClickHouse's defaults are hostile enough in join_use_nulls and the like. These are the rest.
HOSTILE = {
    "join_use_nulls": 1,
    "aggregate_functions_null_for_empty": 1,
    "cast_keep_nullable": 1,
    "transform_null_in": 1,
    "count_distinct_implementation": "uniqHLL12",
    "least_greatest_legacy_null_behavior": 1,
    "short_circuit_function_evaluation": "disable",
    "precise_float_parsing": 0,
    "cast_string_to_date_time_mode": "basic",
    "bool_true_representation": "yes",
    "bool_false_representation": "no",
    "output_format_decimal_trailing_zeros": 1,
    "date_time_output_format": "unix_timestamp",
    "data_type_default_nullable": 1,
    "group_by_use_nulls": 1,
    "enable_positional_arguments": 0,
    "insert_null_as_default": 0,
    "describe_include_subcolumns": 1,
}
# dbt's own statements are not safe under these, but a user's model can set them for itself.
HOSTILE_TO_DBT = {
    "join_default_strictness": "ANY",
    "prefer_column_name_to_alias": 1,
    "empty_result_for_aggregation_by_empty_set": 1,
    "empty_result_for_aggregation_by_constant_keys_on_empty_set": 0,
    "single_join_prefer_left_table": 0,
    "analyzer_compatibility_multiple_joins_qualify_column_names": 1,
}
METRICS = ["ap@5", "ndcg@100", "judged@100"]
CLICKS = {"query_id": "text", "rank": "integer", "is_relevant": "boolean"}


def in_order(rows):
    return sorted(rows, key=lambda row: str([v for v in row.values() if not isinstance(v, float)]))


def approx(rows):
    return [pytest.approx(row, abs=1e-9) for row in in_order(rows)]


def test_a_macro_inside_a_users_select(project, engine, monkeypatch):
    shape = Shape(
        CLICKS | {"doc_id": "text", "ranker": "text", "query_key": "text", "is_member": "boolean"},
        segments=["is_member"],
    )
    log = generate(shape, seed="profile")
    project.load("results", shape.results, log.results)
    roles = {role: role for role in ["doc_id", "ranker", "query_key"]}
    imports = "with my_log as (select * from {{ source('raw', 'results') }})"
    scores = call("query_metrics", "my_log", metrics=METRICS, columns=roles, segments=["is_member"])
    scores = project.render(f"{imports}, scores as ({scores}) select * from scores")
    engine.execute(f"create or replace table {project.table('scores')} order by () as {scores}")
    baseline = log.results[0]["ranker"]
    statistics = [
        call("summarize", source("scores"), metrics=METRICS[:1], group_by=["is_member"]),
        call("compare", source("scores"), metrics=METRICS[:1], baseline=baseline),
    ]
    statistics = [project.render(f"select * from ({each}) as mine") for each in statistics]
    by_default = [engine.query(sql) for sql in statistics]

    monkeypatch.setattr(engine, "settings", HOSTILE | HOSTILE_TO_DBT)
    expected = reference.query_metrics(log.results, METRICS, None, ["is_member"])
    columns = [
        "ranker",
        "query_id",
        "status",
        "n_results",
        "ap_at_5",
        "ndcg_at_100",
        "judged_at_100",
    ]
    found, expected = (
        [{name: row[name] for name in columns} for row in rows]
        for rows in (engine.query(scores), expected)
    )
    assert in_order(found) == approx(expected)
    for sql, rows in zip(statistics, by_default, strict=True):
        assert rows and in_order(engine.query(sql)) == approx(rows)


def test_scheduled_runs_and_tests(make_site, engine, monkeypatch):
    monkeypatch.setattr(engine, "settings", HOSTILE)
    site = make_site("judgments", loaded_at=True, segments=["device"], lookback_days=1)
    site.judge("cats", "b", 1)
    corrected, expired = site.search(1), site.search(1, device=None)
    site.search(2, "dogs"), site.search(3)
    site.run()
    site.correct(corrected, "bac"), site.remove(query_id=expired), site.judge("dogs", "c", 1)
    site.run()
    site.judge("birds", "a", 1)
    outcome = site.dbt("test", "--select", QUERY_DAILY).check()
    assert [n for n in outcome.failures.values() if n] == [1]  # No list has the key `birds`.


def test_a_limit_of_the_profile_fails_the_select(project, engine, monkeypatch):
    project.load("results", CLICKS, [(f"q{n}", 1, True) for n in range(50)])
    sql = project.render(call("query_metrics", source("results"), metrics=["rr"]))
    limits = {"max_rows_to_group_by": 5, "group_by_overflow_mode": "any", "max_block_size": 8}
    monkeypatch.setattr(engine, "settings", limits)
    with pytest.raises(Exception, match="TOO_MANY_ROWS"):
        engine.query(sql)


def test_a_users_view_and_select_keep_their_meaning(make_project):
    """By ClickHouse's defaults, an alias hides a column and an unmatched row has zeros."""
    staged = """
        select shown.query_id as query_id, slot + 1 as slot, slot as rank, clicks.is_relevant
        from {{ source('raw', 'shown') }} as shown
        left join {{ source('raw', 'clicks') }} as clicks on shown.doc = clicks.doc
    """
    # The apostrophe in a comment opens no text, in which the view's name would be passed over.
    columns = {"query_id": "-- the search's id\nquery_id"}
    scores = call("query_metrics", source("results"), ["rr", "judged@2"], columns)
    mine = f"select rr + 1 as rr, rr as again, judged_at_2 from ({scores}) as scores"
    project = make_project(models={"mine": "{{ config(materialized='table') }}" + mine})
    columns = {"query_id": "text", "slot": "integer", "doc": "text"}
    project.load("shown", columns, [("q", 0, "a"), ("q", 1, "b")])
    project.load("clicks", {"doc": "text", "is_relevant": "integer"}, [("b", 1)])
    project.engine.execute(f"create view {project.table('results')} as {project.render(staged)}")
    project.dbt("run").check()
    assert project.rows("mine") == [{"rr": 1.5, "again": 1.5, "judged_at_2": 1}]


def test_dbts_own_clauses_can_follow_a_macro(make_project):
    scores = call("query_metrics", source("results"), metrics=["rr"])
    project = make_project(models={"viewed": scores})
    config = "{{ config(materialized='table', query_settings={'join_use_nulls': 0}) }}"
    project.write("models/stored.sql", config + scores)
    project.write("tests/limited.sql", "{{ config(limit=1, severity='warn') }}" + scores)
    project.load("results", CLICKS, [("a", 2, True), ("b", 4, True)])
    assert project.dbt("build").check().failures == {"limited": 1}
    for model in ("viewed", "stored"):
        assert sorted(row["rr"] for row in project.rows(model)) == [1 / 4, 1 / 2]
    project.dbt("run", "--empty").check()
    assert project.rows("stored") == []


def test_the_manuals_profile_allows_a_long_select(project, engine):
    project.load("results", CLICKS, [("q", 2, True)])
    long = {"note": "'" + "x" * 300_000 + "'"}
    scores = call("query_metrics", "my_log", metrics=["rr"], segments=long)
    imports = "with my_log as (select * from {{ source('raw', 'results') }})"
    sql = project.render(f"{imports} select rr from ({scores}) as scores")
    with pytest.raises(Exception, match="Max query size exceeded"):
        engine.query(sql)

    (profile,) = yaml.safe_load(example("engines.md", "custom_settings")).values()
    settings = profile["outputs"][profile["target"]]["custom_settings"]
    with closing(engine.connect(settings)) as client:
        assert client.query(sql).result_rows == [(1 / 2,)]
