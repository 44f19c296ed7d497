"""Totals per unit, assignments, guardrails and the planner, and the guide that shows them."""

import json
import random
from datetime import date, datetime, time, timedelta

import pandas as pd
import pytest
import yaml
from scipy import stats
from statsmodels.formula.api import ols

from harness import reference_experiments as reference
from harness.docs import example
from harness.jinja import braces, call, ref, source
from harness.project import Project, prefixed
from harness.reference_statistics import assert_same

# The other engines take seconds to plan each select. The self-test runs the same SQL there.
pytestmark = pytest.mark.only_on("duckdb", "postgres")

GUIDE = "guides/decide-a-test.md"
STORED, TABLE, DAYS = (
    f"ranking_metrics__{n}" for n in ["query_daily", "experiments", "experiment_days"]
)
KEYS = ["arm", "metric", "segment", "segment_value"]
TOTALS = ["lists", "revenue"]


def day(number):
    return date(2026, 2, 28) + timedelta(number)


def generate():
    """Three days before the start and five after it. The new arm spends more, and is 30 ms slower.
    Users search before they are assigned, and some never do."""
    rng, lists, arms = random.Random(1), [], {}
    for unit in range(500):
        arm, since = arms[unit] = rng.choice(["old", "new"]), day(rng.choice([1, 1, 1, 2, 3, 5]))
        wealth, speed, keenness = rng.uniform(5, 15), rng.uniform(80, 160), rng.uniform(0, 0.9)
        for today in map(day, [*range(-2, 6)] * 2):
            is_new = arm == "new" and today >= since
            if rng.random() < keenness / 2:
                lists.append(
                    {"query_date": today, "query_id": len(lists), "query_key": len(lists)}
                    | {
                        "unit": unit,
                        "ranker": arm if today >= day(1) else "old",
                        "device": rng.choice(["phone", "desk"]),
                    }
                    | {"revenue": wealth * rng.random() * (1 + is_new), "weight": 1, "rank": 1}
                    | {"latency": speed + 40 * rng.random() + 30 * is_new, "is_relevant": True}
                )
    return lists, arms


LISTS, ARMS = generate()
COLUMNS = {"query_date": "date", "is_relevant": "boolean", "ranker": "text", "device": "text"}
COLUMNS |= dict.fromkeys(["query_id", "unit", "rank"], "integer")
COLUMNS |= {"revenue": "double", "latency": "double"}
ASSIGNMENTS = {"unit": "integer", "arm": "text", "assigned_at": "timestamp"}
# Each row comes again an hour and a day later.
ASSIGNED = [
    (unit, arm, datetime.combine(since, time(9)) + timedelta(hours=later))
    for unit, (arm, since) in ARMS.items()
    for later in (0, 1, 24)
]
LOGGED = {"name": "e", "baseline": "old", "start": day(1), "end": day(5), "metric": "revenue"}
BY_TABLE = LOGGED | {"assignments": source("assigned"), "split": {"old": 1, "new": 1}}
SETTINGS = {
    "results": braces(source("results")),
    "columns": {"ranker": "ranker", "unit": "unit"},
    "metrics": [],
    "measures": {
        "revenue": {"sql": "sum(revenue)"},
        "latency": {"sql": "max(latency)", "direction": "lower"},
    },
    "segments": ["device"],
    "experiments": [BY_TABLE],
}


@pytest.fixture(scope="module")
def shop(engine, tmp_path_factory):
    project = Project(engine, tmp_path_factory.mktemp("shop"), vars=prefixed(SETTINGS))
    project.load("results", COLUMNS, LISTS)
    project.load("assigned", ASSIGNMENTS, ASSIGNED)
    project.dbt("run", "--select", STORED, TABLE, DAYS).check()
    yield project
    project.close()


def select(shop, *experiments, scores=None, model="experiments_model"):
    return shop.select(call(model, scores or ref(STORED)), prefixed({"experiments": experiments}))


