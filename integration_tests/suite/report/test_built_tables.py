"""From a project's built tables to the page, through its own profile."""

import json
import re
from datetime import date

import pytest

from harness.jinja import braces, call, ref, source
from harness.project import Project
from harness.reports import report_contents
from ranking_metrics.errors import InputError
from ranking_metrics.report import write_report
from ranking_metrics.report.tables import MOST_ROWS, limits
from suite.report.reading import choose, rows, text, texts

pytestmark = pytest.mark.xdist_group("report")

OLD, NEW, SHELF = "<i>old</i>", "l'été {{ 7 * 7 }}", "007"
QUERY = "</script> 靴 \\ 'boots'"
TITLE, ODD_ID = "A <hit>", "x;|%3B"
COLUMNS = {
    "query_date": "date",
    "ranker": "text",
    "query_id": "bigint",
    "words": "text",
    "shelf": "text",
    "rank": "integer",
    "doc_id": "text",
}
LABELS = [(QUERY, "hit", 2), (QUERY, "miss", 0), ("null", "hit", 1)]
# Each list has one hit. On QUERY, the old ranker's reciprocal ranks are 1/4, 1/2 and 1, and the new
# one's is 1. On the query "null" both have 1/4. So the means are 2/4 and 1.25/2.
LISTS = [
    (1, OLD, 1, QUERY, SHELF, ["miss", "x", "y", "hit"]),
    (2, OLD, 2**53 + 1, QUERY, SHELF, ["miss", "hit", ODD_ID]),
    (3, OLD, 3, QUERY, SHELF, ["hit"]),
    (2, NEW, 3, QUERY, SHELF, ["hit", "hit"]),
    (3, OLD, 4, "null", None, ["a", "b", "c", "hit"]),
    (3, NEW, 4, "null", None, ["a", "b", "c", "hit"]),
]
SETTINGS = {
    "results": braces(source("results")),
    "judgments": braces(source("judgments")),
    "columns": {"ranker": "ranker", "query_key": "words"},
    "judgment_columns": {
        "query_key": "words",
        "doc_title": f"case when grade > 0 then '{TITLE}' end",
    },
    "metrics": ["rr@10", "hit@1"],
    "measures": {"depth": {"sql": "max(rank)", "label": "Depth", "direction": "lower"}},
    "settle_days": 1,
    "segments": ["shelf"],
    "baseline": OLD,
    "resamples": 0,
    "recs__results": braces(source("results")),
    "recs__columns": {"ranker": "ranker", "is_relevant": "doc_id = 'hit'"},
    "recs__metrics": ["hit@2"],
}
CONFIG = {
    "models": {
        "ranking_metrics": {
            "+schema": "quality",
            "ranking_metrics__summary": {"+alias": "means"},
            "ranking_metrics__daily": {"+alias": "by_day"},
        }
    }
}
MODELS = {
    # A surface whose name is computed cannot be found, and must not be taken for the first.
    "unnamed_scores": "{% set name = 'recs' %}{{ ranking_metrics.query_daily_model(name) }}",
    "carousel_scores": call("query_daily_model", surface="recs"),
    "carousel_means": call("summary_model", ref("carousel_scores"), surface="recs"),
}


def load(project):
    results = [
        (date(2024, 1, day), *search, rank, doc_id)
        for day, *search, documents in LISTS
        for rank, doc_id in enumerate(documents, 1)
    ]
    project.load("results", COLUMNS, results)
    project.load("judgments", {"words": "text", "doc_id": "text", "grade": "integer"}, LABELS)


@pytest.fixture(scope="module")
def built(engine, tmp_path_factory):
    vars = {f"ranking_metrics__{name}": value for name, value in SETTINGS.items()}
    folder = tmp_path_factory.mktemp("a project")
    project = Project(engine, folder, vars=vars, models=MODELS, config=CONFIG)
    load(project)
    unbuilt = ["unnamed_scores", "ranking_metrics__diagnostics", "ranking_metrics__label_queue"]
    project.dbt("run", "--exclude", *unbuilt).check()
    yield project
    engine.drop_schema(f"{project.schema}_quality")
    project.close()


@pytest.fixture
def write(built, tmp_path):
    def write(surface=None, with_queries=True):
        file = tmp_path / "new folder/report.html"
        write_report(built.path, built.path, None, surface, file, with_queries)
        return file

    return write


