"""dbt ignores a var that nothing reads, so a misspelt setting would change the numbers unseen."""

import re
from datetime import date

import pytest

from harness.jinja import braces, call, source

pytestmark = pytest.mark.only_on("duckdb")

COLUMNS = {"query_date": "date", "query_id": "text", "rank": "integer", "is_relevant": "boolean"}
RESULTS = braces(source("results"))
MEANT = {
    "ranking_metrics__judgements": "ranking_metrics__judgments",
    "ranking_metrics__judgement": "ranking_metrics__judgments",
    "ranking_metrics__judgements_columns": "ranking_metrics__judgment_columns",
    "ranking_metrics__metric": "ranking_metrics__metrics",
    "ranking_metrics__baselines": "ranking_metrics__baseline",
    "ranking_metrics__lookback_day": "ranking_metrics__lookback_days",
    "ranking_metrics_min_grade": "ranking_metrics__min_grade",
    "ranking_metric__segments": "ranking_metrics__segments",
    "ranking_metrics__recs__metric": "ranking_metrics__recs__metrics",
    "ranking_metrics__recs_judgements": "ranking_metrics__recs__judgments",
    "ranking_metrics_recs__tie_break": "ranking_metrics__recs__tie_break",
}


def suggestions(outcome):
    return sorted(re.findall(r"the var (\w+) is ignored\. Did you mean (\w+)\?", outcome.text))


def test_each_slip_is_named_once_in_every_run(make_project):
    right = {
        "ranking_metrics__results": RESULTS,
        "ranking_metrics__recs__results": RESULTS,
        "ranking_metrics__metrics": ["rr"],
    }
    project = make_project(
        # A var that the package does not read is not rendered, so it need not make sense here.
        vars=right | dict.fromkeys(MEANT, "{{ ref('absent') }}"),
        models={"recs_query_daily": call("query_daily_model", surface="recs")},
    )
    project.load("results", COLUMNS, [(date(2025, 3, 1), "first", 1, True)])
    models = ["recs_query_daily", "ranking_metrics__query_daily", "ranking_metrics__daily"]
    for _ in range(2):
        assert suggestions(project.dbt("run", "--select", *models).check()) == sorted(MEANT.items())


def test_a_misspelt_results_is_named_although_no_model_is_on(make_project):
    project = make_project(vars={"ranking_metrics_result": RESULTS})
    expected = [("ranking_metrics_result", "ranking_metrics__results")]
    assert suggestions(project.dbt("parse").check()) == expected
    assert not project.dbt("parse", "--warn-error").success
