"""The same results and judgments, as each tool writes them."""

import gzip
import json

import duckdb
import openpyxl
import pytest

SHOWN = {"1": ["11", "007"], "2": ["13"]}
LABELS = [("1", "007", 2), ("2", "13", 1)]
QRELS = "1 0 007 2\n2 0 13 1\n"

RUNS = {
    "msmarco.tsv": "1\t11\t1\n1\t007\t2\n2\t13\t1\n",
    "spaces.txt": "1 11 1\n1  007 2 \n2 13 1\n",
    "colbert.ranking.tsv": "1\t11\t1\t3.5\n1\t007\t2\t2.5\n2\t13\t1\t9\n",
    "tevatron.txt": "1\t007\t2.5\n1\t11\t3.5\n2\t13\t9\n",
    "pyterrier.csv": "qid,docid,docno,rank,score\n1,10,11,0,3.5\n1,11,007,1,2.5\n2,0,13,0,1",
    "header.txt": "qid Q0 docno rank score tag\n1 Q0 11 1 3 t\n1 Q0 007 2 2 t\n2 Q0 13 1 1 t\n",
    "shop.csv": "Search term,SKU,Position\n1,11,1\n1,007,2\n2,13,1\n",
    "nested.json": json.dumps({"1": {"007": 2.5, "11": 1e1}, "2": {"13": -1}}, indent=2),
    "lists.json": json.dumps(SHOWN),
    "hits.json": json.dumps({q: [{"_id": doc} for doc in SHOWN[q]] for q in SHOWN}),
    "reranked.json": json.dumps(
        {"1": [{"id": "007", "score": 1}, {"id": 11, "score": 2}], "2": [{"id": 13, "score": 0}]}
    ),
    "wrapped.json": json.dumps(
        {"by": "me", "data": [{"query": q, "hits": docs} for q, docs in SHOWN.items()]}, indent=1
    ),
    "floats.csv": "qid,pid,rank\n1.0,11.0,1.0\n1.0,007,2.0\n2.0,13.0,1.0\n",
    "unnamed": json.dumps(SHOWN),
    "rag.jsonl": '{"id": 1, "retrieved_ids": [11, "007"]}\n\n{"retrieved_ids": [13], "id": 2.0}',
    "records.json": json.dumps(
        [{"qid": q, "pid": d, "score": -n} for q in SHOWN for n, d in enumerate(SHOWN[q])]
    ),
    "kaggle.csv": "customer_id,prediction\n1,11 007\n2,13\n",
    "pandas.csv": """question,retrieved\n1,"['11', '007']"\n2,['13']\n""",
}
JUDGMENTS = {
    "beir.tsv": "query-id\tcorpus-id\tscore\n1\t007\t2\n2\t13\t1\n",
    "msmarco.tsv": "1\t0\t007\t2\n2\t0\t13\t1\n",
    "three.txt": "1 007 2\n2 13 1\n",
    "covid.txt": "1 4.5 007 2\n2 1 13 1\n",
    "nested.json": '{"1": {"007": 2}, "2": {"13": 1}}',
    "quepid.csv": "query,docid,rating\n1,007,2\nscarf,,\n2,13,1\n",
}


def shown(loaded):
    order = "rank" if "rank" in loaded.plan.columns else "-score"
    found = loaded.db.sql(f"select query_id, list(doc_id order by {order}) from results group by 1")
    return dict(found.fetchall())


@pytest.mark.parametrize("name", RUNS)
def test_runs(write, read, name):
    as_windows = gzip.compress(("\ufeff" + RUNS[name].replace("\n", "\r\n")).encode())
    for file in (write(name, RUNS[name]), write(name + ".gz", as_windows)):
        loaded = read(file, judgments=write("qrels", QRELS))
        assert shown(loaded) == SHOWN
    if "rank" in loaded.plan.columns:
        assert loaded.results("rank") == [(1,), (2,), (1,)]


@pytest.mark.parametrize("name", JUDGMENTS)
def test_judgments(write, read, name):
    run = write("run.tsv", RUNS["msmarco.tsv"])
    assert read(run, judgments=write(name, JUDGMENTS[name])).judgments() == LABELS


