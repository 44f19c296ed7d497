"""The queue's order against priorities worked out by hand, and its worth on TREC DL19."""

import random
from collections import defaultdict
from datetime import date
from itertools import combinations
from math import log2
from statistics import fmean

import pytest

from harness import REPO
from harness.docs import example
from harness.jinja import call, source

DAY = date(2026, 1, 5)
SECOND = 1 / log2(3)


def shown(ranker, query_id, words, documents, day=DAY, weight=1):
    return [
        {"query_date": day, "ranker": ranker, "query_id": query_id, "words": words}
        | {"weight": weight, "doc_id": doc, "rank": rank}
        for rank, doc in enumerate(documents, 1)
    ]


RESULTS = [
    *shown("old", "1", "boots", ["known", "both", "old", "deep"], weight=3),
    *shown("old", "2", "boots", ["both", "known", "both"]),
    *shown("old", "2", "boots", ["both"]),  # A row logged twice.
    *shown("new", "1", "boots", ["new", "both", None], weight=2),
    *shown("old", "3", "Socks", ["z"]),
    *shown("old", "4", "hats", ["Z", "a"]),
    *shown("old", "5", "hats", ["a", "Z"], weight=0),
    *shown("old", "6", "done", ["known"], weight=50),
    *shown("old", "7", "clash", ["a"]),
    *shown("old", "7", "clash", ["b"]),
    *shown("old", "8", "stale", ["a"], day=date(2026, 1, 1)),
]
JUDGMENTS = [{"query_id": key, "doc_id": "known", "grade": 0} for key in ["boots", "done"]]
BOTH = (3 * SECOND + 1) / 4  # Its exposure under the old ranker.
QUEUE = {
    ("boots", "new"): (6, 1, 1 / 2, 1, 1, 1, 2, True),
    ("boots", "both"): (6, BOTH, (BOTH + SECOND) / 2, BOTH - SECOND, 1, 2, 2, True),
    ("boots", "old"): (6, 3 / 8, 3 / 16, 3 / 8, 3, 1, 2, True),
    ("Socks", "z"): (1, 1, 1, 0, 1, 1, 1, False),
    ("hats", "Z"): (1, 1, 1, 0, 1, 1, 1, False),
    ("hats", "a"): (1, SECOND, SECOND, 0, 2, 1, 1, False),
}
REASONS = "traffic top_exposure exposure disagreement best_rank n_rankers_showing n_rankers"
REASONS += " is_key_judged"
INLINE = [
    {"query_date": DAY, "number": n, "words": "q", "doc_id": doc, "score": -rank, "grade": grade}
    for n, documents in enumerate([{"a": None, "b": None, "c": 0}, {"b": None, "c": None, "a": 1}])
    for rank, (doc, grade) in enumerate(documents.items())
]


@pytest.fixture(scope="module")
def built(surfaces):
    columns = {"ranker": "ranker", "query_key": "words", "weight": "weight"}
    settings = {"columns": columns, "metrics": ["ndcg@3", "judged@3"], "recent_days": 1}
    surfaces.add(None, RESULTS, JUDGMENTS, **settings)
    columns = {"query_id": "number", "query_key": "words", "score": "score", "grade": "grade"}
    surfaces.add("inline", INLINE, None, ["label_queue"], columns=columns, metrics=["rr@2"])
    assert surfaces.dbt("run", "-s", "+*_label_queue").check().warnings == []
    return surfaces


def pairs(rows):
    ordered = sorted(rows, key=lambda row: row["place"])
    assert [row["place"] for row in ordered] == list(range(1, len(rows) + 1))
    return [(row["query_key"], row["doc_id"]) for row in ordered]


def test_priorities_and_order(built):
    rows = built.rows("ranking_metrics__label_queue")
    assert pairs(rows) == list(QUEUE)
    for row in rows:
        traffic, top_exposure, *_ = expected = QUEUE[row["query_key"], row["doc_id"]]
        assert [row[name] for name in REASONS.split()] == pytest.approx(expected)
        assert row["priority"] == pytest.approx(traffic * top_exposure)


def test_the_manuals_query(built):
    assert (
        pairs(built.select(example("guides/get-labels.md", "where is_key_judged")))
        == list(QUEUE)[:3]
    )


def test_settings(built):
    def queue(**settings):
        return pairs(built.again(None, "label_queue", **settings))

    assert queue(label_queue_limit=2) == list(QUEUE)[:2]
    assert set(queue(label_queue_depth=4, recent_days=2)) - set(QUEUE) == {
        ("boots", "deep"),
        ("stale", "a"),
    }
    assert queue(average_over="query_key")[:3] == [("Socks", "z"), ("boots", "new"), ("hats", "Z")]
    assert queue(window_end="2001-01-01") == []
    wrong = {"ranking_metrics__label_queue_limit": 0}
    assert "label_queue_limit is 0" in built.compile_error(built.model(None, "label_queue"), wrong)


def test_without_judgments_a_label_on_any_row_settles_the_pair(built):
    (row,) = built.rows("inline_label_queue")
    assert (row["doc_id"], row["exposure"]) == ("b", pytest.approx((1 + SECOND) / 2))


def test_expired_rows_leave_an_empty_queue(built):
    built.fill("inline_results", [], like=INLINE[0])
    try:
        assert built.again("inline", "label_queue") == []
    finally:
        built.fill("inline_results", INLINE)