def overall(rows):
    return {(row["experiment"], row["metric"]): row for row in rows if row["segment"] == "all"}


def changed(shop, change):
    """The source `scores`, as a copy of the stored lists after an update of {0}."""
    table = shop.table("scores")
    shop.engine.execute(f"drop table if exists {table}")
    shop.engine.execute(f"create table {table} as select * from {shop.table(STORED)}")
    shop.engine.execute(change.format(table))
    return source("scores")


def test_assignments_match_the_reference_at_every_look(shop):
    lists = reference.assigned(LISTS, ARMS)
    wanted = reference.answers(lists, BY_TABLE, ["latency"], ["device"], day(5), TOTALS)
    assert_same(shop.rows(TABLE), wanted, KEYS)
    looks = [
        {name: row[name] for name in ["metric", "delta", "ci_low", "ci_high", "verdict"]}
        | {"query_date": day(last)}
        for last in range(1, 6)
        for row in reference.answers(lists, BY_TABLE, ["latency"], [], day(last), TOTALS)
    ]
    assert_same(shop.rows(DAYS), looks, ["metric", "query_date"])


def test_a_total_is_statsmodels_regression_of_every_assigned_unit(shop):
    lists = pd.DataFrame(LISTS)
    units = pd.DataFrame(ARMS.values(), columns=["arm", "since"])
    since = lists.unit.map(units.since)
    units["y"] = lists[lists.query_date >= since].groupby("unit").revenue.sum()
    units["past"] = lists[lists.query_date < day(1)].groupby("unit").revenue.sum()
    assert units.y.isna().sum() > 50
    fit = ols("y ~ arm + C(since) + past", units.fillna(0)).fit(cov_type="HC2")
    row = overall(shop.rows(TABLE))["e", "revenue"]
    assert row["delta"] == pytest.approx(-fit.params["arm[T.old]"], abs=1e-9)
    error = (row["ci_high"] - row["delta"]) / stats.t.isf(0.0125, 400)
    assert error == pytest.approx(fit.bse["arm[T.old]"], rel=0.05)
    n_new = (units.arm == "new").sum()
    assert (row["n_units"], row["n_baseline_units"]) == (n_new, 500 - n_new)
    assert (row["seen_share"], row["baseline_planned_share"]) == pytest.approx((n_new / 500, 0.5))


def test_sums_start_after_a_ramp_and_stay_in_the_first_arm(shop):
    """On the 4th, every seventh user of the baseline is moved."""
    moved = "update {0} set ranker = 'new' where mod(unit, 7) = 0 and query_date >= '2026-03-04'"
    lists = [
        row | {"ranker": "new"} if row["unit"] % 7 == 0 and row["query_date"] >= day(4) else row
        for row in LISTS
    ]
    ramped = LOGGED | {"split": {"old": 1, "new": 1}, "split_from": day(2), "before_days": 2}
    rows = select(shop, ramped, scores=changed(shop, moved))
    assert_same(
        rows, reference.answers(lists, ramped, ["latency"], ["device"], day(5), TOTALS), KEYS
    )
    frame = pd.DataFrame(lists)
    crossed = (frame[frame.query_date >= day(2)].groupby("unit").ranker.nunique() == 2).sum()
    assert overall(rows)["e", "lists"]["n_crossed_units"] == crossed > 10


