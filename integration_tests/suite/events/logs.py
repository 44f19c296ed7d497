"""A generated log with every fault that from_events must bear, and how to load it."""

import json
import random
from datetime import datetime, timedelta

START = datetime(2024, 3, 4)
GRADES = {"click": 1, "add to cart": 1.5, "it's bought": 3}
WITHIN_HOURS = 5.5
SEARCHES = {
    "query_id": "integer",
    "searched_at": "timestamp",
    "loaded_at": "timestamp",
    "unit": "text",
    "place": "text",
}
EVENTS = {
    "query_id": "integer",
    "doc_id": "integer",
    "action": "text",
    "occurred_at": "timestamp",
    "loaded_at": "timestamp",
    "unit": "text",
    "amount": "double",
}


def random_log(seed, n_searches=60):
    """Few units, documents and distinct times, so that ties and rival searches are common."""
    rng, searches, events = random.Random(seed), [], []

    def arrival(at):
        return rng.choice([None, at + timedelta(hours=rng.randrange(40), microseconds=7)])

    for query_id in range(1, n_searches + 1):
        at = START + timedelta(hours=rng.randrange(10, 34))
        ids = rng.choice([None, *(rng.choices(range(8, 14), k=k) for k in range(1, 6))])
        unit, place = rng.choice("aaB"), rng.choice(["home", "away"])
        for _ in range(rng.choice([1, 1, 1, 2, 3])):
            search = {"query_id": query_id, "searched_at": at, "loaded_at": arrival(at)}
            search |= {"doc_ids": rng.choice([None, [], *[ids] * 7])}
            search |= {"unit": rng.choice([unit] * 3 + [None]), "place": rng.choice([place, None])}
            searches += [search] * rng.choice([1, 1, 2])
            at += timedelta(hours=rng.choice([1, 3]))

    limit, instant = timedelta(hours=WITHIN_HOURS), timedelta(microseconds=1)
    delays = [-instant, 0 * instant, instant, limit / 5, limit / 2, limit, limit + instant]
    for search in rng.choices(searches, k=6 * n_searches):
        at = search["searched_at"] + rng.choice(delays)
        event = {
            "query_id": rng.choice([search["query_id"]] * 5 + [None] * 4 + [999]),
            "doc_id": rng.choice([*(search["doc_ids"] or []) * 4, 8, 77, None]),
            "action": rng.choice([*GRADES] * 4 + ["hover", None]),
            "occurred_at": rng.choice([at] * 20 + [None]),
            "unit": search["unit"],
            "amount": rng.choice([None, 0.25, 8, -2]),
        }
        events += [event | {"loaded_at": arrival(at)} for _ in range(rng.choice([1, 1, 2]))]
    rng.shuffle(searches)
    rng.shuffle(events)
    return searches, events


def load_searches(project, searches, types=SEARCHES):
    """As a table with a row for each search, whose doc_ids are JSON text."""
    rows = [
        row | {"doc_ids": None if row["doc_ids"] is None else json.dumps(row["doc_ids"])}
        for row in searches
    ]
    project.load("searches", types | {"doc_ids": "text"}, rows)


def comparable(rows):
    """The public columns in order, with ids as text and times without a zone."""

    def plain(name, value):
        if isinstance(value, datetime):
            return value.replace(tzinfo=None)
        return str(value) if name == "doc_id" and value is not None else value

    rows = [
        {name: plain(name, value) for name, value in row.items() if not name.startswith("_")}
        for row in rows
    ]
    return sorted(rows, key=lambda row: (row["query_id"], row["rank"] or 0))
