"""Votes against Python's statistics module, kappa against statsmodels, and the sample of keys."""

import hashlib
import random
from collections import Counter
from datetime import datetime
from statistics import fmean, median_low

import numpy as np
import pytest
from statsmodels.stats.inter_rater import cohens_kappa

from harness.jinja import call, source
from harness.reference_statistics import grouped

COLUMNS = {"query_id": "text", "doc_id": "integer", "grade": "double"}
COLUMNS |= {"judge": "text", "judged_at": "timestamp"}
PAIR = ["query_id", "doc_id"]
HUMAN = "o'brien"


def random_votes():
    rng = random.Random(16)
    for _ in range(900):
        doc = rng.randrange(60)
        yield {
            "query_id": rng.choice(["boots", "Boots", "東京"] * 9 + [None]),
            "doc_id": doc if doc else None,
            "grade": rng.choice([doc % 4] * 6 + [-1, 0, 1, 1.5, 2, 3, None]),
            "judge": rng.choice([HUMAN, "model", "model", "7", None]),
            "judged_at": rng.choice([None, *(datetime(2026, 1, day) for day in (1, 2, 3))]),
        }


VOTES = list(random_votes())
WHOLE = [vote for vote in VOTES if None not in (vote["query_id"], vote["doc_id"], vote["grade"])]


def latest(votes):
    times = [vote["judged_at"] or datetime.min for vote in votes]
    return min(vote["grade"] for vote, at in zip(votes, times, strict=True) if at == max(times))


@pytest.mark.parametrize(
    ("rule", "prefer"), [("median", []), ("mean", [HUMAN, 7]), ("latest", HUMAN), ("max", [])]
)
def test_each_rule(project, rule, prefer):
    project.load("judgments", COLUMNS, VOTES)
    rows = project.select(
        call("judgments_from_votes", source("judgments"), rule=rule, prefer=prefer)
    )
    names = [prefer] if prefer == HUMAN else [*map(str, prefer)]
    expected = {}
    for pair, votes in grouped(WHOLE, PAIR).items():
        counted = [vote for vote in votes if vote["judge"] in names] or votes
        grades = [vote["grade"] for vote in counted]
        by_rule = {"median": median_low, "mean": fmean, "max": max}
        grade = latest(counted) if rule == "latest" else by_rule[rule](grades)
        agreement = max(Counter(grades).values()) / len(grades)
        expected[pair] = pytest.approx([grade, len(grades), agreement])
    assert list(rows[0]) == ["query_key", "doc_id", "grade", "n_votes", "agreement"]
    assert len(rows) == len(expected)
    assert {(row["query_key"], row["doc_id"]): [*row.values()][2:] for row in rows} == expected


def test_votes_of_several_days_stay_apart(project):
    days = [("q", 1, grade, "model", datetime(2026, 1, day)) for day, grade in [(1, 0), (2, 3)]]
    project.load("judgments", COLUMNS, days)
    columns = {"query_date": "judged_at", "grade": "grade >= 2"}
    rows = project.select(call("judgments_from_votes", source("judgments"), columns))
    assert {row["query_date"].day: row["grade"] for row in rows} == {1: 0, 2: 1}


def kappa(own, theirs):
    levels = sorted({*own, *theirs})
    table = np.zeros((len(levels), len(levels)))
    np.add.at(table, ([*map(levels.index, own)], [*map(levels.index, theirs)]), 1)
    return cohens_kappa(table).kappa


@pytest.mark.parametrize("min_grade", [None, 2])
def test_agreement(project, min_grade):
    apart = [("elsewhere", 1, 1, "stranger", None)]
    constant = [("dull", doc, 0, judge, None) for doc in (1, 2) for judge in (HUMAN, "constant")]
    project.load("judgments", COLUMNS, [*VOTES, *apart, *constant])
    rows = project.select(call("judge_agreement", source("judgments"), HUMAN, min_grade=min_grade))
    found = {row.pop("judge"): [*row.values()] for row in rows}
    assert found.pop("stranger") == [0, None, None, None, None]
    assert found.pop("constant") == [2, 1, None, None, 0]

    medians = {
        judge or "(none)": {
            pair: median_low(vote["grade"] for vote in repeats)
            for pair, repeats in grouped(votes, PAIR).items()
        }
        for (judge,), votes in grouped(WHOLE, ["judge"]).items()
    }
    reference = medians.pop(HUMAN)
    assert found.keys() == medians.keys()
    for judge, grades in medians.items():
        shared = [(grade, reference[pair]) for pair, grade in grades.items() if pair in reference]
        own, theirs = np.array(shared).T
        relevant = [side >= min_grade if min_grade else side > 0 for side in (own, theirs)]
        kappas = [kappa(own, theirs), kappa(*relevant)]
        assert found[judge] == pytest.approx(
            [len(shared), fmean(own == theirs), *kappas, fmean(own - theirs)]
        )


