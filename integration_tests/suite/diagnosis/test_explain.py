"""explain prints the manual's example, and its contributions agree with the reference."""

import json
import shlex
from datetime import date

import pytest

from harness import reference
from harness.docs import example
from harness.jinja import braces, source

DAY, NEXT_DAY = date(2026, 1, 5), date(2026, 1, 6)
AWKWARD = "it's \"7\" \\ %s {0} {{ 1 }}'; --"
SHOWN = ["boots", "socks", "boots", "clogs", "laces", "wellies"]
GRADES = {"boots": 2, "socks": 0, "clogs": 1, "wellies": 1, "waders": 3, "hats": 0}
METRICS = ["ap", "ap_capped@2", "ap_hits@5", "rr@5", "precision@5", "recall@4", "f1@5", "hit@5"]
METRICS += [
    "dcg@5",
    "ndcg@5",
    "ndcg_exp",
    "dcg_exp@5",
    "err@5",
    "judged@5",
    "rprec",
    "bpref",
    "rbp",
]


def shown(query_id, documents, ranker="bm25", day=DAY):
    return [
        {"query_date": day, "ranker": ranker, "query_id": query_id, "doc_id": doc, "rank": rank}
        for rank, doc in enumerate(documents, 1)
    ]


MIXED = shown("mixed", ["socks", "clogs", "laces", "boots", "clogs", "hats", "wellies"])
RESULTS = [
    *shown("007", SHOWN),
    *shown("007", ["waders"], ranker="dense"),
    *shown("007", ["socks"], day=NEXT_DAY),
    *MIXED,
    MIXED[1],
    *shown(AWKWARD, ["\x1b[2J", "boots"], ranker=AWKWARD),
    *shown("new", ["boots"]),
    *shown("clash", ["boots"]),
    *shown("clash", ["socks"]),
    shown("empty", [None])[0] | {"rank": None},
]
JUDGMENTS = [
    {"query_id": key, "doc_id": doc, "grade": grade}
    for key in ["007", "mixed", AWKWARD, "empty", "absent"]
    for doc, grade in GRADES.items()
]
CHUNKS = [
    {"query_date": DAY, "number": 7, "doc_id": doc, "score": score, "grade": grade}
    for doc, score, grade in [("a", 9, None), ("a", 8, 1), ("b", 7, 0), ("c", 7, 2), ("d", None, 3)]
]
CLICKS = [
    {"query_date": DAY, "query_id": "q", "rank": rank, "is_relevant": True}
    for rank in [2, 5, 12, None, None]
]


@pytest.fixture(scope="module")
def built(surfaces):
    judged = {"columns": {"ranker": "ranker"}, "metrics": ["ap@5"], "population": "judgments"}
    surfaces.add(None, RESULTS, JUDGMENTS, **judged)
    columns = {"query_id": "number", "score": "score", "grade": "grade"}
    surfaces.add("chunks", CHUNKS, columns=columns, metrics=["rr"], repeated_docs="collapse")
    surfaces.add("clicks", CLICKS, metrics=["ap@10"])
    surfaces.write("models/chunks.sql", f"select * from {braces(source('chunks_results'))}")
    surfaces.set_vars(surfaces.vars | {"ranking_metrics__chunks__results": "chunks"})
    surfaces.dbt("run", "-s", "+*_lists", "ranking_metrics__query_daily").check()
    return surfaces


def operation(project, *arguments):
    return project.dbt("run-operation", "ranking_metrics.explain", "--args", *arguments)


def jinja(macro, **arguments):
    return f"ranking_metrics.{macro}(**fromjson({json.dumps(arguments)!r}))"


def explained(project, **arguments):
    return json.loads(project.render(braces(f"tojson({jinja('_explanation', **arguments)})")))


def printed(project, **arguments):
    lines = f"ranking_metrics._explanation_lines({jinja('_explanation', **arguments)})"
    return project.render(braces(lines + r" | join('\n')"))


def refusal(project, **arguments):
    return project.compile_error(braces(jinja("explain", **arguments)))


def contributions(explanation):
    return {slot["rank"]: slot["contribution"] for slot in explanation["slots"]}


def test_the_manuals_example(built):
    outcome = built.dbt(
        *shlex.split(example("guides/find-a-cause.md", "run-operation"))[1:]
    ).check()
    assert example("guides/find-a-cause.md", "Relevant documents missed").strip() in outcome.text
    reads = [sql for sql in outcome.statements if "rm_rows" in sql]
    assert len(reads) == 1
    assert "(query_id) = '007'" in reads[0]


