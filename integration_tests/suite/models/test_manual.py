"""The set-up and the recipes, run as the manual gives them. The scores are worked out by hand."""

import math
import re
import shlex
from datetime import date, datetime

import pytest
import yaml

from harness import REPO
from harness.docs import example, examples

MONDAY, TUESDAY = date(2024, 3, 4), date(2024, 3, 5)
GUIDE = "guides/set-up.md"
PAGES = [*REPO.glob("*.md"), *REPO.glob("docs/**/*.md")]


def add_model(project, page, name):
    project.write(f"models/{name}.sql", example(page, f"-- models/{name}.sql"))


def set_vars(project, page, holding):
    project.set_vars(yaml.safe_load(example(page, holding))["vars"])


def means(rows, *keys):
    overall = [row for row in rows if row.get("segment", "all") == "all"]
    return {tuple(row[key] for key in keys): row["value"] for row in overall}


@pytest.mark.only_on("duckdb")
@pytest.mark.parametrize("page", [GUIDE, "../README.md"])
def test_one_var_and_one_command(make_project, page):
    project = make_project(models={"search_results": "select * from {{ source('raw', 'log') }}"})
    project.load(
        "log",
        {"query_date": "date", "query_id": "integer", "rank": "integer", "is_relevant": "boolean"},
        [
            (MONDAY, 1, 1, False),
            (MONDAY, 1, 2, True),
            (MONDAY, 1, 3, True),
            (MONDAY, 2, None, None),
        ],
    )
    project.set_vars(yaml.safe_load(examples(page, "yaml")[1])["vars"])
    lines = example(page, "dbt build --select +package").splitlines()
    (command,) = [line for line in lines if line.startswith("dbt build")]
    project.dbt(*shlex.split(command)[1:]).check()
    expected = {("ap@10",): (1 / 2 + 2 / 3) / 2 / 2, ("rr@10",): 1 / 2 / 2}
    found = means(project.rows("ranking_metrics__summary"), "metric")
    assert {key: found[key] for key in expected} == pytest.approx(expected)

    if page == GUIDE:
        add_model(project, page, "search_quality")
        project.dbt("run", "--select", "search_quality").check()
        assert means(project.rows("search_quality"), "metric") == pytest.approx(expected)


def test_a_click_log(make_project, engine, monkeypatch):
    if engine.name == "clickhouse":  # As the page says.
        monkeypatch.setattr(engine, "settings", {"join_use_nulls": 1})
    project = make_project()
    late = datetime(2024, 3, 4, 23, 59)
    project.load(
        "searches",
        {"search_id": "integer", "n_hits": "integer", "searched_at": "timestamp"}
        | dict.fromkeys(["query_text", "variant", "device"], "text"),
        [
            (1, 9, late, "Shoes ", "a", "phone"),
            (2, 9, late, "shoes", "a", "phone"),
            (3, 0, late, "shoes", "a", "phone"),
        ],
    )
    project.load(
        "clicks",
        dict.fromkeys(["search_id", "slot", "product_id"], "integer"),
        [(1, 1, 70), (1, 1, 70), (1, 4, 71)],
    )
    add_model(project, GUIDE, "search_clicks")
    set_vars(project, GUIDE, "results: search_clicks")
    project.dbt("build", "--select", "+ranking_metrics__summary").check()
    rows = project.rows("ranking_metrics__summary")
    assert means(rows, "metric", "n_queries", "n_units", "n_no_results") == pytest.approx(
        {
            ("rr@10", 3, 1, 1): 1 / 2 / 3,
            ("ap@10", 3, 1, 1): (1 / 2 + 2 / 5) / 2 / 3,
            ("hit@10", 3, 1, 1): 1 / 3,
        }
    )


@pytest.mark.only_on("duckdb")
def test_a_recommender(make_project):
    project = make_project()
    ids = {"user_id": "integer", "item_id": "integer"}
    shown = [(1, 10, 0.9), (1, 11, 0.5), (3, 10, 0.7)]
    project.load(
        "recommendations",
        {"made_on": "date", "model_name": "text", **ids, "affinity": "double"},
        [(day, "als", *row) for day in (MONDAY, TUESDAY) for row in shown],
    )
    # On Monday user 2 got nothing. User 3 never has anything held out.
    held_out = [(MONDAY, 1, 11), (MONDAY, 1, 12), (MONDAY, 2, 10), (TUESDAY, 1, 10)]
    project.load("held_out", {"held_out_for": "date", **ids}, held_out)
    set_vars(project, GUIDE, "held_out_for")
    project.dbt("build", "--select", "+ranking_metrics__daily").check()
    second = 1 / math.log2(3)
    assert means(project.rows("ranking_metrics__daily"), "query_date", "metric") == pytest.approx(
        {
            (MONDAY, "ap_capped@10"): 1 / 4 / 2,
            (MONDAY, "recall@10"): 1 / 2 / 2,
            (MONDAY, "ndcg@10"): second / (1 + second) / 2,
        }
        | {(TUESDAY, metric): 1 for metric in ["ap_capped@10", "recall@10", "ndcg@10"]}
    )


def test_rag_retrieval(project):
    ids = {"question_id": "text", "document_id": "text"}
    chunks = [("faq", 0.1), ("faq", 0.2), ("faq", 0.3), ("terms", 0.4), ("blog", 0.5)]
    project.load(
        "retrieved_chunks",
        {"run_id": "text", **ids, "distance": "double"},
        [("v1", "refund", *chunk) for chunk in chunks],
    )
    project.load("relevant_documents", ids, [("refund", "terms"), ("skipped", "faq")])
    rows = project.select(example(GUIDE, "-- models/retrieval_scores.sql"))
    assert {
        row["query_id"]: (row["recall_at_2"], row["rr"], row["judged_at_2"]) for row in rows
    } == {
        "refund": (1, 1 / 2, 1 / 2),
        "skipped": (0, 0, None),
    }


@pytest.mark.only_on("duckdb")
def test_the_settings_table_names_every_var(project):
    names = project.render(
        "{{ ranking_metrics._default_settings() | join(' ') }} "
        "{{ ranking_metrics._default_options() | join(' ') }}"
    )
    page = (REPO / "docs/reference.md").read_text(encoding="utf-8")
    assert [name for name in names.split() if f"`{name}`" not in page] == []


def test_links_lead_somewhere():
    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text(encoding="utf-8")):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            text = target.read_text(encoding="utf-8") if anchor and target.exists() else ""
            headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
            anchors = {re.sub(r"[^\w -]", "", name.lower()).replace(" ", "-") for name in headings}
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.name}: {link}")
    assert len(PAGES) > 5
    assert broken == []
