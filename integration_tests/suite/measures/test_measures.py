"""Own measures and the metrics where lower is better, from the log to the tables and the gates."""

import random
from datetime import date, timedelta
from statistics import fmean

import pytest
import yaml
from scipy import stats

from harness.docs import example
from harness.jinja import braces, call, ref, source
from harness.project import Project
from harness.reference_statistics import assert_same, grouped

pytestmark = [pytest.mark.xdist_group("measures"), pytest.mark.only_on("duckdb", "postgres")]

COLUMNS = {"query_date": "date", "ranker": "text", "query_id": "integer", "words": "text"}
COLUMNS |= {
    "rank": "integer",
    "is_relevant": "boolean",
    "amount": "decimal",
    "latency_ms": "double",
}
SHOWN = yaml.safe_load(example("guides/set-up.md", "ranking_metrics__measures"))["vars"]
VARS = {
    "ranking_metrics__results": braces(source("results")),
    "ranking_metrics__columns": {"ranker": "ranker", "query_key": "words", "unit": "query_id"},
    "ranking_metrics__baseline": "old",
    "ranking_metrics__window_days": 3,
    "ranking_metrics__queries_limit": 3,
    "ranking_metrics__resamples": 0,
    "ranking_metrics__metrics": ["rr@10"],
}
SLOW = {"name": "slow", "baseline": "old", "start": "2026-03-01", "metric": "latency_ms"}


def day(number):
    return date(2026, 2, 28) + timedelta(number)


