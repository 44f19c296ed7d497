"""The experiment models, their findings and their gate, built from a generated click log."""

import random
import re
from datetime import date, timedelta
from functools import cache

import pandas as pd
import pytest
from scipy import stats
from statsmodels.formula.api import ols

from harness import reference_experiments as reference
from harness.jinja import braces, call, ref, source
from harness.project import Project, prefixed
from harness.reference_statistics import assert_same, grouped

# The other engines take seconds to plan each select. The self-test runs the same SQL there.
pytestmark = pytest.mark.only_on("duckdb", "postgres")

METRICS, SEGMENTS = ["rr@10", "hit@1"], ["device", "banner"]
KEYS = ["experiment", "arm", "metric", "segment", "segment_value"]
MODELS = ["ranking_metrics__experiments", "ranking_metrics__experiment_days"]


def day(number):
    return date(2026, 2, 28) + timedelta(number)


# A ramp until the 4th, and an end on the 7th.
SHOWN = {"name": "rerank_v2", "baseline": "control", "start": day(1), "end": day(7)}
SHOWN |= {"arms": ["rerank"], "split": {"control": 50, "rerank": 50}, "split_from": day(4)}
SHOWN |= {"before_days": 0}
OF_RANKERS = {"baseline": "control", "start": day(4), "arms": ["rerank", "weak"]}
OF_BANNERS = {"arm": "banner", "baseline": "it's off", "start": day(3)}
WITH_LISTS = [
    SHOWN,
    OF_RANKERS | {"name": "every arm", "end": day(30), "metric": "hit@1"},
    OF_RANKERS | {"name": "three", "split": {"control": 4, "rerank": 4, "weak": 2}},
    OF_RANKERS | {"name": "guarded", "before_days": 0, "guardrails": {"hit@1": 0.01}},
    OF_RANKERS | {"name": "broken", "split": {"control": 0.7, "rerank": 0.3}, "arms": ["rerank"]},
    OF_BANNERS | {"name": "ended banner", "start": day(1), "end": day(2)},
    OF_BANNERS | {"name": "running banner", "end": day(20), "guardrails": {"hit@1": 0}},
]
WITHOUT_LISTS = [
    {"name": "far ahead", "baseline": "control", "start": date(2999, 4, 4), "arms": ["a", "b"]},
    {"name": "long ago", "baseline": "control", "start": day(-20), "end": day(-10)},
    OF_RANKERS | {"name": "misspelt", "arms": ["rernak"]},
]
SETTINGS = {
    "results": braces(source("results")),
    "columns": {"ranker": "ranker", "unit": "unit"},
    "metrics": METRICS,
    "segments": SEGMENTS,
    "window_days": 4,
    "experiments": WITH_LISTS + WITHOUT_LISTS,
}
COLUMNS = {"query_date": "date", "query_id": "integer", "unit": "integer", "rank": "integer"}
COLUMNS |= {"is_relevant": "boolean"} | dict.fromkeys(["ranker", *SEGMENTS], "text")


def generate():
    """One row for each search, with its click. Scores rise by the day. Users keep their ranker
    once the ramp is over, but the banner is drawn for each search. Day 0 is before any arm."""
    rng, lists = random.Random(3), []
    users = [(user, rng.random(), rng.random()) for user in range(350)]
    for number in [*range(1, 9), 0]:
        banners = ["it's off", "on" if number else None, None]
        for user, draw, ease in rng.choices(users, range(10, 360), k=260):
            share = 0.1 if number < 4 else 0.4
            ranker = "rerank" if draw < share else "weak" if draw > 0.8 else "control"
            ranker = ranker if number else "control"
            chance = 0.2 + 0.2 * ease + 0.02 * number + {"rerank": 0.2, "weak": -0.2}.get(ranker, 0)
            rank = 1 if rng.random() < chance else rng.randint(2, 6)
            lists.append(
                {"query_date": day(number), "query_id": len(lists), "unit": user, "ranker": ranker}
                | {"device": rng.choice(["phone", None]), "rank": rank, "is_relevant": True}
                | {"banner": rng.choice(banners), "query_key": len(lists)}
                | {"weight": 1, "rr_at_10": 1 / rank, "hit_at_1": float(rank == 1)}
            )
    return lists


