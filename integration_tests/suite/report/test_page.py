"""The page in a real browser, made from rows that are written by hand."""

import random
import re

import pytest

from ranking_metrics.errors import InputError
from ranking_metrics.report.contents import contents
from ranking_metrics.report.tables import MOST_ROWS
from suite.report.reading import (
    DESKTOP,
    PHONE_WIDTH,
    choose,
    layout_faults,
    pixels,
    rows,
    tab_to,
    text,
    unfold,
)
from suite.report.rows import (
    PHONE,
    SLOW,
    alert,
    arm,
    compared,
    daily,
    finding,
    mean,
    shop,
    shown,
    tables,
)

pytestmark = pytest.mark.xdist_group("report")

ALERT_RING, UNSETTLED_SHADE = [198, 40, 40, 255], [224, 166, 58, 51]
FIRST_LINE, FIRST_BAND = [37, 99, 235, 255], [37, 99, 235, 34]
MARKUP = '</script><img src=x.png><!-- "é" & $styles {{ 6 * 7 }} 靴'


def test_the_answer_names_rankers_metric_baseline_and_days(show):
    page = show(shop(), note="The log is made up.")
    assert text(page, ".headline") == (
        "new is better than old on NDCG@10. odd shows no clear difference."
    )
    answer = text(page, "#answer")
    assert "All searches · 1 Mar to 10 Mar 2025 · Higher is better" in answer
    assert "the difference is +0.036 for new (90% interval: +0.016 to +0.056) and -0.001" in answer
    assert "new is worse than old on device: phone (-0.100)." in answer
    assert "1 open alert on 8 Mar new on device: phone: NDCG@10 was 0.308, where 0.600" in answer
    assert "new is worse than old on Latency (+60.0)." in answer
    assert "was expected. Results got worse, mostly on query: boots." in answer
    assert "2 reasons for doubt new: Few results have a label." in answer
    assert "launch, running: new on NDCG@10 Better" in answer
    assert "The log is made up. Labels are still arriving for 9 Mar to 10 Mar 2025" in answer


def test_the_answer_names_a_ranker_that_could_not_be_compared(show):
    nothing = dict.fromkeys(["delta", "ci_low", "ci_high", "p_adjusted"])
    comparison = [compared("new", 0.6, 0.5, "better"), compared("odd", 0, 0, "inconclusive")]
    comparison[1] |= nothing
    summary = [mean("old", 0.5), mean("new", 0.6), mean("odd", 0.9)]
    page = show(tables(summary=summary, comparison=comparison))
    assert text(page, ".detail").endswith("odd could not be compared with old.")


def test_the_verdicts_say_what_was_compared_and_explain_their_means(show):
    page = show(shop())
    assert "baseline, old · NDCG@10 · all searches · 1 Mar to 10 Mar 2025" in text(page, "#rankers")
    # The two means of the summary differ by 0.039.
    assert "uses only the queries that both rankers answered" in text(page, "#rankers")
    unfold(page)
    assert rows(page, "#rankers") == [
        "new Better 0.538 0.502 +0.036 +0.016 to +0.056 < 0.001",
        "odd No clear difference 0.500 0.501 -0.001 -0.021 to +0.019 0.400",
        "new 0.538 0.518 to 0.558 1,200",
        "odd 0.500 0.480 to 0.520 1,200",
        "old 0.499 0.479 to 0.519 1,200",
    ]


def test_no_number_is_long_and_no_code_shows(show):
    page = show(shop())
    unfold(page)
    assert not re.search(r"\.\d{5}|null|undefined|NaN|false|\[object", text(page))
    assert set(re.findall(r"\w+_\w+", text(page))) == {"label_queue"}  # A table, in a remedy.
    assert "gain over 2^4. Higher is better." in text(page, "#definitions")
    assert "Ties Equal scores are ordered by id." in text(page, "#definitions")


