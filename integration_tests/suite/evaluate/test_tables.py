"""CSV, TSV and Parquet: the same rows however they were saved, or a message with the line."""

import gzip
from datetime import date

import duckdb
import pytest

HEADER = "query_id,doc_id,score,is_relevant\n"
BODY = "café,007,1.5,1\ncafé,7,-0.25,0\nred hat,d3,1200,\n"
CLEAN = HEADER + BODY
COLUMNS = "query_id, doc_id, score, is_relevant"
ROWS = [("café", "007", 1.5, 1), ("café", "7", -0.25, 0), ("red hat", "d3", 1200, None)]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")

SAVED = {
    "clean": CLEAN,
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no last line end": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and quotes": '"' + CLEAN.replace(",", '"\t"').replace("\n", '"\n"')[:-1],
    "bars": CLEAN.replace(",", "|"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "decimal commas and thousands": EUROPEAN.replace("1200", "1.200"),
    "quoted thousands": CLEAN.replace("1200", '"1,200"'),
    "sep line": "sep=;\n" + EUROPEAN,
    "flags": CLEAN.replace(",1\n", ",TRUE\n").replace(",0\n", ",False\n"),
    "blank rows": HEADER + "\n,,,\n" + BODY + ",,,\n \n\n",
    "empty last column": CLEAN.replace("\n", ",\n"),
    "index column": "," + CLEAN.replace("\n", "\n0,", 3),
    "header spelling": " Query ID ,DocId,SCORE,is-relevant\n" + BODY,
    "title rows": "Scores, by query_id,,\nscore\n,,,\n" + CLEAN,
    "padding": CLEAN.replace(",", " , "),
    "quotes": '"' + CLEAN.replace(",", '","').replace("\n", '"\n"')[:-1],
    "padded quotes": CLEAN.replace(",007", ',  "007"'),
    "no-break space": CLEAN.replace("red hat", "red\xa0hat\xa0"),
    "combining accent": CLEAN.replace("é", "e\u0301", 1),
}


@pytest.mark.parametrize("form", SAVED)
def test_saved_forms_give_the_same_rows(write, read, form):
    assert read(write("r.csv", SAVED[form])).results(COLUMNS) == ROWS


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (['"Best" lamp', "b", "c"], ['"Best" lamp', "b", "c"]),
        (['"a', "b", 'c 12"'], ['"a', "b", 'c 12"']),
        # As Excel and pandas quote.
        (['"""Best"" lamp"', "b", "c"], ['"Best" lamp', "b", "c"]),
        (['"a\tb"', '"two\nlines"', "c"], ["a\tb", "two\nlines", "c"]),
    ],
)
def test_quotes_in_a_tsv(write, read, cells, expected):
    table = "query_id\trank\tgrade\n" + "".join(f"{cell}\t1\t1\n" for cell in cells)
    assert read(write("r.tsv", table)).results("query_id") == [(each,) for each in expected]


def test_a_table_is_known_by_its_header_whatever_its_name(write, read):
    file = write("r.txt.gz", gzip.compress(SAVED["tabs"].encode()))
    assert read(file).results(COLUMNS) == ROWS


@pytest.mark.parametrize(("encoding", "line"), [("utf-16", 1), ("cp1252", 2)])
def test_another_encoding_is_refused_until_it_is_named(write, read, refusal, encoding, line):
    file = write("r.csv", CLEAN.encode(encoding))
    message = refusal(file)
    assert f"r.csv, line {line} is not utf-8" in message
    assert f"--encoding={encoding}" in message
    assert read(file, encoding=encoding).results(COLUMNS) == ROWS


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("q,d,1", "has 3 cells, but the header has 4"),
        ("q,d,0,5,1", "has 5 cells, but the header has 4"),
        ('q,"d,1,1', "opens with a double quote"),
        ("q,d,n/a,1", "score is 'n/a'"),
        ("q,d,NaN,1", "score is 'NaN'"),
        ("q,d,+-1,1", "score is '+-1'"),
        ("q,1.2345678901234568e+18,1,1", "in place of an id"),
        ("q,d,1_0,1", "score is '1_0'"),
        ("q,d,TRUE,1", "score is 'TRUE'"),
        ('q,d,"0,5",1', "must be a number with a decimal point"),
        ("q,d,1,maybe", "is_relevant is 'maybe'"),
        (",d,1,1", "query_id is empty"),
        ("q,1.23457E+11,1,1", "a spreadsheet wrote in place of an id"),
        ("Total,,3,2", "row of totals"),
        (HEADER, "score is 'score'"),
    ],
)
@pytest.mark.parametrize(
    "above",
    ["Title\n" + CLEAN + '\n"two\nlines",d,1,1\n', HEADER + "q,d,1.5,1\n\n" * 3 + "q,e,1,1\n"],
    ids=["irregular", "regular"],
)
def test_a_bad_line_is_named(write, refusal, above, line, cause):
    message = refusal(write("r.csv", above + line))
    assert message.startswith("r.csv, line 9: ")
    assert cause in message


