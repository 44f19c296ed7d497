"""The self-test passes, can fail, and holds answers that come from outside the package."""

import csv
import hashlib
from datetime import date
from fractions import Fraction
from itertools import product

import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from harness import REPO, reference, reference_experiments, reference_labels

ON = {"ranking_metrics__self_test": True}
SELECTION = ["--select", "tag:ranking_metrics_self_test"]
TESTS = {path.stem for path in (REPO / "tests/self_test").glob("*.sql")}
AT_3 = "ap ap_capped ap_hits rr precision recall f1 hit dcg ndcg dcg_exp ndcg_exp err judged"
WHOLE_LIST = "ap rr recall dcg ndcg dcg_exp ndcg_exp rprec bpref rbp first_rank zero_results"
METRICS = [f"{name}@3" for name in [*AT_3.split(), "first_rank"]] + WHOLE_LIST.split()


def seed(name):
    path = REPO / f"seeds/ranking_metrics__example_{name}.csv"
    return list(csv.DictReader(path.read_text().splitlines()))


def stored_answers():
    return {
        (row["example"], row["subject"], row["quantity"]): Fraction(
            int(row["numerator"]), int(row["denominator"])
        )
        for row in seed("answers")
    }


def experiment_answers():
    days = [date(2026, 3, 1), date(2026, 3, 2), date(2026, 3, 8)]
    lists = [
        {"query_date": days[(n - 1) // 48], "unit": n % 48, "query_key": n, "weight": 1}
        | {"ndcg": (n % 48 * 7 % 10 + n * n % 7 + 3 * (n % 2) * (n > 48)) / 20}
        | {"revenue": n % 48 * 3 % 11 + n * n % 5 + 6 * (n % 2) * (n > 48)}
        for n in range(1, 145)
        if n % 11
    ]
    experiment = {"name": "", "baseline": "old", "start": days[1], "end": days[2]}

    def answers(scores, day, **more):
        return reference_experiments.answers(
            scores, experiment | more, ["ndcg"], [], day, ["revenue"]
        )

    arms = {unit: (["old", "new"][unit % 2], days[2 if unit < 10 else 1]) for unit in range(52)}
    for day in days[1:]:
        rows = answers(reference_experiments.assigned(lists, arms), day, split={"old": 2, "new": 3})
        for row, quantity in product(rows, ["delta", "ci_low"]):
            yield ("experiment_days", f"{row['metric']} {day}", quantity), row[quantity]
    for row, quantity in product(
        rows, ["delta", "ci_low", "srm_p", "n_units", "variance_reduction"]
    ):
        yield ("experiments", f"{row['metric']} {row['verdict']}", quantity), row[quantity]
    assert [row["verdict"] for row in rows] == ["better", "better"]
    yield ("experiments", "revenue better", "ships"), 1

    def drawn(row):
        is_new = hashlib.md5(f"plan|{row['unit']}".encode()).hexdigest() < "8"
        return "new" if is_new and row["query_date"] >= experiment["start"] else "old"

    for row in answers([row | {"ranker": drawn(row)} for row in lists], days[2]):
        yield (
            ("experiment_plan", row["metric"], "min_detectable_delta"),
            row["min_detectable_delta"],
        )


def computed_answers():
    runs = [row | {"score": int(row["score"])} for row in seed("runs")]
    labels = [
        {"query_key": row["query_id"], "doc_id": row["doc_id"], "grade": int(row["grade"])}
        for row in seed("judgments")
    ]
    lists = reference.query_metrics(runs, METRICS, labels)
    lists.sort(key=lambda row: (row["ranker"], row["query_id"]))
    for row in lists:
        if row["ranker"] == "old" and row["query_id"] in ("q1", "q4", "q5", "q6"):
            for column in map(reference.column_name, METRICS):
                if row[column] is not None:
                    yield ("metrics", f"old {row['query_id']}", column), row[column]
    scores = [row["score"] for row in runs if (row["ranker"], row["query_id"]) == ("old", "q1")]
    yield ("metrics", "old q1", "top_score"), max(scores)

    ndcg = {}
    for row in lists:
        ndcg.setdefault(row["ranker"], []).append(row["ndcg"])
    for ranker, values in ndcg.items():
        low, high = stats.ttest_1samp(values, 0).confidence_interval()
        yield ("intervals", ranker, "value"), sum(values) / len(values)
        yield ("intervals", ranker, "n_units"), len(values)
        yield ("intervals", ranker, "width"), high - low

    old = ndcg.pop("old")
    p_values = [stats.ttest_rel(values, old).pvalue for values in ndcg.values()]
    adjusted = multipletests(p_values, method="holm")[1]
    for (ranker, values), p_value, p_adjusted in zip(ndcg.items(), p_values, adjusted, strict=True):
        deltas = [round(new - base, 12) for new, base in zip(values, old, strict=True)]
        for quantity, value in {
            "delta": sum(deltas) / len(deltas),
            "p_value": p_value,
            "p_adjusted": p_adjusted,
            "wins": sum(delta > 0 for delta in deltas),
            "ties": deltas.count(0),
            "losses": sum(delta < 0 for delta in deltas),
        }.items():
            yield ("comparisons", ranker, quantity), value

    yield from experiment_answers()

    # By hand: the odd ranks win alternating, late, early and first, and lose second, fourth and
    # sound. Three lists tie, and two are invalid.
    outcomes = [1] * 4 + [-1] * 3 + [0] * 3
    contests = {"wins": 4, "losses": 3, "ties": 3, "n_invalid": 2, "preference": 1 / 10}
    for quantity, value in (contests | {"p_value": stats.ttest_1samp(outcomes, 0).pvalue}).items():
        yield ("interleaving", "odd", quantity), value

    cheap, gold = [n / 20 for n in range(1, 13)], [n / 25 + n % 2 / 10 for n in range(1, 10)]
    estimate = reference_labels.corrected(cheap, gold)
    first_key = min(range(1, 13), key=lambda n: hashlib.md5(f"0:{n}".encode()).hexdigest())
    # By hand: the median of 0, 1, 1 and 2; agreement of 3/4 where chance gives 1/2; click rates
    # of 1/4 and 2/4; and 3 clicks for an exposure of 4 + 4/2.
    labels = {"median": 1, "kappa": 1 / 2, "propensity": 1 / 2, "click_rate": 3 / 6}
    for subject, value in (labels | {"first_key": first_key, "ci_low": estimate.ci_low}).items():
        yield ("labels", subject, "value"), value

    for query in ("q1", "q2"):
        yield ("hashes", query, "digits"), int(hashlib.md5(query.encode()).hexdigest()[7:14], 16)


def test_the_answers_are_those_of_plain_python_and_scipy():
    computed = dict(computed_answers())
    examples = {example for example, _, _ in computed}
    stored = {key: float(value) for key, value in stored_answers().items() if key[0] in examples}
    assert stored == pytest.approx(computed, abs=0.51e-8, rel=0)


@pytest.mark.only_on("duckdb")
def test_the_answers_cover_every_metric(project):
    asked = project.render("{{ ranking_metrics._example_metrics() | join(' ') }}")
    assert sorted(asked.split()) == sorted(METRICS)


def test_passes_and_fails_on_wrong_answers(make_project):
    project = make_project(vars=ON)
    outcome = project.dbt("build", "--warn-error", *SELECTION).check()
    assert {name for name, status in outcome.statuses.items() if status == "pass"} == TESTS

    if project.engine.name == "duckdb":  # That a test can fail does not depend on the engine.
        answers = project.table("ranking_metrics__example_answers")
        project.engine.execute(f"update {answers} set numerator = numerator + 2")
        failures = project.dbt("test", *SELECTION).failures
        assert failures.keys() == TESTS
        assert min(failures.values()) > 0
        assert sum(failures.values()) == len(stored_answers())
