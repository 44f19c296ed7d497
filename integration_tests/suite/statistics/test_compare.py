"""compare, against harness/reference_statistics.py, scipy and statsmodels."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.formula.api import wls
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.power import TTestPower

from harness import reference_statistics as reference
from harness.jinja import call, source

METRICS = ["ap@10", "dcg"]


def lists_of(samples, shared_units=True):
    """One region for each pair of samples: the scores of `old` and of `new`, key by key."""
    return [
        {"region": name, "ranker": ranker, "query_key": f"q{n}", "ap_at_10": value}
        | ({} if shared_units else {"unit": f"{ranker}{n}"})
        for name, sides in samples.items()
        for ranker, values in zip(["old", "new"], sides, strict=True)
        for n, value in enumerate(values)
    ]


def by_region(project, scores, **settings):
    rows = project.select(call("compare", scores, "old", ["ap@10"], ["region"], **settings))
    return {row["region"]: row for row in rows}


def levels(rows):
    """The confidence of each region's interval, since the regions are one family of tests."""
    p_values = {name: row["p_value"] for name, row in rows.items() if row["p_value"] is not None}
    factors = reference.holm([*p_values.values()])
    return {name: 1 - 0.05 / factor for name, factor in zip(p_values, factors, strict=True)}


def figures(row, names):
    return [row[name] for name in names.split()]


@pytest.mark.parametrize("design", ["paired", "unpaired"])
@pytest.mark.parametrize(
    "settings",
    [{"group_by": ["region"]}, {"average_over": "query_key", "confidence": 0.9}],
    ids=["grouped", "over_keys"],
)
def test_matches_the_reference(project, load_scores, messy_lists, design, settings):
    settings = {"baseline": "old's", "metrics": METRICS, "design": design} | settings
    rows = project.select(call("compare", load_scores(messy_lists), **settings))
    expected = reference.compare(messy_lists, **settings)
    assert len({row["verdict"] for row in expected}) > 1
    reference.assert_same(rows, expected, ["ranker", "metric", *settings.get("group_by", [])])


@pytest.mark.parametrize("design", ["paired", "unpaired"])
def test_all_pairs_match_the_reference(project, load_scores, messy_lists, design):
    settings = {"baseline": None, "metrics": METRICS, "design": design, "group_by": ["tier"]}
    rows = project.select(call("compare", load_scores(messy_lists), **settings))
    expected = reference.compare(messy_lists, **settings)
    assert len(expected) == 3 * 2 * 2
    reference.assert_same(rows, expected, ["ranker", "baseline", "metric", "tier"])


def test_all_pairs_put_the_better_first_and_past_thirty_keep_to_the_best(project, load_scores):
    """The measure is better when lower, and two rankers tie for the best."""
    values = np.random.default_rng(2).uniform(0, 1, (31, 12)) + np.arange(31)[::-1, None] / 9
    values[29] = values[30] = values[30] - 0.5
    scores = load_scores(
        {"ranker": f"r{n:02}", "query_key": f"q{key}", "dcg": value}
        for (n, key), value in np.ndenumerate(values)
    )
    compared = call("compare", "kept", None, [], measures={"dcg": {"direction": "lower"}})
    for first, n_rows in [("r01", 435), ("r00", 30)]:
        kept = f"select * from {{{{ {scores} }}}} where ranker >= '{first}'"
        rows = project.select(f"with kept as ({kept}), pairs as ({compared}) select * from pairs")
        assert len({frozenset([row["ranker"], row["baseline"]]) for row in rows}) == n_rows
        assert len(rows) == n_rows
        assert all(row["delta"] <= 0 and row["verdict"] != "worse" for row in rows)
    assert {row["ranker"] for row in rows} == {"r29"}
    p_values = [stats.ttest_rel(values[29], values[n]).pvalue for n in range(29)]
    adjusted = multipletests(p_values + [1] * (465 - 29), method="holm")[1]
    rows.sort(key=lambda row: row["baseline"])
    assert [row["p_adjusted"] for row in rows] == pytest.approx(adjusted[:30], abs=1e-6)


