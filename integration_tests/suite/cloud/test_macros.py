"""The worked cases and some random logs of the scoring suite, and the corners of the statistics."""

import random
from datetime import date

import pytest

from harness.jinja import braces, call, source
from suite.scoring import test_cases, test_properties
from suite.scoring.conftest import each_way  # noqa: F401 - a fixture

pytestmark = pytest.mark.cloud("bigquery", "snowflake")

test_case = test_cases.test_case
test_the_three_steps = test_cases.test_the_three_steps_of_average_precision

SCORES = {
    "query_date": "date",
    "ranker": "text",
    "query_key": "text",
    "unit": "integer",
    "weight": "double",
    "status": "text",
    "rr": "double",
    "shop": "text",
}


@pytest.mark.parametrize("name", ["judged_odd_types", "every_judged_key_by_day"])
def test_random_logs_follow_the_rules(project, name):
    metrics = test_properties.METRICS[test_properties.LOGS[name][2][-1]]
    arguments = test_properties.load(project, name) | {"metrics": metrics}
    found = project.select(call("query_metrics", source("results"), **arguments))
    expected = test_properties.expected_scores(name, tuple(metrics or ()))
    rows, segments = test_properties.log_of(name).results, test_properties.LOGS[name][0].segments
    test_properties.assert_same_lists(found, expected, rows, segments)


def scores():
    """Groups with a null name, with one unit and with no spread, and a day without the baseline."""
    rng = random.Random(1)
    for shop, n_keys in [("big", 9), (None, 4), ("lone", 1), ("flat", 3)]:
        for ranker, days in [("old", [1]), ("new", [1, 2])]:
            for day in days:
                for key in range(n_keys):
                    rr, weight = (0.5, 1) if shop == "flat" else (rng.random(), rng.randint(1, 3))
                    unit = key * 2 + (ranker == "old")
                    yield date(2024, 1, day), ranker, f"k{key}", unit, weight, "scored", rr, shop


@pytest.mark.parametrize(
    ("macro", "arguments", "columns"),
    [
        ("summarize", {"average_over": "query_key"}, "*"),
        ("compare", {"baseline": "old"}, "*"),
        ("compare", {"baseline": "old", "design": "unpaired"}, "*"),
        ("compare", {"baseline": "old", "design": "unpaired"}, ", ".join(list(SCORES)[1:])),
    ],
    ids=["summarize", "paired", "unpaired", "unpaired without dates"],
)
def test_statistics_over_a_cte_are_those_of_duckdb(project, on_duckdb, macro, arguments, columns):
    body = call(macro, "given", metrics=["rr"], group_by=["shop"], resamples=100, **arguments)
    given = f"select {columns}, unit as query_id from {braces(source('scores'))}"
    jinja = f"with given as ({given}), output as ({body})"

    def rows(on):
        on.load("scores", SCORES, scores())
        return {(r["ranker"], r["shop"]): r for r in on.select(f"{jinja} select * from output")}

    expected = rows(on_duckdb)
    assert len(expected) >= 4
    assert rows(project) == {key: pytest.approx(r, abs=1e-9) for key, r in expected.items()}


def test_a_missing_baseline_fails_the_query(project):
    project.load("scores", SCORES, scores())
    sql = project.render(call("compare", source("scores"), "older", ["rr"], resamples=0))
    with pytest.raises(Exception, match=r"Set baseline to one of their rankers, such as (old|new)"):
        project.engine.query(sql)


def test_text_stays_text(project):
    text = "it's \\' \\n \n\r\t \"\"\" ''' -- /* ; $$ 日本"
    assert project.select(f"select {call('_text', text)} as echo") == [{"echo": text}]


def test_a_segment_may_be_named_for_a_keyword(project):
    names = ["group", "new", "range", "sample", "start"]
    columns = {"query_id": "text", "rank": "integer", "is_relevant": "boolean"}
    project.load("results", columns | dict.fromkeys(names, "text"), [("q", 2, True, *names)])
    scored = call("query_metrics", source("results"), ["rr"], segments=names)
    means = call("summarize", "scored", ["rr"], group_by=names, resamples=0)
    (row,) = project.select(f"with scored as ({scored}), means as ({means}) select * from means")
    assert [row[name] for name in [*names, "value"]] == [*names, 1 / 2]
    (hit,) = project.select(call("ranked", source("results"), segments=names))
    assert [hit[name] for name in names] == names
