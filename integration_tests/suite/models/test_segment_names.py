"""No name of a user's meets one of ours: every word of our compiled SQL serves as a segment."""

import re
from datetime import date

import pytest

from harness.jinja import braces, call, ref, source

pytestmark = pytest.mark.only_on("duckdb", "postgres")

QUERY_DAILY = "ranking_metrics__query_daily"
ROLES = ["query_date", "ranker", "query_id", "query_key", "unit", "doc_id", "score"]
TYPES = {f"my_{role}": "text" for role in ROLES} | {"my_query_date": "date", "my_score": "integer"}
METRICS = ["rr", "ndcg@2"]
SCORING = {
    "judgments": braces(source("judgments")),
    "columns": {role: f"my_{role}" for role in ROLES},
    "judgment_columns": {"query_key": "my_query_key", "doc_id": "my_doc_id", "grade": "my_grade"},
    "metrics": METRICS,
    "population": "judgments",
    "repeated_docs": "collapse",
}
# The documents of each list, of which `a` is relevant, and its reciprocal rank.
LISTS = {("old", "x"): "ab", ("old", "y"): "cb", ("new", "x"): "ba", ("new", "y"): "ab"}
RR = {("old", "x"): 1, ("old", "y"): 0, ("new", "x"): 0.5, ("new", "y"): 1}
# The words come from a build with every stage and model, and are tried in a quicker one.
PLAIN = {
    "columns": {role: f"my_{role}" for role in ROLES[:5]}
    | {"rank": "1 - my_score", "is_relevant": "my_doc_id = 'a'"},
    "metrics": ["rr"],
}
# DuckDB takes cubic time to plan the checks of many segments.
AT_ONCE = {"duckdb": 50, "postgres": 200}
BY_SEGMENT = [f"ranking_metrics__{name}" for name in ["daily", "summary", "comparison"]]


def build(project, names, scoring, *selection):
    """Build with these segments. Each is a column with values of its own."""
    rows = [
        [date(2025, 3, 1), ranker, f"search {key}", key, f"person {key}", doc, -place]
        + [f"{name} {key}" for name in names]
        for (ranker, key), docs in LISTS.items()
        for place, doc in enumerate(docs)
    ]
    project.load("results", TYPES | dict.fromkeys(names, "text"), rows)
    settings = scoring | {
        "baseline": "old",
        "design": "paired",
        "resamples": 100,
    }
    settings |= {"results": braces(source("results"))}
    vars = {f"ranking_metrics__{name}": value for name, value in settings.items()}
    project.set_vars(vars)
    arguments = "build", "--full-refresh", *selection
    return project.dbt(*arguments, vars={"ranking_metrics__segments": names}, reparse=False).check()


def words(statements):
    code = re.sub(
        r"'(?:[^']|'')*'|--[^\n]*|/\*.*?\*/",
        " ",
        "\n".join(filter(lambda sql: "rm_" in sql, statements)),
        flags=re.S,
    )
    found = set(re.findall(r"\b[a-z]\w{0,49}\b", code.lower()))
    return sorted(word for word in found if not word.startswith(("my_", "test_")))


def test_every_word_of_our_sql_as_a_segment(make_project):
    project = make_project()
    labels = [(key, doc, grade) for key in "xy" for doc, grade in [("a", 1), ("b", 0)]]
    columns = {"my_query_key": "text", "my_doc_id": "text", "my_grade": "integer"}
    project.load("judgments", columns, labels)
    ours = words(build(project, ["my_segment"], SCORING).statements)

    # These are columns of the scores, or mean something else in a rollup or an expression.
    taken = {*project.rows(QUERY_DAILY)[0], "doc_id", "rank", "grade", "is_relevant"}
    taken |= {"relevant_so_far", "all", "traffic_tier", "null", "true", "false"}
    for name in taken.intersection(ours):
        jinja = call("query_metrics", "results", metrics=METRICS, segments=[name])
        assert f"'{name}' is taken" in project.compile_error(jinja)
    names = [name for name in ours if name not in taken]
    assert {"value", "segment", "measure_1", "select"} <= set(names)
    if project.engine.name == "duckdb":
        # Postgres refuses every ambiguous name, so it finds any clash. What differs is keywords.
        keywords = project.engine.query("select keyword_name from duckdb_keywords()")
        names = sorted({row["keyword_name"] for row in keywords}.intersection(names))
    outputs = {*project.rows("ranking_metrics__summary")[0]}
    outputs |= {*project.rows("ranking_metrics__comparison")[0]}

    at_once = AT_ONCE[project.engine.name]
    for start in range(0, len(names), at_once):
        batch = names[start : start + at_once]
        build(project, batch, PLAIN, "--resource-type=model", "--select", QUERY_DAILY, *BY_SEGMENT)
        expected = {(ranker, "all", "all"): mean for ranker, mean in [("old", 0.5), ("new", 0.75)]}
        for (ranker, key), value in RR.items():
            expected |= {(ranker, name, f"{name} {key}"): value for name in batch}

        for row in project.rows(QUERY_DAILY):
            assert row["rr"] == RR[row["ranker"], row["query_key"]]
            assert [row[name] for name in batch] == [f"{n} {row['query_key']}" for n in batch]
        for model, rankers in zip(BY_SEGMENT, ["old new", "old new", "new"], strict=True):
            found = {
                (row["ranker"], row["segment"], row["segment_value"]): row["value"]
                for row in project.rows(model)
                if row["metric"] == "rr" and row["segment"] != "traffic_tier"
            }
            assert found == {cell: rr for cell, rr in expected.items() if cell[0] in rankers}

        groups = [name for name in batch if name not in outputs]
        summary = call("summarize", ref(QUERY_DAILY), metrics=["rr"], group_by=groups, resamples=0)
        found = {
            (row["ranker"], *(row[name] for name in groups)): row["value"]
            for row in project.select(summary)
        }
        assert found == {
            (ranker, *(f"{name} {key}" for name in groups)): rr for (ranker, key), rr in RR.items()
        }
