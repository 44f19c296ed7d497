"""The promises of every release: a project built on a release goes on under this checkout.

The project uses every public macro, model and generic test of the newest release, which has
kept the promises to those before it. Each of those stores the tables of one surface, which nothing
but this checkout touches again. The logs are generated.
"""

import random
import re
import shutil
from datetime import date, datetime, timedelta
from statistics import mean

import pytest

from harness import REPO, reference
from harness.jinja import braces, call, ref, source
from harness.needs import commit
from harness.project import prefixed
from harness.releases import (
    PACKAGE,
    RELEASES,
    is_announced_as_gone,
    public_macros,
    public_names,
    vars_read,
)

*OLDER, NEWEST = RELEASES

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
SCORING = {
    "results": "searches",
    "judgments": braces(source("judgments")),
    "columns": {role: role for role in ["ranker", "query_key", "weight", "loaded_at"]},
    "judgment_columns": {"query_key": "query_key"},
    "metrics": METRICS,
    "segments": ["device"],
}
SETTINGS = SCORING | {
    "baseline": "old",
    "resamples": 100,
    "change_days": 2,
    "experiments": [{"name": "trial", "baseline": "old", "start": DAYS[0], "end": DAYS[5]}],
    "tests_since": DAYS[1],
    "recs__results": braces(source("recommendations")),
    "recs__columns": {role: role for role in ["ranker", "score", "grade"]},
    "recs__metrics": ["ndcg@10"],
    "recs__baseline": "old",
    "recs__average_over": "query_key",
    "recs__confidence": 0.9,
    "recs__resamples": 0,
    "recs__window_days": 6,
    "shop__results": braces(source("sales")),
    "shop__columns": {"unit": "person", "is_relevant": "true"},
    "shop__metrics": ["rr"],
    "shop__measures": {
        "revenue": {"sql": "sum(amount)"},
        "capped": {"sql": "least(sum(amount), 20)"},
    },
    "shop__resamples": 0,
}
SETTINGS |= {f"of_{old}__{name}": value for old in OLDER for name, value in SCORING.items()}

# What the newest release passed over: a column `ranker`, 540 searches of no known person, and the
# nine searches in ten that sold nothing.
SALES = {"query_date": "date", "ranker": "text", "query_id": "integer", "rank": "integer"}
SALES |= {"person": "integer", "amount": "double"}
SOLD = [
    (DAYS[0], "ab"[n % 2], n, 1, n if n < 60 else None, None if n % 10 else 50) for n in range(600)
]

# The macros read a table that does not expire, so their rows must not change.
OFFLINE = source("offline")
LISTS = {"ranker": "ranker", "query_key": "query_key", "query_date": None}
CLICKS = LISTS | {"is_relevant": "doc_id < 'doc3'"}
VOTES = {"judge": "ranker", "grade": "rank", "query_date": None}
EVENTS = {
    "searches": source("impressions"),
    "search_columns": {
        "query_id": "ranker || query_id",
        "searched_at": "loaded_at",
        "rank": "rank",
    },
    "events": source("events"),
    "grades": {"click": 1},
    "keep": ["ranker", "query_key"],
}
INPUTS = {
    "columns": LISTS | {"weight": "weight"},
    "judgments": source("judgments"),
    "judgment_columns": {"query_key": "query_key"},
    "segments": {"platform": "upper(device)"},
}
EVERY_FAMILY = [
    *["ap", "ap_capped@3", "ap_hits@3", "rr@5", "precision@3", "recall@3", "f1@3", "hit@3"],
    *["dcg@5", "dcg_exp@5", "ndcg@5", "ndcg_exp@5", "err@5", "judged@5", "rprec", "bpref", "rbp"],
]
STUDY = {"metrics": ["ndcg@5"], "resamples": 100, "confidence": 0.9, "seed": 7}


def surface(name, *tables):
    return {f"{name}_query_daily": call("query_daily_model", surface=name)} | {
        f"{name}_{table}": call(f"{table}_model", ref(f"{name}_query_daily"), surface=name)
        for table in tables
    }


