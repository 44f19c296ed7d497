"""The promises of docs/upgrading.md: a project built on a release goes on under this checkout.

The project uses every public macro, model and generic test of the release. Its logs are generated.
They avoid two results that were corrected after ae4d26d: the interval and p-value where all scores
or differences are equal, and an unpaired comparison of scores that have dates.
"""

import os
import random
import re
import shutil
from datetime import date, datetime, timedelta
from statistics import mean

import pytest

from harness import REPO, reference
from harness.jinja import braces, call, ref, source
from harness.releases import PACKAGE, RELEASES, public_macros, public_names, vars_read

DAYS = [date(2025, 3, 1) + timedelta(number) for number in range(9)]
HALF_EXPIRED_DAY, NEXT_DAY = DAYS[4], DAYS[-1]
KEYS = [f"words {number}" for number in range(18)]
DOCUMENTS = [f"doc{number}" for number in range(12)]

SEARCHES = {
    "query_date": "date",
    "loaded_at": "timestamp",
    "ranker": "text",
    "query_id": "text",
    "query_key": "text",
    "weight": "integer",
    "device": "text",
    "rank": "integer",
    "doc_id": "text",
}
JUDGMENTS = {"query_key": "text", "doc_id": "text", "grade": "integer"}
RECOMMENDATIONS = {
    "query_date": "date",
    "ranker": "text",
    "query_id": "integer",
    "score": "double",
    "doc_id": "text",
    "grade": "integer",
}

METRICS = ["ndcg@5", "ap@5", "judged@5"]
OPTIONS = {
    "min_grade": 2,
    "tie_break": "worst",
    "population": "results",
    "repeated_docs": "collapse",
    "if_no_relevant": "exclude",
    "if_unjudged": "zero",
    "max_grade": 3,
    "rbp_persistence": 0.7,
}
SETTINGS = {
    "results": "searches",
    "judgments": braces(source("judgments")),
    "columns": {role: role for role in ["ranker", "query_key", "weight", "loaded_at"]},
    "judgment_columns": {"query_key": "query_key"},
    "metrics": METRICS,
    "segments": ["device"],
    "baseline": "old",
    "resamples": 100,
    "tests_since": DAYS[1],
    "recs__results": braces(source("recommendations")),
    "recs__columns": {role: role for role in ["ranker", "score", "grade"]},
    "recs__metrics": ["ndcg@10"],  # Deeper than the lists, so that there is a finding.
    "recs__baseline": "old",
    "recs__average_over": "query_key",
    "recs__confidence": 0.9,
    "recs__resamples": 0,
    "recs__window_days": 6,
}

# The macros read a table that does not expire, so their rows must not change.
OFFLINE = source("offline")
INPUTS = {
    "columns": {role: role for role in ["ranker", "query_key", "weight"]},
    "judgments": source("judgments"),
    "judgment_columns": {"query_key": "query_key"},
    "segments": {"platform": "upper(device)"},
}
EVERY_FAMILY = [
    *["ap", "ap_capped@3", "ap_hits@3", "rr@5", "precision@3", "recall@3", "f1@3", "hit@3"],
    *["dcg@5", "dcg_exp@5", "ndcg@5", "ndcg_exp@5", "err@5", "judged@5", "rprec", "bpref", "rbp"],
]
STUDY = {"metrics": ["ndcg@5"], "resamples": 100, "confidence": 0.9, "seed": 7}
MODELS = {
    "searches": f"select * from {braces(source('results'))}",
    "scores": call("query_metrics", OFFLINE, EVERY_FAMILY, **INPUTS, **OPTIONS),
    "shown": call("ranked", OFFLINE, k=3, **INPUTS),
    "precisions": call("precision_at_relevant", OFFLINE, k=3, **INPUTS),
    "average_precisions": call("ap_per_query", OFFLINE, k=3, denominator="capped", **INPUTS),
    "means": call(
        "summarize", ref("scores"), group_by=["platform"], average_over="query_key", **STUDY
    ),
    "paired": call("compare", ref("scores"), "old", ["ap", "ndcg@5"]),
    "unpaired": call("compare", ref("scores"), baseline="old", design="unpaired", **STUDY),
    "recs_query_daily": call("query_daily_model", surface="recs"),
} | {
    f"recs_{name}": call(f"{name}_model", ref("recs_query_daily"), surface="recs")
    for name in [
        *["daily", "summary", "comparison", "movers"],
        *["definitions", "diagnostics", "label_queue"],
    ]
}
STORED = [f"{PACKAGE}__query_daily", f"{PACKAGE}__daily", "recs_query_daily", "recs_daily"]

