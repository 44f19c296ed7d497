"""The rules of `from_events` in plain Python, one event at a time.

A search is a mapping with query_id, searched_at, doc_ids and optionally unit and loaded_at. An
event has doc_id, action and occurred_at, and optionally query_id, unit, amount and loaded_at.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from typing import Any

Record = Mapping[str, Any]


def distinct_searches(searches: Iterable[Record]) -> dict[Any, Record]:
    """Of the copies of one search, the earliest that has results."""
    found: dict[Any, Record] = {}
    for search in sorted(searches, key=lambda row: (not row["doc_ids"], row["searched_at"])):
        found.setdefault(search["query_id"], search)
    return found


def search_of(event: Record, searches: Mapping[Any, Record]) -> Record | None:
    if event.get("query_id") is not None:
        return searches.get(event["query_id"])
    earlier = [
        search
        for search in searches.values()
        if event.get("unit") is not None
        and search.get("unit") == event["unit"]
        and event["doc_id"] in (search["doc_ids"] or [])
        and search["searched_at"] <= event["occurred_at"]
    ]
    return max(earlier, key=lambda row: (row["searched_at"], row["query_id"]), default=None)


def event_outcomes(
    searches: Iterable[Record],
    events: Iterable[Record],
    grades: Mapping[str, float],
    within_hours: float = 24,
) -> list[tuple[Record, Record | None, str]]:
    """Each event, its search, and what becomes of it."""
    by_id, seen = distinct_searches(searches), set()
    found: list[tuple[Record, Record | None, str]] = []
    for event in events:
        doc_id, at, search = event["doc_id"], event["occurred_at"], None
        if event["action"] not in grades:
            outcome = "other_action"
        elif doc_id is None or at is None:
            outcome = "incomplete"
        elif (search := search_of(event, by_id)) is None:
            outcome = "no_search"
        elif doc_id not in (search["doc_ids"] or []):
            outcome = "not_shown"
        elif at < search["searched_at"]:
            outcome = "before_search"
        elif at - search["searched_at"] > timedelta(hours=within_hours):
            outcome = "too_late"
        else:
            identity = (search["query_id"], doc_id, event["action"], at, event.get("amount"))
            outcome = "repeated" if identity in seen else "counted"
            seen.add(identity)
        found.append((event, search, outcome))
    return found


def from_events(
    searches: Sequence[Record],
    events: Iterable[Record],
    grades: Mapping[str, float],
    within_hours: float = 24,
    keep: Sequence[str] = (),
) -> list[dict[str, Any]]:
    """A row for each result. `keep` may name unit."""
    outcomes = event_outcomes(searches, events, grades, within_hours)
    rows = []
    for search in distinct_searches(searches).values():
        own = [(event, outcome) for event, owner, outcome in outcomes if owner is search]
        arrivals = [search.get("loaded_at") or search["searched_at"]] + [
            event.get("loaded_at") or event["occurred_at"]
            for event, outcome in own
            if outcome in ("counted", "repeated")
        ]
        unclaimed = [event for event, outcome in own if outcome == "counted"]
        slots: list[tuple[int | None, Any]] = list(enumerate(search["doc_ids"] or [], 1))
        for rank, doc_id in slots or [(None, None)]:
            claimed = [event for event in unclaimed if event["doc_id"] == doc_id]
            unclaimed = [event for event in unclaimed if event["doc_id"] != doc_id]
            rows.append(
                {
                    "query_id": search["query_id"],
                    "query_date": search["searched_at"].date(),
                    "rank": rank,
                    "doc_id": doc_id,
                    "grade": max((grades[event["action"]] for event in claimed), default=0),
                    "amount": sum(event.get("amount") or 0 for event in claimed),
                    "loaded_at": max(arrivals),
                }
                | {name: search[name] for name in keep}
            )
    return rows