SEARCH_LOG = {"searches": f"select * from {braces(source('results'))}"}
CALLS = {
    "scores": call("query_metrics", OFFLINE, EVERY_FAMILY, **INPUTS, **OPTIONS),
    "shown": call("ranked", OFFLINE, k=3, **INPUTS),
    "precisions": call("precision_at_relevant", OFFLINE, k=3, **INPUTS),
    "average_precisions": call("ap_per_query", OFFLINE, k=3, denominator="capped", **INPUTS),
    "means": call(
        "summarize", ref("scores"), group_by=["platform"], average_over="query_key", **STUDY
    ),
    "paired": call("compare", ref("scores"), "old", ["ap", "ndcg@5"]),
    "unpaired": call("compare", ref("scores"), baseline="old", design="unpaired", **STUDY),
    "true_means": call("corrected", ref("scores"), ref("scores"), ["ndcg@5"]),
    "variety": call("catalogue_metrics", OFFLINE, 3, LISTS, source("judgments")),
    "labelled": call("from_events", **EVENTS),
    "outcomes": call("event_outcomes", **EVENTS),
    "votes": call("judgments_from_votes", OFFLINE, VOTES),
    "agreement": call("judge_agreement", OFFLINE, "old", VOTES),
    "sampled": call("sample_keys", source("judgments"), size=5),
    "propensities": call("position_bias", OFFLINE, CLICKS, k=2),
    "click_rates": call("judgments_from_clicks", OFFLINE, [1, 0.5], CLICKS),
    "contests": call(
        "interleaving",
        OFFLINE,
        "old",
        CLICKS | {"team": "case when rank < 3 then 'old' else 'new' end"},
    ),
    "alerts": f"select * from {braces(ref(f'{PACKAGE}__alerts'))}",
    "series": call("alert_series", ref(f"{PACKAGE}__query_daily")),
    "causes": call(
        "explain_change",
        ref(f"{PACKAGE}__query_daily"),
        [str(DAYS[0]), str(DAYS[1])],
        [str(DAYS[2]), str(DAYS[3])],
        ["ap@5"],
    ),
}
MODELS = CALLS | surface("recs", "daily", "comparison") | surface("shop", "daily")
PREFIXES = [f"{PACKAGE}__", *(f"of_{old}_" for old in OLDER), "recs_"]
STORED = [prefix + table for prefix in PREFIXES for table in ["query_daily", "daily"]]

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
    "alerts": [("no_drop", {}, {"config": {"error_if": "< 0", "warn_if": "< 0"}})],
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
    "true_means": {"reason"},
    "experiments": {"reason"},
    "average_precisions": {"problem"},
}
MAY_GAIN_ROWS = {"diagnostics", "series"}
# CHANGELOG.md names each of these corrections.
INTERVAL = {"ci_low", "ci_high", "min_detectable_delta"}
PAIRED_BY_DAY = {"baseline_value", "value", "delta"}
CORRECTED = dict.fromkeys(["paired", "unpaired", "causes", "contests"], INTERVAL) | {
    f"{PACKAGE}__changes": INTERVAL,
    f"{PACKAGE}__experiments": INTERVAL,
    f"{PACKAGE}__experiment_days": INTERVAL,
    f"{PACKAGE}__comparison": INTERVAL | PAIRED_BY_DAY | {"p_value", "p_adjusted", "verdict"},
    f"{PACKAGE}__movers": PAIRED_BY_DAY | {"contribution", "place"},
}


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


@pytest.fixture
def user(make_project, tmp_path, monkeypatch):
    """The project with its sources and settings, before it has a package or its models."""
    project = make_project(
        vars=prefixed(SETTINGS),
        models=SEARCH_LOG,
        config={"models": {"user_project": {"searches": {"+materialized": "table"}}}},
    )
    offline = [row for row in SEARCHED if row["query_date"] <= DAYS[1]]
    clicked = [row for row in offline if row["doc_id"] < "doc3"]
    project.load("judgments", JUDGMENTS, JUDGED)
    project.load("offline", SEARCHES, offline)
    project.load("impressions", SEARCHES, offline[5:])  # Without the invalid list.
    project.load("sales", SALES, SOLD)
    project.load(
        "events",
        {"query_id": "text", "doc_id": "text", "action": "text", "occurred_at": "timestamp"},
        [
            (row["ranker"] + row["query_id"], row["doc_id"], "click", row["loaded_at"])
            for row in clicked
        ],
    )
    load_logs(project, lambda row: row["query_date"] < NEXT_DAY)
    installed(project).unlink()
    monkeypatch.chdir(tmp_path)  # `dbt deps` changes directory; this puts it back afterwards.
    return project


def install(project, release, models):
    project.write(
        "packages.yml", {"packages": [{"git": REPO.as_uri(), "revision": commit(release.commit)}]}
    )
    project.dbt("deps", "--upgrade").check()
    for name, sql in models.items():
        table = "{{ config(materialized='table') }}" if name in CALLS else ""
        project.write(f"models/{name}.sql", table + sql)