LISTS = generate()
GATES = {
    "shown": ({"experiment": "rerank_v2", "strict": True}, None),
    "worse_arm": ({"experiment": "every arm"}, "Significantly worse.*ranker=weak.*metric=hit@1"),
    "other_arm": ({"experiment": "every arm", "rankers": "rerank", "metric": "rr@10"}, None),
    "unclear": ({"experiment": "running banner"}, None),
    "unclear_strict": ({"experiment": "running banner", "strict": True}, "Not shown to be"),
    "guardrail_holds": ({"experiment": "guarded", "rankers": "rerank", "strict": True}, None),
    "guardrail_broken": (
        {"experiment": "guarded", "margin": 1},
        "A guardrail is worse.*ranker=weak.*broken_guardrail=hit@1",
    ),
    "guardrail_open": (
        {"experiment": "running banner", "strict": True, "margin": 1},
        "A guardrail is not shown.*open_guardrail=hit@1",
    ),
    "broken": ({"experiment": "broken"}, "Fix the split"),
    "not_begun": ({"experiment": "far ahead"}, "too few units"),
    "unknown": ({"experiment": "rerank_v3"}, "Nothing to check"),
    "unnamed": ({"metric": "rr@10"}, "needs experiment"),
}


@pytest.fixture(scope="module")
def built(engine, tmp_path_factory):
    """The project after a run on six days and another on eight, and what each left."""
    project = Project(engine, tmp_path_factory.mktemp("project"), vars=prefixed(SETTINGS))
    project.write("models/live_experiments.sql", f"select * from {braces(ref(MODELS[0]))}")
    gates = [
        {"ranking_metrics.no_regression": {"name": f"gate_{name}", "arguments": arguments}}
        for name, (arguments, _) in GATES.items()
    ]
    declared = {"models": [{"name": "live_experiments", "data_tests": gates}]}
    project.write("models/live_experiments.yml", declared)
    runs = {}
    for last, more in [(6, []), (8, ["ranking_metrics__diagnostics"])]:
        project.load("results", COLUMNS, [row for row in LISTS if row["query_date"] <= day(last)])
        outcome = project.dbt("run", "--select", "ranking_metrics__query_daily", *MODELS, *more)
        runs[last] = outcome.check(), project.rows(MODELS[0])
    yield project, runs
    project.close()


@cache
def expected(last, segments=tuple(SEGMENTS)):
    return [
        row
        for experiment in WITH_LISTS
        if experiment["start"] <= day(last)
        for row in reference.answers(LISTS, experiment, METRICS, segments, day(last), ["lists"])
    ]


def deciding(built, last=8):
    return {(row["experiment"], row["arm"]): row for row in built[1][last][1] if row["is_deciding"]}


@pytest.mark.parametrize("last", [6, 8])
def test_matches_the_reference(built, last):
    names, wanted = [experiment["name"] for experiment in WITH_LISTS], expected(last)
    assert {row["verdict"] for row in wanted} == {"better", "worse", "inconclusive", "invalid"}
    assert_same([row for row in built[1][last][1] if row["experiment"] in names], wanted, KEYS)


def test_delta_is_the_regression_coefficient_and_srm_p_is_scipys(built):
    frame = pd.DataFrame(LISTS)
    frame = frame[(frame.ranker != "weak") & frame.query_date.between(day(1), day(7))]
    fit = ols("rr_at_10 ~ C(ranker) + C(query_date)", frame).fit()
    row = deciding(built)["rerank_v2", "rerank"]
    assert row["delta"] == pytest.approx(fit.params["C(ranker)[T.rerank]"], abs=1e-9)
    assert row["relative_delta"] == pytest.approx(row["delta"] / row["baseline_value"])
    assert row["n_crossed_units"] == (frame.groupby("unit").ranker.nunique() == 2).sum()
    assert (row["first_day"], row["last_day"]) == (day(1), day(7))
    for wanted in expected(8, segments=()):
        found = deciding(built)[wanted["experiment"], wanted["arm"]]["srm_p"]
        assert found == (wanted["srm_p"] and pytest.approx(wanted["srm_p"], rel=1e-6, abs=0))


