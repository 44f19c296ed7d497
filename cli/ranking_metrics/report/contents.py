"""Turns the rows of the tables into the data that the page carries. No figure is computed here."""

import math
from datetime import UTC, datetime
from typing import Any

from ranking_metrics.report import lists
from ranking_metrics.report.leaderboard import leaderboards
from ranking_metrics.report.tables import Row, Tables, limits


def contents(tables: Tables, **about: Any) -> dict[str, Any]:
    most = limits() | {"daily": None}  # The macro cuts it, by whole days.
    rows = {name: found[: most.get(name)] for name, found in tables.rows.items()}
    cut = {name: len(kept) for name, kept in rows.items() if len(kept) < len(tables.rows[name])}
    trends = _trends(rows)
    rows |= _without_untrusted_wins(rows)
    if "pairs" in rows:
        rows |= _standings(rows, tables.about["metrics"])
    rows |= lists.result_lists(rows)
    rows["titles"], is_cut = lists.titles(rows["slots"], rows.get("titles", []))
    if is_cut:
        cut["titles"] = len(rows["titles"])
    return {
        "about": tables.about | about | {"written": datetime.now(UTC).isoformat(), "cut": cut},
        "trends": trends,
        "tables": {name: _compact(found) for name, found in rows.items()},
    }


def _trends(rows: dict[str, list[Row]]) -> dict[str, Any]:
    """The series stay packed, and the page unpacks the few that it draws."""
    days = rows.pop("days", [])
    return {
        "days": sorted({row["query_date"][:10] for row in days}),
        "unsettled": sorted({row["query_date"][:10] for row in days if row["n_unsettled"]}),
        "series": rows.pop("daily", []),
    }


def _without_untrusted_wins(rows: dict[str, list[Row]]) -> dict[str, list[Row]]:
    """What spoils an experiment spoils the same searches in the window. A loss stays, to warn."""
    first_day = next((row["window_start"] for row in rows.get("summary", [])), "")
    reasons = {
        row["arm"]: f"No gain of {row['arm']} can be trusted while its experiment, "
        f"{row['experiment']}, is invalid."
        for row in rows.get("experiments", [])
        if row["is_deciding"] and row["verdict"] == "invalid"
        if (row["last_day"] or "") >= first_day
    }
    withheld = {"verdict": "invalid", "ci_low": None, "ci_high": None, "p_adjusted": None}

    def checked(row: Row) -> Row:
        winner = {"better": row["ranker"], "worse": row["baseline"]}.get(row["verdict"])
        return row | withheld | {"reason": reasons[winner]} if winner in reasons else row

    return {
        name: list(map(checked, rows[name])) for name in ("comparison", "pairs") if name in rows
    }


def _standings(rows: dict[str, list[Row]], metrics: list[Row]) -> dict[str, list[Row]]:
    """The means with whom each ranker beats, and the winner wherever pairs are known."""
    boards = leaderboards(rows["summary"], rows["pairs"], metrics).values()
    return {
        "summary": [row for board in boards for row in board.means],
        "winners": [
            {name: board.means[0][name] for name in ("metric", "segment", "segment_value")}
            | {"sentence": board.winner()}
            for board in boards
            if board.pairs
        ],
    }


def _compact(rows: list[Row]) -> dict[str, Any]:
    columns = list(dict.fromkeys(name for row in rows for name in row if name[0] != "_"))
    return {
        "columns": columns,
        "rows": [[_short(row.get(name)) for name in columns] for row in rows],
    }


def _short(value: Any) -> Any:
    """JSON has no NaN or infinity, and digits past the seventh would only fill the file."""
    if not isinstance(value, float):
        return value
    if not math.isfinite(value):
        return None
    return round(value, 3) if abs(value) >= 1e4 else float(f"{value:.7g}")