def test_paired_is_the_paired_t_test(project, load_scores):
    rng, samples = np.random.default_rng(3), {}
    for n, gain in [(2, 0.02), (4, 0.05), (25, -0.02), (200, 0.01), (300, 0.04)]:
        old = rng.uniform(0.2, 0.8, n)
        samples[f"n{n}"] = (old, old + gain + rng.uniform(-0.1, 0.1, n))
    rows = by_region(project, load_scores(lists_of(samples)))
    for name, (old, new) in samples.items():
        test = stats.ttest_rel(new, old)
        assert rows[name]["p_value"] == pytest.approx(test.pvalue, rel=1e-4)
        interval = test.confidence_interval(levels(rows)[name])
        assert figures(rows[name], "ci_low ci_high") == pytest.approx([*interval])
        if len(old) >= 25:
            effect = rows[name]["min_detectable_delta"] / np.std(new - old, ddof=1)
            assert TTestPower().power(effect, len(old), 1 - levels(rows)[name]) == pytest.approx(
                0.8, abs=0.005
            )


def test_unpaired_is_welchs_test(project, load_scores):
    rng = np.random.default_rng(4)
    samples = {
        f"n{m}": (rng.uniform(0.4, 0.5, m), rng.uniform(0.3, 0.7, n))
        for m, n in [(3, 4), (40, 5), (200, 300)]
    }
    scores = load_scores(lists_of(samples, shared_units=False))
    rows = by_region(project, scores, design="unpaired")
    for name, (old, new) in samples.items():
        test = stats.ttest_ind(new, old, equal_var=False)
        assert rows[name]["p_value"] == pytest.approx(test.pvalue, rel=1e-4)
        interval = test.confidence_interval(levels(rows)[name])
        assert figures(rows[name], "ci_low ci_high") == pytest.approx([*interval])


@pytest.mark.parametrize("design", ["paired", "unpaired"])
def test_degenerate_input(project, load_scores, design):
    varied = list(np.random.default_rng(5).uniform(0, 1, 50))
    samples = {
        "identical": (varied, varied),
        "rounding": ([0.3, 0.6, 0.2], [0.1 + 0.2, 0.4 + 0.2, 0.2]),
        "one_unit": ([0.2], [0.7]),
        "no_baseline": ([], [0.1, 0.2]),
        "no_ranker": ([0.1, 0.2], []),
        "wide": ([0, 1, 0], [1, 0, 1]),
        "five_equal_gains": (varied[:5], [value + 0.01 for value in varied[:5]]),
        "six_equal_gains": (varied[:6], [value + 0.01 for value in varied[:6]]),
        "all_hits": ([1] * 4, [1] * 4),
        "one_key_barely_worse": (varied, [varied[0] - 1e-7, *varied[1:]]),
    }
    rows = by_region(project, load_scores(lists_of(samples)), design=design)
    shown = "delta ci_low ci_high p_value verdict"
    assert figures(rows["identical"], shown) == [0, 0, 0, 1, "inconclusive"]
    assert figures(rows["rounding"], shown) == [0, 0, 0, 1, "inconclusive"]
    untested = [None, None, None, "inconclusive"]
    assert figures(rows["one_unit"], shown) == pytest.approx([0.5, *untested])
    assert figures(rows["no_baseline"], shown) == [None, *untested]
    assert figures(rows["no_ranker"], shown) == [None, *untested]
    assert figures(rows["wide"], "ci_low ci_high") == [-1, 1]
    assert figures(rows["all_hits"], shown) == [0, 0, 0, 1, "inconclusive"]
    for name, n in {"five_equal_gains": 5, "six_equal_gains": 6}.items():
        signs = stats.binomtest(n, n)
        low = 0.01 * (2 * signs.proportion_ci(levels(rows)[name]).low - 1)
        assert figures(rows[name], "p_value ci_low") == pytest.approx([signs.pvalue, low])
    assert rows["five_equal_gains"]["verdict"] == "inconclusive"
    # One changed key makes t = 1, however small the change is beside the keys' own spread.
    p_value = rows["one_key_barely_worse"]["p_value"]
    assert p_value == pytest.approx(2 * stats.t.sf(1, 49), abs=0.005)
    if design == "paired":
        assert figures(rows["rounding"], "wins ties losses") == [0, 3, 0]
        assert figures(rows["no_ranker"], "n_pairs n_unmatched n_missing") == [0, 2, 2]
        assert figures(rows["no_baseline"], "n_pairs n_unmatched n_missing") == [0, 2, 0]


