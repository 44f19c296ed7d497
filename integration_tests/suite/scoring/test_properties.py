"""Random logs get the same rows from the SQL as from the plain Python reading of the rules."""

import math
from collections import Counter
from functools import cache
from itertools import combinations_with_replacement, product

import pytest

from harness import reference
from harness.jinja import source
from harness.random_logs import Shape, generate

BINARY = ["ap", "ap_capped", "ap_hits", "rr", "precision", "recall", "f1", "hit", "first_rank"]
GRADED = ["ndcg", "dcg", "ndcg_exp", "dcg_exp", "err", "judged"]
UNCUT = ["ap", "rr", "recall", "ndcg", "dcg", "ndcg_exp", "dcg_exp", "rprec", "bpref", "rbp"]
UNCUT += ["first_rank", "zero_results"]
METRICS = {
    "ap": ["ap@10"],
    "default": None,
    # Cutoffs up to 60 can take the one-pass path.
    "shallow": [f"{name}@{k}" for name in [*BINARY, "ndcg", "dcg"] for k in (1, 5, 60)],
    "shallow_graded": [f"{name}@7" for name in GRADED],
    "boundary": ["ap@61", "rr@62", "precision@63", "ndcg@64", "recall@65"],
    "all": [f"{name}@{k}" for name in BINARY + GRADED for k in (3, 70)] + UNCUT,
}

CLICKS = {"query_id": "text", "rank": "integer", "is_relevant": "boolean"}
GRADES = {"query_id": "integer", "rank": "double", "grade": "double"}
RANKS = {"query_id": "text", "rank": "integer", "doc_id": "text"}
SCORES = {"query_id": "text", "score": "double", "doc_id": "text"}
LABELS = {"query_key": "text", "doc_id": "text", "grade": "double"}
DAILY = {"query_date": "date", "ranker": "text"}
EVERY_ROLE = DAILY | {"query_key": "text", "unit": "integer", "weight": "double", "locale": "text"}
ODD_TYPES = {
    "query_id": "uuid",
    "query_date": "timestamp",
    "ranker": "integer",
    "query_key": "date",
    "unit": "uuid",
    "weight": "decimal",
    "is_member": "boolean",
    "cohort": "date",
    "shop": "uuid",
}
ODD_SEGMENTS = ["is_member", "cohort", "shop"]