MUST_FAIL = {"config": {"error_if": "= 0", "warn_if": "= 0"}}
TESTS = {
    "recs_query_daily": [
        ("some_list_scored", {}, {}),
        ("no_invalid_lists", {"surface": "recs"}, {}),
        ("no_undated_rows", {"surface": "recs"}, {}),
        ("judgments_match_results", {"surface": "recs"}, {}),
    ],
    "means": [
        ("metric_at_least", {"metric": "ndcg@5", "threshold": 0.1, "strict": True}, {}),
        ("metric_at_least", {"metric": "ndcg@5", "threshold": 0.99}, MUST_FAIL),
    ],
    "paired": [
        ("no_regression", {"metric": "ap", "rankers": ["new"], "max_invalid_lists": 1}, {}),
        ("no_regression", {"metric": "ap", "min_units": 1000, "max_invalid_lists": 1}, MUST_FAIL),
    ],
}
OPERATIONS = {
    "explain": f"{{query_id: '{NEXT_DAY} 0', ranker: new, query_date: {NEXT_DAY}, metric: ap@5}}",
    "forget_days": f"{{start: {DAYS[0]}, end: {DAYS[1]}, models: [recs_query_daily, recs_daily]}}",
}

# Sentences may be reworded, and a later release may find more to report.
SENTENCES = {
    "diagnostics": {"observation", "why_it_matters", "what_to_do"},
    "definitions": {"formula", "relevance", "r_source", "ordering", "average_over", "intervals"},
    "scores": {"problem"},
    "average_precisions": {"problem"},
}
MAY_GAIN_ROWS = {"diagnostics"}
# docs/upgrading.md names this change. The queue must still hold the same pairs.
REORDERED = {"label_queue": {"place", "priority"}}


def generate_logs():
    """Judgments, searches and recommendations. The ranker `new` is the better one."""
    draw = random.Random(1)
    grades = {(key, doc): draw.choice([0, 0, 1, 2, 3]) for key in KEYS for doc in DOCUMENTS}
    judgments = [
        {"query_key": key, "doc_id": doc, "grade": grade}
        for (key, doc), grade in grades.items()
        if draw.random() < 0.7
    ]
    searches, recommendations = [], []
    for day in DAYS:
        for ranker, skill in {"old": 0, "new": 0.2}.items():
            for number, key in enumerate(KEYS + KEYS[:6] + KEYS[:2] * 2):
                scores = {doc: draw.random() + skill * grades[key, doc] for doc in DOCUMENTS}
                shown = sorted(scores, key=scores.get, reverse=True)[:5]
                search = {
                    "query_date": day,
                    "loaded_at": datetime(day.year, day.month, day.day, 1, number),
                    "ranker": ranker,
                    "query_id": f"{day} {number}",
                    "query_key": key,
                    "weight": 1 + number % 3,
                    "device": ["phone", "desktop"][number % 2],
                }
                searches += [search | {"rank": n, "doc_id": doc} for n, doc in enumerate(shown, 1)]
                recommendations += [
                    {"query_date": day, "ranker": ranker, "query_id": number, "doc_id": doc}
                    | {"score": scores[doc], "grade": grades[key, doc] if doc != "doc0" else None}
                    for doc in shown
                ]
    searches[0]["rank"] = 2  # Two documents at one rank: an invalid list is history too.
    return judgments, searches, recommendations


JUDGED, SEARCHED, RECOMMENDED = generate_logs()


def load_logs(project, keeps):
    """Fill the sources with the rows that pass `keeps`."""
    project.load("results", SEARCHES, filter(keeps, SEARCHED))
    project.load("recommendations", RECOMMENDATIONS, filter(keeps, RECOMMENDED))


def is_unexpired(row):
    if row["query_date"] == HALF_EXPIRED_DAY:
        return row["ranker"] == "new"
    return row["query_date"] > HALF_EXPIRED_DAY


@pytest.fixture(params=RELEASES, ids=str)
def release(request):
    if not request.param.is_in_clone():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(
            f"the release {request.param} is not in this copy of the repository. Use a git clone "
            "with its history; `git fetch --unshallow` completes a shallow one."
        )
    return request.param


@pytest.fixture
def user(make_project, release, tmp_path, monkeypatch):
    """The project with the release installed, before its first build."""
    project = make_project(
        vars={f"{PACKAGE}__{name}": value for name, value in SETTINGS.items()},
        models=MODELS,
        sources=["results", "judgments", "recommendations", "offline"],
        config={
            "models": {
                "user_project": {
                    name: {"+materialized": "table"}
                    for name in MODELS
                    if not name.startswith("recs_")
                }
            }
        },
    )
    tested = [
        {
            "name": model,
            "data_tests": [
                {f"{PACKAGE}.{test}": {"name": f"{model}_{n}", "arguments": arguments} | more}
                for n, (test, arguments, more) in enumerate(tests)
            ],
        }
        for model, tests in TESTS.items()
    ]
    project.write("models/tests.yml", {"models": tested})
    project.load("judgments", JUDGMENTS, JUDGED)
    project.load("offline", SEARCHES, [row for row in SEARCHED if row["query_date"] <= DAYS[1]])

    installed(project).unlink()
    project.write(
        "packages.yml", {"packages": [{"git": REPO.as_uri(), "revision": release.commit}]}
    )
    monkeypatch.chdir(tmp_path)  # `dbt deps` changes directory; this puts it back afterwards.
    project.dbt("deps").check()
    return project