def test_what_is_skipped_or_empty_is_told(write, read):
    table = 'Title\nquery_id,rank,is_relevant,weight\nq,,,3\n"a,1,1,3\nb",1,1,3\n'
    notes = read(write("r.csv", table)).notes
    assert "skipped 1 line above the header, starting with 'Title'" in notes
    assert "line 3: rank is empty, which counts as not shown (1 row in all)" in notes
    assert "line 4: a quoted cell runs over several lines" in notes
    assert "the column weight is not used" in notes


@pytest.mark.parametrize(
    ("cell", "point", "comma"), [("1.234", 1.234, 1234), ("1,234", 1234, 1.234)]
)
def test_a_doubtful_number_needs_its_decimal_mark(write, read, refusal, cell, point, comma):
    file = write("r.csv", HEADER.replace(",", ";") + f"q;a;987;1\nq;b;{cell};0\n")
    assert f"line 3: score is '{cell}', which may have decimals" in refusal(file)
    assert read(file, decimal="point").results("score") == [(987,), (point,)]
    assert read(file, decimal="comma").results("score") == [(987,), (comma,)]


def dated(*days):
    return "query_id,rank,is_relevant,query_date\n" + "".join(f'q,1,1,"{day}"\n' for day in days)


@pytest.mark.parametrize(
    "days",
    [
        ("2026-03-04T23:30:00-08:00", "2026/3/26"),
        ("3/4/2026", "3/26/2026 1:05 PM"),
        ("3/4/26", "3/26/26"),
        ("04.03.2026", "26.03.2026 13:05"),
        ("4-Mar-26", "26-Mar-26"),
        ("March 4, 2026", "March 26, 2026"),
        ("20260304", "20260326"),
    ],
)
def test_dates_in_a_spelling_that_the_cells_settle(write, read, days):
    loaded = read(write("r.csv", dated(*days)))
    assert loaded.results("query_date") == [(date(2026, 3, 4),), (date(2026, 3, 26),)]


@pytest.mark.parametrize(
    ("days", "cause"),
    [
        (["01/02/2024"], "line 2: query_date is '01/02/2024', which may be one of two days"),
        (["26/03/24"], "may be one of two days"),
        (["3/26/2026", "3/27/2026", "28/3/2026"], "line 4: query_date is '28/3/2026', but must"),
        (["soon"], "must be a date"),
    ],
)
def test_other_dates_are_refused(write, refusal, days, cause):
    assert cause in refusal(write("r.csv", dated(*days)))


def test_a_date_can_have_its_format_or_be_left_out(write, read):
    local = write("local.csv", dated("01/02/24"))
    mapped = read(local, columns="query_date=strptime(query_date, '%d/%m/%y')")
    assert mapped.results("query_date") == [(date(2024, 2, 1),)]
    assert "query_date" not in read(local, columns="query_date=").plan.columns


@pytest.mark.parametrize("unused", [["x" * 3_000_000], ["1"] * 5000], ids=["long", "wide"])
def test_unused_cells_may_be_long_and_many(write, read, unused):
    header = HEADER.replace("\n", "".join(f",f{n}" for n in range(len(unused))) + "\n")
    body = BODY.replace("\n", "," + ",".join(unused) + "\n")
    assert read(write("r.csv", header + body)).results(COLUMNS) == ROWS


def test_parquet_keeps_its_values(write, read, refusal):
    duckdb.sql(
        """copy (
            from (values ('007', 7.0::double, 0.1::double + 0.2, true), ('8', 10, 1e-300, null))
            as t("Query ID", doc_id, score, is_relevant)
        ) to 'r[1].parquet'"""
    )
    rows = [("007", "7", 0.1 + 0.2, 1), ("8", "10", 1e-300, None)]
    assert read("r[1].parquet").results(COLUMNS) == rows
    message = refusal("r[1].parquet", columns="score='nan'::double")
    assert message.startswith("r[1].parquet, row 1: ")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("r.csv", "", "r.csv is empty"),
        ("r.csv", HEADER, "r.csv has no rows"),
        ("r.csv", "q,d,1,1,1\n", "has no header, and with 5 columns on its first line"),
        ("r.csv", "a,b\nq,1\n", "no column query_id. Its columns are: 'a', 'b'"),
        ("r.csv", "query,user,rank\nq,u,1\n", "query and user could each be the query_id"),
        ("r.zip", b"PK\3\4", "Unpack it"),
        ("r.csv", "query_id,rank\nq,1\n", "set --judgments"),
        ("r.csv", "query_id,rank,rank,grade\nq,1,2,1\n", "2 columns named 'rank'"),
        ("r.xlsx", b"PK\3\4", "r.xlsx cannot be read as a workbook"),
        ("r.parquet", CLEAN, "r.parquet cannot be read as Parquet"),
        ("r.csv.gz", CLEAN, "r.csv.gz cannot be read"),
        ("cut.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)[:-12], "cut.csv.gz cannot be read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_a_file_that_cannot_be_used(write, refusal, name, content, cause):
    assert cause in refusal(write(name, content))
