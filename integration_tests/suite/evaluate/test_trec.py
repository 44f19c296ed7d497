"""TREC runs and qrels."""

import gzip
import shlex

import pytest

RUN = '007 Q0 d#1 1 2.5 rank\n007 Q0 d,2 2 -1e-3 rank\n8 Q0 "d3 1 0 rank\n'
QRELS = '007 0 d#1 2\n8 0 "d3 -2\n'
ROWS = [("007", "d#1", 2.5), ("007", "d,2", -0.001), ("8", '"d3', 0)]
LABELS = [("007", "d#1", 2), ("8", '"d3', -2)]

FORMS = {
    "tabs": lambda text: text.replace(" ", "\t"),
    "any white space": lambda text: " " + text.replace(" ", " \t\xa0").replace("\n", " \n"),
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "a comment as wide as a line": lambda text: text + "#" + text.partition("\n")[0],
    "comments": lambda text: "# query_id, doc_id, rank, grade\n\n" + text + "\n  # end",
}


@pytest.fixture
def qrels(write):
    return write("qrels", QRELS)


@pytest.mark.parametrize("form", FORMS)
def test_forms_give_the_same_rows(write, read, form):
    loaded = read(
        write("run.gz", gzip.compress(FORMS[form](RUN).encode())),
        judgments=write("qrels.tsv", FORMS[form](QRELS)),
    )
    assert loaded.results("query_id, doc_id, score") == ROWS
    assert loaded.judgments() == LABELS


def test_the_defaults_are_those_of_trec_eval_c(write, read, qrels):
    plan = read(write("run", RUN), judgments=qrels).plan
    assert plan.options == {"population": "judgments"}
    assert plan.columns.keys() == {"query_id", "score", "doc_id", "ranker"}
    plan = read("run", judgments=qrels, options="min_grade=2, population=results").plan
    assert plan.options == {"min_grade": "2", "population": "results"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("8 Q0 d4 2 1.5", "has 5 fields"),
        ("8 Q0  2 1.5 rank", "has 5 fields"),
        ("8 Q0 d 4 2 1.5 rank", "has 7 fields"),
        ("8 Q0 d4 2 1.5 rank9 Q0 d5 1 2 rank", "has 11 fields"),
        ("8 Q0 d4 2 1.5 rank 9 Q0 d5 1 2 rank", "has 12 fields"),
        ("8 Q0 d4 2 high rank", "score is 'high'"),
        ("007 Q0 d#1 3 0 rank", "already has the document 'd#1', on line 3"),
    ],
)
@pytest.mark.parametrize("top", ["# a run\n\n", "9 Q0 a 1 2 rank\n9 Q0 b 2 1 rank\n"])
def test_a_bad_line_of_a_run_is_named(write, refusal, qrels, top, line, cause):
    message = refusal(write("run", f"{top}{RUN}\n{line}"), judgments=qrels)
    assert message.startswith("run, line 7: ")
    assert cause in message


@pytest.mark.parametrize(
    ("line", "cause"), [("8 d4 1", "3 fields"), ("8 0 d4 1 1", "5 fields"), ("8 0 d4 L1", "'L1'")]
)
def test_a_bad_line_of_the_qrels_is_named(write, refusal, line, cause):
    message = refusal(write("run", RUN), judgments=write("qrels", QRELS + line))
    assert message.startswith("qrels, line 3: ")
    assert cause in message


def test_swapped_or_missing_qrels(write, refusal):
    run, qrels = write("run", "1 Q0 a 1 1 t"), write("qrels", "1 0 1 1")
    assert "in no known layout of results" in refusal(qrels, judgments=run)
    assert "in no known layout of judgments" in refusal(run, judgments=run)
    assert "Set --judgments" in refusal("run")


def test_text_after_the_tag_is_ignored_aloud(write, read, qrels):
    loaded = read(write("run", RUN.rstrip() + " more words"), judgments=qrels)
    assert loaded.results("query_id, doc_id, score") == ROWS
    assert "run, line 3: text after the tag is ignored" in loaded.notes