def declare_tests(project):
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
    written = [node.raw_code for node in manifest.nodes.values()]
    used = set(re.findall(rf"{PACKAGE}\.(\w+)\(", "".join(written)))
    return (
        set(public_macros(manifest)) - used - set(OPERATIONS) - {"get_incremental_replace_days_sql"}
    )


def assert_kept(table, before, after):
    """The rows are the same in every public column that they had. Columns may be added."""
    kind = re.sub(f"^({'|'.join(PREFIXES)})", "", table)
    public = [name for name in before[0] if not name.startswith("_")]
    free = SENTENCES.get(kind, set()) | CORRECTED.get(table, set())
    assert after, f"{table} is empty"
    assert [name for name in public if name not in after[0]] == [], f"{table} has lost columns"
    compared = [name for name in public if name not in free]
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


def assert_new_meanings_stop_the_run(project):
    """Returns the settings that go on with the stored meaning, as the messages name them."""
    stored = project.rows("shop_query_daily")
    ignored = project.dbt("run", "--select", "shop_query_daily")
    assert (
        f"add {{ranker: ranker}} to {PACKAGE}__shop__columns. To ignore it, add {{ranker: null}}"
        in ignored.text
    )

    columns = SETTINGS["shop__columns"]
    using = prefixed({"shop__columns": columns | {"ranker": "ranker"}})
    used = project.dbt("run", "--select", "shop_query_daily", vars=using, reparse=False)
    assert "--full-refresh" in used.text
    assert set(re.findall(r"(\S+) was (?:not set|')", used.text)) == {
        "columns.ranker",
        "measures.capped",
    }
    assert not ignored.success and not used.success
    assert project.rows("shop_query_daily") == stored
    return {
        "shop__columns": columns | {"ranker": None},
        "shop__accept_changes": ["measures.capped"],
    }


@pytest.mark.only_on("duckdb", "postgres")
def test_a_project_and_its_history_outlive_an_upgrade(user):
    # What is stored depends on the engine. For the names, and the tables made anew, one serves.
    is_whole = user.engine.name == "duckdb"
    stored = [*STORED, "shop_query_daily", "shop_daily"]
    selection = [] if is_whole else ["--resource-type=model", "--select", "searches", *stored]
    for old in OLDER:
        install(user, old, surface(f"of_{old}", "daily"))
        user.dbt("run", "--select", f"+of_{old}_daily").check()
    install(user, NEWEST, MODELS)
    declare_tests(user)
    released_names = build(user, "--exclude", "of_*", *selection)
    assert unused_macros(user) == set(), "use these in the project"
    models = [node.name for node in user.manifest.nodes.values() if node.resource_type == "model"]
    compared = set(models if is_whole else stored) - {"searches", "shop_daily"}
    before = {name: user.rows(name) for name in sorted(compared)}
    assert [name for name, rows in before.items() if not rows and "alerts" not in name] == []
    for name in STORED:
        release = next((old for old in OLDER if str(old) in name), NEWEST)
        assert {row["_format_version"] for row in before[name]} == {release.format_version}

    load_logs(user, lambda row: is_unexpired(row) and row["query_date"] < NEXT_DAY)
    user.load("sales", SALES, [])
    switch_to_checkout(user)
    user.set_vars(prefixed(SETTINGS | assert_new_meanings_stop_the_run(user)))
    gone = released_names - build(user, "--warn-error", *selection)
    if is_whole:
        assert [name for name in gone if not is_announced_as_gone(name)] == []
    for name, rows in before.items():
        if rows:
            assert_kept(name, rows, user.rows(name))
    (revenue,) = [row for row in user.rows("shop_daily") if row["metric"] == "revenue"]
    assert (revenue["value"], revenue["n_units"]) == (5, 600)

    load_logs(user, is_unexpired)
    user.dbt("run", "--select", "searches", *STORED).check()
    for name in STORED:
        earlier = [row for row in user.rows(name) if row["query_date"] < NEXT_DAY]
        assert_kept(name, before[name], earlier)
    for prefix in PREFIXES[:-1]:
        searches = assert_next_day_scored(user, prefix, SEARCHED, METRICS, JUDGED)
    assert_next_day_scored(user, "recs_", RECOMMENDED, SETTINGS["recs__metrics"])

    outcomes = {
        name: user.dbt("run-operation", f"{PACKAGE}.{name}", "--args", arguments).check()
        for name, arguments in OPERATIONS.items()
    }
    explained = next(row for row in searches if row["ranker"] == "new")
    assert f"ap@5 = {explained['ap_at_5']:.4f}" in outcomes["explain"].text
    for name in ["recs_query_daily", "recs_daily"]:
        assert {row["query_date"] for row in user.rows(name)} == set(DAYS[2:])
