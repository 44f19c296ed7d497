"""The tests that tell a user about bad input."""

from datetime import date

import pytest

from harness.jinja import braces, source

DAY = date(2024, 3, 1)
RESULTS = {"query_date": "date", "query_id": "text", "rank": "integer", "doc_id": "text"}
JUDGMENTS = {"query_id": "text", "doc_id": "text", "grade": "integer"}
VARS = {
    "ranking_metrics__results": braces(source("results")),
    "ranking_metrics__judgments": braces(source("judgments")),
    "ranking_metrics__metrics": ["rr"],
}
SCORING = ["--select", "ranking_metrics__query_daily"]


def returned_rows(project, outcome):
    """What each test's compiled SQL returns, by the test's short name."""
    return {
        each.node.name.removeprefix("ranking_metrics__"): project.engine.query(
            each.node.compiled_code
        )
        for each in outcome.result.results
        if each.node.resource_type == "test"
    }


def test_offending_rows_warn_or_fail_and_the_rest_is_scored(make_project):
    project = make_project(vars=VARS)
    project.load(
        "results",
        RESULTS,
        [(DAY, "7", 2, "a"), (DAY, "from_zero", 0, "a"), (None, "undated", 1, "a")],
    )
    project.load("judgments", JUDGMENTS, [("7", "a", 1), ("7", "b", None), ("007", "a", 1)])
    outcome = project.dbt("build", *SCORING).check()
    assert sorted(outcome.statuses.values()) == ["pass", "pass", "success", "warn", "warn", "warn"]

    rows = returned_rows(project, outcome)
    (invalid,) = rows["no_invalid_lists"]
    assert invalid["query_id"] == "from_zero"
    assert "position + 1" in invalid["problem"]
    assert [row["query_id"] for row in rows["no_undated_rows"]] == ["undated"]
    problems = {
        (row["query_key"], row["doc_id"]): row["problem"] for row in rows["judgments_match_results"]
    }
    assert problems.keys() == {("7", "b"), ("007", "a")}
    assert "null" in problems["7", "b"]
    assert "No list has this query key" in problems["007", "a"]
    scores = {row["query_id"]: row["rr"] for row in project.rows("ranking_metrics__query_daily")}
    assert scores == {"7": 1 / 2, "from_zero": None}

    strict = {
        "ranking_metrics__test_severity": "error",
        "ranking_metrics__tests_since": "2024-03-02",
    }
    assert project.dbt("test", *SCORING, vars=strict).statuses == {
        "ranking_metrics__some_list_scored": "pass",
        "ranking_metrics__no_invalid_lists": "pass",  # Its day is before tests_since.
        "ranking_metrics__no_undated_rows": "fail",
        "ranking_metrics__no_unscored_days": "pass",
        "ranking_metrics__judgments_match_results": "fail",
    }


@pytest.mark.only_on("duckdb")
def test_undated_rows_are_found_in_a_time_of_any_type(make_project):
    project = make_project(vars=VARS)
    project.load("judgments", JUDGMENTS, [])
    test = "ranking_metrics__no_undated_rows"
    for kind in ["timestamp_ns", "timestamptz", "varchar"]:
        project.engine.execute(
            f"create or replace table {project.table('results')} as "
            f"select cast(day as {kind}) as query_date "
            "from (values ('2024-03-01 10:00:00'), ('2250-01-01 00:00:00'), (null)) as days (day)"
        )
        assert project.dbt("test", "--select", test).failures == {test: 1}, kind


def test_document_ids_that_never_match_are_reported(make_project):
    project = make_project(vars=VARS | {"ranking_metrics__columns": {"ranker": "ranker"}})
    results = [(DAY, "q", 1, "1", "old"), (DAY, "q", 1, "SKU-1", "new")]
    project.load("results", RESULTS | {"ranker": "text"}, results)
    project.load("judgments", JUDGMENTS, [("q", "1", 1)])
    (row,) = returned_rows(project, project.dbt("build", *SCORING))["judgments_match_results"]
    assert "ranker new in the window matches any relevant doc_id" in row["problem"]


def test_the_build_fails_when_nothing_could_be_scored(make_project):
    project = make_project(vars=VARS)
    project.load("judgments", JUDGMENTS, [("q", "a", 1)])
    # Positions from 0 leave only the searches with no results valid, and those score 0.
    for results in [[], [(DAY, "q", 0, "a"), (DAY, "q", 1, "b"), (DAY, "empty", None, None)]]:
        project.load("results", RESULTS, results)
        outcome = project.dbt("build", *SCORING)
        assert not outcome.success
        assert outcome.statuses["ranking_metrics__some_list_scored"] == "fail"