# name: (shape, options, sets of metrics)
LOGS = {
    "clicks": (Shape(CLICKS), {}, list(METRICS)),
    "clicks_every_role": (
        Shape(CLICKS | EVERY_ROLE | {"is_relevant": "integer"}, segments=["locale"]),
        {"if_no_relevant": "exclude", "rbp_persistence": 0.35},
        ["ap", "default", "all"],
    ),
    "clicks_odd_types": (
        Shape(CLICKS | ODD_TYPES | {"rank": "decimal"}, segments=ODD_SEGMENTS),
        {},
        ["default", "boundary"],
    ),
    "clicks_as_doubles": (
        Shape({"query_id": "bigint", "rank": "double", "is_relevant": "double"}),
        {"min_grade": 0.5},
        ["ap", "shallow_graded"],
    ),
    "clicks_as_text": (
        Shape({"query_id": "date", "rank": "smallint", "is_relevant": "text"}),
        {},
        ["default"],
    ),
    "clicks_as_decimals": (Shape(CLICKS | {"is_relevant": "decimal"}), {}, ["ap"]),
    "grades": (Shape(GRADES), {}, ["ap", "default", "shallow", "all"]),
    "grades_with_threshold": (
        Shape(GRADES | {"rank": "integer", "grade": "integer", "weight": "integer"}),
        {"min_grade": 2, "max_grade": 5},
        ["ap", "default", "shallow_graded"],
    ),
    "zero_is_relevant": (Shape(GRADES | {"grade": "float"}), {"min_grade": 0}, ["ap", "all"]),
    "documents": (Shape(CLICKS | {"doc_id": "text"}), {}, ["ap", "default", "all"]),
    "documents_every_role": (
        Shape(GRADES | EVERY_ROLE | {"doc_id": "bigint"}, segments=["locale"]),
        {"min_grade": 1.5},
        ["ap"],
    ),
    "documents_collapsed": (
        Shape(GRADES | EVERY_ROLE | {"doc_id": "bigint"}, segments=["locale"]),
        {"repeated_docs": "collapse", "min_grade": 1.5},
        ["ap", "all"],
    ),
    "scores": (Shape(SCORES | {"grade": "decimal"}), {}, ["ap", "all"]),
    "scores_best": (
        Shape(SCORES | {"grade": "double", "doc_id": "integer"}),
        {"tie_break": "best"},
        ["default"],
    ),
    "scores_worst": (
        Shape(SCORES | {"is_relevant": "boolean", "score": "integer", "doc_id": "uuid"}),
        {"tie_break": "worst", "repeated_docs": "collapse"},
        ["all"],
    ),
    "judged": (Shape(RANKS, LABELS), {}, ["ap", "default", "all"]),
    "judged_every_role": (
        Shape(RANKS | EVERY_ROLE, LABELS | {"grade": "integer"}, ["locale"]),
        {"min_grade": 2, "if_unjudged": "zero", "if_no_relevant": "exclude"},
        ["ap", "all"],
    ),
    "judged_collapsed": (Shape(RANKS, LABELS), {"repeated_docs": "collapse"}, ["default"]),
    "judged_scores": (Shape(SCORES | DAILY, LABELS), {"min_grade": 1}, ["ap", "all"]),
    "judged_scores_best": (Shape(SCORES, LABELS), {"tie_break": "best"}, ["default"]),
    "judged_scores_worst": (
        Shape(SCORES, LABELS),
        {"tie_break": "worst", "repeated_docs": "collapse", "if_unjudged": "zero"},
        ["default"],
    ),
    "judged_by_day": (
        Shape(RANKS | DAILY | {"query_key": "text"}, LABELS | {"query_date": "date"}),
        {},
        ["all"],
    ),
    "numbers_judged_as_text": (
        Shape(SCORES | {"query_id": "integer", "doc_id": "bigint"}, LABELS),
        {},
        ["default"],
    ),
    "text_judged_as_numbers": (
        Shape(RANKS, LABELS | {"query_key": "uuid", "doc_id": "integer"}),
        {},
        ["default"],
    ),
    "judged_odd_types": (
        Shape(
            RANKS | ODD_TYPES | {"doc_id": "uuid"},
            {"query_key": "date", "doc_id": "uuid", "grade": "decimal"},
            ODD_SEGMENTS,
        ),
        {},
        ["default"],
    ),
    "every_judged_key": (
        Shape(RANKS | EVERY_ROLE | {"unit": "text"}, LABELS, ["locale"]),
        {"population": "judgments"},
        ["ap", "default"],
    ),
    "every_judged_key_by_day": (
        Shape(
            SCORES | DAILY | {"query_id": "integer"},
            LABELS | {"query_key": "integer", "query_date": "date"},
        ),
        {"population": "judgments", "if_no_relevant": "exclude"},
        ["all"],
    ),
}
LEFT_OUT_LOGS = [name for name, log in LOGS.items() if "population" in log[1]]
ROLES = {*CLICKS, *GRADES, *SCORES, *DAILY, "query_key", "unit", "weight"}


@cache
def log_of(name):
    return generate(LOGS[name][0], seed=name)


def load(project, name):
    """Load a log, and return the macro arguments that describe it."""
    (shape, options, _), log = LOGS[name], log_of(name)
    project.load("results", shape.results, log.results)
    arguments = options | {
        "columns": {role: role for role in shape.results if role in ROLES},
        "segments": list(shape.segments),
    }
    if shape.judgments:
        project.load("judgments", shape.judgments, log.judgments)
        arguments["judgments"] = source("judgments")
        arguments["judgment_columns"] = {role: role for role in shape.judgments}
    return arguments


@cache
def expected_scores(name, metrics):
    (shape, options, _), log = LOGS[name], log_of(name)
    return reference.query_metrics(log.results, metrics, log.judgments, shape.segments, **options)


def identity(row):
    return row.get("query_date"), row["ranker"], row["query_id"]


def same(found, expected):
    if isinstance(expected, float) and found is not None:
        return math.isclose(found, expected, rel_tol=1e-9, abs_tol=1e-12)
    return found == expected


def assert_same_lists(found, expected, rows, segments=()):
    assert Counter(map(identity, found)) == Counter(map(identity, expected))
    # An id may be both a list's own and that of a judged key which was left out.
    unmatched = {}
    for row in found:
        unmatched.setdefault(identity(row), []).append(row)
    for wanted in expected:
        candidates = unmatched[identity(wanted)]
        row = max(
            candidates, key=lambda each: sum(each[c] == wanted[c] for c in ("status", "query_key"))
        )
        candidates.remove(row)
        assert list(row) == list(wanted)
        settled = dict(wanted)
        if faults := wanted["problem"]:
            # What varies within a list has no right value. The problem must name one of the faults.
            for column in ["query_key", "unit", "weight", *segments]:
                del settled[column]
            if any(fault in (row["problem"] or "") for fault in faults):
                del settled["problem"]
        wrong = {c: (row[c], value) for c, value in settled.items() if not same(row[c], value)}
        assert not wrong, f"(found, expected) for {rows_of(rows, wanted)}"


def rows_of(rows, scores):
    return [row for row in rows if row["query_id"] == scores["query_id"]]


