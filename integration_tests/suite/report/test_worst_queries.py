"""The macro worst_queries, against losses that are added up here."""

import random
from collections import defaultdict

import pytest

from harness.jinja import call, source

COLUMNS = dict.fromkeys(["ranker", "query_key", "unit", "status", "device"], "text")
COLUMNS |= {"n_results": "integer", "n_relevant": "integer"}
COLUMNS |= dict.fromkeys(["weight", "rr_at_5", "precision_at_5", "first_rank", "wait"], "double")


def scored(draw):
    rank, n_relevant = draw.randint(1, 7), draw.randint(1, 8)
    return {
        "ranker": draw.choice("ab"),
        "query_key": f"k{draw.randrange(6)}",
        "device": draw.choice(["phone", None]),
        "weight": float(draw.randint(1, 4)),
        "rr_at_5": (rank <= 5) / rank,
        "precision_at_5": (rank <= 5) / 5,
        "first_rank": float(rank),
        "wait": draw.uniform(10, 90),
    } | {"unit": None, "status": "scored", "n_results": 7, "n_relevant": n_relevant}


def test_each_metric_and_group_has_its_own_worst_keys(project):
    draw = random.Random(0)
    lists = [scored(draw) for _ in range(150)]
    project.load("scores", COLUMNS, lists)
    found = project.select(
        call(
            "worst_queries",
            source("scores"),
            metrics=["rr@5", "precision@5", "first_rank"],
            measures={"wait": {"direction": "lower"}},
            group_by=["device"],
            limit=2,
        )
    )

    lost = defaultdict(lambda: defaultdict(float))
    for row in lists:
        peers = [x for x in lists if (x["ranker"], x["device"]) == (row["ranker"], row["device"])]
        usual_wait = sum(x["weight"] * x["wait"] for x in peers) / sum(x["weight"] for x in peers)
        for metric, loss in {
            "rr@5": 1 - row["rr_at_5"],
            "precision@5": min(row["n_relevant"], 5) / 5 - row["precision_at_5"],
            "first_rank": row["first_rank"] - 1,
            "wait": row["wait"] - usual_wait,
        }.items():
            lost[row["ranker"], row["device"], metric][row["query_key"]] += row["weight"] * loss
    expected = {}
    for cell, keys in lost.items():
        total = sum(max(loss, 0) for loss in keys.values())
        for place, key in enumerate(
            sorted(keys, key=lambda k: (-round(max(keys[k], 0), 6), k))[:2], 1
        ):
            loss = max(keys[key], 0)
            expected[*cell, place] = key, pytest.approx(loss), pytest.approx(loss / total)
    assert len(found) == len(expected) == 32
    assert expected == {
        (x["ranker"], x["device"], x["metric"], x["place"]): (
            x["query_key"],
            x["lost"],
            x["lost_share"],
        )
        for x in found
    }


@pytest.mark.only_on("duckdb")
def test_only_judgments_can_say_that_there_is_nothing_to_find(project):
    nothing = {"status": "no_relevant", "n_relevant": 0, "rr_at_5": 0.0, "weight": 1.0}
    project.load("scores", COLUMNS, [scored(random.Random(0)) | nothing])

    def lost(vars=None, **given):
        jinja = call("worst_queries", source("scores"), metrics=["rr@5"], **given)
        return project.select(jinja, vars)[0]["lost"]

    assert (lost(), lost(has_judgments=True)) == (1, 0)
    assert lost({"ranking_metrics__judgments": "judgments"}) == 0


@pytest.mark.only_on("duckdb")
@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"limit": 0}, "limit"),
        ({"group_by": ["lost"]}, "group_by"),
        ({"metrics": ["ap@3"]}, "has no column 'ap_at_3'"),
        ({"top": 3}, "top"),
    ],
)
def test_a_wrong_argument_is_named(project, given, message):
    project.load("scores", COLUMNS, [])
    assert message in project.compile_error(call("worst_queries", source("scores"), **given))
