"""The statistics as other code uses them: over any measure, with any names, in a small query."""

from datetime import date

import pytest
import sqlglot
from scipy import stats
from sqlglot import exp

from harness.jinja import braces, call, source


def inlined(node, ctes, is_counted):
    """How many nodes under `node` count, if each use of a CTE is replaced by its select."""
    found = 0
    for each in node.walk(prune=lambda part: isinstance(part, exp.With)):
        found += is_counted(each)
        if isinstance(each, exp.Table) and not each.db and each.name in ctes:
            found += inlined(ctes[each.name], ctes, is_counted)
    return found


def size(sql):
    """The selects and the reads of the scores."""
    tree = sqlglot.parse_one(sql, dialect="duckdb")
    ctes = {cte.alias: cte.this for cte in tree.find_all(exp.CTE)}
    return (
        inlined(tree, ctes, lambda node: isinstance(node, exp.Select)),
        inlined(tree, ctes, lambda node: isinstance(node, exp.Table) and node.name == "given"),
    )


@pytest.mark.only_on("duckdb")
def test_the_query_is_small_where_ctes_are_inlined(project):
    assert size(
        "with a as (select * from given), b as (select * from a, a) select * from b, b"
    ) == (
        7,
        4,
    )
    settings = {"group_by": ["region"], "average_over": "query_key"}
    selects, reads = size(project.render(call("summarize", "given", **settings)))
    assert (selects <= 60, reads <= 4) == (True, True), (selects, reads)
    for baseline, design in [("old", "paired"), ("old", "unpaired"), (None, "paired")]:
        selects, reads = size(
            project.render(call("compare", "given", baseline, design=design, **settings))
        )
        assert (selects <= 100, reads <= 4) == (True, True), (selects, reads)


def test_a_verdict_follows_the_direction_of_any_measure(project):
    """Waits in seconds, which have no upper bound, fall. So does a balance that can be negative."""
    old, new = [30, 42, 35, 51, 47, 38], [21, 35, 27, 40, 41, 26]
    project.load(
        "visits",
        {"is_baseline": "integer", "unit": "integer", "wait": "double"},
        [(side, unit, wait) for side in (0, 1) for unit, wait in enumerate([new, old][side])],
    )
    measures = [
        {"column": "wait", "bounds": [0, None], "direction": "lower"},
        {"column": "wait - 100", "bounds": [None, None], "direction": "higher"},
    ]
    rows = project.select(f"""
        {{% set study = ranking_metrics._study({measures}, ['shop'], design='paired') %}}
        {{% set observed %}}
        rm_observed_rows as (
            select 1 as shop, is_baseline, unit, 1 as weight,
                {{{{ ranking_metrics._measure_columns(study) | join(', ') }}}}
            from {braces(source("visits"))}
        )
        {{% endset %}}
        {{{{ ranking_metrics._statement(
            [observed] + ranking_metrics._inference_ctes(study)
            + [ranking_metrics._verdict_ctes(study)],
            'select measure, verdict, wins, ci_low, ci_high from rm_verdicts'
        ) }}}}
    """)
    low, high = stats.ttest_rel(new, old).confidence_interval()
    assert {row.pop("measure"): list(row.values()) for row in rows} == {
        1: pytest.approx(["better", 6, low, high]),
        2: pytest.approx(["worse", 0, low, high]),
    }


def test_a_segment_may_be_called_value(make_project):
    settings = {"results": braces(source("results")), "metrics": ["rr"], "resamples": 0}
    settings |= {"segments": ["value", "segment", "group_1"]}
    project = make_project(vars={f"ranking_metrics__{name}": v for name, v in settings.items()})
    columns = {"query_date": "date", "query_id": "integer", "rank": "integer"}
    columns |= {"is_relevant": "boolean"} | dict.fromkeys(settings["segments"], "text")
    day = date(2024, 3, 1)
    project.load(
        "results", columns, [(day, 1, 1, True, "x", "s", "g"), (day, 2, 1, False, "y", "s", "g")]
    )
    names = [f"ranking_metrics__{name}" for name in ["query_daily", "daily", "summary"]]
    project.dbt("run", "--select", *names).check()
    for name in names[1:]:
        found = {(row["segment"], row["segment_value"]): row["value"] for row in project.rows(name)}
        assert found == {
            ("all", "all"): 0.5,
            ("value", "x"): 1,
            ("value", "y"): 0,
            ("segment", "s"): 0.5,
            ("group_1", "g"): 0.5,
        }