def test_decisions_and_their_reasons(shop):
    """Latency is 30 ms worse, give or take 2. Revenue is better, and searches are alike."""
    running = {"end": day(20)}
    cases = {
        "holds": ({"guardrails": {"latency": 40}}, "ship", "within", "every guardrail holds"),
        "broken": (
            {"guardrails": {"latency": 20}},
            "do_not_ship",
            "beyond",
            "but it is worse on latency",
        ),
        "open": ({"guardrails": {"latency": 30}} | running, "wait", "open", "not yet ruled out"),
        "left open": ({"guardrails": {"latency": 30}}, "do_not_ship", "open", "without ruling out"),
        "early stop": (
            {"metric": "lists", "guardrails": {"latency": 0}} | running,
            "do_not_ship",
            "beyond",
            "Do not ship: new is worse than old on latency by more",
        ),
        "higher": ({"guardrails": {"lists": 2, "revenue": 0}}, "ship", None, "Ship"),
        "worse": ({"metric": "latency"} | running, "do_not_ship", None, "Once you change"),
        "unclear": ({"metric": "lists"} | running, "wait", None, "Wait until 2026-03-20"),
        "no gain": ({"metric": "lists"}, "do_not_ship", None, "without showing a difference"),
        "ramping": ({"split_from": day(9)} | running, "wait", None, "starts on 2026-03-09"),
        "split": (
            {"split": {"old": 3, "new": 1}, "guardrails": {"latency": 40}},
            "fix",
            "open",
            "Fix",
        ),
        "no past": ({"start": day(-2), "split_from": day(1)}, "ship", None, "are not stored"),
        "no match": (
            {"assignment_columns": {"unit": "unit + 1000"}},
            "do_not_ship",
            None,
            "Check the ids",
        ),
    }
    experiments = [BY_TABLE | case[0] | {"name": name} for name, case in cases.items()]
    rows = select(shop, *experiments, BY_TABLE | {"name": "off", "before_days": 0})
    found, decided = overall(rows), {row["experiment"]: row for row in rows if row["decision"]}
    assert all(row["is_deciding"] == (row["decision"] is not None) for row in rows)
    assert all(row["margin"] is None for row in rows if row["segment"] != "all")
    for name, (_, decision, guardrail, words) in cases.items():
        assert (decided[name]["decision"], found[name, "latency"]["guardrail"]) == (
            decision,
            guardrail,
        ), name
        assert words in decided[name]["reason"], name
    assert decided["off"]["reason"] == "Ship: new is better than old on revenue."
    assert {decided[name]["variance_reduction"] for name in ["off", "no past"]} == {None}

    looks = select(shop, *experiments[:4], model="experiment_days_model")
    assert {
        row["experiment"]: row["decision"]
        for row in looks
        if row["decision"] and row["query_date"] == day(5)
    } == {name: cases[name][1] for name in list(cases)[:4]}


def test_searches_that_were_assigned_have_totals_per_list(shop):
    by_list = LOGGED | {"name": "by list", "split_by": "list", "arms": ["new"], "before_days": 0}
    found = overall(select(shop, by_list, LOGGED | {"arms": ["new"]}))
    assert {key: row["per"] for key, row in found.items() if key[1] != "latency"} == {
        ("by list", "revenue"): "list",
        ("e", "revenue"): "unit",
        ("e", "lists"): "unit",
    }
    lists = pd.DataFrame(row for row in LISTS if row["query_date"] >= day(1))
    fit = ols("revenue ~ ranker + C(query_date)", lists).fit()
    assert found["by list", "revenue"]["delta"] == pytest.approx(-fit.params["ranker[T.old]"])


def test_a_huge_order_is_capped_whichever_arm_has_it(shop):
    for arm in ["old", "new"]:
        order = next(r for r in LISTS if r["query_date"] == day(3) and r["ranker"] == arm)
        that_day = pd.DataFrame(r for r in LISTS if r["query_date"] == day(3))
        sums = that_day.groupby("unit").revenue.sum()
        others = sums.drop(order["unit"])
        capped = 20 * (others**2).mean() ** 0.5 - sums[order["unit"]] + order["revenue"]
        lists = [row | {"revenue": capped} if row is order else row for row in LISTS]
        wanted = reference.answers(lists, LOGGED, [], [], day(5), ["revenue"])[0]

        huge = f"update {{0}} set revenue = 1e6 where query_id = {order['query_id']}"
        row = overall(select(shop, LOGGED, scores=changed(shop, huge)))["e", "revenue"]
        assert (row["delta"], row["ci_low"]) == pytest.approx((wanted["delta"], wanted["ci_low"]))
        assert (row["decision"], row["n_capped_units"]) == ("ship", 1)
        assert row["capped_unit"] == str(order["unit"])


