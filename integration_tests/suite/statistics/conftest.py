"""Generated scores, in the shape of query_metrics' output."""

import random
from datetime import date

import pytest

from harness.jinja import source

COLUMNS = {
    "query_date": "date",
    "ranker": "text",
    "query_id": "integer",
    "query_key": "text",
    "unit": "text",
    "weight": "double",
    "status": "text",
    "region": "text",
    "tier": "integer",
    "ap_at_10": "double",
    "dcg": "double",
    "judged_at_10": "double",
}
REGIONS = [None, "", "it's", "It's", 'a\\b "c" {0} %s', "東京"]


@pytest.fixture(scope="session")
def load_scores(project):
    """Loads lists as the source `scores`. A list names only the columns that matter to it."""

    def load(lists, into=project):
        plain = dict.fromkeys(COLUMNS) | {"weight": 1, "status": "scored", "ranker": "new"}
        into.load("scores", COLUMNS, [plain | {"unit": row["query_key"]} | row for row in lists])
        return source("scores")

    return load


@pytest.fixture(scope="session")
def messy_lists():
    """Uneven weights, null keys, units and groups, every status, users in several arms, keys that
    a ranker left out, and days on which only some rankers ran."""
    rng, lists = random.Random(4), []
    for ranker, days, skill in [
        ("old's", [1, 2, 3], 1),
        ("new", [2, 3, 4], 3),
        ("bad", [1, 3], 0.2),
    ]:
        for _ in range(330):
            (status,) = rng.choices(
                ["scored", "no_relevant", "no_results", "unjudged", "invalid"], [25, 1, 1, 1, 1]
            )
            ap = {"scored": rng.betavariate(skill, 2), "no_relevant": 0.0, "no_results": 0.0}
            ap = ap.get(status)
            lists.append(
                {
                    "query_date": date(2024, 3, rng.choice(days)),
                    "ranker": ranker,
                    "query_id": len(lists),
                    "query_key": rng.choice([None, *(f"q{n}" for n in range(20))]),
                    "unit": rng.choice([None, *(f"u{n}" for n in range(30))]),
                    "weight": None if status == "invalid" else rng.choice([0, 0.5, 1, 1, 7]),
                    "status": status,
                    "region": rng.choice(REGIONS),
                    "tier": rng.choice([None, 1]),
                    "ap_at_10": ap,
                    "dcg": ap and 9 * ap**2,
                    "judged_at_10": rng.choice([0.5, 1, 1]) if ap else None,
                }
            )
    return lists