def test_each_day_has_the_answer_as_it_stood(built):
    names = ["experiment", "arm", "metric", "delta", "ci_low", "ci_high", "verdict"]
    ends = {experiment["name"]: experiment.get("end", day(8)) for experiment in WITH_LISTS}
    wanted = [
        {name: row[name] for name in names} | {"query_date": day(last)}
        for last in range(1, 9)
        for row in expected(last, segments=())
        if day(last) <= ends[row["experiment"]]
    ]
    found = [row for row in built[0].rows(MODELS[1]) if row["experiment"] in ends]
    found = [row for row in found if row["delta"] is not None]  # No sums during the ramp.
    assert_same(found, wanted, [*names[:3], "query_date"])


def test_reasons_say_what_to_do(built):
    found = {key: (row["state"], row["reason"]) for key, row in deciding(built).items()}
    wanted = {
        ("rerank_v2", "rerank"): ("ended", "Ship: rerank is better than control on MRR@10."),
        ("every arm", "rerank"): ("running", "Ship: rerank is better than control on Hit rate@1."),
        ("every arm", "weak"): ("running", "Do not ship: weak is worse than control"),
        ("three", "rerank"): ("running", "Ship"),
        ("three", "weak"): ("running", "Do not ship"),
        ("guarded", "rerank"): ("running", "Ship"),
        ("guarded", "weak"): ("running", "Do not ship: weak is worse than control on MRR@10."),
        ("broken", "rerank"): ("running", "Fix the split"),
        ("ended banner", "on"): ("ended", "Do not ship for a gain in MRR@10"),
        ("running banner", "on"): ("running", "Wait until 2026-03-20"),
        ("far ahead", "a"): ("planned", "Wait: the experiment starts on 2999-04-04."),
        ("far ahead", "b"): ("planned", "Wait"),
        ("long ago", None): ("ended", "Check the names"),
        ("misspelt", "rernak"): ("running", "Check the names"),
    }
    assert found.keys() == wanted.keys()
    assert {
        key: (state, words[: len(wanted[key][1])]) for key, (state, words) in found.items()
    } == (wanted)
    others = [row for row in built[1][8][1] if row["experiment"] == "three"]
    assert all(row["is_deciding"] != ("does not decide" in row["reason"]) for row in others)


def test_an_experiment_is_worked_out_again_only_if_it_changed(built):
    project, runs = built
    for result in runs[8][0].result:
        if result.node.name in MODELS:
            assert "'running banner'" in result.node.compiled_code
            assert "'ended banner'" not in result.node.compiled_code

    def compiled(**changes):
        ran = project.dbt("run", "--select", MODELS[0], vars=prefixed(changes), reparse=False)
        return ran.check().result[0].node.compiled_code

    assert "rm_experiments" not in compiled()
    assert_same(project.rows(MODELS[0]), runs[8][1], KEYS)
    moved = compiled(experiments=[SHOWN | {"end": day(6)}, *SETTINGS["experiments"][1:]])
    assert ("'rerank_v2'" in moved, "'three'" in moved) == (True, False)
    assert "'long ago'" in compiled(confidence=0.9)
    compiled()


ANSWERS = call("experiments_model", ref("ranking_metrics__query_daily"))


@pytest.mark.only_on("duckdb")
def test_a_split_of_lists(built):
    experiments = [SHOWN | {"split_by": "list"}]
    settings = {"columns": {"ranker": "ranker", "query_key": "device"}, "experiments": experiments}
    rows = built[0].select(ANSWERS, prefixed(settings))
    arms = [row["ranker"] for row in LISTS if day(4) <= row["query_date"] <= day(7)]
    test = stats.chisquare([arms.count("control"), arms.count("rerank")])
    assert rows[0]["srm_p"] == pytest.approx(test.pvalue)


@pytest.mark.only_on("duckdb")
def test_every_column_is_described(built):
    for name in MODELS:
        described = built[0].manifest.nodes[f"model.ranking_metrics.{name}"].columns
        assert list(described) == built[0].engine.columns(built[0].table(name))


def test_findings(built):
    findings = grouped(built[0].rows("ranking_metrics__diagnostics"), ["finding"])

    def about(finding):
        texts = [row["observation"] for row in findings[finding,]]
        return {re.search(r"experiment (.+?)(,| do | has )", text)[1] for text in texts}

    assert about("broken_split") == {"broken"}
    assert about("experiment_without_lists") == {"misspelt", "long ago"}
    # The ramp of rerank_v2 moved users from control too, but before its split_from.
    assert about("many_crossed_units") == {"running banner"}


