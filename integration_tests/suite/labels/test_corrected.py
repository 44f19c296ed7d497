"""`corrected` against the formulas in NumPy, and against scipy where the sample stands alone."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from harness import reference_labels
from harness.jinja import call, source

COLUMNS = {"ranker": "text", "query_key": "text", "unit": "text", "weight": "double"}
COLUMNS |= {"status": "text", "situation": "text", "ndcg_at_10": "double", "dcg": "double"}
KEYS, GOLD = 60, 12
SKILL = {"old's": 0.4, "new": 0.55, "bad": 0.2}
RNG = np.random.default_rng(16)
TRUTH = {name: (skill + RNG.normal(0, 0.1, KEYS)).clip(0, 1) for name, skill in SKILL.items()}
CHEAP = {name: (truth + RNG.normal(0.1, 0.07, KEYS)).clip(0, 1) for name, truth in TRUTH.items()}
ALL_HIT = np.ones(KEYS)


def lists(situation, values, ranker="new", status="scored", weight=1, first=0):
    return [
        (ranker, f"q{key}", None, weight, status, situation, value, value and 7 * value)
        for key, value in enumerate(values, first)
    ]


def of_all_rankers(situation, scores, n=KEYS):
    return [row for name in scores for row in lists(situation, scores[name][:n], name)]


def situations():
    """The cheap and the trusted lists of each group."""
    cheap, gold = {}, {}
    for name, n in {"plain": GOLD, None: GOLD, "seven": 7, "none": 0, "all": KEYS}.items():
        cheap[name], gold[name] = of_all_rankers(name, CHEAP), of_all_rankers(name, TRUTH, n)

    # The same evidence as "plain": each key of `new` has lists of weight 1 and 3, and the rest is
    # no evidence.
    name = "messy"
    cheap[name] = [row for row in of_all_rankers(name, CHEAP) if row[0] != "new"]
    cheap[name] += lists(name, CHEAP["new"] + 0.03) + lists(name, CHEAP["new"] - 0.01, weight=3)
    cheap[name] += lists(name, [0.0] * 3, status="unjudged", first=KEYS)
    cheap[name] += lists(name, [None] * 2, status="invalid", weight=None)
    cheap[name] += lists(name, [1.0], weight=0, first=99)
    gold[name] = of_all_rankers(name, TRUTH, GOLD) + lists(name, [1.0], first=KEYS)
    gold[name] += lists(name, [0.0] * 30, status="unjudged", first=GOLD)
    gold[name] += lists(name, [None] * 2, status="invalid", weight=None)

    order = np.argsort(CHEAP["new"])
    for name, cheap_values, gold_values in [
        ("backwards", 1 - CHEAP["new"], TRUTH["new"][:GOLD]),
        ("flawless", TRUTH["new"], TRUTH["new"][:GOLD]),
        ("gaps", [*CHEAP["new"][:-1], None], TRUTH["new"][:GOLD]),
        ("unanimous", CHEAP["new"], ALL_HIT[:GOLD]),
        ("hand-picked", CHEAP["new"][order], TRUTH["new"][order][:GOLD]),
        ("past 1", [0.5, 0.6] * 6 + [1.0] * 48, [0.9, 1.0] * 6),
    ]:
        cheap[name], gold[name] = lists(name, cheap_values), lists(name, gold_values)

    for name, new in {"tied": [*ALL_HIT[:-5], *[0.0] * 5], "identical": ALL_HIT}.items():
        cheap[name] = lists(name, new) + lists(name, ALL_HIT, "old's")
        gold[name] = of_all_rankers(name, {"new": ALL_HIT, "old's": ALL_HIT}, GOLD)
    name = "null column"  # It lacks the last key.
    cheap[name], gold[name] = of_all_rankers(name, CHEAP), of_all_rankers(name, TRUTH, GOLD)
    for ranker in SKILL:
        gold[name] += lists(name, [0.0] * (KEYS - GOLD - 1), ranker, "no_relevant", first=GOLD)
    name = "missing"
    cheap[name] = lists(name, CHEAP["new"][:50]) + lists(name, CHEAP["old's"], "old's")
    gold[name] = of_all_rankers(name, {key: TRUTH[key] for key in ("new", "old's")}, GOLD)
    return [[row for rows in side.values() for row in rows] for side in (cheap, gold)]


@pytest.fixture(scope="module")
def corrected(project):
    for table, rows in zip(["scores", "judgments"], situations(), strict=True):
        project.load(table, COLUMNS, rows)

    def run(**arguments):
        inputs = source("scores"), source("judgments"), ["ndcg@10", "dcg"]
        rows = project.select(call("corrected", *inputs, group_by=["situation"], **arguments))
        keys = ["situation", "ranker", "metric"] + ["baseline"] * ("all_pairs" in arguments)
        return {tuple(figures(row, *keys)): row for row in rows}

    return run


@pytest.fixture(scope="module")
def means(corrected):
    return corrected(confidence=0.9)


@pytest.fixture(scope="module")
def deltas(corrected):
    return corrected(baseline="old's")


def figures(row, *names):
    return [row[name] for name in names]


def t_interval(values, confidence):
    return [*stats.ttest_1samp(values, 0).confidence_interval(confidence)]


@pytest.mark.parametrize("situation", ["plain", None, "messy"])
def test_means(means, situation):
    for ranker in SKILL:
        for metric, scale in {"ndcg@10": 1, "dcg": 7}.items():
            cheap, gold = scale * CHEAP[ranker], scale * TRUTH[ranker][:GOLD]
            expected = reference_labels.corrected(cheap, gold, 0.9)
            row = means[situation, ranker, metric]
            assert figures(row, "value", "ci_low", "ci_high") == pytest.approx(
                [expected.estimate, expected.ci_low, expected.ci_high]
            )
            assert figures(row, "cheap_value", "gold_value", "n_keys", "n_gold_keys") == (
                pytest.approx([cheap.mean(), gold.mean(), KEYS, GOLD])
            )
            assert row["reason"] is None
    assert means[situation, "new", "dcg"]["n_invalid"] == (2 if situation == "messy" else 0)


def test_deltas(deltas):
    tests = [row for key, row in deltas.items() if key[2] == "ndcg@10" and row["p_value"]]
    adjusted = multipletests([row["p_value"] for row in tests], method="holm")[1]
    assert [row["p_adjusted"] for row in tests] == pytest.approx(adjusted)
    for situation in ["plain", None, "messy"]:
        for ranker, verdict in {"new": "better", "bad": "worse"}.items():
            cheap, gold = CHEAP[ranker] - CHEAP["old's"], (TRUTH[ranker] - TRUTH["old's"])[:GOLD]
            row = deltas[situation, ranker, "ndcg@10"]
            level = 1 - 0.05 * row["p_value"] / row["p_adjusted"]
            expected = reference_labels.corrected(cheap, gold, level)
            assert figures(row, "delta", "ci_low", "ci_high", "p_value") == pytest.approx(
                [*vars(expected).values()], abs=1e-8
            )
            assert figures(row, "cheap_delta", "gold_delta") == pytest.approx(
                [cheap.mean(), gold.mean()]
            )
            assert row["value"] - row["baseline_value"] == pytest.approx(row["delta"])
            assert row["verdict"] == verdict


def test_all_pairs(corrected):
    rows = corrected(all_pairs=True)
    for ranker, baseline in [("new", "old's"), ("new", "bad"), ("old's", "bad")]:
        cheap, gold = CHEAP[ranker] - CHEAP[baseline], (TRUTH[ranker] - TRUTH[baseline])[:GOLD]
        row = rows["plain", ranker, "ndcg@10", baseline]
        assert figures(row, "delta", "p_value", "cheap_delta", "gold_value") == pytest.approx(
            [
                reference_labels.corrected(cheap, gold).estimate,
                reference_labels.corrected(cheap, gold).p_value,
                cheap.mean(),
                TRUTH[ranker][:GOLD].mean(),
            ],
            abs=1e-8,
        )
        assert row["verdict"] == "better"
    assert sum(key[0] == "plain" for key in rows) == 3 * 2
    assert rows["missing", "new", "dcg", "old's"]["n_missing"] == 10


def test_too_few_trusted_keys_give_no_interval(means, deltas):
    for situation, n in {"seven": 7, "none": 0}.items():
        for row in (rows[situation, "new", "ndcg@10"] for rows in (means, deltas)):
            assert figures(row, "ci_low", "ci_high", "n_gold_keys") == [None, None, n]
            assert (
                f"needs 8 keys with a score under both kinds of labels, and there are {n}."
                in (row["reason"])
            )
        assert figures(row, "p_value", "verdict") == [None, "inconclusive"]
    assert means["seven", "new", "ndcg@10"]["value"] == pytest.approx(TRUTH["new"][:7].mean())
    assert means["none", "new", "ndcg@10"]["value"] is None


def test_the_trusted_keys_stand_alone(means):
    for situation, gold in {"all": TRUTH["new"], "gaps": TRUTH["new"][:GOLD]}.items():
        row = means[situation, "new", "ndcg@10"]
        assert figures(row, "ci_low", "ci_high") == pytest.approx(t_interval(gold, 0.9))
    assert "trusted keys alone" in row["reason"]
    assert "nothing was corrected" in means["all", "new", "ndcg@10"]["reason"]
    backwards = means["backwards", "new", "ndcg@10"]
    assert backwards["value"] == pytest.approx(TRUTH["new"][:GOLD].mean())


def test_agreement_in_a_small_sample_is_not_certainty(means, deltas):
    flawless = means["flawless", "new", "ndcg@10"]
    expected = reference_labels.corrected(TRUTH["new"], TRUTH["new"][:GOLD], 0.9)
    assert flawless["ci_low"] == pytest.approx(expected.ci_low)

    exact = stats.binomtest(GOLD, GOLD).proportion_ci(0.9)
    assert figures(means["unanimous", "new", "ndcg@10"], "ci_low", "ci_high") == pytest.approx(
        [*exact]
    )
    tied = deltas["tied", "new", "ndcg@10"]
    assert figures(tied, "delta", "ci_low", "p_value") == [0, None, None]
    assert "tie on every trusted key" in tied["reason"]
    assert figures(deltas["identical", "new", "ndcg@10"], "ci_low", "ci_high") == [0, 0]


def test_a_sample_that_is_not_random_is_pointed_out(means):
    assert "not drawn at random" in means["hand-picked", "new", "ndcg@10"]["reason"]


def test_a_value_stays_within_the_bounds_of_its_metric(means):
    assert figures(means["past 1", "new", "ndcg@10"], "value", "ci_high") == [1, 1]
    assert means["past 1", "new", "dcg"]["value"] == pytest.approx(7 * (0.95 + 0.91 - 0.55))


def test_a_ranker_that_lacks_keys_gets_no_verdict(deltas):
    row = deltas["missing", "new", "dcg"]
    assert figures(row, "n_keys", "n_missing", "verdict", "ci_low") == [50, 10, "invalid", None]
    assert row["reason"].startswith("new has no valid list")


def test_keys_whose_trusted_labels_are_null_give_no_number(means, deltas):
    for rows in (means, deltas):
        row = rows["null column", "new", "ndcg@10"]
        assert figures(row, "value", "gold_value", "ci_low") == [None] * 3
        assert "Give the trusted labels as judgments" in row["reason"]


@pytest.mark.only_on("duckdb")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"gold_scores": None}, "gold_scores is None, but must be a ref()"),
        ({"gold_scores": source("judgments"), "metrics": ["rr"]}, "has no column 'rr'"),
        ({"gold_scores": "gold", "group_by": ["reason"]}, "an entry of group_by is 'reason'"),
        ({"gold_scores": "gold", "resamples": 100}, "unknown argument 'resamples'"),
    ],
)
def test_wrong_arguments(project, corrected, arguments, message):
    assert message in project.compile_error(call("corrected", source("scores"), **arguments))
