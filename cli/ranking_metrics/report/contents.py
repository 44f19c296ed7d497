"""Turns the rows of the tables into the data that the page carries. No figure is computed here."""

import math
from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

from ranking_metrics.errors import InputError
from ranking_metrics.report.tables import MOST_LISTS, MOST_ROWS, Row, Tables


def contents(tables: Tables, **about: Any) -> dict[str, Any]:
    rows = {name: found[: MOST_ROWS.get(name)] for name, found in tables.rows.items()}
    cut = {name: len(kept) for name, kept in rows.items() if len(kept) < len(tables.rows[name])}
    if "daily" in cut:
        rows["daily"] = _whole_days(rows["daily"], tables.rows["daily"][len(rows["daily"])])
        cut["daily"] = len(rows["daily"])
    metrics = _metrics(tables.about["metrics"], rows)
    daily = rows.pop("daily", [])
    return {
        "about": tables.about
        | about
        | {"written": datetime.now(UTC).isoformat(), "most_lists": MOST_LISTS, "cut": cut},
        "metrics": metrics,
        "trends": _trends(daily, {metric["name"]: metric["decimals"] for metric in metrics}),
        "tables": {name: _compact(found) for name, found in rows.items()},
    }


def _whole_days(kept: list[Row], first_left_out: Row) -> list[Row]:
    """Without the day that the limit split, which some trends would have and others lack."""

    def day(row: Row) -> tuple[bool, str]:
        return row["segment"] == "all", row["query_date"]

    return [row for row in kept if day(row) != day(first_left_out)]


def _metrics(configured: list[Row], rows: dict[str, list[Row]]) -> list[Row]:
    """The configured metrics that have means, in order, since the first one decides."""
    means = defaultdict(list)
    for row in rows.get("summary") or rows.get("daily", []):
        if row["segment"] == "all":
            means[row["metric"]].append(abs(_finite(row["value"]) or 0))
    metrics = [metric for metric in configured if metric["name"] in means]
    if means and not metrics:
        raise InputError(
            f"The tables hold {', '.join(sorted(means))}, and none of the metrics that are"
            " configured now. Run `dbt build` first."
        )
    return [metric | {"decimals": _decimals(max(means[metric["name"]]))} for metric in metrics]


def _decimals(largest_mean: float) -> int:
    """0.512 and 2.345, but 0.00512 and 234.5."""
    power = math.floor(math.log10(largest_mean)) if largest_mean else 0
    return min(2 - power, 6) if power < 0 else max(3 - power, 0)


def _trends(daily: list[Row], decimals: dict[str, int]) -> dict[str, Any]:
    """`daily` as columns for each series, rounded as they are shown. It is most of the file."""
    days = sorted({row["query_date"][:10] for row in daily})
    day_numbers = {day: number for number, day in enumerate(days)}
    names = ("ranker", "metric", "segment", "segment_value")
    series: dict[tuple[str, ...], dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    unsettled = set()
    for row in daily:
        if row["metric"] not in decimals:
            continue
        day = row["query_date"][:10]
        columns = series[tuple(row[name] for name in names)]
        columns["day"].append(day_numbers[day])
        columns["n_queries"].append(row["n_queries"])
        for name in ("value", "ci_low", "ci_high"):
            value = _finite(row[name])
            columns[name].append(None if value is None else round(value, decimals[row["metric"]]))
        if row.get("is_settled") in (False, 0):
            unsettled.add(day)
    return {
        "days": days,
        "unsettled": sorted(unsettled),
        "series": [dict(zip(names, key, strict=True)) | found for key, found in series.items()],
    }


def _compact(rows: list[Row]) -> dict[str, Any]:
    # A key goes by its text, since JavaScript would round a long whole number.
    columns = [name for name in (rows[0] if rows else []) if name[0] != "_" and name != "query_key"]
    return {"columns": columns, "rows": [[_finite(row[name]) for name in columns] for row in rows]}


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    return None if isinstance(value, float) and not math.isfinite(value) else value
