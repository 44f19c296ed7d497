"""A wrong setting stops compilation, naming what was given and what is allowed."""

from itertools import product

import pytest

from harness.jinja import call, source

JUDGED = {"judgments": source("judgments")}
GRADED = {"columns": {"grade": "grade"}}

# (arguments, words that the message must hold)
WRONG = [
    ({"metrics": ["ncdg@10"]}, ["ncdg", "ndcg", "rbp"]),
    ({"metrics": []}, ["metrics"]),
    ({"metrics": ["ap@0"]}, ["ap@0", "1"]),
    ({"metrics": ["ap@-3"]}, ["ap@-3"]),
    ({"metrics": ["ap@2.5"]}, ["ap@2.5"]),
    ({"metrics": ["ap@ten"]}, ["ap@ten"]),
    ({"metrics": ["ap@"]}, ["ap@"]),
    ({"metrics": ["ap@5@6"]}, ["ap@5@6"]),
    ({"metrics": ["ap@100001"]}, ["100001", "100000"]),
    ({"metrics": [f"ap@{k}" for k in range(1, 102)]}, ["101", "100"]),
    ({"metrics": [10]}, ["10"]),
    *[({"metrics": [f"{name}@5"]}, [name]) for name in ("rprec", "bpref", "rbp")],
    *[
        ({"metrics": [name]}, [name, "@"])
        for name in ("precision", "f1", "hit", "ap_capped", "ap_hits", "err", "judged")
    ],
    ({"columns": {"position": "rank"}}, ["position", "query_id", "rank"]),
    ({"columns": ["rank"]}, ["columns"]),
    ({"columns": {"rank": "rank", "score": "score"}}, ["rank", "score"]),
    ({"columns": {"is_relevant": "is_relevant", "grade": "grade"}}, ["is_relevant", "grade"]),
    (GRADED | JUDGED, ["grade", "judgments"]),
    ({"columns": {"is_relevant": "is_relevant"}} | JUDGED, ["is_relevant", "judgments"]),
    ({"judgment_columns": {"label": "grade"}} | JUDGED, ["label", "grade"]),
    ({"judgment_columns": {"query_date": "day"}} | JUDGED, ["query_date"]),
    ({"judgment_columns": {"grade": "grade"}}, ["judgment_columns", "judgments"]),
    ({"population": "judgments"}, ["population", "judgments"]),
    ({"population": "everyone"}, ["everyone", "results", "judgments"]),
    ({"tiebreak": "best"}, ["tiebreak", "tie_break"]),
    ({"tie_break": "random"}, ["random", "doc_id_desc", "best", "worst"]),
    ({"repeated_docs": "drop"}, ["drop", "keep_slot", "collapse"]),
    ({"if_no_relevant": "skip"}, ["skip", "zero", "exclude"]),
    ({"if_unjudged": "skip"}, ["skip", "zero", "exclude"]),
    ({"min_grade": "high"} | GRADED, ["min_grade", "high"]),
    ({"min_grade": 2}, ["min_grade", "is_relevant"]),
    ({"max_grade": 100}, ["max_grade", "100", "50"]),
    ({"max_grade": 0.5}, ["max_grade", "0.5", "is_relevant"]),
    ({"max_grade": 0}, ["max_grade", "0"]),
    ({"rbp_persistence": 1}, ["rbp_persistence", "1"]),
    ({"rbp_persistence": 0}, ["rbp_persistence", "0"]),
    ({"rbp_persistence": -0.5}, ["rbp_persistence", "-0.5"]),
    ({"segments": ["status"]}, ["status"]),
    ({"segments": {"ap_at_10": "day"}}, ["ap_at_10"]),
    ({"columns": {"rank": "postion"}}, ["postion", "rank"]),
    ({"columns": {"query_date": "grade"}}, ["query_date", "grade", "is a number"]),
    ({"columns": {"query_date": "score"}}, ["query_date", "score", "is a number"]),
    ({"segments": ["country"]}, ["country"]),
    ({"judgment_columns": {"grade": "stars"}} | JUDGED, ["stars", "grade"]),
]


@pytest.fixture(scope="module", autouse=True)
def tables(project):
    ids = {"query_id": "text", "doc_id": "text", "grade": "integer", "day": "date"}
    project.load("judgments", ids, [])
    project.load("wide", ids | {"rank": "integer", "score": "double", "is_relevant": "boolean"}, [])


def assert_names(message, words):
    assert [word for word in words if word not in message.replace(",", "")] == [], message


@pytest.mark.parametrize(("arguments", "words"), WRONG, ids=[str(each)[:60] for each, _ in WRONG])
def test_query_metrics_refuses(project, arguments, words):
    assert_names(project.compile_error(call("query_metrics", source("wide"), **arguments)), words)


@pytest.mark.parametrize("macro", ["ranked", "precision_at_relevant", "ap_per_query"])
@pytest.mark.parametrize("k", [0, 2.5, "ten", 100001])
def test_a_step_refuses_a_wrong_cutoff(project, macro, k):
    assert_names(project.compile_error(call(macro, source("wide"), k=k)), [str(k)])