def test_arms_without_spread_get_honest_bounds(project, load_scores):
    mixed = [0, 1] * 100
    samples = {
        "all_or_none": ([0] * 3, [1] * 3),
        "all_hits": ([1] * 4, [1] * 9),
        "three_misses": (mixed, [0] * 3),
    }
    scores = load_scores(lists_of(samples, shared_units=False))
    rows = by_region(project, scores, design="unpaired")
    unseen = {
        n: stats.binomtest(0, n).proportion_ci(levels(rows)[name]).high
        for n, name in [(3, "all_or_none"), (4, "all_hits"), (9, "all_hits")]
    }
    assert figures(rows["all_or_none"], "p_value ci_low ci_high") == pytest.approx(
        [stats.barnard_exact([[0, 3], [3, 0]]).pvalue, 1 - np.hypot(unseen[3], unseen[3]), 1]
    )
    assert figures(rows["all_hits"], "p_value ci_low ci_high") == pytest.approx(
        [1, -unseen[9], unseen[4]]
    )
    spread = np.std(mixed, ddof=1)
    test = stats.ttest_ind_from_stats(0, spread, 3, 0.5, spread, 200, equal_var=False)
    assert rows["three_misses"]["p_value"] == pytest.approx(test.pvalue)


def test_unpaired_is_a_regression_with_a_term_for_each_day(project, load_scores):
    """Equal rankers, a ramp, and scores that rise by the day. Pooled days would say `better`."""
    rng, lists = np.random.default_rng(6), []
    ease, draw = rng.uniform(0, 0.3, 400), rng.random(400)
    for day, share in enumerate([0.02, 0.1, 0.5], 1):
        lists += [
            {"query_date": date(2024, 3, day), "query_key": f"u{user}", "region": "any"}
            | {"ranker": "new" if draw[user] < share else "old", "weight": rng.choice([1, 2])}
            | {"ap_at_10": 0.15 * day + ease[user] + rng.uniform(0, 0.2)}
            for user in rng.integers(400, size=400)
        ]
    frame = pd.DataFrame(lists)
    frame["is_new"] = (frame.ranker == "new").astype(int)
    fit = wls("ap_at_10 ~ is_new + C(query_date)", frame, weights=frame.weight).fit(
        cov_type="cluster", cov_kwds={"groups": pd.factorize(frame.query_key)[0]}
    )
    row = by_region(project, load_scores(lists), design="unpaired")["any"]
    assert row["delta"] == pytest.approx(fit.params["is_new"], abs=1e-9)
    assert row["value"] - row["baseline_value"] == pytest.approx(row["delta"])
    assert row["ci_high"] - row["delta"] == pytest.approx(1.97 * fit.bse["is_new"], rel=0.05)
    assert row["verdict"] == "inconclusive"


@pytest.mark.parametrize(
    ("columns", "expected"),
    [("query_date, ", [0.3, 0.3]), ("", [0.6, 0.3])],
    ids=["dated", "undated"],
)
def test_unpaired_uses_the_days_on_which_both_arms_ran(project, load_scores, columns, expected):
    """Before the test began, the baseline had all the traffic, and it was easier."""
    days = {1: ([0.8, 1.0], []), 2: ([0.2, 0.4], [0.1, 0.5])}
    lists = [
        row | {"query_date": date(2024, 3, row["region"])}
        for row in lists_of(days, shared_units=False)
    ]
    arms = f"select {columns}ranker, query_id, query_key, unit, weight, status, ap_at_10"
    arms += f" from {{{{ {load_scores(lists)} }}}}"
    compared = call("compare", "arms", "old", ["ap@10"], design="unpaired")
    (row,) = project.select(f"with arms as ({arms}), test as ({compared}) select * from test")
    assert figures(row, "baseline_value value") == pytest.approx(expected)


