"""The answer for a reader. Nothing is computed here but counts of lists."""

import itertools
from collections.abc import Iterator
from typing import Any

from duckdb import DuckDBPyConnection

from ranking_metrics.errors import counted, shown
from ranking_metrics.evaluation.scoring.plan import Plan
from ranking_metrics.evaluation.showing.answer import Row, rows
from ranking_metrics.evaluation.showing.layout import Block, Titled

STATUSES = ["scored", "no_relevant", "no_results", "unjudged", "invalid"]
N_EXAMPLES = 5


def means(db: DuckDBPyConnection, plan: Plan, baseline_was_given: bool) -> Iterator[Block]:
    interval = f"{100 * float(plan.statistics.get('confidence', 0.95)):g}% interval"
    chosen = "" if baseline_was_given else ", the first ranker; --baseline names another"
    for segment, table in itertools.product(["all", *plan.segments], plan.tables):
        found = [row for row in rows(db, table) if row["segment"] == segment]
        heading = table.replace("_", " ").capitalize() + f" by {segment}" * (segment != "all")
        if table.endswith("summary"):
            yield Titled(heading, [_summary_line(row, interval) for row in found])
        else:
            how = f" ({plan.design}{chosen})" if table == "comparison" else ""
            lines = [_comparison_line(row, interval) for row in found]
            yield Titled(f"{heading} with {plan.baseline}{how}", lines)
        if segment == "all" and any(row.get("n_pairs") == 0 for row in found):
            yield "With no query in common there are no pairs. See --options=design=unpaired."
        yield from dict.fromkeys(row["reason"] for row in found if row.get("reason"))


def lists(db: DuckDBPyConnection, plan: Plan) -> Iterator[Block]:
    yield Titled("Lists", _statuses(db, plan))
    yield from _problems(db, plan)


def _subject(row: Row) -> Row:
    # The space keeps a segment called "queries" or "delta" apart from the column of that name.
    group = {} if row["segment"] == "all" else {f"{row['segment']} ": row["segment_value"]}
    return {"metric": row["metric_label"], **group, "ranker": row["ranker"]}


def _interval(row: Row) -> str | None:
    low, high = row["ci_low"], row["ci_high"]
    return None if low is None or high is None else f"[{low:z.4f}, {high:z.4f}]"


def _p_value(p: float | None) -> str | None:
    return None if p is None else "<0.0001" if p < 0.0001 else f"{p:.4f}"


def _summary_line(row: Row, interval: str) -> Row:
    line = _subject(row) | {"value": row["value"], interval: _interval(row)}
    if "n_gold_keys" in row:
        return line | _evidence(row, "value")
    return line | {"queries": row["n_queries"], "units": row["n_units"]}


def _comparison_line(row: Row, interval: str) -> Row:
    line = _subject(row) | {
        "baseline": row["baseline_value"],
        "value": row["value"],
        "delta": row["delta"],
        interval: _interval(row),
        "p_adjusted": _p_value(row["p_adjusted"]),
        "verdict": row["verdict"],
    }
    if "n_gold_keys" in row:
        return line | _evidence(row, "delta")
    if row["design"] == "paired":
        return line | {name: row[name] for name in ("wins", "ties", "losses", "n_unmatched")}
    return line | {"units": row["n_units"], "baseline_units": row["n_baseline_units"]}


def _evidence(row: Row, figure: str) -> Row:
    """What a corrected figure was made from."""
    return {
        "uncorrected": row[f"cheap_{figure}"],
        "trusted alone": row[f"gold_{figure}"],
        "queries": row["n_keys"],
        "trusted queries": row["n_gold_keys"],
    }


def _statuses(db: DuckDBPyConnection, plan: Plan) -> list[Row]:
    found = db.execute("select ranker, status, count(*) from scores group by all").fetchall()
    counts = {(ranker, status): count for ranker, status, count in found}
    return [
        {"ranker": ranker} | {status: counts.get((ranker, status), 0) for status in STATUSES}
        for ranker in plan.rankers
    ]


def _problems(db: DuckDBPyConnection, plan: Plan) -> Iterator[str]:
    fate = "count as 0" if plan.options.get("if_unjudged") == "zero" else "are left out"
    meanings = {
        "unjudged": f"The judgments have nothing for the query. Such lists {fate}.",
        "no_results": "Nothing was shown for the query. Such lists count as 0.",
    }
    groups: list[Any] = db.execute(
        f"""
        select status, problem, ranker, count(*), min(coalesce(query_id, query_key), {N_EXAMPLES})
        from scores where status in ('invalid', 'unjudged', 'no_results')
        group by all order by all
        """
    ).fetchall()
    previous = None
    for status, problem, ranker, count, queries in groups:
        if (status, problem) != previous:
            yield f"\n{status}: {meanings.get(status, f'{problem} Such lists are left out.')}"
            previous = (status, problem)
        examples = ", ".join(map(shown, queries or [])) + (", ..." if count > N_EXAMPLES else "")
        yield f"  {ranker}, {counted(count, 'list')}: {examples}"