def test_gates(built):
    outcome = built[0].dbt("build", "--select", "live_experiments")
    for name, (_, words) in GATES.items():
        assert (outcome.statuses[f"gate_{name}"] == "pass") == (words is None), name
        assert words is None or re.search(words, outcome.text), name


def test_invalid_lists_an_arm_outside_the_split_and_days_that_never_came(make_project):
    """Equal rankers, but half of lossy's misses have a second row at their rank."""
    experiment = {"baseline": "control", "start": day(1), "end": day(5)}
    experiments = [
        experiment | {"name": "e", "split": {"control": 1, "lossy": 1}},
        experiment | {"name": "stalled", "start": day(6), "end": day(8)},
    ]
    settings = SETTINGS | {"segments": [], "experiments": experiments}
    project = make_project(vars=prefixed(settings))
    rows = [
        (day(1), n, 1000 * place + n, 1, n % 2 == 0, ranker, None, None)
        for place, ranker in enumerate(["control", "lossy", "unnamed"])
        for n in range(400)
    ]
    project.load("results", COLUMNS, rows + [r for r in rows if r[5] == "lossy" and r[1] % 4 == 1])
    project.dbt("run", "--select", "ranking_metrics__query_daily", *MODELS).check()
    found = {row["arm"]: row for row in project.rows(MODELS[0]) if row["is_deciding"]}
    assert found["lossy"]["delta"] == pytest.approx(200 / 300 - 1 / 2)
    assert (found["lossy"]["verdict"], found["lossy"]["srm_p"]) == ("invalid", pytest.approx(1))
    assert found["lossy"]["reason"].startswith("Fix the logging")
    assert (found["unnamed"]["verdict"], found["unnamed"]["srm_p"]) == ("inconclusive", None)
    assert (
        "check the load" in found["unnamed"]["reason"] and "check the load" in found[None]["reason"]
    )
    assert {row["verdict"] for row in project.rows(MODELS[1]) if row["arm"] == "lossy"} == {
        "invalid"
    }

    project.dbt("run", "--select", MODELS[0], "--empty").check()
    assert project.rows(MODELS[0]) == []


def searches(ranker, days, users, hit_rate):
    """Each user searches once a day, and always hits or always misses."""
    return [
        (day(number), f"{ranker} {user}", ranker, user % 10 < 10 * hit_rate)
        for number in days
        for user in range(users)
    ]