def test_repeats_are_kept_once_their_treatment_is_chosen(write, read, qrels):
    run = write("run", RUN + RUN)
    loaded = read(run, judgments=qrels, options="repeated_docs=collapse")
    assert loaded.results("query_id, doc_id, score") == ROWS + ROWS


@pytest.mark.parametrize(
    ("typed", "rankers"),
    [
        ('"a/my run\'s.txt"', ["my run's"]),
        ("a/*", ["bm25.v1", "my run's"]),
        ('"a/my run\'s.txt" a/bm25*', ["my run's", "bm25.v1"]),
        ("a/bm25.v1.run a/b*", ["bm25.v1"]),
        ("*/bm25*", ["a/bm25.v1.run", "b/bm25.v1.run"]),
        ("both", ["z", "rank"]),
        ("both b/*", ["both:z", "both:rank", "bm25.v1"]),
    ],
)
def test_runs_are_named_in_the_order_read(write, read, qrels, typed, rankers):
    for name in ["a/my run's.txt", "a/bm25.v1.run", "b/bm25.v1.run"]:
        write(name, RUN)
    write("both", RUN.replace("rank", "z") + RUN)
    plan = read(*shlex.split(typed), judgments=qrels).plan
    assert plan.rankers == rankers


def test_scores_keep_double_precision_unless_asked(write, read, qrels):
    run = write("run", "007 Q0 d#1 1 0.500000002 t\n007 Q0 b 2 0.500000001 t\n007 Q0 c 3 0 t\n")
    assert read(run, judgments=qrels).results("score") == [(0.500000002,), (0.500000001,), (0,)]
    single = read(run, judgments=qrels, columns="score=score::float")
    assert single.results("score") == [(0.5,), (0.5,), (0,)]


@pytest.mark.parametrize(
    ("scores", "cause"),
    [((0.1, 0.9), "the scores oppose the ranks"), ((0.5, 0.5), "all scores are equal")],
)
def test_scores_that_give_no_list_its_order_are_refused(write, read, refusal, scores, cause):
    qrels, lines = write("qrels", "1 0 a 1"), "{} Q0 a 1 {} t\n{} Q0 b 2 {} t\n"
    # More lists than the first look takes in.
    faulty = "".join(lines.format(n, scores[0], n, scores[1]) for n in range(60))
    message = refusal(write("run", faulty), judgments=qrels)
    assert f"in every list of 'run' {cause}" in message
    assert "--columns=rank=rank" in message
    assert read("run", judgments=qrels, columns="rank=rank").results("rank")[:2] == [(1,), (2,)]
    sound = lines.format("last", 0.9, "last", 0.1)
    assert read(write("run", faulty + sound), judgments=qrels).notes == ""
    both = write("both", faulty + sound.replace(" t\n", " other\n"))
    assert f"in every list of 't' {cause}" in refusal(both, judgments=qrels)


def test_the_rank_field_need_not_be_a_number(write, read, qrels):
    run = write("run", RUN + "8 Q0 d4 - -1 other\n")
    assert read(run, judgments=qrels).plan.rankers == ["rank", "other"]


def test_ranks_that_are_wrong_can_be_left_out(write, read, refusal):
    run, qrels = write("run", "1 Q0 a 1 0.1 t\n1 Q0 b 2 0.9 t\n"), write("qrels", "1 0 a 1")
    assert "--columns=rank= leaves those out" in refusal(run, judgments=qrels)
    assert read(run, judgments=qrels, columns="rank=").results("score") == [(0.1,), (0.9,)]


def test_letor_is_refused_by_name(write, refusal, qrels):
    letor = write("train.txt", "2 qid:1 # 12\n")
    assert "is a LETOR" in refusal(write("run", RUN), judgments=letor)
    assert "is a LETOR" in refusal(
        write("test.txt", "2 qid:1 1:0.5 2:0.1 3:0 4:1"), judgments=qrels
    )