@pytest.mark.parametrize("metric", METRICS)
def test_each_rank_adds_what_the_reference_gains_from_it(built, metric):
    judgments = [row | {"query_key": row["query_id"]} for row in JUDGMENTS]

    def score(depth):
        rows = [row if row["rank"] <= depth else row | {"rank": None} for row in MIXED]
        return reference.query_metrics(rows, [metric], judgments)[0][reference.column_name(metric)]

    explanation = explained(built, query_id="mixed", metric=metric)
    found = contributions(explanation)
    # These two divide by a count that grows down the list, so their shares are worked by hand.
    by_hand = {"ap_hits@5": [0, 1 / 4, 0, 1 / 4, 0], "judged@5": [0.2, 0.2, 0, 0.2, 0.2]}
    expected = by_hand.get(metric) or [score(rank) - score(rank - 1) for rank in found]
    assert list(found.values()) == pytest.approx(expected)
    assert sum(found.values()) == pytest.approx(explanation["score"]) == score(len(MIXED)) != 0


def test_a_further_surface_that_collapses_repeats_and_reads_a_model(built):
    arguments = "{query_id: 7, metric: dcg, surface: chunks, query_daily: chunks_lists}"
    lines = [line.split() for line in operation(built, arguments).check().text.splitlines()]
    assert [line[:4] for line in lines if line and line[0].isdigit()] == [
        ["1", "a", "1", "1.0000"],
        ["2", "c", "2", "1.2619"],
        ["3", "b", "0", "0.0000"],
    ]
    assert ["d", "3", "not", "shown"] in lines


def test_clicked_rows_without_document_ids(built):
    explanation = explained(built, query_id="q", surface="clicks", query_daily="clicks_lists")
    assert contributions(explanation) == pytest.approx({2: 1 / 2 / 5, 5: 2 / 5 / 5})
    assert [document["rank"] for document in explanation["missed"]] == [12, None, None]


def test_ids_stay_text(built):
    text = printed(built, query_id=AWKWARD, ranker=AWKWARD)
    assert text.startswith(f"query_id {AWKWARD!r}, ranker {AWKWARD!r}, 2026-01-05\nap@5 = 0.1250")
    assert "\x1b" not in text
    chunks = {"surface": "chunks", "query_daily": "chunks_lists"}
    assert "has no list" in refusal(built, query_id="7 or 1 = 1", **chunks)
    assert "has no list" in refusal(built, query_id="007", **chunks)


def test_lists_without_a_score_or_without_results(built):
    assert "left out of its means.\n" in printed(built, query_id="new")
    empty = explained(built, query_id="empty")
    assert (empty["status"], empty["score"], empty["slots"]) == ("no_results", 0, [])
    assert [row["doc_id"] for row in empty["missed"]] == ["waders", "boots", "clogs", "wellies"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "query_id is None, but must be"),
        ({"query_id": 1.1}, "text in quotes"),
        ({"query_id": 7}, "YAML reads 007 as 7"),
        (
            {"query_id": "007", "ranker": "bm52"},
            "no list with query_id '007' for the ranker 'bm52'",
        ),
        ({"query_id": "007"}, "'bm25' on 2026-01-06; ranker 'bm25' on 2026-01-05; ranker 'dense'"),
        ({"query_id": "007", "query_date": "2026-02-30"}, "a date written as"),
        ({"query_id": "clash"}, "is invalid, and has no score. Two documents share one rank"),
        ({"query_id": "absent"}, "left this judged query out"),
        ({"query_id": "new", "metric": "ndgc"}, "unknown metric 'ndgc'"),
        ({"query_id": "new", "date": "2026-01-05"}, "unknown argument 'date'"),
        ({"query_id": "q", "surface": "clicks"}, "give both surface and query_daily"),
        ({"query_id": "q", "surface": "shop"}, "ranking_metrics__shop__results"),
        ({"query_id": "q", "surface": "clicks", "query_daily": "chunks"}, "per-query model"),
    ],
)
def test_refusals(built, arguments, message):
    assert message in refusal(built, **arguments)


def test_rows_that_changed_or_expired(built):
    built.fill("main_results", shown("mixed", ["waders"]))
    try:
        text = printed(built, query_id="mixed")
        assert "ap@5 = 0.2500" in text
        assert "The stored score" not in text  # Other rows, by chance the same score.
        built.fill("main_results", shown("mixed", ["socks"]))
        assert "The stored score is 0.2500" in printed(built, query_id="mixed")
        message = refusal(built, query_id="007", ranker="dense")
        assert "are no longer in" in message
        assert "status is scored, with ap@5 = 0.2500" in message
    finally:
        built.fill("main_results", RESULTS)