def test_a_large_log_is_read_in_part_and_labelled_keys_make_room(built):
    """With one place, two keys are read: not the eleven busiest, which are fully labelled."""

    def rebuild():
        anew = {"ranking_metrics__discard_history": True}
        built.dbt("run", "-s", "ranking_metrics__query_daily", "--full-refresh", vars=anew).check()

    done = [row for n in range(11) for row in shown("a", f"d{n}", f"d{n}", ["known"], weight=99)]
    busy = [row for n in range(50) for row in shown("a", f"b{n}", "busy", ["top", f"doc{n}"])]
    built.fill("main_results", done + busy)
    built.fill("main_judgments", [JUDGMENTS[0] | {"query_id": f"d{n}"} for n in range(11)])
    try:
        rebuild()
        (row,) = built.again(None, "label_queue", label_queue_limit=1)
        assert (row["doc_id"], row["traffic"], row["exposure"]) == ("top", 50, pytest.approx(1))
        assert len(built.again(None, "label_queue")) == 1 + 10
    finally:
        built.fill("main_results", RESULTS)
        built.fill("main_judgments", JUDGMENTS)
        rebuild()


def fields(path):
    return [line.split() for line in path.read_text().splitlines()]


BUDGETS = [100, 200, 400, 800]
SHUFFLES = 5


def test_on_trec_dl19_the_queue_errs_no_more_than_depth_order(built, public_data):
    folder = public_data("trec_dl19")
    grades = {(topic, doc): int(grade) for topic, _, doc, grade in fields(folder / "qrels.txt")}
    truth, top_ten = {}, defaultdict(list)
    for run in sorted(folder.glob("runs/*.txt")):
        expected = fields(folder / f"expected/{run.stem}.trec_eval10.l2.txt")
        (truth[run.stem],) = [float(f[2]) for f in expected if f[:2] == ["ndcg_cut_10", "all"]]
        for topic, _, doc, *_ in sorted(fields(run), key=lambda f: (float(f[4]), f[2]))[::-1]:
            if len(top_ten[run.stem, topic]) < 10:
                top_ten[run.stem, topic].append(doc)
    results = [r for (run, topic), docs in top_ten.items() for r in shown(run, topic, topic, docs)]

    settings = {"columns": {"ranker": "ranker"}, "metrics": ["ndcg@10"], "label_queue_limit": 5000}
    built.add("dl19", results, JUDGMENTS, ["label_queue"], **settings)
    built.fill("dl19_judgments", [], like=JUDGMENTS[0])
    built.dbt("run", "-s", "+dl19_label_queue").check()
    queue = pairs(built.rows("dl19_label_queue"))

    by_rank = sorted(results, key=lambda row: -row["rank"])
    best_rank = {(row["query_id"], row["doc_id"]): row["rank"] for row in by_rank}
    assert sorted(queue) == sorted(best_rank)
    assert queue == sorted(queue, key=best_rank.get)
    assert len({topic for topic, _ in queue[:43]}) == 43
    orders = {"queue": queue}
    for seed in range(SHUFFLES):
        shuffled = random.Random(seed).sample(sorted(best_rank), len(best_rank))
        orders |= {f"random{seed}": shuffled, f"depth{seed}": sorted(shuffled, key=best_rank.get)}
    trials = {f"{name} {n}": order[:n] for name, order in orders.items() for n in BUDGETS}
    trials["all 0"] = queue

    # Each trial is a day of its own, with the labels that it has revealed.
    days = {date.fromordinal(DAY.toordinal() + n): trial for n, trial in enumerate(trials)}
    built.fill(
        "dl19_judgments",
        [
            {
                "query_date": day,
                "query_id": topic,
                "doc_id": doc,
                "grade": grades.get((topic, doc), 0),
            }
            for day, trial in days.items()
            for topic, doc in trials[trial]
        ],
    )
    scores = call(
        "query_metrics",
        "trials",
        metrics=["ndcg@10"],
        columns={"ranker": "ranker", "query_date": "trial_day"},
        judgments=source("dl19_judgments"),
        judgment_columns={"query_date": "query_date"},
        if_unjudged="zero",
    )
    means = defaultdict(dict)
    for row in built.select(f"""
        with trials as (
            select results.*, days.query_date as trial_day
            from {built.table("dl19_results")} as results
            cross join (select distinct query_date from {built.table("dl19_judgments")}) as days
        ), scores as ({scores})
        select query_date, ranker, avg(ndcg_at_10) as ndcg from scores group by query_date, ranker
    """):
        means[days[row["query_date"]]][row["ranker"]] = row["ndcg"]

    def errors(trial):
        off = [means[trial][run] - truth[run] for run in truth]
        return fmean(map(abs, off)), fmean(abs(a - b) for a, b in combinations(off, 2))

    def mean_errors(order, n):
        names = [name for name in orders if name.startswith(order)]
        return [
            fmean(each) for each in zip(*(errors(f"{name} {n}") for name in names), strict=True)
        ]

    table = []
    for n in BUDGETS:
        scores, gaps = zip(*(mean_errors(o, n) for o in ["queue", "depth", "random"]), strict=True)
        assert scores[0] < scores[2] / 2
        assert gaps[0] < gaps[2]
        assert scores[0] < scores[1] + 0.001
        table.append(f"| {n} | " + " | ".join(f"{error:.3f}" for error in scores + gaps) + " |")
    scores, gaps = ([f"{error:.3f}"] * 3 for error in errors("all 0"))
    table.append(f"| all {len(queue):,} | " + " | ".join(scores + gaps) + " |")
    printed = "\n".join(table)
    assert printed in (REPO / "docs/methods.md").read_text(), printed