def test_the_user_is_told_which_columns_were_taken(write, read):
    ratings = write("ratings.csv", JUDGMENTS["quepid.csv"])
    loaded = read(write("run.csv", RUNS["pyterrier.csv"]), judgments=ratings)
    assert "using qid as query_id, rank, docno as doc_id" in loaded.told
    assert "using query as query_key, docid as doc_id, rating as grade" in loaded.told
    assert "the ranks start at 0" in loaded.notes
    assert "ratings.csv, line 3: the query has no document" in loaded.notes


def test_a_ranker_whose_ranks_were_not_raised_with_the_others_is_named(write, read):
    clicks = write("clicks.csv", "ranker,query,position,label\nold,a,0,1\nnew,a,1,1\n")
    assert "1 was added to each, but not for 'new'" in read(clicks).notes
    assert read(clicks, columns="rank=position + 1").results("rank") == [(1,), (2,)]


def test_a_grade_without_its_document_is_refused(write, refusal):
    ratings = write("ratings.csv", JUDGMENTS["quepid.csv"] + "3,,1\n")
    message = refusal(write("run.tsv", RUNS["msmarco.tsv"]), judgments=ratings)
    assert message.startswith("ratings.csv, line 5: docid is empty")


def test_columns_by_their_places(write, read):
    # The third row holds 1, 2 and 3, which once made it the header.
    run = write("run.csv", "1,5,1\n1,6,2\n1,2,3\n1,7,4\n")
    held_out = write("held_out.csv", "1,5\n1,b\n")
    loaded = read(
        run,
        columns="query_id=1,doc_id=2,rank=3",
        judgments=held_out,
        judgment_columns="query_key=1,doc_id=2,grade=1",
    )
    assert shown(loaded) == {"1": ["5", "6", "2", "7"]}
    assert loaded.judgments() == [("1", "5", 1), ("1", "b", 1)]
    first = write("first.csv", "3,1,5\n0,1,b\n")
    loaded = read(run, judgments=first, judgment_columns="grade=1,query_key=2,doc_id=3")
    assert loaded.judgments() == [("1", "5", 3), ("1", "b", 0)]


RAG = [
    {"question": "why?", "retrieved_ids": ["a b", "c"], "relevant_ids": ["c", "d"], "answer": "x"},
    {"question": "how?", "retrieved_ids": [], "relevant_ids": ["e"]},
    {"question": "who?", "retrieved_ids": ["f"], "relevant_ids": []},
]


@pytest.mark.parametrize("name", ["rag.jsonl", "rag.parquet"])
def test_a_row_for_each_query_with_its_own_labels(write, read, name):
    write("rag.jsonl", "\n".join(map(json.dumps, RAG)))
    duckdb.sql("copy (from 'rag.jsonl') to 'rag.parquet'")
    loaded = read(name)
    assert loaded.results("query_id, rank, doc_id") == [
        ("why?", 1, "a b"),
        ("why?", 2, "c"),
        ("how?", None, None),
        ("who?", 1, "f"),
    ]
    assert loaded.judgments() == [("why?", "c", 1), ("why?", "d", 1), ("how?", "e", 1)]


def test_an_id_with_a_space_is_not_split_in_silence(write, read, refusal):
    row = {"question": "why?", "retrieved_ids": ["a b.pdf"], "expected_id": "a b.pdf"}
    advice = "relevant=[expected_id]"
    assert f' --columns="{advice}" for one' in refusal(write("rag.jsonl", json.dumps(row)))
    assert read("rag.jsonl", columns=advice).judgments() == [("why?", "a b.pdf", 1)]


def test_a_label_beside_a_list_is_not_that_of_each_result(write, read, refusal):
    message = refusal(write("r.csv", "id,prediction,label\n1,5 7,7\n"))
    assert "no column has the relevant ids" in message
    assert read("r.csv", columns="relevant=label").judgments() == [("1", "7", 1)]