@pytest.mark.parametrize(
    ("name", "metric_set"), [(name, each) for name, log in LOGS.items() for each in log[2]]
)
def test_scores_follow_the_rules(project, each_way, name, metric_set):
    metrics = METRICS[metric_set]
    arguments = load(project, name) | ({"metrics": metrics} if metrics else {})
    expected = expected_scores(name, tuple(metrics or ()))
    # Types matter to how rows are read, not to the metrics, so once for each log is enough.
    cte = metric_set == LOGS[name][2][0] and name not in LEFT_OUT_LOGS
    for found in each_way("query_metrics", cte=cte, **arguments):
        assert_same_lists(found, expected, log_of(name).results, LOGS[name][0].segments)


def test_every_way_to_repeat_a_document(project, each_way):
    """Each list of three rows, with ranks on both sides of the cutoff."""
    shape = CLICKS | {"doc_id": "text"}
    slots = product([1, 2, 3, 4, None], [True, False], ["a", "b", None])
    rows = [
        dict(zip(shape, (str(n), *slot), strict=True))
        for n, slots_of_list in enumerate(combinations_with_replacement(slots, 3))
        for slot in slots_of_list
    ]
    metrics = ["ap@2", "rr@2", "ndcg@2", "recall@2"]
    project.load("results", shape, rows)
    expected = reference.query_metrics(rows, metrics)
    for found in each_way("query_metrics", metrics=metrics, columns={"doc_id": "doc_id"}):
        assert_same_lists(found, expected, rows)


@pytest.mark.parametrize("name", LEFT_OUT_LOGS)
def test_left_out_keys_are_scored_over_ctes(project, each_way, name):
    """The types of a CTE are unknown, so keys may come out as text and their lists have no id."""

    def outline(rows):
        return Counter(
            (r["query_date"], r["ranker"], str(r["query_key"]), r["status"], r["n_relevant"])
            for r in rows
            if r["status"] != "invalid"
        )

    for found in each_way("query_metrics", metrics=["ap@10"], **load(project, name)):
        assert outline(found) == outline(expected_scores(name, ("ap@10",)))


@pytest.mark.parametrize("name", LOGS)
def test_each_random_log_has_every_status(name):
    statuses = Counter(row["status"] for row in expected_scores(name, ("ap@10",)))
    possible = {"invalid", "no_results", "no_relevant", "scored"}
    assert set(statuses) == possible | ({"unjudged"} if LOGS[name][0].judgments else set())
    assert statuses["scored"] >= 40


RANKED_COLUMNS = ["rank", "doc_id", "grade", "is_relevant", "relevant_so_far"]
STEP_LOGS = ["clicks_every_role", "documents_collapsed", "judged_scores"]


@pytest.mark.parametrize("name", STEP_LOGS)
def test_ranked_and_precision_at_relevant_follow_the_rules(project, each_way, name):
    (shape, settings, _), log = LOGS[name], log_of(name)
    options = reference.Options(**settings)
    shown, hits = [], []
    for ranking in reference.rankings(log.results, log.judgments, shape.segments, options):
        so_far = 0
        for slot in ranking.slots:
            earned = None if slot.is_repeat else slot.grade
            is_hit = options.is_relevant(earned)
            so_far += is_hit
            if slot.rank <= 6:
                keys = identity(ranking.keys)
                shown.append((keys, slot.rank, slot.doc_id, earned, is_hit, so_far))
                hits += [(keys, slot.rank, round(so_far / slot.rank, 9))] * is_hit

    arguments = load(project, name)
    for rows in each_way("ranked", k=6, cte=False, **arguments):
        assert Counter(shown) == Counter((identity(r), *map(r.get, RANKED_COLUMNS)) for r in rows)
    for rows in each_way("precision_at_relevant", k=6, cte=False, **arguments):
        assert Counter(hits) == Counter(
            (identity(r), r["rank"], round(r["precision_at_rank"], 9)) for r in rows
        )


@pytest.mark.parametrize(
    ("name", "denominator", "column"),
    list(
        zip(STEP_LOGS, ["hits", "capped", "relevant"], ["ap_hits", "ap_capped", "ap"], strict=True)
    ),
)
def test_ap_per_query_follows_the_rules(project, each_way, name, denominator, column):
    expected = {
        identity(row): (row["status"], row["n_relevant"], pytest.approx(row[f"{column}_at_6"]))
        for row in expected_scores(name, (f"{column}@6",))
    }
    arguments = load(project, name)
    for rows in each_way("ap_per_query", k=6, denominator=denominator, cte=False, **arguments):
        assert len(rows) == len(expected)
        assert {identity(r): (r["status"], r["n_relevant"], r[column]) for r in rows} == expected