def test_the_page_shows_the_tables_and_reading_writes_nothing(built, write, open_file, monkeypatch):
    def files():
        database = [built.engine.path] if built.engine.name == "duckdb" else []
        found = [*built.path.glob("*"), *built.path.glob("target/run_results.json"), *database]
        return {file: file.read_bytes() for file in found if file.is_file()}

    built.engine.release()
    before = files()
    with monkeypatch.context() as patch:
        patch.setenv("PGOPTIONS", "-c default_transaction_read_only=on")
        page = open_file(write())
    assert files() == before

    assert text(page, ".headline") == f"{NEW} shows no clear difference from {OLD} on MRR@10."
    assert "1 Jan to 3 Jan 2024" in text(page, ".scope")
    assert "Not built yet, and so missing here: findings." in text(page, "#answer")
    (compared,), means = rows(page, "compared"), rows(page, "means")
    # Both ran QUERY on the second day only: (1 + 1/4) / 2 and (1/2 + 1/4) / 2.
    assert compared.startswith(f"{NEW} No clear difference 0.625 0.375 +0.250")
    assert means[0].startswith(f"{NEW} 0.625")
    assert means[1].startswith(f"{OLD} 0.500")
    assert "one over the rank of the first relevant" in text(page, "#definitions")

    # QUERY costs the old ranker 3/4 + 1/2 + 0, of the 2 that it loses in all.
    assert rows(page, "queries")[1] == f"{QUERY} {OLD} 3 0.583 62.5%"
    assert "3 Jan 2024 · unsettled" in text(page, "#trend")

    page.locator("#movers").get_by_role("link", name=QUERY).click()
    assert texts(page, ".list") == [
        f"{NEW} 1.000 MRR@10 · 2 Jan 1 of 1 relevant in the top ten"
        f" 1 {TITLE} hit grade 2 2 {TITLE} hit repeat",
        # Of its three lists, the one nearest to its mean in the pair.
        f"{OLD} 0.500 MRR@10 · 2 Jan 1 of 1 relevant in the top ten"
        f" 1 miss grade 0 2 {TITLE} hit grade 2 3 {ODD_ID} unjudged",
    ]
    page.go_back()
    choose(page, metric="Hit rate@1", segment=f"shelf: {SHELF}", ranker=OLD)
    assert text(page, ".headline") == f"{OLD} scores 0.333 on Hit rate@1."
    assert rows(page, "trend")[0].startswith(f"{OLD} 1.000")
    choose(page, metric="Depth")
    assert text(page, ".headline") == f"{OLD} scores 2.667 on Depth."
    assert "Lower is better" in text(page, ".scope")


@pytest.mark.only_on("duckdb")
def test_a_further_surface_is_found_whatever_its_models_are_called(write, open_file):
    page = open_file(write("recs"))
    assert text(page, "h1") == "Ranking quality user_project · recs"
    assert text(page, ".headline") == (
        f"There is no clear winner on Hit rate@2: {OLD} is first, but it cannot be told from {NEW}."
    )


@pytest.mark.only_on("duckdb")
def test_without_queries_the_file_has_no_query_and_no_document(built, write, open_file):
    built.engine.execute(
        f"insert into {built.schema}_quality.ranking_metrics__alerts by name select"
        " date '2024-01-02' as query_date, query_date as window_end, 'rr@10' as metric,"
        " 'all' as segment, 'all' as segment_value, 'quality' as cause, 'boots' as message,"
        " 'query_key' as cause_segment, 'boots' as cause_segment_value"
    )
    file = write(with_queries=False)
    assert "quality" in {row["cause"] for row in report_contents(file)["tables"]["alerts"]}
    assert not re.search('boots|"miss"|"null"', json.dumps(report_contents(file)))
    assert "left out on request" in text(open_file(file), "footer")


