"""The tables that dbt built, each with all its segments and in the order in which it is shown."""

from typing import Any

from duckdb import DuckDBPyConnection

from ranking_metrics.evaluation.scoring.plan import Plan
from ranking_metrics.sql import identifier, literal

Row = dict[str, Any]


def gather(db: DuckDBPyConnection, plan: Plan) -> None:
    """Makes `summary` of summary_0, summary_1 and so on, and likewise the plan's other tables."""
    for table in plan.tables:
        parts = [f"select 0 as _part, 'all' as segment, 'all' as segment_value, * from {table}_0"]
        parts += [
            f"select {index} as _part, {literal(name)} as segment, "
            f"coalesce({identifier(name)}, '(none)') as segment_value, "
            f"* exclude ({identifier(name)}) from {table}_{index}"
            for index, name in enumerate(plan.segments, 1)
        ]
        db.execute(
            f"""
            create temp table {table} as
            select * exclude (_part) from ({" union all by name ".join(parts)})
            order by
                _part, list_position(?, replace(metric, '@', '_at_')), segment_value,
                list_position(?, ranker)
            """,
            [db.table("scores").columns, plan.rankers],
        )


def rows(db: DuckDBPyConnection, table: str) -> list[Row]:
    relation = db.table(table)
    return [dict(zip(relation.columns, row, strict=True)) for row in relation.fetchall()]


def n_scored(db: DuckDBPyConnection) -> int:
    """Lists that had both results and labels."""
    query = "select count(*) from scores where status in ('scored', 'no_relevant')"
    return int(db.execute(query).fetchall()[0][0])


def select_flat(plan: Plan) -> str:
    """The answer as one table: each mean, with its comparison beside it."""
    summary, comparison = plan.final("summary"), plan.final("comparison")
    if comparison not in plan.tables:
        return f"from {summary}"
    return f"""
        select
            means.*, baseline, baseline_value, delta, compared.ci_low as delta_ci_low,
            compared.ci_high as delta_ci_high, p_adjusted, verdict
        from {summary} as means
        left join {comparison} as compared using (segment, segment_value, ranker, metric)
        order by means.rowid
    """


def gate_failures(db: DuckDBPyConnection, plan: Plan) -> list[str]:
    """Why --fail-if-worse fails. Like the test no_regression, it passes only on evidence."""
    failures = []
    for row in rows(db, plan.final("comparison")):
        ranker, metric, baseline = row["ranker"], row["metric_label"], plan.baseline
        if row["segment"] != "all" or row["metric"].startswith("judged"):
            continue
        if row["verdict"] == "worse":
            failures.append(f"{ranker} is worse than {baseline} on {metric}.")
        elif row["design"] == "paired" and row["n_invalid"]:
            failures.append(f"Invalid lists are missing from the comparison of {ranker}.")
        elif row["n_missing"]:
            failures.append(f"{ranker} has no score for queries that {baseline} answered.")
        elif row["p_value"] is None:
            failures.append(f"There are too few queries to compare {ranker} with {baseline}.")
    return list(dict.fromkeys(failures))