@pytest.mark.parametrize("gap", ["\t", " "])
def test_ratings_with_a_time_are_no_qrels(write, read, refusal, gap):
    run = write("run.tsv", RUNS["msmarco.tsv"])
    ratings = write("u.test", "1 007 2 887431973\n2 13 1 875693118\n".replace(" ", gap))
    advice = "query_key=1,doc_id=2,grade=3"
    assert f"--judgment-columns={advice}" in refusal(run, judgments=ratings)
    assert read(run, judgments=ratings, judgment_columns=advice).judgments() == LABELS


def test_a_match_by_different_columns_is_refused_with_advice_that_works(write, read, refusal):
    run = write("r.csv", "search_id,query,doc_id,chunk_id,rank\n1,hat,1,2,1\n")
    labels = write("j.csv", "query,chunk_id,label\nhat,2,1\n")
    assert "--columns='query_key=query'" in refusal(run, judgments=labels)
    assert "'doc_id=chunk_id'" in refusal(run, judgments=labels, columns="query_key=query")
    assert read(run, judgments=labels, columns="query_key=query,doc_id=chunk_id").notes == ""


def test_trusted_labels_are_checked_as_the_others_are(write, read, refusal):
    run, qrels = write("run.tsv", RUNS["msmarco.tsv"]), write("qrels", QRELS)
    for labels, cause in [("1 0 7 2", "match '7' in the trusted"), ("1 0 8 2", "has a trusted")]:
        assert cause in refusal(run, judgments=qrels, trusted_judgments=write("trusted", labels))
    trusted = write("trusted", "1 0 007 2\n1 0 007 0\n")
    notes = read(run, judgments=qrels, trusted_judgments=trusted).notes
    assert "Trusted judgments disagree on 1 document" in notes


def test_a_label_called_relevant_is_no_list(write, read):
    loaded = read(write("r.csv", "query,position,results,relevant\nq,2,40,1\n"))
    assert loaded.results("query_id, rank, grade") == [("q", 2, 1)]


def test_grades_beside_a_list_are_not_dropped(write, read, refusal):
    run, record = write("run.tsv", RUNS["msmarco.tsv"]), '{"id": 1, "doc_ids": ["007", "11"], %s}'
    labels = write("j.jsonl", record % '"grades": [2, 0]')
    assert read(run, judgments=labels).judgments() == [("1", "007", 2), ("1", "11", 0)]
    write(labels, record % '"grades": [2]')
    assert "one grade for each id" in refusal(run, judgments=labels)
    write(labels, record % '"grade": 3')
    assert "--judgment-columns='grade=grade'" in refusal(run, judgments=labels)
    loaded = read(run, judgments=labels, judgment_columns="grade=grade")
    assert loaded.judgments() == [("1", "007", 3), ("1", "11", 3)]


@pytest.mark.parametrize(
    ("values", "look"),
    [([0.1, 0.2, 0.3, 0.4, 0.5, 0.6], "as distances do"), ([1, 4, 3, 2, 5, 6], "as ranks are")],
)
def test_nested_distances_and_ranks_are_not_taken_for_scores(write, read, refusal, values, look):
    run = write("r.json", json.dumps({"1": dict(zip("abcdef", values, strict=True))}))
    qrels = write("qrels", "1 0 a 1")
    message = refusal(run, judgments=qrels)
    assert look in message
    for advice, first in [('score=-"its value"', "a"), ('score=+"its value"', "f")]:
        assert f"--columns='{advice}'" in message
        assert shown(read(run, judgments=qrels, columns=advice))["1"][0] == first


def test_nested_scores_that_count_down_are_scores(write, read):
    run = write("r.json", json.dumps({"1": dict(zip("abcdef", range(6, 0, -1), strict=True))}))
    assert shown(read(run, judgments=write("qrels", "1 0 a 1"))) == {"1": list("abcdef")}


