"""sqlfluff, with the rules in .sqlfluff, on the SQL that the macros and models compile to."""

import re
from datetime import date

import pytest
from sqlfluff.core import FluffConfig, Linter

from harness import REPO
from harness.jinja import braces, call, source

pytestmark = pytest.mark.only_on("duckdb")

CTE_NAME = re.compile(r"(\w+) as (?:not )?(?:materialized )?\(\n")
CTE_BODY = re.compile(r"(?<=\(\n)(?:(?:    .*)?\n)+(?=\))")
RESULTS = {
    "query_date": ("date", date(2024, 1, 1)),
    "loaded_at": ("timestamp", date(2024, 1, 1)),
    "ranker": ("text", "old"),
    "query_id": ("integer", 1),
    "words": ("text", "shoes"),
    "device": ("text", "phone"),
    "doc_id": ("text", "a"),
    "rank": ("integer", 1),
    "score": ("double", 0.5),
    "is_relevant": ("boolean", True),
    "grade": ("double", 1),
}
EVENTS = {
    "searches": source("results"),
    "events": source("results"),
    "event_columns": {"action": "ranker", "occurred_at": "loaded_at", "unit": "words"},
    "grades": {"click": 1},
    "keep": ["device"],
}
SEARCHES = {"searched_at": "loaded_at", "unit": "words"}
KEYS = {"query_date": "query_date", "ranker": "ranker"}
CALLS = {
    "one_pass": call("query_metrics", source("results"), ["ap@3", "ndcg@3", "hit@3"], KEYS),
    "every_stage": call(
        "query_metrics",
        source("results"),
        metrics=["ap", "ndcg_exp@5", "err@5", "judged@5", "rprec", "bpref", "rbp", "f1@5"],
        columns=KEYS | {"score": "score", "weight": "2"},
        judgments=source("judgments"),
        tie_break="best",
        repeated_docs="collapse",
        population="judgments",
        measures={"top_score": {"sql": "max(score)"}},
    ),
    "events": call("from_events", **EVENTS, search_columns=SEARCHES | {"doc_ids": "doc_id"}),
    "event_outcomes": call("event_outcomes", **EVENTS, search_columns=SEARCHES | {"rank": "rank"}),
    "catalogue": call(
        "catalogue_metrics",
        source("results"),
        columns=KEYS,
        catalogue=source("judgments"),
        catalogue_columns={"popularity": "grade", "category": "query_id"},
        group_by=["device"],
    ),
    "votes": call("judgments_from_votes", source("judgments"), {"judge": "doc_id"}, prefer=["a"]),
    "agreement": call("judge_agreement", source("judgments"), "a", {"judge": "doc_id"}),
    "sample": call("sample_keys", source("results"), share=0.5, query_key="words"),
    "position_bias": call("position_bias", source("results"), KEYS, k=2),
    "click_rates": call("judgments_from_clicks", source("results"), [1, 0.5], KEYS),
    "corrected": call("corrected", "cheap", "gold", ["rr"]),
    "interleaving": call(
        "interleaving",
        source("results"),
        "old",
        {"query_date": "query_date", "team": "ranker", "grade": "grade"},
    ),
    "steps": call(
        "precision_at_relevant",
        source("results"),
        columns=KEYS | {"doc_id": "doc_id", "grade": "grade"},
    ),
}
REPORTS_LISTS = """{{ ranking_metrics._slot_selects(
    ranking_metrics._prepare(ranking_metrics._model_plan(none))
).slots }}"""
VARS = {
    "results": braces(source("results")),
    "judgments": braces(source("judgments")),
    "columns": {"ranker": "ranker", "query_key": "words", "loaded_at": "loaded_at"},
    "metrics": ["ap@3"],
    "segments": ["device"],
    "baseline": "old",
    "experiments": [{"name": "trial", "baseline": "old", "start": "2024-01-01"}],
}


def load(project):
    types = {name: kind for name, (kind, _) in RESULTS.items()}
    row = {name: value for name, (_, value) in RESULTS.items()}
    project.load("results", types, [row, row | {"ranker": "new"}])
    labels = {"query_id": "text", "doc_id": "text", "grade": "double"}
    project.load("judgments", labels, [("shoes", "a", 1)])


@pytest.fixture(scope="module")
def violations():
    """The linter is slow and the selects share most CTEs, so it reads each clean body once."""
    linter = Linter(config=FluffConfig.from_path(str(REPO), overrides={"templater": "raw"}))
    clean = set()

    def lint(name, sql):
        ctes, bodies = CTE_NAME.findall(sql), set(map(shape, CTE_BODY.findall(sql)))
        sql = CTE_BODY.sub(lambda it: stub(it[0], ctes) if shape(it[0]) in clean else it[0], sql)
        lines = sql.splitlines()
        found = [
            f"{name}: {fault.rule_code()} {fault.desc()} | {lines[fault.line_no - 1]}"
            for fault in linter.lint_string(sql).get_violations()
        ]
        if not found:
            clean.update(bodies)
        return found

    return lint


def shape(body):
    return re.sub(r"\d+", "0", body)


def stub(body, ctes):
    """A short select that reads the same CTEs, so that an unused one is still found."""
    read = dict.fromkeys(name for name in ctes if re.search(rf"(from|join) {name}\b", body))
    return f"    select * from {' cross join '.join(read or ['elsewhere'])}\n"


def test_the_linter_finds_faults(engine, violations):
    assert " PRS " in violations("broken", "select (1\n")[0]
    ctes = "with a as (\n    select 1 as c\n),\n\nb as (\n    select c from a\n)\n\n"
    assert violations("sound", ctes + "select c from b\n") == []
    (unused,) = violations("unused", ctes + "select c from a\n")
    assert ' ST03 Query defines CTE "b"' in unused


@pytest.mark.parametrize("name", CALLS)
def test_macros(project, violations, name):
    load(project)
    found = violations(name, project.render(CALLS[name]))
    assert not found, "\n".join(found)


def test_models_and_their_tests(make_project, violations):
    project = make_project(vars={f"ranking_metrics__{name}": v for name, v in VARS.items()})
    load(project)
    project.dbt("run").check()
    # Compiled after a run, the incremental models have their incremental filters.
    nodes = [each.node for each in project.dbt("compile").check().result]
    assert {"model", "test"} <= {node.resource_type for node in nodes}
    found = [fault for node in nodes for fault in violations(node.name, node.compiled_code)]
    found += violations("report", project.render(REPORTS_LISTS))
    assert not found, "\n".join(found)