@pytest.mark.only_on("duckdb")
def test_kappa_of_gpt_4o_on_dl19_is_scikit_learns(project, public_data):
    votes = [
        (query, doc, grade, judge, None)
        for judge, file in {"nist": "qrels.txt", "gpt-4o": "qrels.gpt4o.txt"}.items()
        for line in public_data(f"trec_dl19/{file}").read_text().splitlines()
        for query, _, doc, grade in [line.split()]
    ]
    project.load("judgments", COLUMNS, votes)
    (row,) = project.select(call("judge_agreement", source("judgments"), "nist", min_grade=2))
    assert row["n_pairs"] == 9260
    assert [row["kappa"], row["binary_kappa"]] == pytest.approx([0.363, 0.524], abs=0.0005)


def test_faults_of_the_votes_stop_the_query(project):
    project.load("judgments", COLUMNS, [("q", 5, 1, "model", None)])
    with pytest.raises(Exception, match=r"humna.* has no vote.*such as model"):
        project.select(call("judge_agreement", source("judgments"), "humna"))
    project.load("judgments", COLUMNS, [("q", 5, 1, "model", None), ("q", 6, "NaN", "model", None)])
    with pytest.raises(Exception, match=r"NaN or infinite.*document 6"):
        project.select(call("judgments_from_votes", source("judgments")))


def test_the_sample_is_that_of_md5_on_every_engine(project):
    project.load("results", {"words": "integer"}, [(n,) for n in [*range(300), *range(9), None]])
    hashes = {n: hashlib.md5(f"3:{n}".encode()).hexdigest() for n in range(300)}
    order = sorted(hashes, key=hashes.get)

    def drawn(**arguments):
        sql = call("sample_keys", source("results"), query_key="words", seed=3, **arguments)
        return {row["place"]: row["query_key"] for row in project.select(sql)}

    assert drawn(size=20) == dict(enumerate(order[:20], 1))
    assert drawn(share=0.25) == dict(enumerate((n for n in order if hashes[n] < "4"), 1))


@pytest.mark.only_on("duckdb")
@pytest.mark.parametrize(
    ("macro", "arguments", "message"),
    [
        ("judgments_from_votes", {"rule": "mode"}, "one of: median, mean, latest, max"),
        ("judgments_from_votes", {"rule": "latest"}, "no column 'judged_at'"),
        ("judgments_from_votes", {"prefer": ["human"]}, "no column 'judge'"),
        ("judgments_from_votes", {"columns": {"rater": "x"}}, "unknown role in columns 'rater'"),
        ("judge_agreement", {}, "reference is None, but must be a name"),
        ("sample_keys", {}, "either size"),
        ("sample_keys", {"size": 5, "share": 0.5}, "not both"),
        ("sample_keys", {"share": 10}, "above 0 and below 1"),
    ],
)
def test_wrong_arguments(project, macro, arguments, message):
    project.load("judgments", dict.fromkeys(["query_key", "doc_id", "grade"], "integer"), [])
    assert message in project.compile_error(call(macro, source("judgments"), **arguments))


def test_the_latest_vote_is_found_across_offsets(project):
    times = {1: "2026-03-02 12:00:00+02:00", 2: "2026-03-02 10:01:00+00:00"}
    types = {"query_key": "text", "doc_id": "text", "grade": "integer", "judged_at": "text"}
    project.load("judgments", types, [("q", "a", *vote) for vote in times.items()])
    (row,) = project.select(call("judgments_from_votes", source("judgments"), rule="latest"))
    assert row["grade"] == 2