def test_a_few_large_amounts_among_many_small_ones_are_not_capped(shop):
    mixed = "update {0} set revenue = case when mod(query_id, 20) = 0 then 50 else 0.02 end"
    assert {row["n_capped_units"] for row in select(shop, LOGGED, scores=changed(shop, mixed))} == {
        0
    }


def test_a_second_arm_is_reported_and_new_assignments_are_seen(shop):
    before = overall(shop.rows(TABLE))["e", "revenue"]
    other = {"old": "new", "new": "old"}
    twice = [(unit, other[arm], at + timedelta(minutes=5)) for unit, arm, at in ASSIGNED[:30:3]]
    try:
        for rows, is_copied in [(ASSIGNED, True), (ASSIGNED + twice, False)]:
            shop.load("assigned", ASSIGNMENTS, rows)
            (ran,) = shop.dbt("run", "--select", TABLE).check().result
            assert ("rm_assignments" not in ran.node.compiled_code) == is_copied
        found = overall(shop.rows(TABLE))
    finally:
        shop.load("assigned", ASSIGNMENTS, ASSIGNED)
        shop.dbt("run", "--select", TABLE).check()
    assert {row["n_crossed_units"] for row in found.values()} == {10}
    assert found["e", "revenue"]["delta"] == pytest.approx(before["delta"])
    assert "assigned to more than one arm: 10." in found["e", "revenue"]["reason"]


def test_days_on_which_an_arm_already_ran_are_no_part_of_the_past(shop):
    """The arm has been 30 ms slower since the 1st. Adjusting for those days would hide that."""
    late = BY_TABLE | {"start": day(4), "guardrails": {"latency": 25}}
    found = overall(select(shop, late))
    assert found["e", "latency"]["delta"] == pytest.approx(30, abs=4)
    assert found["e", "latency"]["variance_reduction"] > 0.3
    assert found["e", "revenue"]["decision"] != "ship"
    assert "An arm already had lists on 2026-03-01" in found["e", "revenue"]["reason"]


def in_new_arm(shop):
    return f"unit in (select unit from {shop.table('assigned')} where arm = 'new')"


def test_a_past_that_an_earlier_test_set_apart_is_not_used(shop):
    earlier = "update {0} set latency = latency + 30, revenue = revenue / 3"
    scores = changed(shop, f"{earlier} where query_date < '{day(1)}' and {in_new_arm(shop)}")
    rows = select(shop, BY_TABLE, BY_TABLE | {"name": "off", "before_days": 0}, scores=scores)
    found = overall(rows)
    for metric in ["latency", "revenue"]:
        assert found["e", metric]["variance_reduction"] is None
        assert found["e", metric]["delta"] == pytest.approx(found["off", metric]["delta"])
    assert found["e", "latency"]["delta"] == pytest.approx(30, abs=8)
    assert found["e", "lists"]["variance_reduction"] > 0


def test_an_arm_that_was_replaced_by_the_start_does_not_count(shop):
    other = {"old": "new", "new": "old"}
    stale = [
        (unit, other[arm], datetime.combine(day(-30), time(9)))
        for unit, (arm, since) in ARMS.items()
        if since == day(1)
    ]
    shop.load("redrawn", ASSIGNMENTS, stale + ASSIGNED)
    redrawn = BY_TABLE | {"assignments": source("redrawn"), "before_days": 0}
    lists = reference.assigned(LISTS, ARMS)
    wanted = reference.answers(lists, redrawn, ["latency"], ["device"], day(5), TOTALS)
    assert_same(select(shop, redrawn), wanted, KEYS)


