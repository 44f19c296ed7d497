"""What a random order would score, against the mean over every order."""

import csv
from collections import defaultdict
from itertools import combinations
from statistics import fmean

import pytest

from harness import reference
from harness.jinja import source

BINARY = ["ap@3", "ap", "ap_capped@2", "rr@3", "rr", "precision@3", "precision@9", "recall@2"]
BINARY += ["f1@4", "hit@2", "rprec", "rbp"]
GRADED = ["dcg@3", "ndcg@3", "ndcg", "dcg_exp", "ndcg_exp@2"]
WITHOUT = ["ap_hits@3", "err@3", "judged@3", "bpref", "first_rank", "zero_results"]
SIZES = [(n, r) for n in range(7) for r in range(n + 1)]


def rows_of(query_id, n_results, hits):
    ranks = list(range(1, n_results + 1)) or [None]
    return [{"query_id": query_id, "rank": rank, "is_relevant": rank in hits} for rank in ranks]


def plan(metrics, columns="none", judgments="none"):
    return f"ranking_metrics._plan('log', {metrics}, {columns}, {judgments}, none, none, {{}})"


def random_order(project, groups, metrics, **options):
    """(value, random_value) by group and metric, from the rows of each group."""
    types = {"ranker": "text", "weight": "double", "n_results": "integer", "n_relevant": "integer"}
    types |= dict.fromkeys(map(reference.column_name, metrics), "double")
    scores = [
        row | {"ranker": name}
        for name, rows in groups.items()
        for row in reference.query_metrics(rows, metrics, **options)
    ]
    project.load("scores", types, scores)
    ctes = f"[ranking_metrics._random_order_ctes({plan(metrics)}, {source('scores')}, ['ranker'])]"
    rows = project.select(
        f"{{{{ ranking_metrics._statement({ctes}, 'select * from rm_random_order') }}}}"
    )
    return {(row["ranker"], row["metric"]): (row["value"], row["random_value"]) for row in rows}


def test_it_is_the_mean_over_every_order(project):
    metrics = BINARY + GRADED
    best = {f"{r} of {n}": rows_of("q", n, range(1, r + 1)) for n, r in SIZES}
    found = random_order(project, best, metrics + WITHOUT)
    expected = {}
    for n, r in SIZES:
        orders = combinations(range(1, n + 1), r)
        rows = [row for each, hits in enumerate(orders) for row in rows_of(each, n, hits)]
        scores = reference.query_metrics(rows, metrics)
        for metric in metrics:
            values = [row[reference.column_name(metric)] for row in scores]
            expected[f"{r} of {n}", metric] = pytest.approx((values[0], fmean(values)))
    assert found == expected


def test_logs_that_do_not_hold_whole_lists_get_no_figure(project):
    def unshown(query_id):
        return [{"query_id": query_id, "rank": None, "is_relevant": True}]

    whole = [row for each in range(100) for row in rows_of(each, 2, [1])]
    groups = {
        "clicks alone": [*rows_of("a", 1, [1]), *rows_of("b", 2, [2])[1:]],
        "more relevant than shown": rows_of("a", 1, [1]) + unshown("a"),
        "relevant and not shown": rows_of("a", 2, []) + unshown("a"),
        "too deep": rows_of("a", 1001, [1]),
        "one stray": whole + unshown("stray"),
        "two strays": whole + unshown("stray") + unshown("another"),
    }
    found = random_order(project, groups, ["rr"])
    assert {name: each for (name, _), each in found.items() if each[1]} == {"one stray": (1, 0.75)}


def test_it_is_over_the_lists_and_weights_of_the_mean(project):
    lists = [(rows_of("a", 2, [1]), 3), (rows_of("b", 4, [4]), 1), (rows_of("c", 4, []), 5)]
    rows = [row | {"weight": weight} for each, weight in lists for row in each]
    rows += [row | {"weight": 1} for row in rows_of("invalid", 2, [1]) * 2]
    found = random_order(project, {"all": rows}, ["hit@1"], if_no_relevant="exclude")
    assert found == {("all", "hit@1"): pytest.approx((3 / 4, (3 / 2 + 1 / 4) / 4))}


@pytest.mark.only_on("duckdb")
def test_grades_leave_out_the_gains_and_judgments_everything(project):
    def names(**inputs):
        metrics = f"ranking_metrics._random_order_metrics({plan(BINARY + GRADED, **inputs)})"
        return project.render(f"{{{{ {metrics} | join(' ', attribute='name') }}}}").split()

    assert names(columns={"grade": "grade"}) == BINARY
    assert names(judgments="'labels'") == []


@pytest.mark.only_on("duckdb")
def test_the_order_of_the_news_log_is_no_better_than_random(project, public_data):
    clicks = defaultdict(list)
    with (public_data("ebnerd") / "impressions.csv").open() as file:
        for row in csv.DictReader(file):
            clicks[row["impression_id"]].append((int(row["list_index"]), row["clicked"] == "1"))
    rows = [
        {"query_id": impression, "rank": rank, "is_relevant": clicked}
        for impression, shown in clicks.items()
        for rank, clicked in shown
    ]
    found = random_order(project, {"all": rows}, ["ndcg@10"])
    assert found["all", "ndcg@10"] == pytest.approx((0.469, 0.473), abs=0.0005)
