"""A plan is never changed once a macro has passed it on, and a role is one entry of a catalogue."""

import re
from datetime import date

import pytest
from dbt.clients.jinja import MacroGenerator

from harness import REPO
from harness.jinja import braces, call, source

pytestmark = pytest.mark.only_on("duckdb")

ROW = {"query_date": date(2024, 1, 1), "query_id": "q", "doc_id": "a", "score": 1, "grade": 1}
TYPES = dict.fromkeys(ROW, "text") | {"query_date": "date", "score": "double", "grade": "double"}
SCORING = {
    "columns": {"score": "score", "query_date": "query_date"},
    "judgment_columns": {"query_date": "query_date"},
    "segments": {"device": "'phone'"},
    "population": "judgments",
    "repeated_docs": "collapse",
}


@pytest.fixture
def plans(monkeypatch):
    """Each plan that a macro took or returned, beside its text at that moment."""
    seen, run_macro = {}, MacroGenerator.__call__

    def note(values):
        for value in values:
            if isinstance(value, dict) and "judgment_roles" in value and id(value) not in seen:
                seen[id(value)] = (value, repr(value))

    def watched(macro, *arguments, **keywords):
        note([*arguments, *keywords.values()])
        returned = run_macro(macro, *arguments, **keywords)
        note([returned])
        return returned

    monkeypatch.setattr(MacroGenerator, "__call__", watched)
    return seen.values()


def changed(plans):
    return [(before, plan) for plan, before in plans if repr(plan) != before]


def test_no_macro_changes_a_plan_and_every_key_is_described(make_project, plans):
    inputs = {name: braces(source(name)) for name in ("results", "judgments")}
    settings = SCORING | inputs | {"metrics": ["ap@3"], "baseline": "default", "resamples": 0}
    project = make_project(vars={f"ranking_metrics__{name}": v for name, v in settings.items()})
    for name in inputs:
        project.load(name, TYPES, [ROW])
    project.dbt("run", "-s", "ranking_metrics__query_daily").check()
    project.dbt("compile").check()
    project.render(call("explain", "q"))
    for macro in ("query_metrics", "ranked", "precision_at_relevant", "ap_per_query"):
        project.render(call(macro, source("results"), judgments=source("judgments"), **SCORING))
    assert changed(plans) == []

    comment = (REPO / "macros/scoring/plan.sql").read_text().partition("#}")[0]
    described = ", ".join(re.findall(r"^    ([a-z][a-z_, ]+?)  +\w", comment, re.MULTILINE))
    assert {key for plan, _ in plans for key in plan} == set(described.split(", "))

    project.render("{% do ranking_metrics._model_plan(none).options.update(min_grade=2) %}")
    assert len(changed(plans)) == 1


def test_a_new_role_is_checked_and_carried_with_each_row(project, monkeypatch):
    run_macro = MacroGenerator.__call__

    def with_team(macro, *arguments, **keywords):
        returned = run_macro(macro, *arguments, **keywords)
        team = {"team": {"scope": "row", "type": "name"}}
        return returned | team if macro.get_name() == "_role_definitions" else returned

    def scores(team):
        columns = {"query_date": None, "score": "score", "grade": "grade", "team": team}
        return call("query_metrics", source("results"), columns=columns, repeated_docs="collapse")

    project.load("results", TYPES, [ROW])
    monkeypatch.setattr(MacroGenerator, "__call__", with_team)
    ctes = project.render(scores("7")).rpartition("select * from")[0]
    assert project.engine.query(f"{ctes} select team from rm_collapsed_rows") == [{"team": "7"}]
    assert "needed as team" in project.compile_error(scores("side"))
