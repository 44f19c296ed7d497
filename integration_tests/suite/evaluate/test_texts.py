"""--queries and --documents. What the page makes of them is tested with the report."""

import pytest

RUN = "query_id,doc_id,rank,grade\n1,d1,1,1\n1,d2,2,0\nq2,d1,1,0\n"
QUERIES = [("1", 'what is "0" 42'), ("q2", "tents, cheap")]


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("q.tsv", '1\twhat is "0" 42\nq2\ttents, cheap\nq9\tunused\n', {}),
        ("q.txt", 'q2\ttents, cheap\n1\twhat is "0" 42\n1\tagain\n', {}),
        ("q.csv", 'Query,QID\n"what is ""0"" 42",1.0\n"tents, cheap",q2\n', {}),
        ("q.csv", 'Nr;Frage\n1;"what is ""0"" 42"\nq2;tents, cheap\n', {}),
        (
            "q.jsonl",
            '{"_id": 1, "text": "what is \\"0\\" 42"}\n{"_id": "q2", "text": "tents, cheap"}',
            {},
        ),
        ("q.json", '{"1": "what is \\"0\\" 42", "q2": "tents, cheap"}', {}),
        ("q.tsv", 'x\t1\twhat is "0" 42\nx\tq2\ttents, cheap\n', {"query_columns": "id=2,text=3"}),
        (
            "q.tsv",
            'a\tb\tc\nx\t1\twhat is "0" 42\nx\tq2\ttents, cheap\n',
            {"query_columns": "id=b,text=c"},
        ),
    ],
)
def test_the_texts_of_the_queries_in_use_are_read(write, read, name, content, options):
    loaded = read(write("run.csv", RUN), queries=write(name, content), **options)
    assert loaded.db.sql("from queries order by id").fetchall() == QUERIES


def test_a_title_goes_before_the_text_and_a_missing_one_is_noted(write, read):
    corpus = (
        '{"_id": "d1", "title": "Boots", "text": "Warm."}\n{"_id": "d9", "title": "", "text": "x"}'
    )
    loaded = read(write("run.csv", RUN), documents=write("corpus.jsonl", corpus))
    assert loaded.db.sql("from documents").fetchall() == [("d1", "Boots: Warm.")]
    assert "--documents has no text for 1 of 2 ids, such as 'd2'" in loaded.notes


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "7\tboots\n8\ttents\n",
            "--queries has a text for no query_id of the results, such as '1'",
        ),
        ("1\ta\tb\n", "must have an id and a text"),
        ("<topics><topic number='1'/></topics>", "is XML"),
    ],
)
def test_texts_that_cannot_be_meant_are_refused(write, refusal, content, message):
    assert message in refusal(write("run.csv", RUN), queries=write("q.txt", content))


def test_documents_need_ids_in_the_results(write, refusal):
    run = write("run.csv", "query_id,rank,grade\n1,1,1\n")
    assert "needs the results' ids" in refusal(run, documents=write("d.tsv", "d1\tboots\n"))
