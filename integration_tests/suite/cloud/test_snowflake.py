"""Where Snowflake differs from the DuckDB under fakesnow: read from the SQL that was sent."""

import re

import pytest

from harness.jinja import braces, call, source

pytestmark = pytest.mark.cloud("snowflake")

SCORES = "ranking_metrics__query_daily"
NUMBER = r"\d+(?:\.\d+)?(?:e-?\d+)?"


def test_no_arithmetic_on_two_literals(outcomes):
    """A product or quotient of decimals keeps twelve places, so 1e-12 * 1e-12 is 0."""
    sent = "\n".join(sql for outcome in outcomes for sql in outcome.statements)
    assert "1e-12" in sent
    assert re.findall(rf"(?<![\w.])(?<![*/] ){NUMBER} [*/] {NUMBER}\b", sent) == []


def test_history_is_in_a_permanent_table_clustered_by_day(steps):
    sent = "\n".join(steps["first build"].outcome.statements)
    assert re.search(rf"create or replace table \S+{SCORES}\s", sent)
    assert re.search(rf"alter table \S+{SCORES} cluster by \(query_date\)", sent)


def test_a_failed_insert_cannot_commit_the_delete(steps):
    acts = r"^\s*(?:/\*.*?\*/)?\s*(alter session \w+|begin|delete|insert|commit)\b"
    sent = [re.sub(r"--.*", "", sql).lower() for sql in steps["daily run"].outcome.statements]
    order = [found[1] for sql in sent if (found := re.match(acts, sql, re.S))]
    assert order == 2 * [
        "alter session set",
        "begin",
        "delete",
        "insert",
        "commit",
        "alter session unset",
    ]


@pytest.mark.parametrize(
    ("kind", "day"), [("timestamp", "(at_time)"), ("timestamptz", "cast(at_time as date)")]
)
def test_a_zoned_timestamp_is_filtered_by_its_own_date(project, kind, day):
    """Bare bounds would be in the session's time zone, and select part of a day."""
    project.load("results", {"at_time": kind}, [])
    types = f"ranking_metrics._inspect_roles({source('results')}, 'columns', roles)"
    jinja = "{% set roles = {'query_date': 'at_time'} %}"
    jinja += braces(f"ranking_metrics._day_column(roles, {types})")
    assert project.render(jinja) == day


def test_a_catalog_linked_database_is_refused(make_project):
    """There dbt-snowflake leaves out the transaction around the delete and the insert."""
    project = make_project(
        vars={"ranking_metrics__results": braces(source("results"))},
        config={"models": {"+catalog_name": "lake", "+cluster_by": []}},  # dbt refuses clustering.
    )
    database = {"catalog_linked_database": project.engine.profile(project.schema)["database"]}
    integration = {"name": "rest", "catalog_type": "iceberg_rest", "adapter_properties": database}
    lake = {"name": "lake", "active_write_integration": "rest", "write_integrations": [integration]}
    project.write("catalogs.yml", {"catalogs": [lake]})
    outcome = project.dbt("run", "--select", SCORES, fresh=True)
    assert "is in a catalog-linked database" in outcome.text, outcome.text


def test_a_refresh_into_iceberg_is_refused_and_keeps_the_table(make_project):
    """dbt-snowflake converts a table by dropping it, and advises a full refresh to do so."""
    table_format = "{{ var('table_format', 'default') }}"
    project = make_project(
        vars={"ranking_metrics__results": braces(source("results"))},
        config={"models": {"+table_format": table_format, "+external_volume": "lake"}},
    )
    types = {"query_date": "date", "query_id": "integer", "rank": "integer"}
    types |= {"is_relevant": "boolean"}
    expiring, recent = ("2024-01-01", 7, 1, True), ("2024-02-01", 8, 1, True)
    project.load("results", types, [expiring, recent])
    project.dbt("run", "--select", SCORES).check()
    project.load("results", types, [recent])
    outcome = project.dbt(
        "run", "--full-refresh", "--select", SCORES, vars={"table_format": "iceberg"}
    )
    assert "has the table format DEFAULT, and is configured as ICEBERG" in outcome.text
    assert sorted(row["query_id"] for row in project.rows(SCORES)) == [7, 8]


def test_an_id_with_a_scale_matches_its_text(project):
    """The connector does not say that a NUMBER has a scale, and 7 would read 7.000000."""
    project.load(
        "results", {"query_id": "integer", "rank": "integer", "doc_id": "decimal"}, [(1, 1, 70)]
    )
    project.load("items", {"doc_id": "text"}, [("70",), ("v1",), ("v1.0",), ("8",)])
    rows = project.select(
        call("catalogue_metrics", source("results"), 1, catalogue=source("items"))
    )
    assert [row["value"] for row in rows if row["metric"].startswith("coverage")] == [1 / 4]