def test_a_mean_does_not_decide_if_an_arm_lost_the_lists_of_assigned_units(shop):
    scores = changed(shop, f"delete from {{0}} where mod(unit, 2) = 0 and {in_new_arm(shop)}")
    found = overall(
        select(shop, BY_TABLE, BY_TABLE | {"name": "mean", "metric": "latency"}, scores=scores)
    )
    searched = {row["unit"] for row in LISTS if row["query_date"] >= ARMS[row["unit"]][1]}
    arms = [ARMS[unit][0] for unit in searched if unit % 2 or ARMS[unit][0] == "old"]
    row = found["mean", "latency"]
    assert row["srm_p"] == pytest.approx(stats.chisquare([arms.count("old"), arms.count("new")])[1])
    assert row["decision"] == "fix" and "those of them that have lists" in row["reason"]
    # In a total, those units count as 0.
    assert found["e", "revenue"]["srm_p"] == overall(shop.rows(TABLE))["e", "revenue"]["srm_p"]


def test_the_plan_is_per_unit_where_the_user_is_also_the_query(shop):
    plan = call("plan_experiment", ref(STORED), [], ["revenue"], weeks=1)
    wanted = shop.select(plan)
    try:
        shop.engine.execute(f"update {shop.table(STORED)} set query_key = unit")
        assert_same(shop.select(plan), wanted, ["metric", "per"])
    finally:
        shop.engine.execute(f"update {shop.table(STORED)} set query_key = query_id")


def test_the_plan_is_that_of_a_random_split_of_the_newest_weeks(shop):
    plan = call("plan_experiment", ref(STORED), [], ["revenue", "latency"], weeks=[1, 2])
    rows = {(row["metric"], row["weeks"]): row for row in shop.select(plan)}
    assert {row["min_detectable_delta"] for key, row in rows.items() if key[1] == 2} == {None}
    week = pd.DataFrame(row for row in LISTS if row["query_date"] >= day(-1))
    sums, row = week.groupby("unit").revenue.sum(), rows["revenue", 1]
    assert (row["per"], row["n_units"]) == ("unit", pytest.approx(len(sums), abs=3))
    assert row["baseline_value"] == pytest.approx(sums.mean(), rel=0.02)
    assert row["min_detectable_relative"] == row["min_detectable_delta"] / row["baseline_value"]
    assert rows["latency", 1]["per"] == "list"

    # Where no unit is mapped, its column has the query key, and each search is drawn on its own.
    keyed = changed(shop, "update {0} set unit = query_key")
    (row,) = shop.select(call("plan_experiment", keyed, [], ["revenue"], weeks=1, share=0.2))
    error = week.revenue.std() / (len(week) * 0.2 * 0.8) ** 0.5
    assert (row["per"], row["n_units"]) == ("list", len(week))
    wanted = error * (stats.norm.isf(0.0125) + stats.norm.ppf(0.8))
    assert row["min_detectable_delta"] == pytest.approx(wanted, rel=0.1)