def test_figures_that_look_like_mistakes_are_explained(show):
    tiny = {"ci_low": 0.00004, "ci_high": 0.00036}
    page = show(
        tables(
            summary=[mean("old", 0.5004), mean("new", 0.5006)],
            comparison=[compared("new", 0.5006, 0.5004, "better", p_adjusted=0.04, **tiny)],
        )
    )
    assert rows(page, "#rankers") == ["new Better 0.501 0.500 +0.0002 +0.00004 to +0.0004 0.040"]
    assert "rounded one by one" in text(page, "#rankers")
    assert "uses only the queries" not in text(page, "#rankers")


def test_an_invalid_comparison_leads_the_page_with_its_reason(show):
    untested = {"ci_low": None, "ci_high": None, "p_adjusted": None, "reason": "It skips keys."}
    means = [mean("old", 0.5), mean("new", 0.9)]
    page = show(
        tables(summary=means, comparison=[compared("new", 0.9, 0.5, "invalid", **untested)])
    )
    assert text(page, ".headline") == "new cannot be fairly compared with old on NDCG@10."
    assert "It skips keys." in text(page, ".detail")


def test_the_metric_changes_the_views_and_lower_can_be_better(show):
    page = show(shop())
    choose(page, metric="Latency")
    assert text(page, ".headline") == "new is worse than old on Latency."
    assert "Lower is better" in text(page, ".scope")
    assert "None is for this metric, ranker and segment. 1 more" in text(page, "#answer")
    assert rows(page, "#rankers")[0].startswith("new Worse 180.1 120.0 +60.0")
    assert rows(page, "#trend") == ["new 180.0 180.0 to 180.0 120"]
    assert rows(page, "#changes")[0].startswith("new Worse 170.0 190.0 +20.0")
    assert "no figures for this choice" in text(page, "#experiments")
    assert "found on NDCG@10 and over all searches" in text(page, "#queries")
    assert [row.split()[0] for row in rows(page, "#movers")] == ["map"]
    assert page.locator("#movers .track.worse").count() == 1
    assert "the wait. Lower is better." in text(page, "#definitions")


def test_the_ranker_changes_the_views(show):
    page = show(shop())
    choose(page, ranker="odd")
    assert text(page, ".headline") == "odd shows no clear difference from old on NDCG@10."
    assert "1 reason for doubt odd: Lists are short." in text(page, "#answer")
    assert "odd is in no experiment" in text(page, "#experiments")
    assert [row.split()[0] for row in rows(page, "#movers")] == ["hat"]
    assert not re.search(r"\bnew\b", text(page, "section:not(#definitions)"))
    choose(page, ranker="old")
    assert text(page, ".headline") == "old scores 0.499 on NDCG@10."
    assert [row.split()[0] for row in rows(page, "#queries")] == ["Tent"]


def test_the_segment_changes_the_views_and_a_link_sets_it(show):
    page = show(shop())
    page.locator("#answer").get_by_role("button", name="device: phone").first.click()
    assert page.locator("#controls option:checked").all_inner_texts() == [
        "NDCG@10",
        "new",
        "device: phone",
    ]
    assert text(page, ".headline") == "new is worse than old on NDCG@10."
    assert rows(page, "#rankers")[0].startswith("new Worse 0.350 0.450 -0.100")
    assert rows(page, "#trend")[1].startswith("new 0.310 0.290 to 0.330")
    assert rows(page, "#changes")[0].startswith("new Worse 0.400 0.300 -0.100")
    assert "device: phone Worse new 0.400 old 0.500 Difference -0.100 (-20.0%)" in text(page)
    assert "whichever segment is chosen" in text(page, "#movers")


def test_the_trend_has_bands_alerts_and_unsettled_days(show):
    page = show(shop())
    for colour in (FIRST_LINE, FIRST_BAND, ALERT_RING, UNSETTLED_SHADE):
        assert pixels(page, "#trend", colour) > 20, colour
    assert text(page, "#trend .readout h3") == "10 Mar 2025 · unsettled, and may still change"

    plot = page.locator("#trend .u-over")
    plot.hover(position={"x": plot.bounding_box()["width"] * 0.25, "y": 50})
    assert text(page, "#trend .readout h3") == "3 Mar 2025"
    # Both ends of the interval, and not its width.
    assert rows(page, "#trend")[1] == "new 0.543 0.523 to 0.563 120 Expected 0.600"

    page.get_by_text("2 alerts in these days").click()
    assert rows(page, "#trend details")[1] == (
        "3 Mar 2025 new all searches 0.543 0.600 0.550 to 0.650 Traffic shifted."
    )
    choose(page, metric="Latency")
    assert pixels(page, "#trend", ALERT_RING) == 0


