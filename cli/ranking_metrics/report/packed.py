"""The long results, which the macro `_packed` joins into texts, as the page takes them."""

import math
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import unquote

from ranking_metrics.report.tables import Row

SERIES = ("ranker", "metric", "segment", "segment_value")
LONGEST_TITLE = 200
ALL_TITLES = 3_000_000  # characters


def trends(rows: dict[str, list[Row]], decimals: dict[str, int]) -> dict[str, Any]:
    """Each series as columns. They are most of the file, so a figure is its shown digits alone."""
    days = sorted({row["query_date"][:10] for row in rows.get("days", [])})
    day_numbers = {day: number for number, day in enumerate(days)}
    unchecked = {
        tuple(map(row.get, SERIES)): sorted(day for (day,) in _records(row))
        for row in rows.get("unchecked", [])
    }
    series = []
    for row in rows.get("daily", []):
        if row["metric"] in decimals:
            dates, counts, *figures = zip(*sorted(_records(row)), strict=True)
            values, lows, highs = (_digits(each, decimals[row["metric"]]) for each in figures)
            skipped = unchecked.get(tuple(map(row.get, SERIES)), [])
            series.append(
                {name: row[name] for name in SERIES}
                | {"day": [day_numbers[day] for day in dates], "n_queries": list(map(int, counts))}
                | {"value": values, "below": _apart(values, lows), "above": _apart(highs, values)}
                | {"unchecked": [day_numbers[day] for day in skipped if day in day_numbers]}
            )
    unsettled = {row["query_date"][:10] for row in rows.get("days", []) if row["n_unsettled"]}
    return {"days": days, "unsettled": sorted(unsettled), "series": series}


def some_value(series: Row) -> float:
    """One day's mean, which tells how large the metric's figures are."""
    return next((float(record[2]) for record in _records(series) if record[2]), 0.0)


def _records(row: Row) -> Iterator[list[str]]:
    return (record.split("|") for record in row["packed"].split(";"))


def _digits(texts: Iterable[str], decimals: int) -> list[int | None]:
    scale = 10.0**decimals
    return [
        round(x * scale) if text and math.isfinite(x := float(text)) else None for text in texts
    ]


def _apart(highs: list[int | None], lows: list[int | None]) -> list[int | None]:
    return [None if a is None or b is None else a - b for a, b in zip(highs, lows, strict=True)]


def result_lists(rows: dict[str, list[Row]]) -> dict[str, list[Row]]:
    """The tables `lists` and `slots`. A list whose raw rows have expired is left out."""
    found = {(row["ranker"], row["list_id"]): row for row in rows.get("slots", [])}
    lists, slots = [], {}
    for row in rows.get("lists", []):
        key = row["ranker"], row["list_id"]
        if key in found or not row["n_results"]:
            lists.append(row)
        if key in found and key not in slots:
            slots[key] = {"ranker": key[0], "list_id": key[1], "entries": _entries(found[key])}
    return {"lists": lists, "slots": list(slots.values())}


def _entries(row: Row) -> list[tuple[int | None, float | None, int, str | None]]:
    """Each is a rank, a grade, whether that is relevant, and a document."""
    entries = [
        (
            int(rank) if rank else None,
            float(grade) if grade else None,
            int(hit),
            unquote(id) or None,
        )
        for rank, grade, hit, id in _records(row)
    ]
    return sorted(entries, key=lambda entry: (entry[0] or math.inf, entry[3] or ""))


def documents(slots: list[Row]) -> Iterable[str]:
    """Each once, those of the most urgent lists first."""
    return dict.fromkeys(entry[-1] for row in slots for entry in row["entries"] if entry[-1])


def titles(slots: list[Row], known: list[Row]) -> tuple[list[Row], bool]:
    """The titles of the first lists' documents, and whether later ones had no room."""
    by_document = {row["doc_text"]: row["title"] for row in known if row["title"]}
    kept, room = [], ALL_TITLES
    for document in filter(by_document.get, documents(slots)):
        title = by_document[document]
        title = title if len(title) <= LONGEST_TITLE else title[: LONGEST_TITLE - 1] + "…"
        if (room := room - len(title)) < 0:
            break
        kept.append({"doc_text": document, "title": title})
    return kept, room < 0
