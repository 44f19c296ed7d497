"""The result lists, which the macro `_packed` has joined into texts, and their documents."""

import math
from collections.abc import Iterable
from urllib.parse import unquote

from ranking_metrics.report.tables import Row

LONGEST_TITLE = 200
ALL_TITLES = 3_000_000  # characters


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
        for rank, grade, hit, id in (record.split("|") for record in row["packed"].split(";"))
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