def test_an_alert_of_an_earlier_day_is_not_open(show):
    built = shop()
    del built.rows["alerts"][0]
    answer = text(show(built), "#answer")
    assert "No open alert No drop was found on the newest full day" in answer
    assert "1 earlier alert" in answer
    built.rows["alerts"][0]["is_newest"] = True  # The later days are only partly loaded.
    assert "1 open alert on 3 Mar" in text(show(built), "#answer")


def test_a_day_that_was_not_checked_is_no_all_clear(show):
    built = shop()
    built.rows["alerts"] = [
        alert("(all)", 8, None, cause=None, obstacle="It takes three weeks."),
        alert("(all)", 8, None, obstacle="It lost its labels.", expected=None),
    ]
    answer = text(show(built), "#answer")
    assert "1 open alert on 8 Mar It lost its labels." in answer
    assert "Not checked for a drop It takes three weeks." in answer
    assert "No drop" not in answer


def test_a_change_is_split_into_quality_and_mix(show):
    page = show(shop())
    assert "5 Mar to 8 Mar 2025 against 1 Mar to 4 Mar 2025" in text(page, "#changes")
    assert rows(page, "#changes")[1] == "phone 0.400 → 0.300 25.0% → 50.0% -0.038 -0.020"
    assert "By device, the largest part is phone: -0.038 from quality and -0.020" in text(page)
    page.get_by_label("Split by").select_option(label="query")
    assert rows(page, "#changes")[1].startswith("boots 0.700 → 0.200")


@pytest.mark.parametrize("width", [DESKTOP, PHONE_WIDTH])
def test_everything_works_by_keyboard(show, width):
    page = show(shop(), width)
    press, names = page.keyboard.press, "#queries tbody .name"
    tab_to(page, "[aria-label=Ranker]")
    press("ArrowDown")
    press("ArrowDown")
    assert text(page, ".headline") == "new is better than old on NDCG@10."

    tab_to(page, "#trend [type=range]")
    press("Home")
    for _ in range(4):
        press("ArrowRight")
    assert text(page, "#trend .readout h3") == "6 Mar 2025"  # The 5th has no data.

    tab_to(page, "#experiments [type=range]")
    assert text(page, "#experiments .readout") == "3 Mar 2025: +0.040 (+0.020 to +0.060) Better"
    press("Home")
    assert "1 Mar 2025: +0.010 (too little data)" in text(page, "#experiments .readout")

    tab_to(page, "#queries [type=search]")
    page.keyboard.type("SOCK 2")
    assert text(page, names) == "sock 23 sock 22 sock 21 sock 20 sock 2"
    tab_to(page, "#queries th button")
    press("Enter")
    assert text(page, names) == "sock 2 sock 20 sock 21 sock 22 sock 23"
    press("Enter")
    assert text(page, names).startswith("sock 23")
    assert text(page, "#queries [aria-sort=descending]") == "Query"

    tab_to(page, "#movers .query")
    press("Enter")
    assert [" ".join(each.split()) for each in page.locator(".list").all_inner_texts()] == [
        "old 0.250 NDCG@10 · 10 Mar 1 of 2 relevant in the top ten"
        " 1 a no label 2 b grade 0 3 boots ✓ grade 2",
        "new 0.750 NDCG@10 · 10 Mar 2 of 2 relevant in the top ten"
        " 1 boots ✓ grade 2 2 boots repeat 3 c ✓ grade 1",
    ]
    left, right = (each.bounding_box() for each in page.locator(".list").all())
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] < right["x"] < right["x"] + right["width"] < width
    press("Escape")
    assert text(page, ":focus") == "boots"


