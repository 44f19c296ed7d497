"""Propensities and click rates, by hand and against statsmodels' least squares."""

from itertools import count
from statistics import geometric_mean

import numpy as np
import pytest

from harness import reference_labels
from harness.jinja import call, source

COLUMNS = {"query_id": "integer", "words": "text", "rank": "integer"}
COLUMNS |= {"doc_id": "text", "is_relevant": "boolean"}
ROLES = {"query_key": "words"}
CURVE = {"rank": "integer", "propensity": "double"}
IDS = count()


def shown(doc, rank, times, clicks, key="boots"):
    """Lists of one result each. Ranks are never renumbered, so that is all it takes."""
    return [(next(IDS), key, rank, doc, n < clicks) for n in range(times)]


def curve_of(project, log, k=10):
    project.load("results", COLUMNS, log)
    rows = project.select(call("position_bias", source("results"), ROLES, k))
    assert sorted(row["rank"] for row in rows) == list(range(1, k + 1))
    return {row["rank"]: row for row in rows}


def test_ranks_are_linked_through_any_others(project):
    log = [
        *shown("a", 1, 150, 120),
        *shown("a", 3, 300, 60),
        *shown("b", 3, 8, 1),
        *shown("b", 2, 4, 1),
        # The same document under another key says nothing of rank 4.
        *shown("a", 4, 9, 3, key="socks"),
        # Two ranks that are linked only to each other, and one that never got a click.
        *shown("c", 5, 9, 6),
        *shown("c", 6, 9, 3),
        *shown("a", 7, 5, 0),
        *shown("a", 9, 5, 5),
    ]
    curve = curve_of(project, log, k=8)
    propensities = [curve[rank]["propensity"] for rank in range(1, 9)]
    assert propensities == pytest.approx([1, 1 / 2, 1 / 4, None, None, None, None, None])
    assert [curve[rank]["n_pairs"] for rank in range(1, 9)] == [1, 1, 2, 0, 1, 1, 1, 0]
    assert curve[1]["reason"] is curve[3]["reason"] is None
    for rank, words in {2: "few clicks", 4: "lower k", 5: "No chain", 7: "No chain"}.items():
        assert words in curve[rank]["reason"]


def test_a_random_log_is_fitted_by_least_squares(project):
    rng = np.random.default_rng(16)
    times = rng.integers(0, 9, (40, 6)) * (rng.random((40, 6)) < 0.6)
    times[:, 0] += times.sum(axis=1) == 0
    clicks = rng.binomial(times, rng.random((40, 1)) / np.sqrt(np.arange(1, 7)))
    log = [
        row
        for (doc, place), n in np.ndenumerate(times)
        for row in shown(f"d{doc % 8}", place + 1, n, clicks[doc, place], key=f"q{doc // 8}")
    ]
    curve = curve_of(project, log, k=6)
    propensities, errors = reference_labels.position_bias(times, clicks)
    assert [curve[rank]["propensity"] for rank in range(2, 7)] == pytest.approx(propensities)
    assert [curve[rank]["relative_error"] for rank in range(2, 7)] == pytest.approx(errors)


