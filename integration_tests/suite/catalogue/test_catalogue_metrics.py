"""catalogue_metrics against RecTools' figures, and against its definitions in plain Python."""

import math
import random
from collections import Counter, defaultdict
from datetime import date, datetime
from itertools import combinations
from statistics import fmean

import pytest

from harness.docs import example
from harness.jinja import call, source

RESULTS = {"query_id": "integer", "rank": "integer", "doc_id": "integer"}
ITEMS = {"doc_id": "integer", "popularity": "double", "category": "text"}
BOTH = {"popularity": "popularity", "category": "category"}


def over_sources(**arguments):
    return call(
        "catalogue_metrics", source("results"), **{"catalogue": source("items")} | arguments
    )


def values(rows):
    return {row["metric"]: row["value"] for row in rows}


def by_definition(lists, items, k):
    """`items` maps each id to its popularity and its category."""
    tops = [{item for item in shown[:k] if item in items} for shown in lists]
    counts = Counter(item for top in tops for item in top)
    gaps = sum(abs(counts[a] - counts[b]) for a in items for b in items)
    surprises = [[-math.log2(items[i][0]) for i in top if items[i][0]] for top in tops]
    categories = [[items[i][1] for i in top if items[i][1]] for top in tops]
    differences = [[a != b for a, b in combinations(each, 2)] for each in categories]

    def mean_of_means(groups):
        return fmean(map(fmean, filter(None, groups))) if any(groups) else None

    return {
        f"coverage@{k}": len(counts) / len(items),
        f"gini@{k}": gaps / (2 * len(items) * counts.total()) if counts else None,
        f"novelty@{k}": mean_of_means(surprises),
        f"diversity@{k}": mean_of_means(differences),
    }


def test_agrees_with_rectools(project):
    """The figures are from RecTools 0.19.0, with the metrics that the reference names."""
    lists = [[1, 2, 3, 9], [1, 4, 7, 10], [2, 5, 1], [8, 1], [7, 4]]
    known_by = [8, 4, 4, 2, 1, 1, 3, 5, 1, 6]
    rows = [(n, rank, item) for n, shown in enumerate(lists) for rank, item in enumerate(shown, 1)]
    project.load("results", RESULTS, rows)
    project.load("items", ITEMS, [(i, n / 8, i % 3) for i, n in enumerate(known_by, 1)])
    found = values(project.select(over_sources(k=3, catalogue_columns=BOTH)))
    del found["gini@3"]
    assert found == pytest.approx(
        {"coverage@3": 0.7, "novelty@3": 1.0369801070577378, "diversity@3": 0.5333333333333333}
    )


def test_a_random_log_follows_the_definitions(project):
    """With repeated rows and items, unknown items, empty and invalid lists, and a null group."""
    rng, rows, lists = random.Random(0), [], defaultdict(list)
    items = {
        item: (rng.choice([None, 0, 1, rng.random(), rng.random()]), rng.choice([None, *"aabc"]))
        for item in range(25)
    }
    for query_id in range(150):
        ranker, day, shop = rng.choice("AB"), rng.choice([4, 5]), rng.choice([None, "x", "empty"])
        shown = [] if shop == "empty" else rng.choices(range(-2, 20), k=rng.randrange(7))
        lists[ranker, date(2024, 3, day), shop].append(shown)
        slots = list(enumerate(shown, 1)) or [(None, None)]
        rest = (ranker, datetime(2024, 3, day, rng.randrange(24)), shop)
        rows += [(query_id, *slot, *rest) for slot in slots * rng.choice([1, 2])]
    rows += [(999, 1, item, "A", datetime(2024, 3, 4), "x") for item in (23, 24)]
    more = {"ranker": "text", "shown_at": "timestamp", "shop": "text"}
    project.load("results", RESULTS | more, rows)
    listed = [(item, *about) for item, about in items.items()]
    project.load("items", ITEMS | {"doc_id": "text"}, [*listed, *listed[:9], (None, 1, "a")])

    found = defaultdict(list)
    for row in project.select(
        over_sources(
            k=4,
            columns={"ranker": "ranker", "query_date": "shown_at", "is_relevant": "absent"},
            catalogue_columns=BOTH,
            group_by={"query_date": "query_date", "category": "shop"},
        )
    ):
        found[row["ranker"], row["query_date"], row["category"]].append(row)
    assert found.keys() == lists.keys()
    for cell, shown in lists.items():
        assert values(found[cell]) == pytest.approx(by_definition(shown, items, 4))
        counts = (len(shown), int(cell == ("A", date(2024, 3, 4), "x")))
        assert [(row["n_queries"], row["n_invalid"]) for row in found[cell]] == [counts] * 4


def test_a_count_does_not_pass_for_a_popularity(project):
    project.load("results", RESULTS, [(1, 1, 7)])
    project.load("items", ITEMS, [(7, 1, "a"), (8, 40, "a")])
    sql = project.render(over_sources(catalogue_columns=BOTH))
    with pytest.raises(Exception, match=r"from 0 to 1\. The catalogue has 40"):
        project.engine.query(sql)


@pytest.mark.only_on("duckdb")
@pytest.mark.parametrize("shown", [[(1, 0, 7), (1, 1, 8)], [(1, 1, 700)]])
def test_invalid_lists_or_other_ids_do_not_pass_for_no_coverage(project, shown):
    project.load("results", RESULTS, [*shown, (2, None, None)])
    project.load("items", ITEMS, [(7, 1, "a")])
    assert values(project.select(over_sources())) == {"coverage@10": None, "gini@10": None}


@pytest.mark.only_on("duckdb")
def test_the_manual(project):
    shown = {"model_name": "text", "user_id": "text", "item_id": "integer", "affinity": "double"}
    scores = [("u", 1, 0.9), ("u", 2, 0.8), ("u", 4, 0.1), ("v", 3, 0.5), ("v", 1, 0.4)]
    project.load("recommendations", shown, [("als", *row) for row in scores])
    items = {"item_id": "integer", "share_of_users": "double", "department": "text"}
    project.load("items", items, [(1, 0.5, "a"), (2, 0.125, "a"), (3, 0.25, "b"), (4, 1, "b")])
    assert values(
        project.select(example("guides/set-up.md", "catalogue_metrics"))
    ) == pytest.approx(
        {"coverage@2": 3 / 4, "gini@2": 3 / 8, "novelty@2": 7 / 4, "diversity@2": 1 / 2}
    )


@pytest.mark.only_on("duckdb")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"catalogue": None}, "catalogue is None, but must be a ref()"),
        ({"k": 0}, "k is 0, but must be a whole number"),
        ({"segments": ["shop"]}, "unknown argument 'segments'"),
        ({"columns": {"weight": "2"}}, "counts every list once"),
        ({"catalogue_columns": {"genre": "category"}}, "unknown role in catalogue_columns 'genre'"),
        ({"catalogue_columns": {"category": "genre"}}, "has no column 'genre'"),
        ({"group_by": ["shop"]}, "Set group_by to {shop: "),
        ({"group_by": ["value"]}, "the group name 'value' is taken"),
    ],
)
def test_a_wrong_argument_is_named(project, arguments, message):
    project.load("results", RESULTS, [])
    project.load("items", ITEMS, [])
    assert message in project.compile_error(over_sources(**arguments))
