"""The headline, the cautions and the rankers, in a real browser. The rows are made up."""

import re

import pytest

from ranking_metrics.report import lists
from ranking_metrics.report.tables import MOST_ROWS
from suite.report.reading import DESKTOP, PHONE_WIDTH, choose, layout_faults, rows, text, unfold
from suite.report.rows import SLOW, alert, arm, change, compared, daily, finding, mean, shop, tables

pytestmark = pytest.mark.xdist_group("report")


def test_the_answer_names_rankers_metric_baseline_and_days(show):
    page = show(shop(), note="The log is made up.")
    assert text(page, ".headline") == (
        "new is better than old on NDCG@10. odd shows no clear difference."
    )
    answer = text(page, "#answer")
    assert "All searches · 1 Mar to 10 Mar 2025 · Higher is better" in answer
    assert "the difference is +0.036 for new (90% interval: +0.016 to +0.056) and -0.001" in answer
    assert "new is worse than old on device: phone (-0.100)." in answer
    assert "new is worse than old on Latency (+60.0)." in answer
    assert "2 reasons for doubt new: Few results have a label." in answer
    assert "launch, running: new Ship" in answer
    assert "The log is made up. Labels are still arriving for 9 Mar to 10 Mar 2025" in answer


def test_the_answer_names_a_ranker_that_could_not_be_compared(show):
    nothing = dict.fromkeys(["delta", "ci_low", "ci_high", "p_adjusted"])
    comparison = [compared("new", 0.6, 0.5, "better"), compared("odd", 0, 0, "inconclusive")]
    comparison[1] |= nothing
    summary = [mean("old", 0.5), mean("new", 0.6), mean("odd", 0.9)]
    page = show(tables(summary=summary, comparison=comparison))
    assert text(page, ".detail").endswith("odd could not be compared with old.")


def test_of_several_better_rankers_the_best_is_named_with_its_equals(show):
    values = {"a": 0.7, "b": 0.69, "c": 0.6}
    built = tables(
        summary=[mean(*each) for each in (values | {"old": 0.5}).items()],
        comparison=[compared(*each, 0.5, "better") for each in values.items()],
        pairs=[
            compared("a", 0.7, 0.69, "inconclusive", baseline="b", p_value=0.5),
            compared("a", 0.7, 0.6, "better", baseline="c", p_value=0.001),
        ],
    )
    opening = "a, b and c are better than old on NDCG@10."
    assert text(show(built), ".headline") == f"{opening} a is first, but not clearly ahead of b."
    built.rows["pairs"][0]["verdict"] = "better"
    assert text(show(built), ".headline") == f"{opening} a is the best of them."


def test_no_gain_is_claimed_for_a_ranker_whose_experiment_is_invalid(show):
    built = shop()
    built.rows["experiments"][0] |= {"verdict": "invalid", "decision": "fix"}
    page = show(built)
    assert text(page, ".headline").endswith("new cannot be fairly compared.")
    assert "while its experiment, launch, is invalid" in text(page, ".detail")
    assert not re.search("better than|Better", text(page, "#answer, #rankers, #segments"))
    assert "new is worse than old on device: phone" in text(page, "#answer")

    built.rows["experiments"][0]["last_day"] = "2025-02-20"  # It ended before these days.
    assert text(show(built), ".headline").startswith("new is better")


def test_such_a_ranker_beats_none_from_the_other_side_of_a_pair_either(show):
    built = tables(
        summary=[mean("a", 0.6), mean("new", 0.59), mean("old", 0.5)],
        pairs=[compared("a", 0.5, 0.6, "worse", baseline="new", p_value=0.001)],
        experiments=[arm("new", 0.1, verdict="invalid", decision="fix")],
    )
    assert text(show(built), ".headline").endswith("it cannot be compared with new or old.")


def test_a_segment_of_three_pairs_makes_no_headline(show):
    built = shop()
    built.rows["comparison"][2]["n_pairs"] = 3
    page = show(built)
    assert "worse than old on device: phone" not in text(page, "#answer")
    choose(page, segment="device: phone")
    assert text(page, ".headline").startswith("new has too little data here to be compared")