def test_a_long_table_grows_and_a_query_without_a_list_says_so(show):
    page = show(shop())
    assert text(page, "#queries [role=status]") == "10 of 25"
    page.locator("#queries").get_by_text("Show more").click()
    assert len(rows(page, "#queries")) == 25
    page.get_by_text("Tent").click()
    assert "no list for this query" in text(page, "dialog")
    page.get_by_text("Close").click()
    page.get_by_label("Search: Worst queries").fill("[")
    assert text(page, "#queries [role=status]") == "Nothing matches."


def test_a_list_without_ranks_to_show_says_why(show):
    built = shop()
    empty, _ = shown("odd", "boots", 0.0)
    built.rows["lists"][0] |= {"status": "invalid", "problem": "Two results share a rank."}
    built.rows |= {"slots": [], "lists": [*built.rows["lists"], empty | {"status": "no_results"}]}
    page = show(built)
    page.locator("#movers .query").first.click()
    assert page.locator(".list .muted").all_inner_texts() == [
        "The list is invalid. Two results share a rank.",
        "The log has no rows for its top ten.",
        "Nothing was shown.",
    ]


@pytest.mark.parametrize("width", [DESKTOP, 1024, PHONE_WIDTH])
def test_long_names_and_markup_stay_text_and_fit(show, width):
    old, new, key = f"<b>{'old' * 30}", f"<i>{'a new ranker ' * 8}".strip(), MARKUP + "x" * 300
    page = show(shop(old, new, key, f"<u>{'phone' * 30}"), width, note=MARKUP)
    unfold(page)
    assert text(page, ".headline").startswith(f"{new} is better than {old} on")
    assert MARKUP in text(page, "#answer")
    assert layout_faults(page) == []
    page.locator("#queries .query").first.click()
    assert text(page, "dialog h2") == key
    assert layout_faults(page) == []
    assert page.locator("img, i, u").count() == 0


@pytest.mark.parametrize("width", [DESKTOP, PHONE_WIDTH])
def test_twenty_rankers(show, width):
    values = {f"r{number}": 0.3 + number / 50 for number in range(1, 20)}
    verdicts = ["worse"] * 8 + ["inconclusive"] * 3 + ["better"] * 8
    page = show(
        tables(
            summary=[mean(*each) for each in (values | {"old": 0.5}).items()],
            comparison=[
                compared(*each, 0.5, verdict)
                for each, verdict in zip(values.items(), verdicts, strict=True)
            ],
            daily=[daily(name, n, value) for name, value in values.items() for n in (1, 2, 3)],
        ),
        width,
    )
    assert text(page, ".headline") == (
        "8 rankers are better than old on NDCG@10. 8 rankers are worse."
        " r11, r10 and r9 show no clear difference."
    )
    assert re.search(r"from -0.180 for r1 .* to \+0.180 for r19 ", text(page, ".detail"))
    assert len(rows(page, "#rankers")) == 19
    looks = page.locator(".legend .swatch").evaluate_all("(all) => all.map((x) => x.style.cssText)")
    assert len(set(looks)) == 19
    assert layout_faults(page) == []
    assert pixels(page, "#trend", FIRST_BAND) < 500
    choose(page, ranker="r1")
    assert pixels(page, "#trend", FIRST_BAND) > 5000


@pytest.mark.parametrize("width", [DESKTOP, PHONE_WIDTH])
def test_one_day_without_a_baseline(show, width):
    means = [("a", 0.25, {}), ("b", 0.5, {}), ("a", 90.0, SLOW), ("b", 120.0, SLOW)]
    page = show(
        tables(
            summary=[mean(name, value, **more) for name, value, more in means],
            daily=[
                daily(name, 10, value, ci_low=None, ci_high=None) for name, value, _ in means[:2]
            ],
            changes=[],
        ),
        width,
    )
    assert text(page, ".headline") == "b has the highest NDCG@10, 0.500."
    assert "All searches · 10 Mar 2025 ·" in text(page, ".scope")
    assert "not been tested against a baseline" in text(page, ".detail")
    assert "only one day" in text(page, "#trend")
    assert "too little data" in text(page, "#trend")
    assert "alert" not in text(page), "No table of alerts is not the same as no alert."
    assert layout_faults(page) == []
    choose(page, metric="Latency")
    assert text(page, ".headline") == "a has the lowest Latency, 90.0."


