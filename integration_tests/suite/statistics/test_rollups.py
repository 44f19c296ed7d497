"""daily, summary, comparison, movers and definitions, built from a generated click log."""

import random
from collections import Counter
from datetime import date

import pytest

from harness import reference_statistics as reference
from harness.jinja import braces, source
from harness.project import Project, prefixed

pytestmark = pytest.mark.xdist_group("rollups")

METRICS = ["rr@10", "hit@2"]
KEYS = ["ranker", "metric", "segment", "segment_value"]
SETTINGS = {
    "results": braces(source("results")),
    "columns": {"ranker": "ranker", "query_key": "query_key", "unit": "unit", "weight": "weight"},
    "metrics": METRICS,
    "segments": ["device"],
    "baseline": "old",
    "window_days": 3,
    "resamples": 0,
    "movers_limit": 3,
}
# The second build of the tables over the window.
CHANGES = {"window_end": "2024-03-03", "design": "paired", "average_over": "query_key"}
CHANGES |= {"resamples": 200, "confidence": 0.9}
COLUMNS = {"query_date": "date", "ranker": "text", "query_id": "integer", "query_key": "text"}
COLUMNS |= {"unit": "text", "weight": "double", "device": "text", "rank": "integer"}
COLUMNS |= {"is_relevant": "boolean"}
OVER_WINDOW = ["summary", "comparison", "movers", "definitions"]


def day(number):
    return date(2024, 3, number)


def generate():
    """One row for each search: its click if it had one. Each ranker is asked the same keys each
    day, so that the keys' shares of traffic are known. One day is in the future."""
    rng, lists = random.Random(6), []
    traffic = {"top": 7, "second": 6, "third": 3, "fourth": 2} | {f"rare{n}": 1 for n in range(15)}
    for ranker, days, deepest in [
        ("old", [*map(day, [1, 2, 3, 4, 5]), date(2999, 1, 1)], 5),
        ("new", map(day, [2, 3, 5]), 3),
        ("bad", map(day, [1, 2, 3, 4, 5]), 12),
    ]:
        for query_date in days:
            for key in Counter(traffic).elements():
                rank = rng.choice([None, 0, *[rng.randint(1, deepest)] * 20])
                clicked = bool(rank) and rng.random() < 0.9
                statuses = {None: "no_results", 0: "invalid"}
                row = {"query_date": query_date, "ranker": ranker, "query_id": len(lists)}
                row |= {"query_key": key, "unit": f"{ranker}{rng.randrange(25)}"}
                row |= {"weight": 2 if query_date.day == 3 else 1, "rank": rank}
                row |= {"device": rng.choice(["phone", "desk", None]), "is_relevant": clicked}
                row["status"] = statuses.get(rank, "scored" if clicked else "no_relevant")
                row["rr_at_10"] = None if rank == 0 else 1 / rank if clicked and rank <= 10 else 0
                row["hit_at_2"] = None if rank == 0 else float(clicked and rank <= 2)
                lists.append(row)
    return lists


LISTS = generate()
# Of 33 parts of traffic, the keys start at 0, 7, 13, 16 and, all the rare ones together, 18.
# Those begin in the second third, but they are the rarest and so the tail.
TIERS = {"top": "head", "second": "head", "third": "torso", "fourth": "torso"}


def window(last):
    return [row for row in LISTS if day(last - 2) <= row["query_date"] <= day(last)]


def segmented(lists, with_tiers=True):
    return [
        row | {"segment": segment, "segment_value": value}
        for row in lists
        for segment, value in [
            ("all", "all"),
            ("device", row["device"] or "(none)"),
            ("traffic_tier", TIERS.get(row["query_key"], "tail")),
        ]
        if with_tiers or segment != "traffic_tier"
    ]


def dated(rows, last):
    return [row | {"window_start": day(last - 2), "window_end": day(last)} for row in rows]


@pytest.fixture(scope="module")
def tables(engine, tmp_path_factory):
    """The rows of each table, and under `changed_` after a run with CHANGES."""
    project = Project(engine, tmp_path_factory.mktemp("project"), vars=prefixed(SETTINGS))
    project.load("results", COLUMNS, LISTS)

    def build(names, vars=None):
        project.dbt("run", "--select", *prefixed(dict.fromkeys(names)), vars=vars).check()
        return {name: project.rows(f"ranking_metrics__{name}") for name in names}

    first = build(["query_daily", "daily", *OVER_WINDOW])
    second = build(OVER_WINDOW, prefixed(CHANGES))
    project.close()
    return first | {f"changed_{name}": rows for name, rows in second.items()}