def test_fewer_labels_make_no_worse_ranker(show):
    judged = {"metric": "judged@10"}
    built = shop()
    built.about["metrics"] = [
        *built.about["metrics"],
        built.about["metrics"][0] | {"name": "judged@10", "label": "Judged@10"},
    ]
    built.rows["summary"] += [mean("old", 1.0, **judged), mean("new", 0.9, **judged)]
    built.rows["comparison"].append(compared("new", 0.9, 1.0, "worse", **judged))
    built.rows["changes"].append(change("new", 1.0, 0.9, -0.1, 0.0, **judged))
    built.rows["alerts"] = [alert("new", 8, 0.9, **judged)]
    page = show(built)
    assert "Judged" not in text(page, "#answer")  # Its alert is folded away.
    choose(page, metric="Judged@10")
    assert text(page, ".headline") == "Judged@10 runs from 0.900 for new to 1.000 for old."
    assert rows(page, "compared")[0].startswith("new Fewer labels 0.900")
    assert text(page, ".causes").startswith("new lost labels (-0.100).")
    assert "was expected. Fewer results have a label." in text(page, "#answer")


def test_a_ranker_without_findings_does_not_clear_the_others(show):
    page = show(shop())
    choose(page, ranker="old")
    assert "The checks of the data found nothing about old." in text(page, "#answer")


def test_the_verdicts_say_what_was_compared_and_explain_their_means(show):
    page = show(shop())
    assert "all searches · 1 Mar to 10 Mar 2025 Against the baseline, old" in text(page, "#rankers")
    # The two means of the summary differ by 0.039.
    assert "uses only the queries that both rankers answered" in text(page, "#rankers")
    assert rows(page, "compared") + rows(page, "means") == [
        "new Better 0.538 0.502 +0.036 +0.016 to +0.056 < 0.001",
        "odd No clear difference 0.500 0.501 -0.001 -0.021 to +0.019 0.400",
        "new 0.538 0.518 to 0.558 1,200 180.1",
        "odd 0.500 0.480 to 0.520 1,200 \N{EN DASH}",
        "old 0.499 0.479 to 0.519 1,200 120.0",
    ]


def test_no_number_is_long_and_no_code_shows(show):
    page = show(shop())
    unfold(page)
    assert not re.search(r"\.\d{5}|null|undefined|NaN|false|\[object", text(page))
    assert set(re.findall(r"\w+_\w+", text(page))) == {"label_queue"}  # A table, in a remedy.
    assert "NDCG@10 Normalized discounted cumulative gain." in text(page, "#definitions")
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
    assert rows(page, "compared") == ["new Better 0.501 0.500 +0.0002 +0.00004 to +0.0004 0.040"]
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


def test_one_ranker_is_told_how_it_changed_between_like_periods(show):
    built = shop()
    built.rows = {
        n: [r for r in built.rows[n] if r["ranker"] == "new"] for n in ["summary", "changes"]
    }
    page = show(built)
    assert text(page, ".headline") == "NDCG@10 is 0.538."
    assert "It got worse (-0.050) in 5 Mar to 8 Mar 2025" in text(page, ".detail")
    assert page.locator("#controls select").count() == 2

    built.rows["changes"][0] |= {"before_days": 1, "after_days": 7}
    page = show(built)
    assert not re.search("got worse|Worse", text(page))
    assert "has 7 days against 1, which is no fair comparison" in text(page, "#changes")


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
    built.rows["experiments"][0]["decision"] = "wait"
    built.about["metrics"] = []
    built.about["not_built"] = ["alerts", "comparison"]
    page = show(built, width)
    assert text(page, ".headline") == "Nothing has been scored."
    assert "The window holds no list." in text(page, "#answer")
    assert "Not built yet, and so missing here: alerts and verdicts." in text(page, "#answer")
    assert text(page, ".card") == "Wait launch It has not begun. Planned · Decided by NDCG@10"
    assert layout_faults(page) == []


def test_numbers_that_are_not_finite_show_as_missing(show):
    odd = [float("nan"), float("inf"), None]
    page = show(
        tables(
            summary=[mean("a", 0.5) | {"value": odd[0], "ci_low": odd[1], "ci_high": None}],
            daily=[daily("a", n, 0.5) | {"value": None} for n in (1, 2)],
        )
    )
    assert text(page, ".headline") == "There is no NDCG@10 to report for this choice."
    assert not re.search("NaN|∞", text(page))


def test_the_page_says_what_it_left_out(show, monkeypatch):
    monkeypatch.setitem(MOST_ROWS, "queries", 5)
    monkeypatch.setattr(lists, "ALL_TITLES", 3)
    built = shop()
    built.about["trend_days"] = {"overall": 365, "segments": 90}
    assert (
        "keeps only the 5 most important worst queries, the 0 most important documents' texts and"
        " the newest 90 days of the segments' trends (365 for all searches)."
    ) in text(show(built), "#answer")
