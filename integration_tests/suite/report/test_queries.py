"""From a verdict to a query, and to its lists."""

import re

import pytest

from suite.report.reading import choose, chosen, rows, text, texts
from suite.report.rows import shop, shown

pytestmark = pytest.mark.xdist_group("report")


def test_one_click_leads_from_a_worse_segment_to_its_queries(show):
    page = show(shop())
    page.locator("#answer").get_by_role("link", name="device: phone").click()
    assert chosen(page) == ["NDCG@10", "new", "device: phone"]
    assert 0 <= page.locator("#movers").bounding_box()["y"] < 100
    assert rows(page, "movers") == [
        "sandals new 0.100 0.500 -0.400 -0.0400",
        "cap new 0.600 0.500 +0.100 +0.0100",
    ]
    assert rows(page, "queries") == ["sandals new 60 0.100 0.050 5.4%"]

    assert text(page, ".headline") == "new is worse than old on NDCG@10."
    assert rows(page, "compared")[0].startswith("new Worse 0.350 0.450 -0.100")
    assert rows(page, "trend")[1].startswith("new 0.310 0.290 to 0.330")
    assert rows(page, "changes")[0].startswith("new Worse 0.400 0.300 -0.100")
    assert rows(page, "launch.new")[1].startswith(
        "NDCG@10 · device: phone Worse 0.400 0.500 -0.100 -20.0%"
    )


def test_every_section_follows_the_metric_and_lower_can_be_better(show):
    page = show(shop())
    choose(page, metric="Latency")
    assert text(page, ".headline") == "new is worse than old on Latency."
    assert "Lower is better" in text(page, ".scope")
    assert "None is for this metric, ranker and segment. 1 more" in text(page, "#answer")
    assert rows(page, "compared")[0].startswith("new Worse 180.1 120.0 +60.0")
    assert rows(page, "trend") == ["new 180.0 180.0 to 180.0 120 Not checked"]
    assert rows(page, "changes")[0].startswith("new Worse 170.0 190.0 +20.0")
    assert "no figures for the chosen metric" in text(page, "#experiments")
    assert rows(page, "queries") == ["map new 9 200.0 50.0%"]
    assert texts(page, "#movers .query") == ["map"]
    assert page.locator("#movers .track.worse").count() == 1
    assert "the wait. Lower is better." in text(page, "#definitions")


def test_every_section_follows_the_ranker(show):
    page = show(shop())
    choose(page, ranker="odd")
    assert text(page, ".headline") == "odd shows no clear difference from old on NDCG@10."
    assert "1 reason for doubt odd: Lists are short." in text(page, "#answer")
    assert "odd is in no experiment" in text(page, "#experiments")
    assert texts(page, "#movers .query") == ["hat"]
    assert not re.search(r"\bnew\b", text(page, "section:not(#definitions)"))
    choose(page, ranker="old")
    assert text(page, ".headline") == "old scores 0.499 on NDCG@10."
    assert texts(page, "#queries .query") == ["Tent"]


def test_the_worst_queries_are_in_the_order_of_the_share_that_they_show(show):
    page = show(shop())
    assert [row.split()[-1] for row in rows(page, "queries")][:3] == ["40.0%", "8.1%", "1.2%"]
    assert text(page, "#queries [aria-sort=descending]") == "Share of loss"


def test_an_opened_query_shows_texts_grades_and_what_was_missed(show):
    page = show(shop())
    page.locator("#movers").get_by_role("link", name="boots").click()
    assert "new scores 0.800 and old 0.500 on average" in text(page, "dialog .lead")
    assert texts(page, ".list") == [
        "new 0.750 NDCG@10 · 10 Mar 2 of 3 relevant in the top ten"
        " 1 boots grade 1 2 boots repeat 3 Warm boots c grade 3"
        " Best of those missed \N{EN DASH} d grade 2",
        "old 0.250 NDCG@10 · 10 Mar 1 of 3 relevant in the top ten"
        " 1 a unjudged 2 b grade 0 3 boots grade 1"
        " Best of those missed 14 Warm boots c grade 3 \N{EN DASH} d grade 2",
    ]
    assert "no list from odd" in text(page, "dialog")
    colours = (
        page.locator(".list")
        .last.locator("li")
        .evaluate_all("(all) => all.map((each) => getComputedStyle(each).backgroundColor)")
    )
    assert len(set(colours)) == 5


def test_a_row_opens_only_to_lists_that_agree_with_it(show):
    built = shop()
    for ranker, score in [("new", 0.81), ("new", 0.2), ("old", 0.7), ("odd", 0.9), ("old", 0.45)]:
        key = "hat" if score in (0.9, 0.45) else "boots"
        row, slots = shown(ranker, key, score, (1, 0, "b"))
        built.rows["lists"].append(row)
        built.rows["slots"].append(slots)
    page = show(built)
    # hat is a loss for odd, whose only list is a gain. Tent has no list at all.
    assert texts(page, "#movers a") == texts(page, "#queries a") == ["boots"]
    assert "A query that is no link has no result lists here" in text(page, "#queries")
    page.locator("#movers a").click()
    # 0.7 is nearer to old's mean of 0.5 than 0.25 is, but nearer still to new's 0.8.
    assert texts(page, ".list b") == ["0.810", "0.250"]
    page.keyboard.press("Escape")
    page.locator("#queries a").click()
    assert texts(page, ".list b")[0] == "0.200"


def test_a_list_without_ranks_to_show_says_why(show):
    built = shop()
    nothing, _ = shown("odd", "boots", 0.0, status="no_results")
    invalid, _ = shown("old", "boots", None, status="invalid", problem="Two results share a rank.")
    built.rows["lists"] = [built.rows["lists"][1], nothing, invalid]
    page = show(built)
    page.locator("#queries a").click()
    assert texts(page, ".list .muted")[1:] == [
        "The list is invalid. Two results share a rank.",
        "Nothing was shown.",
    ]
