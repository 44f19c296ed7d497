"""Alerts, the trend, changes and experiments."""

import csv
import io
import random
import re

import pytest

from ranking_metrics.report.html import html
from ranking_metrics.report.tables import MOST_ROWS
from suite.report.reading import (
    DESKTOP,
    PHONE_WIDTH,
    choose,
    chosen,
    downloaded,
    layout_faults,
    pixels,
    rows,
    text,
    texts,
)
from suite.report.rows import (
    OVERALL,
    PHONE,
    SLOW,
    alert,
    arm,
    compared,
    daily,
    day,
    mean,
    shop,
    tables,
)

pytestmark = pytest.mark.xdist_group("report")

QUALITY_RING, MIX_SQUARE = [198, 40, 40, 255], [109, 40, 217, 255]
UNSETTLED_SHADE, UNCHECKED_SHADE = [224, 166, 58, 51], [86, 97, 118, 23]
FIRST_LINE, FIRST_BAND = [37, 99, 235, 255], [37, 99, 235, 34]


def test_one_incident_is_one_alert_that_leads_to_its_queries(show):
    page = show(shop())
    assert text(page, ".callout:has-text('open alert')") == (
        "1 open alert new on device: phone, since 7 Mar: NDCG@10 was 0.308 on 8 Mar,"
        " where 0.600 was expected. Results got worse. See its queries"
    )
    assert rows(page, "alerts") == [
        "new on device: phone 7 Mar to 8 Mar 2025 Open NDCG@10 0.308 0.600 Results got worse.",
        "new on all searches 2 Mar to 3 Mar 2025 NDCG@10 0.543 0.600 Traffic shifted.",
    ]
    page.get_by_text("See its queries").click()
    assert chosen(page) == ["NDCG@10", "new", "device: phone"]
    assert text(page, "#queries:focus .query") == "sandals"


def test_an_alert_that_blames_one_query_leads_to_it(show):
    built = shop()
    built.rows["alerts"] = [alert("new", 8, 0.5, cause_segment="query_key", cause_value="sock 17")]
    page = show(built)
    assert "Results got worse, mostly on query: sock 17." in text(page, "#answer")
    page.get_by_text("See its queries").click()
    assert texts(page, "#queries .query") == ["sock 17"]


def test_the_trend_shows_each_cause_and_the_days_that_were_not_checked(show):
    page = show(shop())
    for colour in (
        FIRST_LINE,
        FIRST_BAND,
        QUALITY_RING,
        MIX_SQUARE,
        UNSETTLED_SHADE,
        UNCHECKED_SHADE,
    ):
        assert pixels(page, "#trend", colour) > 20, colour
    assert text(page, "#trend .readout h3") == "10 Mar 2025 · unsettled, and may still change"

    plot = page.locator("#trend .u-over")
    plot.hover(position={"x": plot.bounding_box()["width"] * 0.25, "y": 50})
    assert text(page, "#trend .readout h3") == "3 Mar 2025"
    # Both ends of the interval, and not its width.
    assert rows(page, "trend")[1] == "new 0.543 0.523 to 0.563 120 Expected 0.600. Traffic shifted."

    checks = {
        (row[0], row[1]): row[-1] for row in csv.reader(io.StringIO(downloaded(page, "trend")))
    }
    # The alerts' window is the 3rd to the 8th, and old had too few lists on the 4th.
    unchecked = [
        number for number in range(1, 11) if checks.get((day(number), "old")) == "Not checked"
    ]
    assert unchecked == [1, 2, 4, 9, 10]
    assert checks[day(4), "new"] == "No drop"
    choose(page, metric="Latency")
    assert pixels(page, "#trend", QUALITY_RING) == 0


def test_an_alert_of_an_earlier_day_is_not_open(show):
    built = shop()
    del built.rows["alerts"][:-1]
    answer = text(show(built), "#answer")
    assert "No open alert No drop was found on the newest full day" in answer
    assert "1 earlier alert" in answer
    built.rows["alerts"][0]["is_newest"] = True  # The later days are only partly loaded.
    assert "1 open alert new on all searches, since 2 Mar" in text(show(built), "#answer")


def test_a_day_that_was_not_checked_is_no_all_clear(show):
    built = shop()
    built.rows["alerts"] = [
        alert("(all)", 8, None, cause=None, obstacle="It takes three weeks."),
        alert("(all)", 8, None, obstacle="It lost its labels.", expected=None),
    ]
    answer = text(show(built), "#answer")
    assert "1 open alert It lost its labels." in answer
    assert "Not checked for a drop It takes three weeks." in answer
    assert "No drop" not in answer


def test_a_chosen_series_that_was_not_checked_gets_no_all_clear(show):
    built = shop()
    del built.rows["alerts"][:-1]
    built.rows["unchecked"] = [OVERALL | PHONE | {"ranker": "new", "packed": f"{day(7)};{day(8)}"}]
    page = show(built)
    assert "Not checked" not in text(page, "#answer")
    choose(page, segment="device: phone")
    assert (
        "Not checked for a drop On 8 Mar, new had too few searches or too little history on"
        " device: phone. No open alert No drop was found elsewhere"
    ) in text(page, "#answer")


