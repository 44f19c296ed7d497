"""Mapping columns, wrong settings, and the notes on how results and judgments fit together."""

import shlex

import pytest

LOG = """\
Search,Position (from 0),slot,distance,doc_id,picked,clicks,Device Type
007,0,0,"0,5",007,7,0,phone
007,1,1,"1,5",7,7,10,phone
"""
PLAIN = "query_id,rank,doc_id,is_relevant\nq,1,007,1\n"


@pytest.mark.parametrize(
    ("columns", "selected", "expected"),
    [
        ('rank="Position (from 0)" + 1, grade=clicks', "rank, grade", [(1, 0), (2, 10)]),
        ("rank=Position (from 0), grade=least(clicks, 3)", "rank, grade", [(1, 0), (2, 3)]),
        ("score=-distance, is_relevant=clicks > 9", "score, is_relevant", [(-0.5, 0), (-1.5, 1)]),
        ("rank=slot, is_relevant=doc_id = picked", "is_relevant", [(0,), (1,)]),
        (
            "rank=slot, grade=1, ranker=search || ', x=' || doc_id",
            "ranker",
            [("007, x=007",), ("007, x=7",)],
        ),
        ("rank=row_number() over (order by distance desc), grade=1", "rank", [(2,), (1,)]),
    ],
)
def test_roles_take_columns_and_sql(write, read, columns, selected, expected):
    loaded = read(write("log.csv", LOG), columns="query_id=search, " + columns)
    assert loaded.results(selected) == expected


def test_sql_compares_an_id_with_one_that_pandas_wrote_as_a_float(write, read):
    log = write("log.csv", "query_id,rank,doc_id,picked\nq,1,7,8.0\nq,2,8,8.0\np,1,7,\n")
    loaded = read(log, columns="is_relevant=doc_id = picked")
    assert loaded.results("is_relevant") == [(0,), (1,), (None,)]


def test_sql_does_not_hide_a_bad_cell(write, refusal):
    file = write("log.csv", LOG + "8,0,first,1,a,a,0,tv\n")
    message = refusal(file, columns="query_id=search, rank=slot + 1, grade=1")
    assert message.startswith("log.csv, line 4: slot is 'first'")


def test_segments_and_units(write, read):
    loaded = read(
        write("log.csv", LOG),
        columns="query_id=search, rank=slot, grade=1, unit=picked",
        segments="Device Type, initial=left(search, 1)",
    )
    assert list(loaded.plan.segments) == ["device_type", "initial"]
    assert loaded.results(", ".join(loaded.plan.segments.values())) == [("phone", "0")] * 2
    assert loaded.plan.design == "unpaired"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("'my file.csv'", "No file matches 'my file.csv'"),
        (".", "is a folder"),
        ("scores.csv", "differ in: rank, score"),
        ("--judgments=", "--judgments is empty"),
        ("--judgment-columns=grade=1", "but --judgments is not"),
        ("--trusted-judgments=r.csv", "Give both"),
        ("--judgments=r.csv --columns=grade=rank", "--judgments supplies every label"),
        ("--columns=80", "Write name=value"),
        ("--columns=position=rank", "Unknown role 'position'"),
        ("--columns=rank=a --columns=rank=b", "sets rank twice"),
        ("--columns=rank=rank,score=rank", "Map one of the two"),
        ("--columns=rank=postion", "Its columns are: 'query_id', 'rank'"),
        ("--columns=rank=unnest([1,2])", "must give one value a row"),
        ("--columns=query_id=1,rank=5", "count from 1 to 4"),
        ("--options=metrics=ap", "write --metrics="),
        ("--grades=Exact=high", "which is not a number"),
        ("--input-format=xml", "is not one of 'trec'"),
        ("--encoding=ansi-ish", "must be an encoding"),
        ("--baseline=bm25", "must be one of the rankers: 'r'"),
        ("--baseline=r", "no other ranker"),
        ("--fail-if-worse", "needs two rankers"),
        ("--scores=out.xlsx", "must be a .csv"),
        ("--scores=gone/out.csv", "does not exist"),
    ],
)
def test_a_wrong_setting_is_named(write, refusal, settings, cause):
    write("scores.csv", PLAIN.replace("rank", "score"))
    assert cause in refusal(write("r.csv", PLAIN), *shlex.split(settings))


LABELS = "query_id,doc_id,grade\n"


@pytest.mark.parametrize(
    ("labels", "cause", "advice"),
    [
        ("q,7,1", "The doc_id '007' in the results does not match '7'", 'doc_id=("doc_id")'),
        ("Q,007,1", "The query_id 'q' in the results does not match 'Q'", 'query_id=("query_id")'),
    ],
)
def test_ids_spelled_in_two_ways_are_refused(write, read, refusal, labels, cause, advice):
    results = write("r.csv", PLAIN + "p,1,a,1\n")
    judgments = write("j.csv", f"{LABELS}p,a,1\n{labels}")
    message = refusal(results, judgments=judgments)
    assert cause in message
    assert f"--columns='{advice}'" in message
    assert read(results, judgments=judgments, columns=advice).notes == ""


def test_ids_that_one_side_has_in_both_spellings_are_two_ids(write, read):
    results = write("r.csv", PLAIN + "q,2,7,0\n")
    loaded = read(results, judgments=write("j.csv", LABELS + "q,7,1"))
    assert loaded.results("doc_id") == [("007",), ("7",)]


def test_results_without_a_judgment_are_refused_unless_another_ranker_has_one(write, read, refusal):
    judgments = write("j.csv", LABELS + "q,a,1")
    message = refusal(write("r.csv", PLAIN), judgments=judgments)
    assert message.startswith("No result has a judgment")
    assert "the document '007' for the query 'q', and the judgments the document 'a'" in message
    other = write("other.csv", PLAIN.replace("007", "a"))
    assert "No result of 'r' has a judgment" in read("r.csv", other, judgments=judgments).notes


def test_judgments_that_disagree_get_a_note(write, read):
    results = write("r.csv", PLAIN)
    notes = read(results, judgments=write("j.csv", LABELS + "q,007,1\nq,007,2")).notes
    assert "Judgments disagree on 1 document" in notes
    assert read(results, judgments=write("j.csv", LABELS + "q,007,1\n" * 2)).notes == ""


@pytest.mark.parametrize(
    "table",
    [
        "system,query_id,doc_id,score,grade\nold,q,a,1,1\nnew,q,a,2,1\n",
        "system,query,retrieved,relevant\nold,q,a,a\nold,p,a,a\nnew,q,b,a\nnew,p,b,a\n",
    ],
)
def test_rankers_that_were_taken_for_one_are_refused(write, read, refusal, table):
    assert "--columns=ranker=<column>" in refusal(write("r.csv", table))
    assert read("r.csv", columns="ranker=system").plan.rankers == ["old", "new"]


def test_ranks_that_repeat_in_every_list_point_to_a_column_of_rankers(write, read):
    table = write("r.csv", "system,query_id,rank,grade\nold,q,1,1\nnew,q,1,0\n")
    assert "--columns=ranker=<column>" in read(table).notes
    assert read(table, columns="ranker=system").notes == ""