@pytest.mark.parametrize("lists", [50, 0])
def test_an_order_that_never_changes_gives_no_curve(project, lists):
    log = [row for rank in (1, 2, 3) for row in shown(f"d{rank}", rank, lists, 30 // rank)]
    curve = curve_of(project, log, k=3)
    assert [curve[rank]["propensity"] for rank in (1, 2, 3)] == [1, None, None]
    assert "position cannot be told from relevance" in curve[2]["reason"]


def test_a_bot_counts_for_ten_typical_units(project):
    """People click 60% at rank 1 and 30% at rank 2. The bot clicks only, and always, at rank 1."""
    people = shown("a", 1, 500, 300) + shown("a", 2, 500, 150)
    bot = shown("a", 1, 500, 500) + shown("a", 2, 500, 0)
    log = [(*row, f"user {row[0]}" if row[0] % 2 else None) for row in people]
    project.load("results", COLUMNS | {"unit": "text"}, log + [(*row, "bot") for row in bot])
    assert "'unit': 'unit'" in project.compile_error(
        call("position_bias", source("results"), ROLES)
    )
    roles = ROLES | {"unit": "unit"}
    at_each_rank = 10 * geometric_mean([1] * 1000 + [1000]) / 2

    rows = project.select(call("position_bias", source("results"), roles, 2))
    (second,) = [row["propensity"] for row in rows if row["rank"] == 2]
    assert second == pytest.approx(150 / (300 + at_each_rank))
    (row,) = project.select(call("judgments_from_clicks", source("results"), [1, 0.5], roles))
    assert row["exposure"] == pytest.approx(1.5 * (500 + at_each_rank))
    assert row["grade"] == pytest.approx((450 + at_each_rank) / row["exposure"])
    assert row["n_clicks"] == 950


def one_list(*results, key="boots"):
    query_id = next(IDS)
    return [(query_id, key, *result) for result in results]


MESSY = [
    *shown("a", 1, 4, 2),
    *shown("a", 2, 8, 1),
    *shown("a", 3, 5, 5),  # The rank has no propensity.
    *shown("unclicked", 2, 2, 0),
    *shown("rare", 4, 2, 1),
    *shown("a", 1, 3, 3, key=None),
    # A row logged twice and a second showing are one impression, with the click of either.
    *one_list((1, "twice", False), (1, "twice", False), (2, "twice", True), (4, None, True)),
    *one_list((1, "a", True), (1, "clash", True)),
    *one_list((None, "a", True)),
]


def test_click_rates(project):
    project.load("results", COLUMNS, MESSY)
    project.load("scores", CURVE, [(1, 1), (2, 0.5), (3, None), (4, 0.25)])

    def rates(curve, **arguments):
        rows = project.select(
            call("judgments_from_clicks", source("results"), curve, ROLES, **arguments)
        )
        assert {row["query_key"] for row in rows} == {"boots"}
        return {row["doc_id"]: (row["grade"], row["exposure"], row["n_clicks"]) for row in rows}

    judged = {"a": (3 / 8, 8, 3), "unclicked": (0, 1, 0), "twice": (1, 1, 1)}
    assert rates(source("scores"), min_exposure=1) == judged
    assert rates(source("scores")) == judged | {"rare": (2, 0.5, 1)}
    assert rates([1, 0.5], min_exposure=8) == {"a": judged["a"]}


@pytest.mark.parametrize(
    ("log", "message"),
    [
        (shown("a", 1, 2, 2) + shown("a", 2, 3, 3), "clicked or not. Every result here.* 5"),
        (one_list((0, "a", True), (1, "b", False)), r"invalid lists.*position \+ 1"),
    ],
    ids=["clicks alone", "ranks from 0"],
)
def test_a_log_that_can_only_mislead_is_refused(project, log, message):
    project.load("results", COLUMNS, log)
    for macro, arguments in [
        ("position_bias", {"k": 2}),
        ("judgments_from_clicks", {"position_bias": [1, 0.5], "min_exposure": 99}),
    ]:
        with pytest.raises(Exception, match=message):
            project.select(call(macro, source("results"), columns=ROLES, **arguments))


def test_a_faulty_curve_is_refused(project):
    project.load("results", COLUMNS, MESSY)
    project.load("scores", CURVE, [])
    sql = project.render(call("judgments_from_clicks", source("results"), source("scores"), ROLES))
    for message, curve in {
        "no propensity beyond rank 1": [(1, 1), (2, None)],
        "a rank twice": [(1, 1), (2, 0.5), (2, 0.4)],
        "not a whole number from 1": [(0, 1), (1, 0.5), (2, 0.3)],
        "not above 0": [(1, 1), (2, 0)],
    }.items():
        project.load("scores", CURVE, curve)
        with pytest.raises(Exception, match=message):
            project.engine.query(sql)


@pytest.mark.only_on("duckdb")
@pytest.mark.parametrize(
    ("macro", "arguments", "message"),
    [
        ("position_bias", {"k": 51}, "from 2 to 50"),
        ("position_bias", {"columns": {"weight": "2"}}, "every list once"),
        ("judgments_from_clicks", {}, "or a list of propensities"),
        ("judgments_from_clicks", {"position_bias": {1: 1}}, "or a list of propensities"),
        ("judgments_from_clicks", {"position_bias": [1, 0]}, "an entry of position_bias is 0"),
        ("judgments_from_clicks", {"position_bias": source("results")}, "no column 'propensity'"),
        ("judgments_from_clicks", {"position_bias": [1, 1], "min_exposure": -1}, "0 or more"),
    ],
)
def test_wrong_arguments(project, macro, arguments, message):
    project.load("results", COLUMNS, [])
    assert message in project.compile_error(call(macro, source("results"), **arguments))