def test_an_unknown_baseline_is_named(project, load_scores):
    scores = load_scores(lists_of({"any": ([0.1, 0.2], [0.3, 0.4])}))
    sql = project.render(call("compare", scores, "odl", ["ap@10"]))
    with pytest.raises(Exception, match=r"'odl'+ has no lists.*such as (old|new)"):
        project.engine.query(sql)


def test_the_baseline_alone_gives_no_rows(project, load_scores):
    assert by_region(project, load_scores(lists_of({"any": ([0.1, 0.2], [])}))) == {}


def test_a_change_on_the_busy_keys_alone_is_found(project, load_scores):
    """Eight keys of 60 lose, the busiest among them. Under random signs, 2 sums of 256 are so far
    from 0."""
    losses = {0: 0.5} | dict.fromkeys(range(1, 8), 0.25)
    lists = lists_of({"any": ([0.6] * 60, [0.6 - losses.get(key, 0) for key in range(60)])})
    lists = [row | {"weight": 1 / (1 + int(row["query_key"][1:]))} for row in lists]
    row = by_region(project, load_scores(lists))["any"]
    assert 2 / 256 < row["p_value"] < 0.05
    assert row["verdict"] == "worse"


@pytest.mark.parametrize("design", ["paired", "unpaired"])
def test_an_interval_leaves_out_zero_exactly_when_there_is_a_verdict(project, load_scores, design):
    """Small gains on few keys of uneven weight, so that many tests are close, and some without
    any spread. The family is large enough for Holm's correction to undo verdicts."""
    rng, lists = np.random.default_rng(8), []
    for region in range(150):
        n = rng.choice([3, 8, 15, 40])
        old, gain = rng.uniform(0.3, 0.5, n), rng.normal(rng.choice([-0.1, 0.1]), 0.04, n)
        sides = (old, old + gain * (rng.random(n) < rng.choice([0.4, 1])))
        if region % 10 == 0:
            sides = ([0.5] * n, [rng.choice([0, 0.49, 1])] * n)
        weights = 1 / np.arange(1, n + 1) ** rng.choice([0, 1])
        drawn = lists_of({str(region): sides}, shared_units=region % 20 > 0)
        lists += [row | {"weight": weights[int(row["query_key"][1:])]} for row in drawn]
    rows = by_region(project, load_scores(lists), design=design).values()
    for row in rows:
        shown = "better" if row["ci_low"] > 0 else "worse" if row["ci_high"] < 0 else "inconclusive"
        assert row["verdict"] == shown, row
        assert row["ci_low"] <= row["delta"] <= row["ci_high"], row
    assert len({row["verdict"] for row in rows}) == 3
    assert sum(row["p_value"] < 0.05 < row["p_adjusted"] for row in rows) > 10


def test_drift_decides_nothing_between_identical_rankers(project, load_scores):
    """Scores rise by the day, and faster for some keys. `late` starts in the second week, `ramped`
    gets ever more of the traffic, and `apart` runs after the baseline has stopped."""
    lists = [
        {"ranker": ranker, "query_date": date(2024, 3, day), "query_key": f"q{key}"}
        | {"ap_at_10": 0.2 + day * (1 + key / 20) / 60, "weight": float(weight)}
        for day in range(1, 16)
        for key in range(20)
        for ranker, weight in {
            "old": 15 - day,
            "late": 7 < day < 15,
            "ramped": day % 15,
            "apart": day == 15,
        }.items()
        if weight
    ]
    rows = project.select(call("compare", load_scores(lists), "old", ["ap@10"]))
    found = {row["ranker"]: figures(row, "delta verdict n_pairs reason") for row in rows}
    assert found["late"] == found["ramped"] == [0, "inconclusive", 20, None]
    rise = (15 - np.average(range(1, 15), weights=range(14, 0, -1))) * 1.475 / 60
    assert found["apart"][:3] == [pytest.approx(rise), "better", 20]
    assert "ran on different days" in found["apart"][3]


