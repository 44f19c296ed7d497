"""Links, Back, downloads, the keyboard and small screens."""

import csv
import io

import pytest

from suite.report.reading import (
    DESKTOP,
    PHONE_WIDTH,
    choose,
    chosen,
    downloaded,
    layout_faults,
    rows,
    tab_to,
    text,
    texts,
    unfold,
)
from suite.report.rows import (
    shop,
)

pytestmark = pytest.mark.xdist_group("report")

MARKUP = '</script><img src=x.png><!-- "é" & $styles {{ 6 * 7 }} 靴 #1;%7C|'


def test_a_link_a_reload_and_back_keep_the_view(show):
    page = show(shop())
    choose(page, ranker="new", segment="device: phone")
    page.get_by_label("Search: Movers").fill("sand")
    page.locator("#movers a").click()
    link = page.url

    page.go_back()
    assert page.locator("dialog").count() == 0
    assert chosen(page) == ["NDCG@10", "new", "device: phone"]
    page.go_back()
    assert chosen(page) == ["NDCG@10", "new", "All searches"]

    page.goto("about:blank")
    for load in (lambda: page.goto(link), page.reload):
        load()
        assert page.locator("dialog h2").inner_text() == "sandals"
        assert chosen(page) == ["NDCG@10", "new", "device: phone"]
        assert texts(page, "#movers .query") == ["sandals"]
    page.get_by_text("Close").click()
    assert page.locator("dialog").count() == 0
    assert page.url.startswith("file:")


def test_a_link_from_another_report_falls_back_to_the_first_view(show):
    page = show(shop())
    page.goto(page.url + "#metric=auc&ranker=gone&segment=x&value=y&query=z&of=new&from=toString")
    assert chosen(page) == ["NDCG@10", "All rankers", "All searches"]
    assert page.locator("dialog").count() == 0


def test_a_menu_keeps_the_place_and_the_search(show):
    page = show(shop())
    page.get_by_label("Search: Worst queries").fill("s")
    page.evaluate("document.getElementById('queries').scrollIntoView(); scrollBy(0, 30)")
    before = page.locator("#queries").bounding_box()["y"]
    choose(page, segment="device: phone")
    assert page.locator("#queries").bounding_box()["y"] == pytest.approx(before, abs=1)
    assert page.get_by_label("Search: Worst queries").input_value() == "s"


def test_a_double_click_leaves_the_query_open(show):
    page = show(shop(), 1900)
    page.locator("#queries a").scroll_into_view_if_needed()
    page.evaluate(
        "scrollBy(0, document.querySelector('#queries a').getBoundingClientRect().y - 100)"
    )
    page.locator("#queries a").dblclick()
    page.evaluate("new Promise((later) => setTimeout(later, 100))")  # Going back takes a moment.
    assert page.locator("dialog").is_visible()
    page.mouse.click(5, 5)
    page.locator("dialog").wait_for(state="detached")


def test_each_table_downloads_whole_and_users_text_stays_text(show):
    key = '=HYPERLINK("x", "a,b")\n靴'
    page = show(shop(key=key))
    unfold(page)
    assert page.locator("table").count() == page.locator("button:text-is('CSV')").count() > 8
    assert list(csv.reader(io.StringIO(downloaded(page, "movers")))) == [
        ["Query", "Ranker", "NDCG@10", "Baseline", "Difference", "Effect"],
        ["hat", "odd", "0.3", "0.5", "-0.2", "-0.02"],
        [f"'{key}", "new", "0.8", "0.5", "0.3", "0.03"],
    ]
    assert len(list(csv.reader(io.StringIO(downloaded(page, "queries"))))) == 1 + 25
    assert '"odd","No clear difference",0.5,0.501,-0.001,-0.021,0.019,0.4' in downloaded(
        page, "compared"
    )


def test_a_negative_number_is_written_so_that_it_pastes(show):
    page = show(shop())
    assert float(page.locator("#movers td[data-label=Difference]").first.inner_text()) == -0.2
    assert "\N{MINUS SIGN}" not in text(page)


@pytest.mark.parametrize("width", [DESKTOP, PHONE_WIDTH])
def test_everything_works_by_keyboard(show, width):
    page = show(shop(), width)
    press, names = page.keyboard.press, "#queries .query"
    tab_to(page, "[aria-label=Ranker]")
    press("ArrowDown")
    press("ArrowDown")
    assert text(page, ".headline") == "new is better than old on NDCG@10."

    tab_to(page, "#movers a")
    press("Enter")
    left, right = (each.bounding_box() for each in page.locator(".list").all())
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] < right["x"] < right["x"] + right["width"] < width
    press("Escape")
    page.locator("dialog").wait_for(state="detached")
    assert text(page, ":focus") == "boots"

    tab_to(page, "#queries [type=search]")
    page.keyboard.type("SOCK 2")
    assert text(page, names) == "sock 23 sock 22 sock 21 sock 20 sock 2"
    tab_to(page, "#queries th button")
    press("Enter")
    assert text(page, names) == "sock 2 sock 20 sock 21 sock 22 sock 23"
    press("Enter")
    assert text(page, names).startswith("sock 23")
    assert text(page, "#queries [aria-sort=descending]") == "Query"

    tab_to(page, "#trend [type=range]")
    press("Home")
    for _ in range(4):
        press("ArrowRight")
    assert text(page, "#trend .readout h3") == "6 Mar 2025"  # The 5th has no data.

    tab_to(page, "#experiments [type=range]")
    assert text(page, "#experiments .readout") == "3 Mar 2025: +0.040 (+0.020 to +0.060) Better"
    press("Home")
    assert "1 Mar 2025: +0.010 (too little data)" in text(page, "#experiments .readout")


def test_a_long_table_grows(show):
    page = show(shop())
    assert text(page, "#queries [role=status]") == "10 of 25"
    page.locator("#queries").get_by_text("Show more").click()
    assert len(rows(page, "queries")) == 25
    page.get_by_label("Search: Worst queries").fill("[")
    assert text(page, "#queries [role=status]") == "Nothing matches."


def test_on_a_phone_the_segment_menu_has_the_whole_width(show):
    page = show(shop(), PHONE_WIDTH)
    assert page.get_by_label("Segment", exact=True).bounding_box()["width"] > 350


@pytest.mark.parametrize("width", [DESKTOP, 1024, PHONE_WIDTH])
def test_long_names_and_markup_stay_text_and_fit(show, width):
    old, new, key = f"<b>{'old' * 30}", f"<i>{'a new ranker ' * 8}".strip(), MARKUP + "x" * 300
    page = show(shop(old, new, key, f"<u>{'phone' * 30}"), width, note=MARKUP)
    unfold(page)
    assert text(page, ".headline").startswith(f"{new} is better than {old} on")
    assert MARKUP in text(page, "#answer")
    assert layout_faults(page) == []
    page.locator("#queries a").first.click()
    assert text(page, "dialog h2") == key
    assert layout_faults(page) == []
    assert page.locator("img, i, u").count() == 0