def test_kaggles_solution_has_the_header_of_a_submission(write, read):
    solution = write("solution.csv", "customer_id,prediction\n1,007 8\n")
    loaded = read(write("mine.csv", RUNS["kaggle.csv"]), judgments=solution)
    assert loaded.judgments() == [("1", "007", 1), ("1", "8", 1)]


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("r.csv", 'id,retrieved\n1,"11,007"\n2,13', "retrieved=string_split(retrieved, ',')"),
        (
            "r.jsonl",
            '{"id": 1, "results": [[11, 0.9], ["007", 0.5]]}\n{"id": 2, "results": [[13, 1]]}',
            "retrieved=results->>'$[*][0]'",
        ),
    ],
)
def test_the_advice_on_other_lists_works(write, read, refusal, name, content, advice):
    qrels = write("qrels", QRELS)
    assert f'--columns="{advice}"' in refusal(write(name, content), judgments=qrels)
    assert shown(read(name, judgments=qrels, columns=advice)) == SHOWN


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("whole_scores.tsv", "1\ta\t100\n1\tb\t99\n", "in no known layout"),
        ("countdown.tsv", "1\ta\t2\n1\tb\t1\n2\ta\t1\n", "in no known layout"),
        ("grades.tsv", "1\ta\t1\n1\tb\t1\n", "in no known layout"),
        ("titled.tsv", "My run, by day\n1\ta\t1\n", "No header was found"),
        ("metadata.tsv", "By\tme\n1\ta\t1\n", "a file without one can have no title"),
        ("numpy.csv", "id,retrieved\n1,[11 12]\n", "not a list with commas"),
        ("columns.json", '{"qid": {"0": 1}, "rank": {"0": 1}}', "orient='records'"),
        ("cut.jsonl", '{"id": 1}\n{"id": ', "cut.jsonl is not valid JSON, near line"),
        ("words.json", '{"1": {"a": 1}, "2": {"b": "high"}}', "entry 2: its value is 'high'"),
        ("mixed.json", '{"1": {"a": 1}, "2": ["b"]}', "both objects and lists"),
        ("twice.json", '{"1": {"a": 1}, "1": {"b": 1}}', "has the key '1' twice"),
        ("nameless.json", '{"1": [{"url": "a"}]}', "have no id, but 'url'"),
        ("none.json", "[]", "has no rows"),
    ],
)
def test_an_unclear_layout_is_refused(write, refusal, name, content, cause):
    assert cause in refusal(write(name, content), judgments=write("qrels", QRELS))


def test_labels_as_words(write, read, refusal):
    run = write("run.tsv", RUNS["msmarco.tsv"])
    wands = "id\tquery_id\tproduct_id\tlabel\n0\t1\t007\tExact\n1\t2\t13\tpartial match\n"
    message = refusal(run, judgments=write("label.csv", wands))
    assert "line 2: label is 'Exact', which has no grade" in message
    assert "--grades='Exact=<grade>,partial match=<grade>'" in message
    loaded = read(run, judgments="label.csv", grades="exact=2, Partial Match=1, Irrelevant=0")
    assert loaded.judgments() == LABELS


def test_a_word_left_out_of_the_grades_is_not_taken_for_false(write, refusal):
    results = write("r.csv", "query,rank,label\na,1,F\na,2,G\n")
    assert "label is 'F', which has no grade" in refusal(results, grades="G=2,B=0")


def test_workbooks(write, read, refusal):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    run, labels = book.create_sheet("run"), book.create_sheet("labels")
    for row in [["Export"], [], ["Query ID", "Doc ID", "Score"], [1, 11, 0.5], [1, "007", 0.25]]:
        run.append(row)
    run.append([2, 13, 1])
    book.save("one.xlsx")
    assert shown(read("one.xlsx", judgments=write("qrels", QRELS))) == SHOWN

    for row in [("query_id", "doc_id", "grade"), *LABELS]:
        labels.append(row)
    book.save("two.xlsx")
    assert "Name the one to read with --sheet" in refusal("two.xlsx", judgments="qrels")
    loaded = read("two.xlsx", sheet="run", judgments="two.xlsx", judgment_sheet="labels")
    assert (shown(loaded), loaded.judgments()) == (SHOWN, LABELS)

    run.append([2, 1234567890123456789, 0])
    book.save("spoilt.xlsx")
    message = refusal("spoilt.xlsx", sheet="run", judgments="qrels")
    assert message.startswith("spoilt.xlsx, row 7: Doc ID is '1.23456789012346E+18'")