def test_a_ranker_that_skips_keys_gets_no_verdict(project, load_scores):
    rng = np.random.default_rng(9)
    values = rng.uniform(0.2, 0.8, 100)

    def run(ranker, keys, **changes):
        return [
            {"ranker": ranker, "query_key": f"q{key}", "ap_at_10": values[key] + rng.random() / 10}
            | changes
            for key in keys
        ]

    lists = run("old", range(80)) + run("skips", range(30)) + run("lacks two", range(78))
    lists += run("has more", range(100))
    lists += run("breaks", range(60)) + run(
        "breaks", range(60, 80), status="invalid", ap_at_10=None
    )
    lists += [{"ranker": "old", "query_key": f"x{n}", "status": "unjudged"} for n in range(50)]
    rows = project.select(call("compare", load_scores(lists), "old", ["ap@10"]))
    rows = {row["ranker"]: row for row in rows}
    assert {name for name, row in rows.items() if row["verdict"] == "invalid"} == {
        "skips",
        "breaks",
    }
    assert figures(rows["skips"], "n_missing ci_low ci_high p_value") == [50, None, None, None]
    assert rows["skips"]["reason"].startswith(
        "skips has no valid list for many query keys that old"
    )
    assert rows["lacks two"]["reason"] is None

    rows = project.select(call("compare", source("scores"), None, ["ap@10"]))
    assert [{row["ranker"], row["baseline"]} for row in rows if row["verdict"] != "invalid"] == [
        {"old", "lacks two"}
    ]


def test_a_small_share_of_traffic_explains_missing_keys(project, load_scores):
    """Searches by Zipf's law, of which each ranker gets its share. `skips` drops a third of the
    keys. The tiers hold keys of one traffic each, where two lists often fall one to a side."""
    rng = np.random.default_rng(10)
    shares = {"old": 0.45, "tiny": 0.01, "small": 0.09, "large": 0.25, "skips": 0.2}
    popularity = 1 / np.arange(1, 5001)
    keys = rng.choice(5000, 36_000, p=popularity / popularity.sum())
    rankers, traffic = rng.choice([*shares], len(keys), p=[*shares.values()]), np.bincount(keys)
    scores = load_scores(
        {"ranker": str(ranker), "query_key": f"q{key}", "ap_at_10": rng.random()}
        | {"tier": int(min(traffic[key], 4))}
        for ranker, key in zip(rankers, keys, strict=True)
        if ranker != "skips" or key % 3
    )
    rows = project.select(call("compare", scores, "old", ["ap@10"], ["tier"]))
    assert [figures(row, "ranker tier") for row in rows if row["verdict"] == "invalid"] == [
        ["skips", 4]
    ]
    assert all(row["n_missing"] > 30 for row in rows)


def test_only_live_traffic_pays_for_daily_reading(project, load_scores):
    """The baseline answers 30 keys each night. `fresh` meets a third of them a day."""
    rng = np.random.default_rng(12)
    runs = {"old": [1, 2, 3], "nightly": [1, 2, 3], "once": [2], "later": [9], "fresh": [1, 2, 3]}
    scores = load_scores(
        {"ranker": ranker, "query_date": date(2024, 3, day), "query_key": f"q{key}"}
        | {"ap_at_10": rng.random()}
        for ranker, days in runs.items()
        for day in days
        for key in range(30)
        if ranker != "fresh" or key % 3 == day % 3
    )
    rows = project.select(f"""
        {{% set metrics = ranking_metrics._metrics(['ap@10']) %}}
        {{% set study = ranking_metrics._score_study(metrics, {{}}, 'list', 0, 0.95, 0) %}}
        {{% set study = ranking_metrics._as_comparison(dict(study, n_looks=30), 'old', 'paired') %}}
        {{{{ ranking_metrics._statement(
            ranking_metrics._comparison_ctes(study, {scores}), 'select * from rm_comparison'
        ) }}}}
    """)
    looks = {row["ranker"]: row["n_looks"] for row in rows}
    assert looks == {"nightly": 1, "once": 1, "later": 1, "fresh": 30}


def scored(ranker, day, key, value):
    where = {"ranker": ranker, "query_date": date(2024, 3, day), "query_key": f"q{key}"}
    return where | {"ap_at_10": float(value)}