def generate():
    """The new ranker sells more, is slower, and more often shows nothing."""
    rng, lists = random.Random(1), []
    for number in range(900):
        is_new = number % 2
        is_empty = rng.random() < 0.05 + 0.2 * is_new
        hit = None if is_empty else rng.choice([1, 2, 3, None])
        lists.append(
            {"query_date": day(1 + number // 150), "ranker": ["old", "new"][is_new]}
            | {"query_id": number, "words": rng.choice("aaaabbbccde"), "first_rank": hit}
            | {"rr@10": 1 / hit if hit else 0, "zero_results": int(is_empty)}
            | {"revenue": rng.randint(1, 20 + 60 * is_new) if hit else 0}
            | {"latency_ms": None if number % 7 == 0 else rng.gauss(100 + 10 * is_new, 10)}
        )
    return lists


LISTS = generate()
WINDOW = [each for each in LISTS if each["query_date"] > day(3)]
MEASURES = ["revenue", "latency_ms", "zero_results", "first_rank"]
WORSE, ABOVE, BELOW = "Significantly worse", "above the threshold", "below the threshold"
LATENCY, ON_SCORES = {"metric": "latency_ms"}, {"baseline": "old", "design": "unpaired"}
GATES = {
    "sells": ("no_regression", "comparison", {"metric": "revenue", "strict": True}, None),
    "slower": ("no_regression", "comparison", LATENCY, WORSE),
    "empty": ("no_regression", "comparison", {"metric": "zero_results"}, WORSE),
    "margin": ("no_regression", "comparison", LATENCY | {"margin": 20, "strict": True}, None),
    "narrow": (
        "no_regression",
        "comparison",
        LATENCY | {"margin": 11, "strict": True},
        "Not shown",
    ),
    "scores": ("no_regression", "query_daily", LATENCY | ON_SCORES, WORSE),
    "column": (
        "no_regression",
        "query_daily",
        {"metric": "n_results", "direction": "lower", "strict": True} | ON_SCORES,
        None,
    ),
    "no_direction": (
        "metric_at_least",
        "query_daily",
        {"metric": "n_results", "threshold": 1},
        "direction",
    ),
    "fast": ("metric_at_least", "summary", LATENCY | {"threshold": 120, "strict": True}, None),
    "too_slow": ("metric_at_least", "daily", LATENCY | {"threshold": 105}, ABOVE),
    "too_empty": (
        "metric_at_least",
        "summary",
        {"metric": "zero_results", "threshold": 0.1},
        ABOVE,
    ),
    "too_poor": ("metric_at_least", "summary", {"metric": "revenue", "threshold": 50}, BELOW),
}


def load(project, first, last):
    rows = [
        each | {"rank": rank, "is_relevant": is_hit, "amount": each["revenue"] if is_hit else 0}
        for each in LISTS
        if day(first) <= each["query_date"] <= day(last)
        for rank in ([None] if each["zero_results"] else [1, 2, 3])
        for is_hit in [rank is not None and rank == each["first_rank"]]
    ]
    project.load("results", COLUMNS, rows)


def values(lists, measure):
    return [each[measure] for each in lists if each[measure] is not None]


@pytest.fixture(scope="module")
def built(engine, tmp_path_factory):
    """The measures are added when the first day has expired."""
    project = Project(engine, tmp_path_factory.mktemp("project"), vars=VARS)
    load(project, 1, 5)
    project.dbt("run", "--select", "+ranking_metrics__daily").check()
    project.set_vars(VARS | SHOWN | {"ranking_metrics__experiments": [SLOW]})
    project.write(
        "models/speed_and_revenue.sql", example("guides/set-up.md", "speed_and_revenue.sql")
    )
    for name, (test, table, arguments, _) in GATES.items():
        tested = ref(f"ranking_metrics__{table}")
        project.write(f"tests/gate_{name}.sql", call(f"test_{test}", tested, **arguments))
    load(project, 2, 6)
    project.dbt("run", "--warn-error", "--exclude", "ranking_metrics__experiment_days").check()
    yield project
    project.close()


def test_added_measures_reach_every_day_that_the_source_has(built):
    expected = [
        {"query_id": each["query_id"], "rr_at_10": each["rr@10"]}
        | {name: each[name] if each["query_date"] > day(1) else None for name in MEASURES}
        for each in LISTS
    ]
    assert_same(built.rows("ranking_metrics__query_daily"), expected, ["query_id"])


def test_means_leave_nulls_out(built):
    expected = [
        {"ranker": ranker, "metric": name, "value": fmean(known), "n_queries": len(known)}
        # A measure's interval is longer on the side that it is skewed to.
        | ({"ci_low": t_interval.low} if stats.skew(known) > 0 else {"ci_high": t_interval.high})
        for (ranker,), lists in grouped(WINDOW, ["ranker"]).items()
        for name in ["rr@10", *MEASURES]
        for known in [values(lists, name)]
        for t_interval in [stats.ttest_1samp(known, 0).confidence_interval()]
    ]
    rows = [row for row in built.rows("ranking_metrics__summary") if row["segment"] == "all"]
    assert_same(rows, expected, ["ranker", "metric"])
    assert {row["metric_label"] for row in rows} >= {"Revenue", "latency_ms"}


def test_verdicts_follow_the_direction(built):
    def verdicts(table):
        return {
            row["metric"]: (row["delta"] > 0, row["direction"], row["verdict"])
            for row in built.rows(table)
            if row.get("segment", "all") == "all"
        }.items()

    own = {"revenue": (True, "higher", "better"), "latency_ms": (True, "lower", "worse")}
    assert verdicts("speed_and_revenue") == own.items()
    for table in ["ranking_metrics__comparison", "ranking_metrics__experiments"]:
        assert verdicts(table) >= (own | {"zero_results": (True, "lower", "worse")}).items()
    (deciding,) = [row for row in built.rows("ranking_metrics__experiments") if row["is_deciding"]]
    assert deciding["reason"].startswith("Do not ship: new is worse than old on latency_ms.")


def test_gates_follow_the_direction(built):
    for name, (*_, words) in GATES.items():
        outcome = built.dbt("test", "--select", f"gate_{name}")
        assert outcome.success == (words is None), (name, outcome.text)
        assert (words or "PASS=1") in outcome.text, name


def test_the_worst_queries(built):
    expected = []
    for (ranker,), lists in grouped(WINDOW, ["ranker"]).items():
        lost = {
            key: sum(1 - each["rr@10"] for each in its)
            for (key,), its in grouped(lists, ["words"]).items()
        }
        for place, key in enumerate(sorted(lost, key=lost.get, reverse=True)[:3], 1):
            now = grouped(lists, ["words"])[key,]
            before = [
                each for each in grouped(LISTS, ["ranker", "words"])[ranker, key] if each not in now
            ]
            expected.append(
                {"ranker": ranker, "place": place, "query_key": key, "metric": "rr@10"}
                | {"n_queries": len(now), "value": fmean(values(now, "rr@10"))}
                | {"previous_value": fmean(values(before, "rr@10"))}
                | {"zero_results_share": fmean(values(now, "zero_results"))}
                | {"lost": lost[key], "lost_share": lost[key] / sum(lost.values())}
            )
    assert_same(built.rows("ranking_metrics__queries"), expected, ["ranker", "place"])


def test_a_changed_measure_stops_the_run(built):
    changed = {"ranking_metrics__measures": {"revenue": {"sql": "max(amount)"}}}
    outcome = built.dbt("run", "-s", "ranking_metrics__query_daily", vars=changed, reparse=False)
    assert "measures.revenue was 'total of sum(amount)' and is now 'max(amount)'" in outcome.text
    assert not outcome.success


def test_which_lists_have_a_measure(project):
    """Searches 1 and 2 are valid, though 2 is unjudged. 3 is invalid, and 4 was never run."""
    columns = {"query_id": "integer", "rank": "integer", "doc_id": "text", "amount": "double"}
    rows = [(1, 1, "a", 2), (1, 1, "a", 2), (1, None, "b", 1), (2, None, None, 9), (3, 0, "a", 5)]
    project.load("results", columns, [*rows, (5, 1, "a", float("nan"))])
    project.load("judgments", {"query_id": "integer", "doc_id": "text"}, [(1, "a"), (4, "a")])
    scores = project.select(
        call(
            "query_metrics",
            source("results"),
            ["zero_results"],
            judgments=source("judgments"),
            judgment_columns={"grade": 1},
            population="judgments",
            measures={"Sold": {"sql": "sum(amount)"}},
        )
    )
    found = {row["query_id"]: (row["zero_results"], row["sold"]) for row in scores}
    assert found == {1: (0, 5), 2: (1, 9), 3: (None, None), 4: (1, 0), 5: (0, 0)}


def test_a_total_with_nothing_to_add_up_is_zero(project):
    """Search 1 sold for 50, and search 2 sold nothing."""
    columns = {"query_id": "integer", "rank": "integer", "amount": "double"}
    project.load("results", columns, [(1, 1, 50), (1, 2, None), (2, 1, None)])
    cases = [
        ({"sql": "sum(amount)"}, [50, 0]),
        ({"sql": "SUM(case when ')' <> '' then abs((amount)) end) / 100"}, [0.5, 0]),
        ({"sql": "least(sum(amount), 20)"}, [20, 0]),
        ({"sql": "coalesce(least(20, sum(amount) filter (where rank = 1)), 0)"}, [20, 0]),
        ({"sql": "coalesce(sum(amount), 3)"}, [50, 3]),
        ({"sql": "sum(amount) + sum(rank)"}, [53, 1]),
        ({"sql": "round(cast(sum(amount) as decimal(9, 2)), 1)"}, [50, 0]),
        ({"sql": "max(amount)", "total": True}, [50, 0]),
        ({"sql": "sum(amount)", "total": False}, [50, None]),
        ({"sql": "sum(amount) / count(*)"}, [25, None]),
        ({"sql": "100 / sum(amount)"}, [2, None]),
        ({"sql": "max(amount)"}, [50, None]),
    ]
    measures = {f"m{n}": entry for n, (entry, _) in enumerate(cases)}
    jinja = call("query_metrics", source("results"), [], {"is_relevant": "true"}, measures=measures)
    scores = sorted(project.select(jinja), key=lambda row: row["query_id"])
    assert [(entry, [row[name] for row in scores]) for name, entry in measures.items()] == cases


@pytest.mark.parametrize(
    ("measures", "words"),
    [
        ({"paid": {"sql": "amount"}}, "measure 'paid' is 'amount', but must be an aggregate"),
        ({"paid": {"sql": "abs(amount)"}}, "measure 'paid' is 'abs(amount)', but must be an agg"),
        ({"paid": {"sql": "sum(amount) OVER ()"}}, "measure 'paid' is 'sum(amount) OVER ()'"),
        ({"paid": {"label": "Paid"}}, "sql of the measure 'paid' is None"),
        ({"paid": "sum(amount)"}, "definition of the measure 'paid'"),
        ({"paid": {"sql": "sum(amount)", "direction": "down"}}, "direction of the measure 'paid'"),
        ({"paid": {"sql": "sum(amount)", "lable": "Paid"}}, "measure 'paid': 'lable'"),
        ({"paid": {"sql": "sum(amount)", "total": "maybe"}}, "total of the measure 'paid'"),
        ({"paid in": {"sql": "sum(amount)"}}, "name is 'paid in'"),
        (["amount"], "measures is ['amount'], but must be a mapping"),
        *[
            ({name: {"sql": "sum(amount)"}}, f"name '{name}' is taken")
            for name in ["weight", "ndcg", "MRR", "ap_at_5", "order", "device"]
        ],
    ],
)
def test_a_wrong_measure_is_named(project, measures, words):
    project.load("results", COLUMNS, [])
    jinja = call(
        "query_metrics",
        source("results"),
        columns={"ranker": None, "query_date": None},
        segments={"device": "words"},
        measures=measures,
    )
    assert words in project.compile_error(jinja)


def test_a_list_without_a_unit_is_a_unit_of_its_own(project):
    """540 of 600 searches have no person, and each id comes on two days."""
    columns = {"query_date": "date", "query_id": "integer", "person": "integer"}
    rows = [(day(1 + n % 2), n // 2, n if n < 60 else None) for n in range(600)]
    project.load("results", columns, rows)
    roles = {"query_date": "query_date", "unit": "person", "rank": "1", "is_relevant": "true"}
    scores = project.select(call("query_metrics", source("results"), ["rr"], roles))
    stored = columns | {"unit": "integer", "query_key": "integer", "weight": "double"}
    stored |= {"ranker": "text", "status": "text", "rr": "double"}
    project.load("scores", stored, [row | {"person": None} for row in scores])
    (mean,) = project.select(call("summarize", source("scores"), ["rr"], resamples=0))
    assert mean["n_units"] == 600


def test_rows_without_a_query_id_make_one_invalid_list(project):
    columns = dict.fromkeys(["query_id", "rank", "is_relevant", "amount"], "integer")
    project.load("results", columns, [(None, 1, 1, 5)])
    measures = {"paid": {"sql": "sum(amount)"}}
    rows = project.select(call("query_metrics", source("results"), ["rr"], measures=measures))
    assert [(row["status"], row["paid"]) for row in rows] == [("invalid", None)]
