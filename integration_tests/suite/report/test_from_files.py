"""The page of `evaluate`, from the rows of a log to what a reader sees."""

import itertools
import random
from collections import defaultdict

import pytest

from harness.reports import report_contents
from ranking_metrics import evaluate
from suite.report.reading import PHONE_WIDTH, choose, layout_faults, rows, text, texts, unfold

pytestmark = pytest.mark.xdist_group("report")

QRELS = {f"q{query}": {"hit": 1} for query in range(24)}
HITS = {"poor": [2, 4, 3, 4] * 6, "best": [1, 1, 2] * 8, "fair": [2, 2, 2, 3] * 6}
RUNS = {
    name: {
        f"q{query}": ["hit" if rank == hit else f"d{rank}" for rank in range(1, 5)]
        for query, hit in enumerate(ranks)
    }
    for name, ranks in HITS.items()
}


def test_the_page_names_the_winner_of_the_chosen_metric(open_file, tmp_path):
    evaluate(RUNS, QRELS, metrics=["mrr", "hit@4"]).report(tmp_path / "page.html")
    page = open_file(tmp_path / "page.html")
    assert (
        text(page, ".headline") == "best is best on MRR: it beats every other ranker beyond chance."
    )
    board = rows(page, "means")
    assert [row.split()[:2] for row in board] == [
        ["best", "0.833"],
        ["fair", "0.458"],
        ["poor", "0.333"],
    ]
    assert board[0].endswith("fair, poor 1.000")
    unfold(page)
    assert len(rows(page, "pairs")) == 3
    assert layout_faults(page) == []

    choose(page, metric="Hit rate@4")
    assert text(page, ".headline").startswith("There is no clear winner on Hit rate@4")
    page.set_viewport_size({"width": PHONE_WIDTH, "height": 800})
    assert layout_faults(page) == []


def test_a_chosen_baseline_leads_the_page(open_file, tmp_path):
    evaluate(RUNS, QRELS, metrics=["mrr"], baseline="fair", output=tmp_path)
    headline = text(open_file(tmp_path / "report.html"), ".headline")
    assert headline == "best is better than fair on MRR. poor is worse."


def test_five_rankers_stand_side_by_side_with_their_texts(open_file, tmp_path):
    runs = RUNS | {"late": {"q0": [*map(str, range(11)), "hit"]}, "none": {"q0": ["x"]}}
    texts_of = {"queries": {"q0": "red boots"}, "documents": {"hit": "Red boot", "d1": "A hat"}}
    evaluate(runs, QRELS, metrics=["mrr"], output=tmp_path, **texts_of)
    page = open_file(tmp_path / "report.html", 1300, "ranker=late&queries.find=BOOTS")
    assert text(page, "h1") == "Ranking quality 5 rankers"
    page.locator("#queries a").click()
    assert text(page, "dialog h2") == "red boots"
    cards = dict(card.split(" ", 1) for card in texts(page, ".list"))
    assert cards["late"].endswith("Best of those missed 12 Red boot hit grade 1")
    assert cards["none"].endswith("Best of those missed \N{EN DASH} Red boot hit grade 1")
    assert "1 A hat d1 unjudged 2 Red boot hit grade 1" in cards["poor"]
    boxes = [card.bounding_box() for card in page.locator(".list").all()]
    assert [box["y"] for box in boxes] == [boxes[0]["y"]] * 5
    assert layout_faults(page) == []


def test_a_feed_has_a_random_order_to_compare_with_and_no_queries(open_file, tmp_path):
    """One click, on the last result: of two on a phone and of four on a desk."""
    log = [
        {"query_date": f"2025-03-0{1 + n % 9}", "query_id": n, "device": device}
        | {"rank": rank, "is_relevant": rank == length}
        for n, (device, length) in enumerate([("phone", 2), ("desk", 4)] * 12)
        for rank in range(1, length + 1)
    ]
    evaluate(log, metrics=["mrr"], segments=["device"], output=tmp_path)
    page = open_file(tmp_path / "report.html")
    # At random, (1 + 1/2) / 2 = 0.75 and (1 + 1/2 + 1/3 + 1/4) / 4 = 0.521.
    assert "the same lists would score 0.635, against 0.375 as shown" in text(page, ".detail")
    assert [row.split()[-2] for row in rows(page, "segments")] == ["0.521", "0.750"]
    assert "no queries to rank" in text(page, "#queries")
    assert texts(page, "[data-id=parts] th")[0] == "Device"
    assert "Split by" not in text(page, "#changes")
    assert "queries" not in report_contents(tmp_path / "report.html")["tables"]


def test_an_odd_recent_search_is_not_shown_as_typical_and_a_fall_is_shown_too(open_file, tmp_path):
    """Each ranker has 28 alike searches in a week, and then one a day with its hit at rank 10."""
    searches = [
        (day, ranker, usual if day <= 7 else 10)
        for ranker, usual in [("a", 2), ("b", 3)]
        for day in [*range(1, 8)] * 4 + [8, 9, 10]
    ]
    log = [
        {"query_date": f"2025-03-{day:02}", "query_id": n, "query_key": "k", "ranker": ranker}
        | {"rank": rank, "is_relevant": True}
        for n, (day, ranker, rank) in enumerate(searches)
    ]
    evaluate(log, metrics=["mrr"], output=tmp_path)
    page = open_file(tmp_path / "report.html", state="ranker=a")
    page.locator("#queries a").click()
    # (28 / 2 + 3 / 10) / 31
    assert "a scores 0.461 on average, but 0.100 in the last 3 days." in text(page, "dialog .lead")
    assert texts(page, ".list h3") == ["a", "a", "b"]
    assert texts(page, ".list b") == ["0.100", "0.500", "0.333"]


def test_in_a_noisy_log_every_row_opens_and_each_mover_agrees(open_file, tmp_path):
    draw = random.Random(0)
    log = [
        {"query_date": f"2025-03-{day:02}", "query_id": n, "query_key": f"k{key}", "ranker": ranker}
        | {"device": device, "rank": draw.randint(1, 6), "is_relevant": True}
        for n, (day, key, ranker, device) in enumerate(
            itertools.product(range(1, 9), range(6), "abc", ["phone", "desk"])
        )
        if draw.random() < 0.6
    ]
    evaluate(log, metrics=["mrr", "hit@2"], segments=["device"], baseline="a", output=tmp_path)
    page = open_file(tmp_path / "report.html", state="movers.rows=99&queries.rows=99")
    for metric, segment in itertools.product(
        ["MRR", "Hit rate@2"], ["All searches", "device: desk"]
    ):
        choose(page, metric=metric, segment=segment)
        assert page.locator(".query").count() == page.locator(".query a").count() > 20
    movers = page.locator("#movers tbody tr")
    for row in (movers.first, movers.nth(3), movers.last):
        difference = float(row.locator("[data-label=Difference]").inner_text())
        row.locator("a").click()
        own, baseline, _ = map(float, texts(page, ".list b"))
        assert (own - baseline) * difference > 0
        page.go_back()

    lost = defaultdict(float)
    for row in log:
        lost[row["query_key"]] += (row["ranker"], row["device"]) == ("b", "desk") and row[
            "rank"
        ] > 2
    choose(page, ranker="b")
    assert texts(page, "#queries .query") == sorted(lost, key=lambda key: (-lost[key], key))
