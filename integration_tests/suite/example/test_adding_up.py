"""Days added up by MetricFlow, and by the manual's SQL, against means of the raw log."""

import csv
import json
import shlex
import subprocess
import sys
from collections import defaultdict
from datetime import timedelta
from statistics import fmean

import pytest

from harness.docs import example

pytestmark = pytest.mark.xdist_group("demo")

# `mf` itself looks online for a newer release before each command, so this calls the commands.
RUN_MF_COMMANDS = """
import json, sys
from dbt_metricflow.cli.cli_configuration import CLIConfiguration
from dbt_metricflow.cli.main import cli

configuration = CLIConfiguration()
for name, *arguments in json.loads(sys.argv[1]):
    cli.commands[name].main(arguments, obj=configuration, standalone_mode=False)
"""


def week_and_ranker(search):
    return str(search.day - timedelta(search.day.weekday())), search.ranker


def means(searches, metric, key, total=fmean):
    groups = defaultdict(list)
    for search in searches:
        groups[key(search)].append(getattr(search, metric))
    return pytest.approx({group: total(values) for group, values in groups.items()}, abs=1e-9)


@pytest.fixture(scope="module")
def metricflow(demo):
    """What the manual's `mf validate-configs` prints, and the rows of its two queries."""
    lines = example("guides/set-up.md", "mf validate-configs").splitlines()
    validate, weekly, by_device = (shlex.split(line)[1:] for line in lines)
    commands = [validate, [*weekly, "--csv=weekly.csv"], [*by_device, "--csv=by_device.csv"]]
    done = subprocess.run(
        [sys.executable, "-c", RUN_MF_COMMANDS, json.dumps(commands)],
        cwd=demo.project,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return {"output": done.stdout} | {
        name: list(csv.DictReader((demo.project / f"{name}.csv").read_text().splitlines()))
        for name in ("weekly", "by_device")
    }


def test_metricflow_validates_the_metrics_against_the_warehouse(metricflow):
    assert "validated metrics against data warehouse (ERRORS: 0" in metricflow["output"]


@pytest.mark.parametrize(("name", "metric"), [("ndcg_at_10", "ndcg"), ("mrr_at_10", "rr")])
def test_metricflow_by_week(metricflow, searches, name, metric):
    assert {
        (row["metric_time__week"][:10], row["search__ranker"]): float(row[name])
        for row in metricflow["weekly"]
    } == means(searches, metric, week_and_ranker)


def test_metricflow_by_device(metricflow, searches):
    found = {row["search__device"]: float(row["map_at_10"]) for row in metricflow["by_device"]}
    assert found == means(searches, "ap", lambda search: search.device)


def test_the_sql_for_bi_tools(demo, searches):
    rows = demo.query(example("guides/set-up.md", "sum(value_sum)"))
    found = {(str(week), ranker): mean for week, ranker, mean, _ in rows}
    assert found == means(searches, "ndcg", week_and_ranker)
    counted = {(str(week), ranker): n_lists for week, ranker, _, n_lists in rows}
    assert counted == means(searches, "ndcg", week_and_ranker, total=len)
