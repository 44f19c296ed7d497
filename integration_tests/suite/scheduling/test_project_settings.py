"""Settings of the user's project, which outrank the package's."""

import re

import pytest
import yaml

from harness.scheduled.site import QUERY_DAILY, day

SUMMARY = "ranking_metrics__summary"
COLUMNS = {"query_date": "date", "query_id": "text", "rank": "integer", "is_relevant": "boolean"}
only_on = pytest.mark.only_on
HARMFUL = [
    pytest.param(QUERY_DAILY, "materialized", "table", marks=only_on("duckdb")),
    pytest.param(QUERY_DAILY, "incremental_strategy", "append", marks=only_on("duckdb")),
    (QUERY_DAILY, "incremental_predicates", ["query_date >= current_date - 7"]),
    pytest.param(QUERY_DAILY, "predicates", ["1 = 0"], marks=only_on("duckdb")),
    pytest.param(QUERY_DAILY, "full_refresh", True, marks=only_on("duckdb")),
    pytest.param(SUMMARY, "materialized", "incremental", marks=only_on("duckdb")),
    pytest.param(QUERY_DAILY, "unlogged", True, marks=only_on("postgres")),
    pytest.param(QUERY_DAILY, "options", {"compression": "gzip"}, marks=only_on("spark")),
    pytest.param(QUERY_DAILY, "inserts_only", True, marks=only_on("clickhouse")),
    pytest.param(QUERY_DAILY, "ttl", "query_date + interval 30 day", marks=only_on("clickhouse")),
    pytest.param(QUERY_DAILY, "engine", "ReplacingMergeTree()", marks=only_on("clickhouse")),
    pytest.param(QUERY_DAILY, "on_table_exists", "rename", marks=only_on("trino")),
    pytest.param(SUMMARY, "engine", "SummingMergeTree", marks=only_on("clickhouse")),
]


@pytest.mark.parametrize(("model", "name", "value"), HARMFUL)
def test_a_harmful_one_is_refused_with_a_remedy_that_works(make_project, model, name, value):
    project = make_project(vars={"ranking_metrics__results": "{{ source('raw', 'results') }}"})
    settings = yaml.safe_load((project.path / "dbt_project.yml").read_text())

    def run(configured):
        project.write("dbt_project.yml", settings | {"models": {f"+{name}": value} | configured})
        outcome = project.dbt("run", "--select", model)
        assert sorted(row["query_id"] for row in project.rows(QUERY_DAILY)) == ["expires", "stays"]
        return outcome

    project.load("results", COLUMNS, [(day(1), "expires", 1, True), (day(2), "stays", 1, True)])
    project.dbt("run", "--select", QUERY_DAILY).check()
    project.load("results", COLUMNS, [(day(2), "stays", 1, True)])
    outcome = run({})
    assert f"sets {name} to '{value}'" in outcome.text and not outcome.success

    remedy = re.search(f"or add (.+) under models: ranking_metrics: {model}", outcome.text)[1]
    run({"ranking_metrics": {model: yaml.safe_load(remedy)}}).check()
