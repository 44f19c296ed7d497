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


@pytest.mark.parametrize(
    ("labels", "note"),
    [
        ("q,7,1\nq,a,1", "The doc_id '007' in the results does not match '7'"),
        ("Q,007,1", "The query_id 'q' in the results does not match 'Q'"),
        ("q,a,1", "No result of 'r' has a judgment"),
        ("q,007,1\nq,007,2", "Judgments disagree on 1 document"),
        ("q,007,1\np,a,1", "'r' has no list for 1 of the judged queries"),
    ],
)
def test_files_that_fit_badly_get_a_note(write, read, labels, note):
    results, header = write("r.csv", PLAIN), "query_id,doc_id,grade\n"
    assert note in read(results, judgments=write("j.csv", header + labels)).notes
    assert read(results, judgments=write("j.csv", header + "q,007,1\n" * 2)).notes == ""


def test_rankers_that_were_taken_for_one_get_a_note(write, read):
    table = write("r.csv", "system,query_id,doc_id,score,grade\nold,q,a,1,1\nnew,q,a,2,1\n")
    assert "has the document 'a' more than once" in read(table).notes
    assert read(table, columns="ranker=system").notes == ""
