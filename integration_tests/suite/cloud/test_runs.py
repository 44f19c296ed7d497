"""dbt's own adapters build and update every table, and get the numbers that DuckDB gets."""

import re

import pytest
from sqlfluff.core import FluffConfig, Linter

from harness import REPO, reference

pytestmark = pytest.mark.cloud("bigquery", "snowflake")

SCORES = "ranking_metrics__query_daily"
MODELS = {path.stem for path in (REPO / "models").glob("*.sql")}
SELF_TESTS = {path.stem for path in (REPO / "tests/self_test").glob("*.sql")}
CTE_BODY = re.compile(r"(?<=as \(\n)(?:    .*\n)+(?=\))")
# Made from the invocation, or from the engine's own spelling of a time, a number or a quoted name.
ENGINES_OWN = {
    "_inputs",
    "_run_id",
    "_settings",
    "_loaded_through",
    "_key_judgments",
    "_day_judgments",
}


def comparable(rows):
    kept = [{name: row[name] for name in sorted(row.keys() - ENGINES_OWN)} for row in rows]
    return sorted(
        kept, key=lambda row: [f"{v:.6f}" if is_number(v) else str(v) for v in row.values()]
    )


def is_number(value):
    return isinstance(value, int | float)


def days_of(step):
    return sorted({row["query_date"].day for row in step.tables[SCORES]})


def test_every_model_is_built_and_the_self_test_passes(steps, self_test):
    statuses = steps["daily run"].outcome.statuses | self_test.statuses
    assert {statuses[name] for name in MODELS} == {"success"}
    assert {statuses[name] for name in [*SELF_TESTS, "passing_floor", "passing_gate"]} == {"pass"}
    # A week is too short for an alert. The self-test has one.
    assert all(steps["daily run"].tables[name] for name in MODELS - {"ranking_metrics__alerts"})


def test_every_step_leaves_what_it_leaves_on_duckdb(steps, steps_on_duckdb):
    for name, expected in steps_on_duckdb.items():
        assert steps[name].outcome.statuses == expected.outcome.statuses
        assert steps[name].outcome.failures == expected.outcome.failures
        for model, rows in expected.tables.items():
            wanted = [pytest.approx(row, abs=1e-9) for row in comparable(rows)]
            assert comparable(steps[name].tables[model]) == wanted, (name, model)


@pytest.mark.parametrize("name", ["first build", "full refresh"])
def test_the_scores_follow_the_rules(steps, name):
    step = steps[name]
    results = [
        row | {"query_date": row["searched_at"].date(), "query_key": row["words"]}
        for row in step.results
    ]
    labels = [dict(zip(["query_key", "doc_id", "grade"], j, strict=True)) for j in step.judgments]
    expected = reference.query_metrics(results, ["ap@3", "ndcg@3"], labels, ["device"])
    found = [{column: row[column] for column in expected[0]} for row in step.tables[SCORES]]
    assert comparable(found) == [pytest.approx(row, abs=1e-9) for row in comparable(expected)]


def test_history_outlives_the_source_until_it_is_forgotten(steps):
    assert days_of(steps["daily run"]) == list(range(1, 8))
    merged = [row for row in steps["new columns"].tables[SCORES] if row["query_date"].day == 3]
    assert {row["query_id"] for row in merged} == {300, 301, 302, 303, 304, 307}
    assert days_of(steps["forget days"]) == list(range(3, 8))
    assert comparable(steps["empty"].tables[SCORES]) == comparable(
        steps["forget days"].tables[SCORES]
    )


def test_a_run_takes_the_days_that_are_due_and_no_more(steps):
    due = "query_daily: scoring 2024-01-05 to 2024-01-07 (lookback and later)."
    assert due in steps["daily run"].outcome.text


@pytest.mark.on_request
def test_sqlfluff_parses_every_model_and_test_in_both_modes(engine, outcomes):
    """The parser is slow and the selects share most CTEs, so each body is parsed once, apart."""
    nodes = [
        each.node
        for outcome in outcomes
        for each in outcome.result
        if hasattr(each, "node") and each.node.resource_type != "seed"
    ]
    assert {node.name for node in nodes} >= MODELS | SELF_TESTS
    pieces = {}
    for node in nodes:
        for piece in [
            *CTE_BODY.findall(node.compiled_code),
            CTE_BODY.sub("select 1\n", node.compiled_code),
        ]:
            pieces[re.sub(r"\d+", "", piece)] = node.name, piece
    linter = Linter(config=FluffConfig(overrides={"dialect": engine.name, "templater": "raw"}))
    assert linter.parse_string("select (1").violations
    for name, piece in pieces.values():
        parsed = linter.parse_string(piece)
        assert parsed.tree and not parsed.violations, f"{name}:\n{piece}"


def test_compiles_without_a_connection(project, steps):
    """The tables exist, but cannot be read, so the models compile as for a first build."""
    outcome = project.dbt("compile", "--no-introspect").check()
    assert outcome.statuses.keys() >= MODELS | SELF_TESTS
    assert not [sql for sql in outcome.statements if "query_date" in sql]
