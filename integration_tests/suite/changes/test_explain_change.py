"""explain_change against the manual's example, plain Python and scipy."""

import random
from datetime import date

import pytest
from scipy import stats

from harness.jinja import call, source
from harness.reference_statistics import assert_same, grouped

BEFORE, AFTER = date(2026, 3, 1), date(2026, 3, 9)
PERIODS = {"before": ["2026-03-01", "2026-03-07"], "after": ["2026-03-08", "2026-03-14"]}
COLUMNS = {"query_date": "date", "ranker": "text", "query_key": "text", "unit": "integer"}
COLUMNS |= {"weight": "double", "status": "text", "device": "text", "shop": "integer"}
COLUMNS |= {"rr_at_10": "double", "cost": "double"}
PLAIN = dict.fromkeys(COLUMNS) | {"ranker": "live", "weight": 1, "status": "scored"}


def explain(project, lists, **arguments):
    rows = [PLAIN | {"unit": number} | each for number, each in enumerate(lists)]
    project.load("scores", COLUMNS, rows)
    arguments = {"metrics": ["rr@10"], "by": ["device"]} | PERIODS | arguments
    return project.select(call("explain_change", source("scores"), **arguments))


def test_the_example_of_the_manual(project):
    cells = [(BEFORE, "phone", 20, 0.2), (BEFORE, "desktop", 80, 0.4)]
    cells += [(AFTER, "phone", 50, 0.2), (AFTER, "desktop", 50, 0.42)]
    cells += [(date(2026, 3, 15), "phone", 10, 0.9)]
    lists = [
        {"query_date": day, "device": device, "rr_at_10": mean + 0.1 * (-1) ** n}
        for day, device, count, mean in cells
        for n in range(count)
    ]
    rows = [row for row in explain(project, lists) if row["segment"] != "query_key"]
    before, after = ([each["rr_at_10"] for each in part] for part in (lists[:100], lists[100:200]))
    low, high = stats.ttest_ind(after, before, equal_var=False).confidence_interval()
    names = ["segment_value", "share_before", "share_after", "quality_effect", "mix_effect"]
    expected = [
        dict(zip(names, ["phone", 0.2, 0.5, 0, -0.0405], strict=True)),
        dict(zip(names, ["desktop", 0.8, 0.5, 0.013, -0.0225], strict=True)),
        dict(zip(names, ["all", 1, 1, -0.05, 0], strict=True))
        | {"value_before": 0.36, "value_after": 0.31, "ci_low": low, "ci_high": high}
        | {"delta": -0.05, "verdict": "worse"},
    ]
    assert_same(rows, expected, ["segment_value"])


def test_the_split_that_explains_most_is_named(project):
    """Shop 2 scores less. It takes over for `moved`, which by device reads as a loss of quality.
    For `broken`, phones get worse. `steady` has no change, and a second day before."""
    shops = {"moved": [1, 2, 2, 2], "broken": [1, 1, 1, 2], "steady": [1, 1, 1, 2]}
    days = [(ranker, day) for ranker in shops for day in (BEFORE, AFTER)]
    lists = [
        {"query_date": day, "ranker": ranker, "device": device, "shop": shop}
        | {"rr_at_10": 0.8 / shop - 0.3 * ((ranker, day, device) == ("broken", AFTER, "phone"))}
        for ranker, day in [*days, ("steady", date(2026, 3, 2))]
        for device in ["phone", "desktop", "tv"]
        for shop in (shops[ranker] if day == AFTER else [1, 1, 1, 2])
    ]
    rows = explain(project, lists, by=["device", "shop"])
    named = [(row["ranker"], row["segment"], row["cause"]) for row in rows if row["cause"]]
    assert sorted(named) == [("broken", "device", "quality"), ("moved", "shop", "mix")]
    assert {(row["ranker"], row["before_days"], row["after_days"]) for row in rows} == {
        ("moved", 1, 1),
        ("broken", 1, 1),
        ("steady", 2, 1),
    }


def shares_and_means(lists, segment, column):
    known = [each for each in lists if each[column] is not None and each["weight"]]
    total = sum(each["weight"] for each in known)
    return {
        "(none)" if value is None else str(value): (
            (weight := sum(each["weight"] for each in its)) / total,
            sum(each["weight"] * each[column] for each in its) / weight,
        )
        for (value,), its in grouped(known, [segment]).items()
    }