def test_silent_arms_and_a_bot(make_project):
    """Each experiment has a baseline and an arm of its own, for 14 days."""
    whole, early = range(1, 15), range(1, 4)
    bot = [(day(number), "bot", "botted b", False) for number in whole] * 2000
    logs = {
        "silent": (whole, early, 300, []),
        "trickle": (whole, early, 1000, searches("trickle b", range(4, 15), 1, 1)),
        "small": (whole, early, 10, []),
        "no base": ([*early, *range(6, 15)], whole, 50, []),
        "late": (whole, range(8, 15), 50, []),
        "sparse": (whole, [], 200, searches("sparse b", [1, 5, 9], 2, 1)),
        "botted": (whole, whole, 1000, bot),
        "both stop": (early, early, 50, []),
        "both late": (range(8, 14), range(8, 14), 50, []),
        "ramped down": (whole, early, 200, searches("ramped down b", range(4, 15), 4, 1)),
        "split thin": (whole, early, 200, searches("split thin b", range(4, 15), 4, 1)),
        "split late": (whole, range(12, 15), 50, []),
        "split ramp": (whole, range(12, 15), 50, []),
    }
    rows, experiments = [], []
    for name, (base_days, arm_days, users, more) in logs.items():
        rows += searches(f"{name} a", base_days, users, 0.3)
        rows += searches(f"{name} b", arm_days, users, 0.4) + more
        experiments.append(
            {"name": name, "baseline": f"{name} a", "arms": [f"{name} b"]}
            | {"start": day(1), "end": day(14)}
            | ({"split": {f"{name} a": 1, f"{name} b": 1}} if "split" in name else {})
            | ({"split_from": day(12)} if name == "split ramp" else {})
        )
    settings = SETTINGS | {"segments": [], "metrics": ["hit@1"], "experiments": experiments}
    project = make_project(vars=prefixed(settings))
    columns = {"query_date": "date", "unit": "text", "ranker": "text", "is_relevant": "boolean"}
    columns |= {"query_id": "integer", "rank": "integer"}
    project.load("results", columns, [(*row, n, 1) for n, row in enumerate(rows)])
    project.dbt("run", "--select", "ranking_metrics__query_daily", *MODELS).check()
    found = {row["experiment"]: row for row in project.rows(MODELS[0]) if row["is_deciding"]}

    stopped = found.pop("both stop")
    assert stopped["verdict"] == "invalid" and "has lists after 2026-03-03" in stopped["reason"]
    silences = {
        name: re.search(
            r"logging: (.+) has no lists.* from (\S+) to (\S+),", row["reason"]
        ).groups()
        for name, row in found.items()
        if row["verdict"] == "invalid"
    }
    assert silences == {
        **{n: (f"{n} b", "2026-03-04", "2026-03-14") for n in ["silent", "trickle", "small"]},
        "split thin": ("split thin b", "2026-03-04", "2026-03-14"),
        "split late": ("split late b", "2026-03-01", "2026-03-11"),
        "no base": ("no base a", "2026-03-04", "2026-03-05"),
    }
    looks = [row for row in project.rows(MODELS[1]) if row["experiment"] == "silent"]
    assert {row["query_date"] for row in looks if row["verdict"] != "invalid"} == set(
        map(day, early)
    )

    # The bot counts as √n times the geometric mean of the 2,000 users with one search.
    botted, weight = found.pop("botted"), 2001**0.5
    assert botted["delta"] == pytest.approx(400 / (1000 + weight) - 0.3)
    assert (botted["verdict"], botted["capped_unit"], botted["n_capped_units"]) == (
        "better",
        "bot",
        1,
    )
    assert botted["ci_low"] > 0 and "heavier than the rest: 1." in botted["reason"]
    assert {row["n_capped_units"] for row in found.values()} == {0}

    # With no unit, the 110 lists that the small arm lacks could be those of a few users.
    rows = project.select(
        ANSWERS, prefixed({"columns": {"ranker": "ranker"}, "experiments": experiments[:3]})
    )
    assert {row["experiment"] for row in rows if row["verdict"] == "invalid"} == {
        "silent",
        "trickle",
    }


@pytest.mark.only_on("duckdb")
def test_a_wrong_definition_is_named(project):
    plain = {"name": "e", "baseline": "a", "start": "2026-03-01"}
    cases = [
        ([plain, plain], "two experiments named 'e'"),
        ([plain, plain | {"name": "f", "arms": ["b"]}], "'e' would take in the arms of the other"),
        ([plain | {"split_by": "user"}], "split_by of the experiment 'e' is 'user'"),
        (plain, "a list of experiments"),
        ([{"baseline": "a"}], "the name of entry 1"),
        ([plain | {"ends": "2026-03-02"}], "of the experiment 'e': 'ends'"),
        ([plain | {"start": None}], "start of the experiment 'e' is None"),
        ([plain | {"end": "2026-02-28"}], "end of the experiment 'e' is '2026-02-28'"),
        ([plain | {"metric": "ndgc@10"}], "metric of the experiment 'e' is 'ndgc@10'"),
        ([plain | {"metric": "map@10"}], "metric of the experiment 'e' is 'ap@10'"),
        ([plain | {"arm": "devcie"}], "arm of the experiment 'e' is 'devcie'"),
        ([plain | {"baseline": False}], "in quotes"),
        ([plain | {"arms": ["a", "b"]}], "other than the baseline"),
        ([plain | {"split": {"b": 1, "c": 1}}], "a share for the baseline"),
        ([plain | {"split": {"a": 1, "b": 0}}], "the share of 'b' in split"),
        ([plain | {"end": "2026-03-02", "split_from": "2026-03-03"}], "no later than its end"),
    ]
    model = "{{ ranking_metrics._experiments(ranking_metrics._model_plan(none, false)) }}"
    for given, words in cases:
        assert words in project.compile_error(model, prefixed(SETTINGS | {"experiments": given}))
    no_unit = {"columns": {"ranker": "ranker"}, "experiments": [SHOWN]}
    assert "add split_by: list" in project.compile_error(model, prefixed(SETTINGS | no_unit))