def test_ap_per_query_refuses_an_unknown_denominator(project):
    message = project.compile_error(call("ap_per_query", source("wide"), denominator="all"))
    assert_names(message, ["all", "relevant", "capped", "hits"])


def test_a_missing_default_column_is_named(project):
    assert_names(project.compile_error(call("query_metrics", source("judgments"))), ["rank"])


def test_a_number_is_no_date_even_where_its_type_is_unknown(project):
    types = {"query_id": "text", "rank": "integer", "is_relevant": "boolean", "day": "integer"}
    project.load("results", types, [("q", 1, False, 20250301), ("q", 2, True, 20250302)])
    scores = call("query_metrics", "log", columns={"query_date": "day"})
    log = "{{ source('raw', 'results') }}"
    with pytest.raises(Exception, match=r"(?i)cast.*date|mapped as a date|Not a date"):
        project.select(f"with log as (select * from {log}) select * from ({scores}) as scores")


NESTED = {
    "duckdb": [
        "[doc_id]",
        "{'id': doc_id}",
        "[{'id': doc_id}]",
        "map([doc_id], [1])",
        "to_json(1)",
    ],
    "postgres": ["array[doc_id]", "row(doc_id, 1)", "cast(null as pg_am)", "to_jsonb(doc_id)"],
    "spark": ["array(doc_id)", "struct(doc_id)", "map(doc_id, 1)"],
    "clickhouse": ["[doc_id]", "tuple(doc_id)", "map(1, doc_id)"],
}


def test_a_nested_value_is_no_id(project):
    nested = NESTED[project.engine.name]
    for setting, expression in product(["columns", "judgment_columns"], nested):
        mapping = {setting: {"doc_id": expression}}
        scores = call("query_metrics", source("wide"), **JUDGED, **mapping)
        message = project.compile_error(scores)
        assert f"{setting} maps doc_id to {expression}, which is an" in message


@pytest.mark.only_on("duckdb")
def test_a_struct_column_is_no_id_but_its_field_is(project):
    select = "select 'q' as query_id, 2 as rank, true as is_relevant, {'id': 7} as doc"
    project.engine.execute(f"create or replace table {project.table('results')} as {select}")
    whole, field = (
        call("query_metrics", source("results"), ["rr"], {"doc_id": doc_id})
        for doc_id in ("doc", "doc.id")
    )
    assert "not one id" in project.compile_error(whole)
    assert [row["rr"] for row in project.select(field)] == [1 / 2]
    composite = call("query_metrics", source("results"), ["rr"], {"query_id": "[query_id, 'en']"})
    assert [row["rr"] for row in project.select(composite)] == [1 / 2]


@pytest.mark.only_on("duckdb")
def test_other_engines_names_for_nested_types(project):
    nested = ["ARRAY<STRING>", "RECORD", "OBJECT", "MAP_TYPE", "STRUCT_TYPE", "row(id bigint)"]
    nested += ["Array(Nullable(String))", "Nullable(JSON)", "INTEGER[3]", "LIST", "VECTOR"]
    plain = ["STRING_TYPE", "VARIANT", "rowversion", "ENUM('[a]', 'map')", "FixedString(16)"]
    is_nested = "ranking_metrics._is_nested(ranking_metrics._type_family(name))"
    found = f"{{% for name in {nested + plain} if {is_nested} %}}{{{{ name }}}};{{% endfor %}}"
    assert project.render(found).split(";")[:-1] == nested


def test_a_hundred_metrics_are_allowed(project):
    types = {"query_id": "text", "rank": "integer", "is_relevant": "boolean"}
    project.load("results", types, [("q", 1, True)])
    metrics = [f"precision@{k}" for k in range(1, 101)]
    (row,) = project.select(call("query_metrics", source("results"), metrics=metrics))
    assert [row[f"precision_at_{k}"] for k in range(1, 101)] == [1 / k for k in range(1, 101)]


@pytest.mark.only_on("duckdb", "postgres")
@pytest.mark.parametrize(
    ("shown", "judged", "refused_on"),
    [
        ("7", "7::float8", ["duckdb"]),  # Postgres writes this one as 7.
        ("'7'::text", "7::float8", ["duckdb"]),
        ("7::decimal(18, 0)", "7::decimal(18, 2)", ["duckdb"]),
        ("7", "7::decimal(18, 2)", ["duckdb", "postgres"]),
        ("7", "7::decimal(18, 0)", []),
        ("'7.00'::text", "7::decimal(18, 2)", []),
    ],
)
def test_ids_with_fractions_match_or_are_refused(project, shown, judged, refused_on):
    project.load("results", {"query_id": "text", "rank": "integer"}, [("q", 2)])
    project.load("judgments", {"query_id": "text", "grade": "integer"}, [("q", 1)])
    ids = {"columns": {"doc_id": shown}, "judgment_columns": {"doc_id": judged}}
    scoring = call("query_metrics", source("results"), ["rr"], **ids, **JUDGED)
    if project.engine.name in refused_on:
        assert "judgment_columns has doc_id values such as 7.0" in project.compile_error(scoring)
    else:
        assert [row["rr"] for row in project.select(scoring)] == [1 / 2]
