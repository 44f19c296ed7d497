"""One history of scheduled runs, played once on each engine. The tests look at what it left."""

import random
from dataclasses import dataclass
from datetime import date, datetime, time

import pytest

from harness.jinja import braces, call, ref, source
from harness.project import Outcome, Project

DAYS = [date(2024, 1, day) for day in range(1, 8)]
RESULTS = {
    "searched_at": "timestamp",
    "loaded_at": "timestamptz",
    "ranker": "text",
    "query_id": "integer",
    "words": "text",
    "device": "text",
    "new": "boolean",
    "rank": "integer",
    "doc_id": "text",
}
LABELS = {"query_id": "text", "doc_id": "text", "grade": "double"}
WORDS = ["shoes", "shoes", "shoes", "l'été", "l'été", "Hats", "a\\b", "never judged"]
BASELINE = "old's \\"
SETTINGS = {
    "results": braces(source("results")),
    "judgments": braces(source("judgments")),
    "columns": {
        "query_date": "searched_at",
        "loaded_at": "loaded_at",
        "ranker": "ranker",
        "query_key": "words",
    },
    "metrics": ["ap@3", "ndcg@3"],
    "segments": ["device"],
    "baseline": BASELINE,
    "lookback_days": 2,
    "window_days": 4,
    "change_days": 3,
    "resamples": 100,
    "experiments": [
        {"name": "it's", "baseline": BASELINE, "arms": ["new"], "start": DAYS[0], "end": DAYS[2]},
        {"name": "on", "baseline": BASELINE, "arms": ["new"], "start": DAYS[1]}
        | {"split": {BASELINE: 1, "new": 2}, "split_by": "list"},
    ],
    "self_test": True,
}
NEW_COLUMNS = {
    "ranking_metrics__metrics": ["ap@3", "rr"],
    "ranking_metrics__segments": ["new"],
}
GATES = {
    "passing_floor": call("test_metric_at_least", ref("ranking_metrics__summary"), "ap@3", 0.01),
    "passing_gate": call(
        "test_no_regression", ref("ranking_metrics__comparison"), "ap@3", 1, max_missing_keys=9
    ),
}
SELF_TEST = "tag:ranking_metrics_self_test"
DAY_TABLES = ["--select", "ranking_metrics__query_daily", "ranking_metrics__daily"]


def searches(day, loaded_on=None, ids=range(5)):
    """Generated rows. Every stamp has digits beyond the millisecond."""
    for ranker in (BASELINE, "new"):
        for number in ids:
            rng = random.Random(f"{day} {ranker} {number}")
            search = {
                "searched_at": datetime.combine(day, time(rng.choice([0, 23]))),
                "loaded_at": f"{loaded_on or day} 23:30:00.123456+00:00",
                "ranker": ranker,
                "query_id": day.day * 100 + number,
                "words": rng.choice(WORDS),
                "device": rng.choice(["phone", "phone", None]),
                "new": rng.random() < 0.5,
            }
            for rank, doc_id in enumerate(rng.sample("abcde", 3), 1):
                yield search | {"rank": rank, "doc_id": doc_id}


def log_of(days):
    return [row for day in days for row in searches(day)]


def labels():
    rng = random.Random(0)
    keys = dict.fromkeys(WORDS[:-1])
    return [(key, doc_id, rng.choice([0, 1, 2.5])) for key in keys for doc_id in "abcd"]


@dataclass
class Step:
    """A dbt command, the inputs that it saw, and the rows of each model that it may change."""

    outcome: Outcome
    results: list
    judgments: list
    tables: dict


def play(project):
    steps = {}

    def step(name, results, judgments, *command, **options):
        project.load("results", RESULTS, results)
        project.load("judgments", LABELS, judgments)
        outcome = project.dbt(*command, **options).check()
        models = [model for model, status in outcome.statuses.items() if status == "success"]
        models = {*DAY_TABLES[1:], *(model for model in models if "." not in model)}
        steps[name] = Step(outcome, results, judgments, {m: project.rows(m) for m in models})

    step("first build", log_of(DAYS[:-1]), labels(), "run", *DAY_TABLES)
    step("daily run", log_of(DAYS[2:]), labels(), "build", "--exclude", SELF_TEST)

    # On the third day a list arrives late while the rest have expired. A label changes too,
    # and so do the metrics and segments.
    log = [*searches(DAYS[2], loaded_on=date(2024, 1, 12), ids=[7]), *log_of(DAYS[3:])]
    judged = [*labels(), ("Hats", "e", 3)]
    step("new columns", log, judged, "run", *DAY_TABLES, vars=NEW_COLUMNS, reparse=False)
    forget = ["ranking_metrics.forget_days", "--args", "{start: 2024-01-01, end: 2024-01-02}"]
    step("forget days", log, judged, "run-operation", *forget)
    step("empty", log, judged, "run", "--empty", *DAY_TABLES)
    anew = {"vars": {"ranking_metrics__discard_history": True}, "reparse": False}
    step("full refresh", log, judged, "run", "--full-refresh", *DAY_TABLES, **anew)
    return steps


def configured(engine, path, **changes):
    settings = {f"ranking_metrics__{key}": value for key, value in (SETTINGS | changes).items()}
    project = Project(engine, path, vars=settings)
    for gate, sql in GATES.items():
        project.write(f"tests/{gate}.sql", sql)
    return project


@pytest.fixture(scope="session")
def project(engine, tmp_path_factory):
    """Tests of macros share it, to spare a parse."""
    return configured(engine, tmp_path_factory.mktemp("project"))


@pytest.fixture(scope="session")
def on_duckdb(start_once, tmp_path_factory):
    return configured(start_once("duckdb"), tmp_path_factory.mktemp("project"))


@pytest.fixture(scope="session")
def steps(project):
    return play(project)


@pytest.fixture(scope="session")
def self_test(project):
    return project.dbt("build", "--select", SELF_TEST).check()


@pytest.fixture(scope="session")
def outcomes(steps, self_test):
    """Together, these commands send every kind of SQL that the package writes."""
    return [self_test, *(step.outcome for step in steps.values())]


@pytest.fixture(scope="session")
def steps_on_duckdb(on_duckdb):
    return play(on_duckdb)