def assert_same_but_for_the_lean(rows, expected):
    """The bootstrap may move an interval, but not stretch it."""

    def with_width(row):
        kept = {name: value for name, value in row.items() if name not in ("ci_low", "ci_high")}
        is_overall = row["segment"] == "all"  # No bound cuts these intervals short.
        return kept | {"width": row["ci_high"] - row["ci_low"] if is_overall else None}

    reference.assert_same([*map(with_width, rows)], [*map(with_width, expected)], KEYS)
    with pytest.raises(AssertionError, match="ci_low"):
        reference.assert_same(rows, expected, KEYS)


def test_daily(tables):
    groups = ["query_date", "segment", "segment_value"]
    expected = reference.summarize(segmented(LISTS, with_tiers=False), METRICS, groups)
    reference.assert_same(tables["daily"], expected, ["query_date", *KEYS])


def test_days_add_up_to_the_mean_of_their_lists(tables):
    lists = reference.grouped(segmented(LISTS), ["ranker", "segment", "segment_value"])
    for (ranker, metric, *segment), days in reference.grouped(tables["daily"], KEYS).items():
        scores = reference.scores_of(lists[ranker, *segment], metric)
        weight = sum(row["weight_sum"] for row in days)
        assert weight == sum(score.weight for score in scores)
        mean = sum(row["value_sum"] for row in days) / weight
        assert mean == pytest.approx(reference.mean(scores))


def test_summary_ends_at_the_newest_day_that_is_not_in_the_future(tables):
    expected = reference.summarize(segmented(window(5)), METRICS, KEYS[2:])
    reference.assert_same(tables["summary"], dated(expected, 5), KEYS)


def test_summary_follows_its_settings(tables):
    expected = reference.summarize(segmented(window(3)), METRICS, KEYS[2:], "query_key", 0.9)
    assert_same_but_for_the_lean(tables["changed_summary"], dated(expected, 3))


def test_comparison_is_unpaired_when_a_unit_is_mapped(tables):
    expected = reference.compare(
        segmented(window(5)), "old", METRICS, KEYS[2:], "unpaired", family=["segment"], n_looks=3
    )
    assert {row["verdict"] for row in expected} == {"better", "worse", "inconclusive"}
    reference.assert_same(tables["comparison"], dated(expected, 5), KEYS)


def test_comparison_follows_its_settings(tables):
    expected = reference.compare(
        segmented(window(3)), "old", METRICS, KEYS[2:], "paired", "query_key", 0.9, ["segment"], 3
    )
    reference.assert_same(tables["changed_comparison"], dated(expected, 3), KEYS)


@pytest.mark.parametrize(("table", "last"), [("movers", 5), ("changed_movers", 3)])
def test_movers_are_the_keys_that_add_most_to_the_delta(tables, table, last):
    runs, expected = reference.grouped(window(last), ["ranker"]), []
    for ranker, metric in [(ranker, metric) for ranker in ["new", "bad"] for metric in METRICS]:
        both = reference.pairs(runs[ranker,], runs["old",], metric)
        new, old = ({key: pair[side] for key, pair in both.items()} for side in (0, 1))
        traffic = {key: new[key].weight for key in both}
        shares = traffic if table == "movers" else dict.fromkeys(traffic, 1)
        keys = [
            {"baseline": "old", "ranker": ranker, "metric": metric, "query_key": key}
            | {"baseline_value": old[key].value, "value": new[key].value, "traffic": traffic[key]}
            | {"delta": (delta := new[key].value - old[key].value)}
            | {"contribution": delta * shares[key] / sum(shares.values())}
            for key in traffic
        ]
        keys.sort(key=lambda row: (-round(abs(row["contribution"]), 12), row["query_key"]))
        for direction, sign in [("gain", 1), ("loss", -1)]:
            moved = [row for row in keys if sign * row["delta"] > reference.TIE][:3]
            expected += [
                row | {"direction": direction, "place": n} for n, row in enumerate(moved, 1)
            ]
    keys = ["ranker", "metric", "direction", "place"]
    reference.assert_same(tables[table], dated(expected, last), keys)


def test_definitions_state_the_settings_in_force(tables):
    first, second = (
        {row["metric"]: row for row in tables[name]}
        for name in ["definitions", "changed_definitions"]
    )
    assert first.keys() == second.keys() == set(METRICS)
    hit = first["hit@2"]
    assert (hit["metric_label"], hit["column_name"]) == ("Hit rate@2", "hit_at_2")
    assert "top 2" in hit["formula"]
    assert "is_relevant" in hit["relevance"]
    assert "the log holds" in hit["r_source"]
    assert hit["if_no_relevant"].startswith("zero:")
    assert hit["average_over"].startswith("list:")
    assert hit["intervals"].startswith("95%")
    assert "bootstrap" not in hit["intervals"]
    assert second["hit@2"]["average_over"].startswith("query_key:")
    assert second["hit@2"]["intervals"].startswith("90%")
    assert "200 resamples" in second["hit@2"]["intervals"]
