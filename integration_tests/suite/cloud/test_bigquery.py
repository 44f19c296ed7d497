"""What BigQuery bills for or refuses, and ZetaSQL does not: read from the SQL that was sent."""

import re
from functools import cache

import duckdb
import pytest

pytestmark = pytest.mark.cloud("bigquery")

SCORES, DAILY = "ranking_metrics__query_daily", "ranking_metrics__daily"
PARTITIONED_BY = {"results": "searched_at", SCORES: "query_date", DAILY: "query_date"}
EVERY_DAY = set(range(1, 8))


@cache
def syntax_tree(select):
    import sqlglot

    return sqlglot.parse_one(select, dialect="bigquery")


def selects(*outcomes):
    """The node and the syntax tree of each select, or table made from one, that commands sent."""
    for sql in (sql for outcome in outcomes for sql in outcome.statements):
        if found := re.search(
            r"\bas \(\s*(with\b.*)\);|^\s*/\*.*?\*/\s*((?:select|with)\b.*)", sql, re.S
        ):
            node = re.search(r'"node_id": "\w+\.\w+\.(?:ranking_metrics__)?(\w+)', sql)
            yield node and node[1], syntax_tree(found[2] or found[1])


def scans(tree):
    """Each scan of a partitioned table, with the days of January that its own filter leaves.

    Only a condition on the partitioning column and constants counts, as in BigQuery's manual.
    """
    from sqlglot import exp

    for table in tree.find_all(exp.Table):
        if column := PARTITIONED_BY.get(table.name):
            where = table.parent_select.args.get("where")
            condition = where.this.unnest() if where else exp.true()
            prunes = [
                re.sub(rf"\w+\.{column}", column, part.sql("duckdb"))
                for part in (condition.flatten() if isinstance(condition, exp.And) else [condition])
                if {c.name for c in part.find_all(exp.Column)} <= {column}
                and not part.find(exp.Select)
            ]
            days = duckdb.sql(
                f"select day({column}) from (select make_date(2024, 1, n) from range(1, 8) as t(n))"
                f" as days({column}) where {' and '.join(['true', *prunes])}"
            )
            yield table.name, {day for (day,) in days.fetchall()}


@pytest.fixture(scope="module")
def read_by_a_daily_run(steps):
    read = {}
    for node, tree in selects(steps["daily run"].outcome):
        # No partition bounds the search for late rows. The next test holds it to two columns.
        name = "late rows" if "arrival_day" in tree.named_selects else node
        for table, days in scans(tree):
            read.setdefault((name, table), set()).update(days)
    return {scan: days for scan, days in read.items() if days}


def test_a_daily_run_prunes_partitions(read_by_a_daily_run):
    due, window = {5, 6, 7}, {4, 5, 6, 7}
    assert read_by_a_daily_run == {
        ("late rows", "results"): EVERY_DAY,
        ("query_daily", "results"): due,
        ("query_daily", SCORES): {1, 5, 6},  # The last run's settings, and the due days' ids.
        ("daily", SCORES): due,
        ("changes", SCORES): {2, 3} | window,  # Two periods of three days.
        ("queries", SCORES): EVERY_DAY,  # Two windows.
        ("alerts", SCORES): EVERY_DAY,  # The window and 90 days before it.
        ("summary", SCORES): window,
        ("comparison", SCORES): window,
        ("movers", SCORES): window,
        ("experiments", SCORES): EVERY_DAY,  # Together, the two experiments cover them all.
        ("experiment_days", SCORES): EVERY_DAY,
        ("diagnostics", SCORES): window,
        ("diagnostics", "results"): due,  # The three recent_days.
        ("label_queue", SCORES): due,
        ("label_queue", "results"): due,
        ("judgments_match_results", SCORES): EVERY_DAY,
        ("no_invalid_lists", SCORES): EVERY_DAY,
        ("some_list_scored", SCORES): EVERY_DAY,
    }


def test_the_search_for_late_rows_reads_two_columns(steps):
    from sqlglot import exp

    trees = [tree for _, tree in selects(steps["daily run"].outcome)]
    (search,) = [tree for tree in trees if "arrival_day" in tree.named_selects]
    scan = search.find(exp.Table).parent_select
    assert {column.name for column in scan.find_all(exp.Column)} == {"searched_at", "loaded_at"}


def test_days_are_partitions_and_one_merge_swaps_them(project, steps):
    layouts = project.engine.client.layouts
    assert layouts[project.table(SCORES)].startswith("partition by query_date cluster by status")
    assert layouts[project.table(DAILY)].startswith("partition by query_date cluster by metric, se")
    assert layouts[project.table(f"{SCORES}__days")] == "partition by query_date"
    sent = steps["daily run"].outcome.statements
    merges = [sql for sql in sent if "merge into" in sql]
    assert len(merges) == 2
    assert all("DEST.query_date) in unnest(dbt_partitions_for_replacement)" in m for m in merges)
    assert not [sql for sql in sent if "delete from" in sql]


def test_the_day_views_are_made_once_for_each_table(steps):
    def made(name):
        return sum("materialized view" in sql for sql in steps[name].outcome.statements)

    assert {name: made(name) for name in steps if made(name)} == {
        "first build": 2,
        "full refresh": 2,
    }


def test_every_outer_join_has_an_equality_of_its_two_sides(outcomes):
    from sqlglot import exp

    joins = [
        join
        for _, tree in selects(*outcomes)
        for join in tree.find_all(exp.Join)
        if join.side and not isinstance(join.this, exp.Unnest)
    ]
    assert len(joins) > 20
    for join in joins:
        on, joined = join.args["on"], join.this.alias_or_name
        assert any(
            isinstance(part, exp.EQ)
            and {
                tuple({c.table == joined for c in side.find_all(exp.Column)})
                for side in part.unnest_operands()
            }
            == {(True,), (False,)}
            for part in (on.flatten() if isinstance(on, exp.And) else [on])
        ), join.sql()


def test_no_aggregate_orders_nulls_in_a_range_frame(outcomes):
    """BigQuery takes `nulls last` in a frame of rows, and in a ranking function, which has none."""
    from sqlglot import exp

    windows = [
        window
        for _, tree in selects(*outcomes)
        for window in tree.find_all(exp.Window)
        if window.args.get("order") and not isinstance(window.this, exp.RowNumber | exp.DenseRank)
    ]
    assert windows
    for window in windows:
        if " ROWS BETWEEN " not in window.sql().upper():
            # By default, nulls come first in ascending order and last in descending.
            for key in window.args["order"].expressions:
                assert bool(key.args.get("nulls_first")) != bool(key.args.get("desc")), window.sql()