@pytest.mark.only_on("duckdb")
def test_limits_keep_the_overall_rows_the_newest_days_and_whole_keys(write, monkeypatch):
    monkeypatch.setitem(MOST_ROWS, "daily", 7)
    monkeypatch.setitem(MOST_ROWS, "summary", 6)
    monkeypatch.setattr("ranking_metrics.report.tables.MOST_LISTS", 2)
    found = report_contents(write())
    assert found["about"]["cut"] == {"lists": 2, "summary": 6}
    assert found["about"]["trend_days"] == {"overall": 1, "segments": 0}
    assert found["about"]["first_day"] == "2024-01-03"
    assert not any(";" in each["packed"] for each in found["trends"]["series"])
    assert {each["segment"] for each in found["trends"]["series"]} == {"all"}
    assert {row["segment"] for row in found["tables"]["summary"]} == {"all"}
    assert [row["key_text"] for row in found["tables"]["lists"]] == [QUERY, QUERY]


@pytest.mark.only_on("duckdb")
def test_scores_outlive_the_raw_rows(built, write, open_file):
    built.engine.execute(f"alter table {built.table('results')} rename to expired")
    try:
        page = open_file(write())
    finally:
        built.engine.execute(f"alter table {built.table('expired')} rename to results")
    assert page.locator(".query a").count() == 0
    assert "the raw results could not be found" in text(page, "#movers")


@pytest.mark.only_on("duckdb")
def test_a_wrong_surface_is_told_the_right_ones(built):
    with pytest.raises(InputError, match=r"surface='rex'.*this project has: recs\."):
        write_report(built.path, built.path, None, "rex", built.path / "report.html")
    assert not (built.path / "report.html").exists()


@pytest.mark.only_on("duckdb")
def test_tables_of_other_metrics_are_refused(built):
    jinja = call("_save_report", "", {"summary": built.table("carousel_means")}, {})
    assert "hold hit@2, and none of the metrics" in built.compile_error(jinja)


@pytest.mark.only_on("duckdb")
def test_a_model_that_is_not_built_is_named(built, write):
    built.engine.execute(f"alter table {built.table('carousel_means')} rename to hidden")
    try:
        with pytest.raises(InputError, match=r'"carousel_means" has not been built in the target'):
            write("recs")
    finally:
        built.engine.execute(f"alter table {built.table('hidden')} rename to carousel_means")


@pytest.mark.only_on("duckdb")
def test_a_project_that_is_not_set_up_is_told_what_to_do(project, make_project, tmp_path):
    assert "Set the var ranking_metrics__results" in project.compile_error(
        call("_surface_models", None)
    )
    bare = make_project()
    (bare.path / "packages.yml").unlink()
    (bare.path / "dbt_packages/ranking_metrics").unlink()
    with pytest.raises(InputError, match="lacks the dbt package ranking_metrics"):
        write_report(bare.path, bare.path, None, None, tmp_path / "report.html")
    with pytest.raises(InputError, match="is a folder"):
        write_report(bare.path, bare.path, None, None, tmp_path)


@pytest.mark.only_on("clickhouse", "trino", "spark")
def test_the_selects_of_queries_and_lists_run_on_the_slow_engines(make_project, tmp_path):
    project = make_project(vars={f"ranking_metrics__{name}": v for name, v in SETTINGS.items()})
    load(project)
    project.dbt("run", "--select", "+ranking_metrics__daily").check()
    # The report only asks whether the tables of queries exist.
    names = ["query_daily", "daily", "queries", "movers"]
    tables = dict.fromkeys(names, project.table("ranking_metrics__query_daily"))
    tables["daily"] = project.table("ranking_metrics__daily")
    (folder := tmp_path / "saved").mkdir()
    project.render(call("_save_report", str(folder), tables, limits()))

    def saved(name):
        found = json.loads((folder / f"{name}.json").read_text())
        return [
            x
            for x in found
            if (x.get("segment", "all"), x.get("metric", "rr@10")) == ("all", "rr@10")
        ]

    assert [(row["key_text"], row["delta"]) for row in saved("movers")] == [(QUERY, 0.5)]
    shares = {(row["ranker"], row["key_text"]): row["lost_share"] for row in saved("queries")}
    assert shares[OLD, QUERY] == pytest.approx(0.625)
    slots = {(row["ranker"], row["list_id"]): row["packed"] for row in saved("slots.1")}
    assert "3||0|x%3B%7C%253B" in slots[OLD, f"2024-01-02{2**53 + 1}"].split(";")
    (trend,) = [row["packed"] for row in saved("daily") if row["ranker"] == OLD]
    assert sorted(day.split("|")[:3] for day in trend.split(";")) == [
        ["0", "1", "250"],
        ["1", "1", "500"],
        ["2", "2", "625"],
    ]
