"""The answer for a reader. Nothing is computed here but counts of lists."""

import itertools
from collections.abc import Iterator
from typing import Any

from duckdb import DuckDBPyConnection

from ranking_metrics.errors import counted, shown
from ranking_metrics.evaluation.scoring.plan import Plan
from ranking_metrics.evaluation.scoring.tables import Row, Tables
from ranking_metrics.evaluation.showing.layout import Block, Titled

STATUSES = ["scored", "no_relevant", "no_results", "unjudged", "invalid"]
N_EXAMPLES = 5


def answer(tables: Tables) -> Iterator[Block]:
    plan, boards = tables.plan, tables.leaderboards()
    interval = f"{100 * float(plan.statistics.get('confidence', 0.95)):g}% interval"
    first, *others = tables.metrics
    values = {
        (*subject, row["ranker"]): row["value"]
        for subject, board in boards.items()
        for row in board.means
    }

    def standing(row: Row) -> Row:
        subject = row["segment"], row["segment_value"], row["ranker"]
        line = _group(row) | {"ranker": row["ranker"], first["label"]: row["value"]}
        line[interval] = _interval(row)
        line |= {metric["label"]: values[metric["name"], *subject] for metric in others}
        line["queries"] = row["n_keys" if plan.trusted_columns else "n_queries"]
        beats = {f"beats on {first['label']}": ", ".join(row["beats"]) or "-"}
        return line | beats if len(plan.rankers) > 1 else line

    # The leaderboard has one metric's intervals, and of a corrected mean only the result.
    details = [plan.final("summary")] if plan.trusted_columns or len(plan.rankers) == 1 else []
    details = details if others or plan.trusted_columns else []
    details += [plan.final("comparison")] if plan.shows_baseline else []
    for segment in ["all", *plan.segments]:
        by = "" if segment == "all" else f" by {segment}"
        chosen = [board for key, board in boards.items() if key[:2] == (first["name"], segment)]
        title = "Corrected leaderboard" if plan.trusted_columns else "Leaderboard"
        yield Titled(title + by, [standing(row) for board in chosen for row in board.means])
        if segment == "all":
            yield from filter(None, [chosen[0].winner()])
            if any(pair.get("n_pairs") == 0 for pair in chosen[0].pairs):
                yield "With no query in common there are no pairs. See --options=design=unpaired."
        for table in details:
            rows = [row for row in tables.rows(table) if row["segment"] == segment]
            heading = table.replace("_", " ").capitalize() + by
            if table.endswith("summary"):
                yield Titled(heading, [_summary_line(row, interval) for row in rows])
            else:
                lines = [_comparison_line(row, interval) for row in rows]
                yield Titled(f"{heading} with {plan.baseline}", lines)
    yield from reasons(tables)


def reasons(tables: Tables) -> list[str]:
    """Why a figure on the leaderboard is missing, or should be read with care."""
    shown_tables = [tables.plan.final(name) for name in ("summary", "pairs")]
    rows = [row for name in shown_tables if name in tables.plan.tables for row in tables.rows(name)]
    return list(dict.fromkeys(row["reason"] for row in rows if row.get("reason")))


def problems(tables: Tables) -> Iterator[Block]:
    if found := list(_problems(tables.db, tables.plan)):
        yield Titled("Lists", _statuses(tables.db, tables.plan))
        yield from found


def inputs(description: list[str], plan: Plan) -> str:
    options = ", ".join(
        f"{name}={value}" for name, value in (plan.options | plan.statistics).items()
    )
    return "\n".join([*description, f"Options    {options}"] if options else description)


def _group(row: Row) -> Row:
    # The space keeps a segment called "queries" or "delta" apart from the column of that name.
    return {} if row["segment"] == "all" else {f"{row['segment']} ": row["segment_value"]}


def _subject(row: Row) -> Row:
    return {"metric": row["metric_label"], **_group(row), "ranker": row["ranker"]}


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
    for (status, problem), rows in itertools.groupby(groups, key=lambda row: row[:2]):
        lines = [f"{status}: {meanings.get(status, f'{problem} Such lists are left out.')}"]
        for _, _, ranker, count, queries in rows:
            examples = ", ".join(map(shown, queries or [])) + ", ..." * (count > N_EXAMPLES)
            lines.append(f"  {ranker}, {counted(count, 'list')}: {examples}")
        yield "\n".join(lines)
