"""A column called ranker, query_date or query_key plays that role, or the call stops."""

from datetime import date

import pytest
import yaml

from harness.docs import example
from harness.jinja import braces, call, source

RESULTS = {"query_id": "text", "rank": "integer", "doc_id": "text", "is_relevant": "boolean"}
JUDGMENTS = {"query_id": "text", "doc_id": "text", "grade": "integer"}
# A role's type, and its value for a hit and for a miss under one query_id.
ROLES = {
    "ranker": ("text", "a", "b"),
    "query_date": ("date", date(2026, 3, 1), date(2026, 3, 2)),
    "query_key": ("text", "boots", "boots"),
}


def load(project, role):
    kind, first, second = ROLES[role]
    rows = [("q", 1, "x", True, first), ("q", 2, "y", False, second)]
    project.load("results", RESULTS | {role: kind}, rows)


def over_cte(table, jinja):
    return f"with mine as (select * from {braces(source(table))}) select * from ({jinja}) as scores"


@pytest.mark.parametrize("role", ROLES)
def test_a_column_of_the_results(project, role):
    load(project, role)
    message = project.compile_error(call("query_metrics", source("results")))
    assert f"add {{'{role}': '{role}'}} to columns. To ignore it, add {{'{role}': none}}" in message
    with pytest.raises(Exception, match=r"(?is)ambiguous.*map.this.role|map.this.role.*ambiguous"):
        project.select(over_cte("results", call("query_metrics", "mine")))

    for mapping, expected in {role: [1] if role == "query_key" else [0, 1], None: [1]}.items():
        on_table, on_cte = (
            call("query_metrics", results, ["hit@2"], {role: mapping})
            for results in [source("results"), "mine"]
        )
        for jinja in [on_table, over_cte("results", on_cte)]:
            assert sorted(row["hit_at_2"] for row in project.select(jinja)) == expected


@pytest.mark.parametrize("role", ["query_date", "query_key"])
def test_a_column_of_the_judgments(project, role):
    project.load("results", RESULTS, [("q", 1, "x", None)])
    project.load("judgments", JUDGMENTS | {role: ROLES[role][0]}, [("q", "x", 1, ROLES[role][1])])

    def scores(judgments, **more):
        return call("query_metrics", source("results"), ["rr"], judgments=judgments, **more)

    assert f"'{role}'}} to judgment_columns" in project.compile_error(scores(source("judgments")))
    with pytest.raises(Exception, match=r"(?i)ambiguous"):
        project.select(over_cte("judgments", scores("mine")))
    (row,) = project.select(over_cte("judgments", scores("mine", judgment_columns={role: None})))
    assert row["rr"] == 1


def test_every_macro_that_reads_results(project):
    load(project, "ranker")
    for macro, arguments in {
        "ranked": {},
        "precision_at_relevant": {},
        "ap_per_query": {},
        "catalogue_metrics": {"catalogue": source("results")},
        "position_bias": {},
        "judgments_from_clicks": {"position_bias": [1, 0.5]},
    }.items():
        message = project.compile_error(call(macro, source("results"), **arguments))
        assert "add {'ranker': 'ranker'}" in message, macro
        project.render(call(macro, source("results"), columns={"ranker": None}, **arguments))


def test_a_column_that_plays_another_role_is_not_ignored(project):
    load(project, "query_key")
    (row,) = project.select(
        call("query_metrics", source("results"), ["rr"], {"query_id": "query_key"})
    )
    assert (row["query_key"], row["rr"]) == ("boots", 1)


@pytest.mark.only_on("duckdb", "postgres")
def test_the_readmes_one_var_on_a_log_of_two_rankers(make_project):
    log = f"select *, date '2026-03-01' as query_date from {braces(source('results'))}"
    shown = yaml.safe_load(example("../README.md", "ranking_metrics__results: search_results"))
    project = make_project(vars=shown["vars"], models={"search_results": log})
    load(project, "ranker")
    command = ["run", "--select", "+ranking_metrics__query_daily"]
    stopped = project.dbt(*command)
    assert not stopped.success
    assert "add {ranker: ranker} to ranking_metrics__columns" in stopped.text

    added = {"ranking_metrics__columns": {"ranker": "ranker"}}
    project.dbt(*command, vars=added, reparse=False).check()
    scores = project.rows("ranking_metrics__query_daily")
    assert {row["ranker"]: row["hit_at_10"] for row in scores} == {"a": 1, "b": 0}


def test_a_title_is_shown_and_changes_no_score(project):
    types = {"query_id": "text", "score": "integer", "doc_id": "text", "is_relevant": "boolean"}
    rows = [("q", 9, "a", False, "Old"), ("q", 9, "a", False, "Renamed"), ("q", 5, "b", True, None)]
    project.load("results", types | {"title": "text"}, rows)
    columns = {"score": "score", "doc_title": "title"}
    ranked = project.select(call("ranked", source("results"), columns=columns))
    assert sorted((row["rank"], row["doc_title"]) for row in ranked) == [(1, "Renamed"), (2, None)]
    (scored,) = project.select(call("query_metrics", source("results"), ["rr"], columns))
    assert scored["rr"] == 1 / 2


@pytest.mark.only_on("duckdb")
def test_a_title_is_no_part_of_what_stored_scores_mean(project):
    meaning = "{{ ranking_metrics._meaning(ranking_metrics._model_plan(none, false)) }}"
    plain = {"ranking_metrics__results": "log", "ranking_metrics__judgments": "labels"}
    titled = {f"ranking_metrics__{each}columns": {"doc_title": "t"} for each in ("", "judgment_")}
    assert project.render(meaning, plain | titled) == project.render(meaning, plain)