def by_ranker(project, scores):
    return {row["ranker"]: row for row in project.select(call("compare", scores, "old", ["ap@10"]))}


def test_pairs_that_the_long_tail_contradicts_give_no_verdict(project, load_scores):
    """Two canaries gain on the 30 busiest keys, which have most of the pairs. One loses on the
    rest, and so on the whole."""
    rng, popularity = np.random.default_rng(13), 1 / np.arange(1, 10_001)
    keys = rng.choice(10_000, 12_000, p=popularity / popularity.sum())
    rankers = rng.choice(["old", "even", "head"], len(keys), p=[0.8, 0.1, 0.1]).tolist()
    gains = {"old": (0, 0), "even": (0.05, 0.05), "head": (0.05, -0.1)}
    scores = load_scores(
        scored(ranker, rng.integers(1, 31), key, rng.uniform(0.4, 0.6) + gains[ranker][key >= 30])
        for ranker, key in zip(rankers, keys.tolist(), strict=True)
    )
    rows = by_ranker(project, scores)
    assert figures(rows["even"], "verdict reason") == ["better", None]
    assert figures(rows["head"], "verdict ci_low p_value") == ["invalid", None, None]
    assert "design: unpaired" in rows["head"]["reason"]


@pytest.mark.parametrize(
    ("old_days", "new_days"),
    [
        (lambda key: [2 if key < 12 else 1], lambda key: [2]),
        (lambda key: [1, 8] if key < 12 else [1], lambda key: [8]),
        (lambda key: [1, 2, 3], lambda key: [3 if key < 100 else 4]),
    ],
    ids=["baseline_past_midnight", "smoke_run", "ranker_past_midnight"],
)
def test_an_offline_run_is_compared_whole(project, load_scores, old_days, new_days):
    old = np.random.default_rng(14).uniform(0.4, 0.6, 200)
    new = old + np.where(np.arange(200) < 12, 0.1, -0.3)
    scores = load_scores(
        scored(ranker, day, key, value)
        for ranker, values, days in [("old", old, old_days), ("new", new, new_days)]
        for key, value in enumerate(values)
        for day in days(key)
    )
    row = by_ranker(project, scores)["new"]
    assert figures(row, "delta verdict n_pairs") == [pytest.approx(-0.276), "worse", 200]
    assert "ran on different days" in row["reason"]


def test_each_group_may_have_run_on_days_of_its_own(project, load_scores):
    days = {"nightly": ([1, 2], [1, 2]), "apart": ([3], [4]), "baseline alone": ([5], [])}
    scores = load_scores(
        scored(ranker, day, f"{region}{key}", value) | {"region": region}
        for region, sides in days.items()
        for ranker, value, own in zip(["old", "new"], [0.5, 0.75], sides, strict=True)
        for day in own
        for key in range(20)
    )
    assert {
        name: [*figures(row, "delta n_pairs"), row["reason"] is not None]
        for name, row in by_region(project, scores).items()
    } == {"nightly": [0.25, 20, False], "apart": [0.25, 20, True]}


def test_timeouts_do_not_hide_keys_that_are_always_skipped(project, load_scores):
    rng = np.random.default_rng(15)
    runs = {"old": (100, 0), "flaky": (100, 0.1), "skips": (70, 0.1)}
    scores = load_scores(
        scored(ranker, day, key, 0.5)
        for ranker, (n_keys, timeouts) in runs.items()
        for day in range(1, 8)
        for key in range(n_keys)
        if rng.random() >= timeouts
    )
    verdicts = {name: row["verdict"] for name, row in by_ranker(project, scores).items()}
    assert verdicts == {"flaky": "inconclusive", "skips": "invalid"}


def test_a_small_arm_need_not_have_other_users_own_queries(project, load_scores):
    """Every tenth user has the new ranker. Each repeats a query that nobody else asks."""
    scores = load_scores(
        scored("old" if user % 10 else "new", 1, key, 0.5)
        for user in range(50)
        for key in [*range(10), *[f"own{user}"] * 50]
    )
    assert figures(by_ranker(project, scores)["new"], "verdict n_missing") == ["inconclusive", 45]
