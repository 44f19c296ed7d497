"""EB-NeRD, Ekstra Bladet's news click log, through the models and against plain Python."""

import csv
from collections import defaultdict
from datetime import date
from statistics import fmean

import pytest

from harness import reference
from harness.jinja import braces, source

TYPES = {
    "impression_id": "bigint",
    "impression_time": "timestamp",
    "device_type": "integer",
    "list_index": "integer",
    "article_id": "bigint",
    "clicked": "integer",
}
COLUMNS = {
    "query_id": "impression_id",
    "query_date": "impression_time",
    "rank": "list_index",
    "doc_id": "article_id",
    "is_relevant": "clicked",
}
MODELS = ["+ranking_metrics__daily", "ranking_metrics__summary"]


def means(lists, keys):
    groups = defaultdict(list)
    for row in lists:
        for segment in [("all", "all"), ("device_type", str(row["device_type"]))]:
            for metric in reference.DEFAULT_METRICS:
                group = (*(row[key] for key in keys), *segment, metric)
                groups[group].append(row[reference.column_name(metric)])
    return groups


@pytest.mark.only_on("duckdb")
def test_lists_days_and_segments(make_project, public_data):
    (path,) = public_data("ebnerd").glob("*.csv")
    log = list(csv.DictReader(path.read_text().splitlines()))
    project = make_project(
        vars={
            "ranking_metrics__results": braces(source("results")),
            "ranking_metrics__columns": COLUMNS,
            "ranking_metrics__segments": ["device_type"],
        }
    )
    project.load("results", TYPES, log)
    assert project.dbt("build", "--select", *MODELS).check().warnings == []

    by_role = [
        {role: int(row[name]) for role, name in COLUMNS.items() if role != "query_date"}
        | {"query_date": date.fromisoformat(row["impression_time"][:10])}
        | {"device_type": int(row["device_type"])}
        for row in log
    ]
    lists = reference.query_metrics(by_role, segments=["device_type"])
    assert len(lists) == 1046
    stored = {row["query_id"]: row for row in project.rows("ranking_metrics__query_daily")}
    assert len(stored) == len(lists)
    for row in lists:
        assert {name: stored[row["query_id"]][name] for name in row} == pytest.approx(row)

    for table, keys in [("daily", ["query_date"]), ("summary", [])]:
        expected = means(lists, keys)
        found = {
            tuple(row[key] for key in [*keys, "segment", "segment_value", "metric"]): row
            for row in project.rows(f"ranking_metrics__{table}")
        }
        assert found.keys() == expected.keys()  # Each key occurs once, so there are no tiers.
        for group, values in expected.items():
            assert found[group]["value"] == pytest.approx(fmean(values), abs=1e-12)
            assert found[group]["n_queries"] == len(values)