def test_one_ranker_is_told_how_it_changed(show):
    built = shop()
    kept = ["summary", "daily", "changes"]
    page = show(tables(**{n: [r for r in built.rows[n] if r["ranker"] == "new"] for n in kept}))
    assert text(page, ".headline") == "NDCG@10 is 0.538."
    assert "It got worse (-0.050) in 5 Mar to 8 Mar 2025" in text(page, ".detail")
    assert page.locator("#controls select").count() == 2


def test_undated_scores_name_no_day(show):
    page = show(shop(), undated=True)
    assert not re.search("Mar|alert", text(page, "#answer, #rankers, #segments, #queries, #movers"))
    assert page.locator("#trend, #changes").count() == 0


@pytest.mark.parametrize("width", [DESKTOP, PHONE_WIDTH])
def test_empty_tables(show, width):
    built = tables(**{name: [] for name in shop().rows})
    built.rows["diagnostics"] = [finding(None, "The window holds no list.")]
    built.rows["experiments"] = [
        arm(None, 0, state="planned", first_day=None, last_day=None, reason="It has not begun.")
    ]
    built.about["not_built"] = ["alerts", "comparison"]
    page = show(built, width)
    assert text(page, ".headline") == "Nothing has been scored."
    assert "The window holds no list." in text(page, "#answer")
    assert "Not built yet, and so missing here: alerts and verdicts." in text(page, "#answer")
    assert text(page, ".card") == "launch Planned · Decided by NDCG@10 It has not begun."
    assert layout_faults(page) == []


def test_numbers_that_are_not_finite_show_as_missing(show):
    odd = [float("nan"), float("inf"), None]
    page = show(
        tables(
            summary=[mean("a", 0.5) | {"value": odd[0], "ci_low": odd[1], "ci_high": None}],
            daily=[daily("a", n, 0.5) | {"value": value} for n, value in enumerate(odd, 1)],
        )
    )
    assert text(page, ".headline") == "There is no NDCG@10 to report for this choice."
    assert not re.search("NaN|∞", text(page))


def test_tables_of_other_metrics_are_refused():
    with pytest.raises(InputError, match="hold rr@5, and none of the metrics"):
        contents(tables(summary=[mean("a", 0.5, metric="rr@5")]))


def test_past_a_limit_whole_days_of_segments_go_and_the_page_says_so(show, monkeypatch):
    monkeypatch.setitem(MOST_ROWS, "daily", 11)
    # As the macro reads them: overall first, newest first, and one row too many.
    read = [daily(r, n, 0.5, **s) for s in ({}, PHONE) for n in (4, 3, 2, 1) for r in "ab"][:12]
    page = show(tables(summary=[mean("a", 0.5)], daily=read))
    assert "keeps 10 rows of the daily trends, and leaves out the oldest" in text(page, "#answer")
    assert page.locator("#trend [type=range]").get_attribute("max") == "3"
    choose(page, segment="device: phone")
    assert text(page, "#trend .readout h3") == "4 Mar 2025"
    assert page.locator("#trend [type=range]").count() == 0


def test_a_year_of_five_rankers_and_fifty_segment_values_is_small(show, tmp_path):
    draw = random.Random(0)
    places = [{}] + [{"segment": "shelf", "segment_value": f"s{n}"} for n in range(50)]
    days = [daily("", n, 0) for n in range(365)]
    year = [
        row
        | place
        | {"ranker": ranker, "value": (value := draw.uniform(0.3, 0.7))}
        | {"ci_low": value - draw.random() / 9, "ci_high": value + draw.random() / 9}
        | {"n_queries": draw.randrange(5000)}
        for ranker in "abcde"
        for place in places
        for row in days
    ]
    page = show(tables(summary=[mean(r, 0.5, **p) for r in "abcde" for p in places], daily=year))
    # This is one metric, and the seven that are scored by default must fit.
    assert len(year) * 7 <= MOST_ROWS["daily"]
    assert (tmp_path / "report.html").stat().st_size * 7 < 10e6
    choose(page, segment="shelf: s49", ranker="e")
    assert rows(page, "#trend")[0].startswith(f"e {year[-1]['value']:.3f}")
