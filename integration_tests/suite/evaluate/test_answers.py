"""The same rows give the same answer in every layout. The values are worked out by hand."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from ranking_metrics import InputError, evaluate

FRAMES = {"pandas": pd.DataFrame, "polars": pl.DataFrame, "arrow": pa.table}
# The relevant document is second for the query 1, and first for 2.
ROWS = {"qid": [1, 1, 2], "doc_id": [8, 7, 7], "score": [0.9, 0.2, 0.5]}
RUN = {"1": {"7": 0.2, "8": 0.9}, "2": {"7": 0.5}}
QRELS = {"1": {"7": 1}, "2": {"7": 1}}


def means(results, metric="rr@10", **keywords):
    summary = evaluate(results, metrics=[metric], **keywords).summary
    return dict(summary.select("ranker, value").fetchall())


def mean(results, metric="rr@10", **keywords):
    (value,) = means(results, metric, **keywords).values()
    return value


def lines(*records):
    return "\n".join(map(json.dumps, records))


def test_a_recommender_that_answers_30_of_100_users_scores_030(write):
    users = [f"u{n}" for n in range(30)]
    ranked = {
        "csv": write("r.csv", "user,item,rank\n" + "".join(f"{user},a,1\n" for user in users)),
        "lists": write("r.jsonl", lines(*({"user": user, "recommended": ["a"]} for user in users))),
        "frame": pd.DataFrame({"user": users, "item": "a", "rank": 1}),
        "dict": {user: ["a"] for user in users},
    }
    scored = {
        "trec": write("run", "".join(f"{user} Q0 a 1 1 t\n" for user in users)),
        "json": write("r.json", json.dumps({user: {"a": 1} for user in users})),
    }
    held_out = {f"u{n}": {"a"} for n in range(100)}
    for results in (ranked, scored):
        assert means(results, "hit@10", judgments=held_out) == dict.fromkeys(results, 0.3)


@pytest.mark.parametrize("role", ["query_date='2026-01-01'", "query_key=query_id"])
def test_a_log_is_not_blamed_for_what_it_was_not_asked(write, read, role):
    log, qrels = write("r.csv", "query_id,doc_id,rank\nq,a,1\n"), write("qrels", "q 0 a 1")
    assert "population" not in read(log, judgments=qrels, columns=role).plan.options


def test_any_grade_above_0_is_relevant_in_qrels_too(write):
    assert mean(RUN, judgments=write("qrels", "1 0 8 0\n1 0 7 0.6\n2 0 7 0.25\n")) == 0.75


@pytest.mark.parametrize("more", [{}, {"query_date": "2026-01-01"}])
def test_each_row_has_its_own_relevant_ids(write, more):
    first = {"question": "next?", "retrieved_ids": ["a", "b"], "relevant_ids": ["a"]} | more
    second = {"question": "next?", "retrieved_ids": ["a", "c"], "relevant_ids": ["c", "d"]}
    file = write("r.jsonl", lines(first, second | dict.fromkeys(more, "2026-01-02")))
    assert mean(file) == (1 + 1 / 2) / 2
    assert mean(file, "recall@10") == (1 + 1 / 2) / 2


def test_rankers_that_cut_their_own_chunks_keep_their_own_relevant_ids():
    small = [{"question": "why?", "retrieved_ids": ["s1", "s3"], "relevant_ids": ["s1", "s2"]}]
    large = [{"question": "why?", "retrieved_ids": ["l1"], "relevant_ids": ["l1"]}]
    results = {"small": pd.DataFrame(small), "large": pl.DataFrame(large)}
    assert means(results, "recall@10") == {"small": 0.5, "large": 1}


def test_a_unit_does_not_excuse_a_skipped_query():
    assert mean({"1": ["7"]}, judgments=QRELS, columns={"unit": "query_id"}) == 1 / 2


def test_rows_with_relevant_ids_of_their_own_keep_the_rules_of_judgments():
    def row(question, hit):
        return {"question": question, "retrieved_ids": ["a", "b"], "relevant_ids": hit}

    full = [row("x", ["a"]), row("x", ["b"]), row("y", ["a"]), row("z", ["a"]), row("none", [])]
    assert means({"full": full, "part": [row("y", ["a"])]}) == pytest.approx(
        {"full": (1 + 1 / 2 + 1 + 1) / 4, "part": 1 / 3}
    )


@pytest.mark.parametrize("gap", [float("nan"), pd.NA])
def test_a_gap_is_no_id(gap):
    rows = [
        {"question": q, "retrieved_ids": ["a"], "relevant_ids": ids}
        for q, ids in [("x", ["a"]), ("y", gap)]
    ]
    assert mean(rows) == 1


@pytest.mark.parametrize("layout", [list, pl.DataFrame])
def test_padding_is_no_id(layout):
    nan = float("nan")
    rows = [{"question": "x", "retrieved_ids": [nan, 1.0], "relevant_ids": [1.0, nan, nan]}]
    assert (mean(layout(rows)), mean(layout(rows), "recall@10")) == (1 / 2, 1)


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_spaces_around_an_id_are_dropped_from_frames_as_from_files(frame):
    rows = {"qid": ["1 ", "2"], "doc_id": ["7", " 7"], "rank": [1, 1]}
    assert mean(frame(rows), judgments=QRELS) == 1


def test_a_question_that_comes_twice_meets_its_judgments_twice():
    rows = [{"question": "1", "retrieved": ["7"]}, {"question": "1", "retrieved": ["8", "7"]}]
    assert mean(rows, judgments=QRELS) == (1 + 1 / 2 + 0) / 3


def test_dpr_and_pyserini(write):
    def contexts(key, *answers):
        return [{key: n, "score": str(9 - n), "has_answer": it} for n, it in enumerate(answers)]

    answers = {"why?": (False, True), "who?": (True, False), "how?": (False,), "when?": ()}
    dpr = [{"question": q, "answers": ["x"], "ctxs": contexts("id", *answers[q])} for q in answers]
    pyserini = {
        n: {"question": q, "answers": ["x"], "contexts": contexts("docid", *answers[q])}
        for n, q in enumerate(answers)
    }
    for content in (dpr, pyserini):
        assert mean(write("r.json", json.dumps(content, indent=4))) == (1 / 2 + 1 + 0 + 0) / 4


def test_a_field_of_the_entries_can_be_mapped():
    rows = [{"query": "q", "hits": [{"id": "a", "correct": 0}, {"id": "b", "correct": 1}]}]
    for results in (rows, pl.DataFrame(rows)):
        assert mean(results, columns={"grade": "hits.correct"}) == 0.5


def test_elasticsearchs_ratings(write):
    ratings = [{"_index": "i", "_id": "7", "rating": 2}, {"_index": "i", "_id": "8", "rating": 0}]
    requests = [
        {"id": q, "request": {"query": {"match_all": {}}}, "ratings": ratings} for q in "12"
    ]
    body = {"requests": requests, "templates": [{"id": "t"}], "metric": {"dcg": {"k": 5}}}
    assert mean(RUN, judgments=write("rank_eval.json", json.dumps(body))) == 0.75


def test_mtebs_predictions(write):
    with_own_hits = {query: {query: 1.0} | hits for query, hits in RUN.items()}
    meta = {"mteb_model_meta": {"model_name": "m", "revision": None}}
    file = write("r.json", json.dumps(meta | {"default": {"test": RUN}}))
    assert mean(file, judgments=QRELS) == 0.75
    write(file, json.dumps(meta | {"en": {"dev": RUN, "test": with_own_hits}, "de": {"test": RUN}}))
    with pytest.raises(InputError, match=r"'en/dev', 'en/test', 'de/test'\. Name .* --sheet"):
        mean(file, judgments=QRELS)
    assert mean(file, judgments=QRELS, sheet="en/test") == 0.75
    # In some tasks a query and its answer share an id.
    assert mean(file, judgments={"1": ["1"], "2": ["2"]}, sheet="en/test") == 1


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_frames(frame):
    labels = frame({"qid": [1.0, 2.0, 2.0], "doc_id": [7.0, 7.0, None], "rel": [1, 1, None]})
    result = evaluate(frame(ROWS), judgments=labels, metrics=["rr@10"])
    assert result.summary.select("ranker, value").fetchall() == [("results", 0.75)]
    assert result.notes == [
        "judgments, row 3: the query has no document, so the row is skipped (1 row in all)."
    ]
    for change, cause in [
        ({"score": ["1", "high", "1"]}, "row 2: score is 'high'"),
        ({"qid": [1.0, 1.0, None]}, "row 3: qid is empty"),
        ({"doc_id": [8.0, 7.0, 2.0**60]}, "row 3: doc_id is '1.1529215046068470E[+]18'"),
    ]:
        with pytest.raises(InputError, match=rf"^results\['a'\], {cause}"):
            evaluate({"a": frame(ROWS | change)}, judgments=QRELS)


def test_what_pandas_adds():
    assert mean(pd.DataFrame(ROWS).set_index(["qid", "doc_id"]), judgments=QRELS) == 0.75
    mixed = pd.DataFrame(ROWS | {"doc_id": ["a", 7, 7.0], 0: None}).astype({"qid": "category"})
    mixed = mixed.assign(month=pd.Period("2026-01"), band=pd.cut([1, 2, 3], 2))
    sets = pd.DataFrame({"user": [1, 2], "actual": [{7}, {7, 9}]})
    assert mean(mixed, judgments=sets) == 0.75
    with pytest.raises(InputError, match="they give no order"):
        evaluate(sets.rename(columns={"actual": "predicted"}), judgments=QRELS)
    result = evaluate(pd.DataFrame(ROWS | {"score": [np.nan, 0.2, 0.5]}), judgments=QRELS)
    assert "results, row 1: score is empty, which counts as not shown" in result.notes[0]


def test_dicts_of_numpys_numbers():
    scores = {np.int64(1): {np.int64(7): np.float32(0.2), np.int64(8): np.float32(0.9)}, 2: {7: 1}}
    assert mean(scores, judgments=QRELS) == 0.75
    assert mean({1: np.array([8, 7]), 2: (7,), 3: None}, judgments=QRELS) == 0.75


@pytest.mark.parametrize(
    ("results", "cause"),
    [
        ({"1": {"7": 1.0}, "2": {"7": float("nan")}}, "results, entry 2: its value is 'NaN'"),
        ({"1": {"7", "8"}}, "a set stands where a list or a dict should"),
        (ROWS, "has an entry for each column"),
        ({}, "has no rows"),
        (pl.LazyFrame(ROWS), "of the type LazyFrame"),
    ],
    ids=range(5),
)
def test_what_is_no_run_is_refused(results, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(results, judgments=QRELS)


def test_the_users_name_for_a_ranker_comes_before_a_columns():
    one = pd.DataFrame(ROWS).assign(ranker="x")
    two = pd.concat([one, one.assign(ranker="y")])
    assert means({"a": one, "b": two}, judgments=QRELS).keys() == {"a", "b:x", "b:y"}