@pytest.mark.only_on("duckdb")
def test_bad_input_is_named(shop):
    no_unit = {"columns": {"ranker": "ranker"}}
    named_lists = {"measures": {"lists": {"sql": "count(*)"}, "revenue": {"sql": "sum(revenue)"}}}
    for change, settings, words in [
        ({"guardrails": {"latnecy": 1}}, {}, "a guardrail of the experiment 'e' is 'latnecy'"),
        (
            {"guardrails": {"latency": -1}},
            {},
            "the margin of 'latency' of the experiment 'e' is -1",
        ),
        ({"guardrails": ["latency"]}, {}, "a mapping of each metric to how much worse"),
        ({"before_days": -1}, {}, "before_days of the experiment 'e' is -1"),
        ({"split": None, "split_from": day(2)}, {}, "needs split, the shares"),
        ({"split": None}, no_unit, "Map unit in ranking_metrics__columns"),
        ({"arm": "device"}, {}, "cannot also have arm"),
        ({"assignments": "raw.assigned"}, {}, "a model's name, or a source written as"),
        ({"assignments": None, "assignment_columns": {}}, {}, "needs assignments"),
        ({"assignment_columns": {"user": "unit"}}, {}, "unknown role in assignment_columns"),
        ({"assignment_columns": {"arm": "variant"}}, {}, "has no column 'variant'"),
        ({"assignment_columns": {"assigned_at": "unit"}}, {}, "which is a number"),
        ({"assignment_columns": {"unit": "arm"}}, {}, "whose type is text, but the units"),
        ({}, named_lists, "no measure can have that name"),
    ]:
        vars = prefixed(settings | {"experiments": [BY_TABLE | change]})
        assert words in shop.compile_error(call("experiments_model", ref(STORED)), vars)
    for scores, arguments, words in [
        ("a_cte", {}, "a table or a view"),
        (ref(STORED), {"weeks": [0]}, "an entry of weeks is 0"),
        (ref(STORED), {"share": 50}, "share is 50"),
        (ref(STORED), {"measures": ["margin"]}, "whether the measure 'margin' is a total"),
        (ref(STORED), {"metrics": ["rr@3"]}, "has no column 'rr_at_3'"),
    ]:
        assert words in shop.compile_error(call("plan_experiment", scores, **arguments))


def raw_tables():
    """Four weeks of searches. From March, half of the users buy twice as often."""
    rng, searches, events = random.Random(2), [], []
    for user, number in [(user, number) for user in range(4000) for number in range(-13, 15)]:
        if rng.random() < 0.1:
            at, search = datetime.combine(day(number), time(12)), len(searches)
            searches.append((search, at, user, "tent", json.dumps(["a", "b"]), rng.uniform(50, 90)))
            if rng.random() < (0.4 if number > 0 and user % 2 else 0.2):
                events.append((search, at + timedelta(minutes=1), user, "b", "purchase", 25))
    assigned = [(user, ["control", "rerank"][user % 2], f"{day(1)} 00:00") for user in range(4000)]
    shared = {"search_id": "integer", "created_at": "timestamp", "user_id": "integer"}
    return {
        "searches": (
            shared | {"query_text": "text", "result_ids": "text", "latency_ms": "double"},
            searches,
        ),
        "events": (
            shared | {"product_id": "text", "event_name": "text", "price": "double"},
            events,
        ),
        "assigned_users": (
            {"user_id": "integer", "variant": "text", "created_at": "timestamp"},
            assigned,
        ),
    }


@pytest.mark.only_on("duckdb")
def test_the_guide_leads_from_raw_tables_to_a_decision(make_project):
    settings = yaml.safe_load(example(GUIDE, "ranking_metrics__experiments:"))["vars"]
    project = make_project(vars=settings)
    for name in ["search_results.sql", "experiment_plan.sql", "live_experiments.sql"]:
        project.write(f"models/{name}", example(GUIDE, f"-- models/{name}"))
    project.write("models/live_experiments.yml", example(GUIDE, "# models/live_experiments.yml"))
    tables = raw_tables()
    for name, (columns, rows) in tables.items():
        project.load(name, columns, rows)
    outcome = project.dbt("build").check()

    (row,) = project.select(example(GUIDE, "and is_deciding"))
    assert (row["arm"], row["decision"]) == ("rerank", "ship"), row
    assert row["relative_delta"] == pytest.approx(1, abs=0.3)
    assert outcome.statuses["rerank_v2_does_no_harm"] == "pass"
    plan = {(r["metric"], r["weeks"]): r["baseline_value"] for r in project.rows("experiment_plan")}
    assert plan["revenue", 4] == pytest.approx(
        25 * len(tables["events"][1]) / len({s[2] for s in tables["searches"][1]}), rel=0.03
    )