def test_effects_follow_the_formula_and_add_up(project):
    """Each ranker is a log of its own, in which values and keys appear and vanish."""
    rng, lists = random.Random(2), []
    for ranker in range(12):
        for day in (BEFORE, AFTER):
            devices = rng.sample([None, "it's", "phone", "Phone", "tv", ""], rng.randint(1, 5))
            keys = [None, *map(str, rng.sample(range(60), rng.choice([3, 50])))]
            lists += [
                {"query_date": day, "ranker": str(ranker), "query_key": rng.choice(keys)}
                | {"device": rng.choice(devices), "shop": rng.randint(1, 2 + ranker), "all": "all"}
                | {"weight": rng.choice([0, 0.5, 1, 9]), "rr_at_10": rng.choice([0, 0.5, 1, None])}
                | {"cost": rng.gauss(-20, 50)}
                for _ in range(rng.randint(30, 120))
            ]
    rows = explain(project, lists, by=["device", "shop"], measures=["cost"])
    found = grouped(rows, ["ranker", "metric", "segment"])
    assert len(found) == 12 * 2 * 4 and any(row["segment_value"] == "(other)" for row in rows)

    periods = grouped(lists, ["ranker", "query_date"])
    for (ranker, metric, segment), shown in found.items():
        column, sides = metric.replace("@", "_at_"), [periods[ranker, d] for d in (BEFORE, AFTER)]
        old, new = (shares_and_means(side, "all", column)["all"][1] for side in sides)
        total = sum(row["quality_effect"] + row["mix_effect"] for row in shown)
        assert total == pytest.approx(new - old, abs=1e-9)

        before, after = (shares_and_means(side, segment, column) for side in sides)
        expected = []
        for value in before | after:
            w0, m0 = before.get(value) or (0, after[value][1])
            w1, m1 = after.get(value) or (0, m0)
            expected.append(
                {"segment_value": value, "share_before": w0, "share_after": w1}
                | {"value_before": m0 if w0 else None, "value_after": m1 if w1 else None}
                | {"quality_effect": (w0 + w1) / 2 * (m1 - m0)}
                | {"mix_effect": (w1 - w0) * ((m0 + m1) / 2 - (old + new) / 2)}
            )
        expected.sort(
            key=lambda row: (
                -round(abs(row["quality_effect"] + row["mix_effect"]), 11),
                row["segment_value"],
            )
        )
        named = [row for row in shown if row["segment_value"] != "(other)"]
        causes = [row["segment_value"] for row in named if row["cause"]]
        most = 20 if segment == "query_key" else len(expected)
        kept = expected[:most] + [row for row in expected[most:] if row["segment_value"] in causes]
        assert_same(named, kept, ["segment_value"])


def test_a_drop_among_queries_that_are_asked_once_is_quality(project):
    lists = [
        {"query_date": day, "query_key": f"{day} {n}", "rr_at_10": score, "cost": n % 7 - score}
        for day, score in [(BEFORE, 0.5), (AFTER, 0.25)]
        for n in range(500)
    ]
    lists.append({"query_date": AFTER, "ranker": "young", "rr_at_10": 1})
    rows = explain(project, lists, measures={"cost": {"direction": "lower"}})
    found = {(row["ranker"], row["metric"], row["segment_value"]): row for row in rows}
    assert found["live", "rr@10", "(other)"]["quality_effect"] == pytest.approx(-0.25 * 0.98)
    cost = found["live", "cost", "all"]
    assert (cost["delta"], cost["verdict"]) == (pytest.approx(0.25), "worse")
    young = found["young", "rr@10", "all"]
    assert [young[name] for name in ["value_after", "delta", "quality_effect"]] == [1, None, None]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"before": "2026-03-01"}, "before is '2026-03-01', but must be a first and a last day"),
        ({"after": ["2026-03-14", "2026-03-08"]}, "the last day of after is '2026-03-08'"),
        ({"after": ["2026-03-07", "2026-03-14"]}, "starts when before has ended (2026-03-07)"),
        ({"by": ["devcie"]}, "has no column 'devcie'"),
        ({"group_by": ["device"]}, "unknown argument 'group_by'"),
    ],
)
def test_a_wrong_argument_is_named(project, arguments, words):
    project.load("scores", COLUMNS, [])
    jinja = call("explain_change", source("scores"), metrics=["rr@10"], **PERIODS | arguments)
    assert words in project.compile_error(jinja)


def test_rounding_is_no_verdict_on_a_large_constant(project):
    rng = random.Random(0)
    lists = [
        {"query_date": day, "ranker": ranker, "query_key": str(n % 41), "cost": 1234567.891}
        | {"weight": rng.random()}
        for day in (BEFORE, AFTER)
        for ranker in "abcd"
        for n in range(rng.randint(200, 300))
    ]
    rows = explain(project, lists, metrics=[], measures=["cost"])
    rows += project.select(call("compare", source("scores"), "a", [], measures=["cost"]))
    assert {row["verdict"] for row in rows} == {"inconclusive"}
    assert {row["wins"] + row["losses"] for row in rows if "wins" in row} == {0}