def installed(project):
    return project.path / "dbt_packages" / PACKAGE


def switch_to_checkout(project):
    shutil.rmtree(installed(project))
    installed(project).symlink_to(REPO)
    (project.path / "package-lock.yml").unlink()
    project.write("packages.yml", {"packages": [{"local": str(REPO)}]})


def build(project, *flags):
    """Build everything, and return the public names of the installed version."""
    with vars_read(installed(project)) as names:
        project.dbt("build", *flags).check()
    return {f"var {name}" for name in names} | public_names(project.manifest, installed(project))


def unused_macros(project):
    manifest = project.manifest
    written = [*MODELS.values(), *(node.raw_code for node in manifest.nodes.values())]
    used = set(re.findall(rf"{PACKAGE}\.(\w+)\(", "".join(written)))
    return set(public_macros(manifest)) - used - set(OPERATIONS)


def assert_kept(table, before, after):
    """The rows are the same in every public column that they had. Columns may be added."""
    kind = re.sub(rf"^({PACKAGE}__|recs_)", "", table)
    public = [name for name in before[0] if not name.startswith("_")]
    assert after, f"{table} is empty"
    assert [name for name in public if name not in after[0]] == [], f"{table} has lost columns"
    compared = [name for name in public if name not in (SENTENCES | REORDERED).get(kind, ())]
    numbers = [name for name in compared if any(isinstance(row[name], float) for row in before)]

    def by_key(rows):
        keyed = {
            tuple(row[name] for name in compared if name not in numbers): {
                name: row[name] for name in numbers
            }
            for row in rows
        }
        assert len(keyed) == len(rows), f"{table} repeats rows"
        return keyed

    old, new = by_key(before), by_key(after)
    assert old.keys() - new.keys() == set(), f"{table} has lost or changed rows"
    assert kind in MAY_GAIN_ROWS or new.keys() - old.keys() == set(), f"{table} has gained rows"
    for key, values in old.items():
        for name, value in values.items():
            kept = None if value is None else pytest.approx(value, rel=1e-9, abs=1e-12)
            assert new[key][name] == kept, (table, key, name)


def assert_next_day_scored(project, prefix, log, metrics, judgments=None):
    expected = reference.query_metrics(
        [row for row in log if row["query_date"] == NEXT_DAY], metrics, judgments
    )
    lists, daily = (
        [row for row in project.rows(prefix + name) if row["query_date"] == NEXT_DAY]
        for name in ["query_daily", "daily"]
    )
    assert_kept(f"{prefix}query_daily", expected, lists)
    for metric in metrics:
        means = {
            row["ranker"]: row["value"]
            for row in daily
            if (row["metric"], row["segment"]) == (metric, "all")
        }
        column = reference.column_name(metric)
        assert means == pytest.approx(
            {
                ranker: mean(
                    row[column]
                    for row in expected
                    if row["ranker"] == ranker
                    for _ in range(row["weight"])
                )
                for ranker in ["old", "new"]
            }
        )
    return expected


@pytest.mark.only_on("duckdb", "postgres")
def test_a_project_and_its_history_outlive_an_upgrade(user, release):
    load_logs(user, lambda row: row["query_date"] < NEXT_DAY)
    released_names = build(user)
    assert unused_macros(user) == set(), "use these in the project"
    models = [node.name for node in user.manifest.nodes.values() if node.resource_type == "model"]
    before = {name: user.rows(name) for name in models if name != "searches"}
    assert [name for name, rows in before.items() if not rows] == []
    versions = {row["_format_version"] for name in STORED for row in before[name]}
    assert versions == {release.format_version}

    load_logs(user, lambda row: is_unexpired(row) and row["query_date"] < NEXT_DAY)
    switch_to_checkout(user)
    assert released_names - build(user, "--warn-error") == set()
    for name, rows in before.items():
        assert_kept(name, rows, user.rows(name))

    load_logs(user, is_unexpired)
    user.dbt("run", "--select", "searches", *STORED).check()
    for name in STORED:
        earlier = [row for row in user.rows(name) if row["query_date"] < NEXT_DAY]
        assert_kept(name, before[name], earlier)
    searches = assert_next_day_scored(user, f"{PACKAGE}__", SEARCHED, METRICS, JUDGED)
    assert_next_day_scored(user, "recs_", RECOMMENDED, SETTINGS["recs__metrics"])

    outcomes = {
        name: user.dbt("run-operation", f"{PACKAGE}.{name}", "--args", arguments).check()
        for name, arguments in OPERATIONS.items()
    }
    explained = next(row for row in searches if row["ranker"] == "new")
    assert f"ap@5 = {explained['ap_at_5']:.4f}" in outcomes["explain"].text
    for name in ["recs_query_daily", "recs_daily"]:
        assert {row["query_date"] for row in user.rows(name)} == set(DAYS[2:])
