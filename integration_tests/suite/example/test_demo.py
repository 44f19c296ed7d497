"""The example project, and what `make demo` prints."""

import json
import re
from datetime import date
from statistics import fmean

import duckdb
import pytest
from click.testing import CliRunner

from harness.reports import report_contents
from harness.tables import assert_same_rows
from ranking_metrics.main import main
from ranking_metrics.report.tables import MOST_ROWS

pytestmark = pytest.mark.xdist_group("demo")

PAGE = "target/dashboard.html"
MARKUP = '<b>tent</b> & "tarp"'


def test_the_log_has_what_a_real_one_has(demo):
    assert demo.query(
        "select count(distinct searched_at::date), count(distinct ranker), count(distinct device),"
        " count(distinct locale) from search_results"
    ) == [(60, 3, 3, 3)]
    traffic = [n for (n,) in demo.query("select count(*) from searches group by query_text")]
    assert max(traffic) > 50 * min(traffic)
    statuses = {each for (each,) in demo.query("select status from ranking_metrics__query_daily")}
    assert {"scored", "no_results", "unjudged"} <= statuses
    assert "invalid" not in statuses


def test_the_planted_regression_is_the_only_one_found(demo):
    assert demo.query(
        "select ranker, segment_value, list(metric order by metric)"
        " from ranking_metrics__comparison"
        " where verdict = 'worse' and metric not in ('judged@10', 'latency_ms') group by all"
    ) == [("neural", "mobile", ["ap@10", "ndcg@10", "rr@10"])]
    verdicts = re.findall(r"(?m)^ +([a-z0-9]+) +(\w+) .* (better|worse|invalid) *$", demo.output)
    assert [row for row in verdicts if row[2] == "worse"] == [("neural", "mobile", "worse")]
    assert {("hybrid", "all", "better"), ("neural", "all", "invalid")} <= set(verdicts)


def test_one_winner_ships_a_guardrail_stops_another_and_a_split_is_broken(demo):
    assert demo.query(
        "select experiment, state, verdict, decision from ranking_metrics__experiments"
        " where is_deciding order by experiment"
    ) == [
        ("hybrid_launch", "ended", "better", "do_not_ship"),
        ("neural_launch", "running", "invalid", "fix"),
        ("neural_pilot", "ended", "better", "ship"),
    ]
    assert re.search(r"(?s)hybrid_launch +Do not ship.*Latency.*neural_launch +Fix", demo.output)


def test_the_planted_faults_are_the_only_findings(demo):
    findings = demo.query(
        "select finding, ranker, query_date from ranking_metrics__diagnostics order by finding"
    )
    assert findings == [
        ("broken_split", None, None),
        ("uneven_label_coverage", "hybrid", None),
        ("volume_collapsed", None, date(2025, 10, 15)),
    ]
    for finding, _, _ in findings:
        assert finding in demo.output
    assert "2025-10-15" in demo.output


@pytest.mark.parametrize("ranker", ["bm25", "hybrid", "neural"])
def test_the_headline_is_the_mean_of_the_last_30_days(demo, searches, ranker):
    scores = [each.ndcg for each in searches if each.ranker == ranker and each.day.month == 10]
    mean, count = f"{fmean(scores):.3f}", f"{len(scores):,}"
    row = rf"NDCG@10 +{ranker} +{mean} +([\d.]+) to ([\d.]+) +{count} "
    low, high = re.search(row, demo.output).groups()
    assert float(low) < float(mean) < float(high)


def test_the_output_names_the_page_and_both_say_that_the_log_is_generated(demo):
    assert demo.output.rstrip().endswith(str(demo.project / PAGE))
    assert "log is generated" in demo.output
    page = report_contents(demo.project / PAGE)
    assert "generated search log" in page["about"]["note"]


def test_the_newest_alert_of_each_cause_is_printed(demo):
    assert re.search(r"mix +On 2025-10-25, NDCG@10", demo.output)
    assert re.search(r"quality +On 2025-10-30, NDCG@10 of hybrid fell", demo.output)


def test_a_query_with_markup_stays_text(demo):
    assert MARKUP in demo.output


def test_the_command_builds_the_same_tables_and_page_without_dbt(demo, tmp_path):
    ran = CliRunner().invoke(main, ["demo", f"--output={tmp_path}"], catch_exceptions=False)
    assert "The log is generated" in ran.stdout
    listing = "select table_name from information_schema.tables"
    with duckdb.connect(tmp_path / "example.duckdb") as rendered:
        tables = {name for (name,) in rendered.sql(listing).fetchall()}
        assert tables == {name for (name,) in demo.query(listing)}
        rendered.execute(f"attach '{demo.project}/example.duckdb' as by_dbt (read_only)")
        for name in tables:
            assert_same_rows(rendered.table(name), rendered.table(f"by_dbt.{name}"))
    ours, theirs = map(report_contents, [tmp_path / "report.html", demo.project / PAGE])
    assert ours["trends"]["days"] == theirs["trends"]["days"]
    assert ours["tables"].keys() == theirs["tables"].keys()
    for name, rows in theirs["tables"].items():
        assert (len(ours["tables"][name]), list(ours["tables"][name][0])) == (
            len(rows),
            list(rows[0]),
        )


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    (tmp_path / "dbt_project.yml").write_text("name: mine")
    ran = CliRunner().invoke(main, ["demo", f"--output={tmp_path}"])
    assert (ran.exit_code, "holds other files" in ran.stderr) == (2, True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["name: mine"]


def test_the_exposure_names_the_tables_that_the_report_reads(demo):
    manifest = json.loads((demo.project / "target/manifest.json").read_text())
    (exposure,) = manifest["exposures"].values()
    assert {ref["name"] for ref in exposure["refs"]} == {f"ranking_metrics__{n}" for n in MOST_ROWS}