def test_without_any_alert_only_the_days_that_were_looked_at_have_no_drop(show):
    built = shop()
    built.rows["alerts"] = []
    for last, expected in [(7, 7), (10, 8)]:  # The 9th and 10th were unsettled at the last build.
        built.about["checked_days"] = [day(1), day(last)]
        checks = csv.reader(io.StringIO(downloaded(show(built), "trend")))
        assert max(row[0] for row in checks if row[-1] == "No drop") == day(expected)


def test_a_change_opens_on_the_split_that_explains_it(show):
    built = shop()
    page = show(built)
    assert "5 Mar to 8 Mar 2025 against 1 Mar to 4 Mar 2025" in text(page, "#changes")
    assert text(page, ".causes") == (
        "new got worse (-0.050) mostly because traffic shifted:"
        " shop: AU went from 25.0% to 50.0% of searches."
    )
    # The device's row is the largest, and is not the cause.
    assert rows(page, "parts") == ["AU 0.300 → 0.300 25.0% → 50.0% 0.000 -0.040"]
    page.get_by_label("Split by").select_option(label="device")
    assert rows(page, "parts") == ["phone 0.400 → 0.300 25.0% → 50.0% -0.038 -0.020"]
    page.get_by_label("Split by").select_option(label="query")
    assert rows(page, "parts")[0].startswith("boots 0.700 → 0.200")

    built.rows["changes"][1]["cause"], built.rows["changes"][2]["cause"] = "quality", None
    page = show(built)
    assert text(page, ".causes").endswith(
        "mostly on device: phone, which went from 0.400 to 0.300."
    )
    assert rows(page, "parts")[0].startswith("phone")


def test_an_experiment_leads_with_its_decision_and_sets_guardrails_against_margins(show):
    built = shop()
    guardrail = {"is_deciding": False, "decision": None}
    built.rows["experiments"] = [
        arm("new", 0.04, decision="do_not_ship", reason="Do not ship: it is too slow."),
        arm(
            "new",
            60.0,
            **guardrail,
            **SLOW,
            metric_label="Latency",
            direction="lower",
            margin=20.0,
            guardrail="beyond",
        ),
        arm(
            "new",
            -0.001,
            **guardrail,
            metric="sales",
            metric_label="Sales",
            per="unit",
            margin=0.05,
            guardrail="within",
        ),
    ]
    page = show(built)
    assert text(page, ".card").startswith("Do not ship launch Do not ship: it is too slow.")
    assert "launch, running: new Do not ship" in text(page, "#answer")
    _, slow, sales = rows(page, "launch.new")
    assert re.fullmatch(r"Latency Beyond its margin .* \+60.0 to \+60.0 \+20.0", slow)
    assert re.fullmatch(r"Sales per unit Within its margin .* -0.021 to \+0.019 -0.050", sales)
    limits, dots = (
        [each.bounding_box()["x"] for each in page.locator(f".card tr:has(.limit) {mark}").all()]
        for mark in (".limit", ".dot")
    )
    assert [limit < dot for limit, dot in zip(limits, dots, strict=True)] == [True, True]


def test_a_broken_split_shows_its_planned_and_seen_shares(show):
    built = shop()
    built.rows["experiments"][0] |= {"verdict": "invalid", "decision": "fix"}
    built.rows["experiments"][0] |= {"planned_share": 0.5, "seen_share": 0.43}
    built.rows["experiments"][0] |= {"baseline_planned_share": 0.5, "baseline_seen_share": 0.57}
    assert text(show(built), ".split") == (
        "Of the split, new was to have 50.0% and has 43.0%; old was to have 50.0% and has 57.0%."
    )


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
    assert text(page, "[data-id=compared] [role=status]").endswith(" of 19")
    looks = page.locator(".legend .swatch").evaluate_all("(all) => all.map((x) => x.style.cssText)")
    assert len(set(looks)) == 19
    assert layout_faults(page) == []
    assert pixels(page, "#trend", FIRST_BAND) < 500
    choose(page, ranker="r1")
    assert pixels(page, "#trend", FIRST_BAND) > 5000


def test_trends_of_pure_noise_leave_room_for_the_rest_within_8_mb(show, tmp_path):
    draw = random.Random(0)
    places = [{}] + [{"segment": "shelf", "segment_value": f"s{n}"} for n in range(20)]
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
    size = next(tmp_path.iterdir()).stat().st_size - len(html({}))
    assert size / len(year) * MOST_ROWS["daily"] < 6e6
    choose(page, segment="shelf: s19", ranker="e")
    assert rows(page, "trend")[0].startswith(f"e {year[-1]['value']:.3f}")
