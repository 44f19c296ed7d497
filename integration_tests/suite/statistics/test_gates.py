"""no_regression and metric_at_least, declared in YAML and run by dbt."""

import re
import shlex
from datetime import date

import pytest
import yaml

from harness.docs import example
from harness.jinja import braces, call, ref, source
from harness.project import Project

KEYS = range(40)
# The rank of the one relevant result, key by key. Even keys are asked on phones.
OLD = [1 + key % 3 for key in KEYS]
RANKS = {
    "old": OLD,
    "same": OLD,
    "better": [1] * 40,
    "worse": [rank + 1 for rank in OLD],  # by 0.256, in an interval of about 0.2 to 0.32
    "unclear": [2, *OLD[1:]],  # worse by 0.0125, which is not significant
    "bad_on_phones": [rank + 2 if key % 2 == 0 else 1 for key, rank in enumerate(OLD)],
    "incomplete": OLD[:38],
    "broken": [*OLD, 0, 0],  # two more lists, both invalid
    "one_key": OLD[:1],
    "from_zero": [0, 1, 0, 2],  # scored as 0.75, where the positions mean 0.7083
    "one_stray": [0, 1, 2, 1],
    "clashing": [1, 2, 1, 2],  # the last two lists get a second row, and are invalid
}
TABLE = "{{ config(materialized='table') }}\n"
RR = {"metrics": ["rr@10"], "resamples": 0}
MODELS = {
    "scored": "select * from " + braces(ref("ranking_metrics__query_daily")),
    # The judged document is 1, but all rankers except `better` call it 10.
    "unmatched": TABLE
    + call(
        "query_metrics",
        source("results"),
        ["rr@10", "zero_results"],
        {
            "ranker": "ranker",
            "query_date": None,
            "doc_id": "case when ranker = 'better' then 1 else 10 end",
        },
        source("results"),
        {"query_date": None, "doc_id": "1", "grade": "1"},
    ),
    "live_summary": "select * from " + braces(ref("ranking_metrics__summary")),
    "compared": TABLE + call("compare", ref("scored"), "old", **RR),
    "arms": TABLE + call("compare", ref("scored"), "old", design="unpaired", **RR),
    "by_device": TABLE + call("compare", ref("scored"), "old", group_by=["device"], **RR),
    # Two units have all the lists.
    "few_units": TABLE
    + "with scores as (select ranker, query_date, query_id, query_key, weight, status, rr_at_10, "
    + "mod(query_id, 2) as unit from "
    + braces(ref("scored"))
    + "), verdicts as ("
    + call("compare", "scores", "old", design="unpaired", **RR)
    + ") select * from verdicts",
    "live_daily": "select * from " + braces(ref("ranking_metrics__daily")),
    "chained": TABLE
    + "with scores as ("
    + call("query_metrics", source("results"), ["rr@10"], {"ranker": "ranker", "query_date": None})
    + "), means as ("
    + call("summarize", "scores", **RR)
    + ") select * from means",
    "means": TABLE + call("summarize", ref("scored"), **RR),
}

PASSES = None
NOTHING, WORSE, NOT_SHOWN = "Nothing to check", "Significantly worse", "Not shown to be within"
FROM_ZERO, LENIENT = "Ranks seem to start at 0", {"max_invalid_lists": 99, "max_missing_keys": 99}
MANY_INVALID = "So many lists are invalid that the others may be scored wrongly too. If positions"
UNMATCHED = "none of its results may match a label"
PHONES = {"rankers": "bad_on_phones", "segment": "device"}
# Each gate's model, its arguments, and the words of its failure.
NO_REGRESSION = {
    "equal_or_better": ("compared", {"rankers": ["same", "better"], "strict": True}, PASSES),
    "worse": ("compared", {"rankers": "worse", "metric": "MRR@10"}, WORSE),
    "beyond_margin": ("compared", {"rankers": "worse", "margin": 0.22}, WORSE),
    "within_margin": ("compared", {"rankers": "worse", "margin": 0.28}, PASSES),
    "strict_margin": ("compared", {"rankers": "worse", "margin": 0.28, "strict": True}, NOT_SHOWN),
    "strict_and_wide": ("compared", {"rankers": "worse", "margin": 0.35, "strict": True}, PASSES),
    "unclear": ("compared", {"rankers": "unclear"}, PASSES),
    "strict_unclear": ("compared", {"rankers": "unclear", "strict": True}, NOT_SHOWN),
    "missing_keys": ("compared", {"rankers": "incomplete", "max_missing_keys": 1}, "n_missing=2"),
    "missing_allowed": ("compared", {"rankers": "incomplete", "max_missing_keys": 2}, PASSES),
    "invalid": ("compared", {"rankers": "broken", "max_invalid_lists": 1}, "n_invalid=2"),
    "invalid_allowed": ("compared", {"rankers": "broken", "max_invalid_lists": 2}, PASSES),
    "every_ranker": ("compared", {}, "ranker=incomplete"),
    "enough_units": ("compared", {"rankers": "same", "min_units": 40}, PASSES),
    "too_few_units": ("compared", {"rankers": "same", "min_units": 41}, "too few units"),
    "no_match": ("unmatched", {"baseline": "old", "rankers": "same"}, UNMATCHED),
    "no_match_of_baseline": ("unmatched", {"baseline": "old", "rankers": "better"}, UNMATCHED),
    "one_unit": ("compared", {"rankers": "one_key", "max_missing_keys": 99}, "too few units"),
    "missing_arm": ("compared", {"rankers": ["better", "it's absent"]}, "ranker=it's absent"),
    "not_computed": ("compared", {"rankers": "better", "metric": "rr@1"}, NOTHING),
    "other_baseline": ("compared", {"rankers": "better", "baseline": "same"}, NOTHING),
    "other_design": ("compared", {"rankers": "better", "design": "unpaired"}, NOTHING),
    "empty": ("compared", {"where": "1 = 0"}, NOTHING),
    "unpaired_has_no_allowances": ("arms", {"rankers": ["broken", "incomplete"]}, PASSES),
    "strays_among_few_units": ("few_units", {"rankers": "broken"}, PASSES),
    "zero_among_few_units": ("few_units", {"rankers": "from_zero"}, MANY_INVALID),
    "half_invalid_scores": (
        "scored",
        {"baseline": "one_stray", "design": "unpaired", "rankers": "clashing"},
        "Over a quarter",
    ),
    "unpaired_worse": ("arms", {"rankers": "worse"}, WORSE),
    "group": ("by_device", {"rankers": "bad_on_phones"}, "device=phone"),
    "other_group": ("by_device", PHONES | {"segment_value": "(none)"}, PASSES),
    "table_overall": ("live_comparison", {"rankers": "bad_on_phones"}, PASSES),
    "table_filtered": ("live_comparison", {"where": "ranker = 'bad_on_phones'"}, PASSES),
    "table_segment": ("live_comparison", PHONES, "segment_value=phone"),
    "table_other_value": ("live_comparison", PHONES | {"segment_value": "(none)"}, PASSES),
    "table_unknown_value": ("live_comparison", PHONES | {"segment_value": "phnoe"}, NOTHING),
    "table_unknown_segment": ("live_comparison", PHONES | {"segment": "devcie"}, NOTHING),
    "zero_paired": ("live_comparison", {"rankers": "from_zero"} | LENIENT, MANY_INVALID),
    "zero_unpaired": ("arms", {"rankers": "from_zero"}, MANY_INVALID),
    "zero_baseline": ("scored", {"baseline": "from_zero", "rankers": "old"} | LENIENT, FROM_ZERO),
    "baseline_alone": ("scored", {"baseline": "old", "where": "ranker = 'old'"}, NOTHING),
}
# The baseline's mean is 0.621, in an interval of about 0.53 to 0.71.
AT_LEAST = {
    "above": ("means", {"rankers": "old", "threshold": 0.6}, PASSES),
    "exactly": ("means", {"rankers": "better", "threshold": 1}, PASSES),
    "below": ("means", {"rankers": "old", "threshold": 0.63}, "value=0.6208"),
    "strict_above": ("means", {"rankers": "old", "threshold": 0.5, "strict": True}, PASSES),
    "strict_below": ("means", {"rankers": "old", "threshold": 0.6, "strict": True}, "ci_low is"),
    "no_interval": ("means", {"rankers": "one_key", "threshold": 0, "strict": True}, "Too few"),
    "absent": ("means", {"rankers": "absent", "threshold": 0}, NOTHING),
    "no_rows": ("means", {"threshold": 0, "where": "1 = 0"}, NOTHING),
    "overall": ("live_summary", {"rankers": "bad_on_phones", "threshold": 0.5}, PASSES),
    "segment": ("live_summary", PHONES | {"threshold": 0.5}, "segment_value=phone"),
    "all_invalid": (
        "scored",
        {"threshold": 0, "where": "status = 'invalid' and ranker = 'clashing'"},
        "Over a quarter",
    ),
    "zero_summary": ("live_summary", {"rankers": "from_zero", "threshold": 0.72}, MANY_INVALID),
    "zero_daily": ("live_daily", {"rankers": "from_zero", "threshold": 0.72}, MANY_INVALID),
    "zero_in_another_segment": (
        "live_summary",
        {"rankers": "from_zero", "threshold": 0, "segment": "device", "segment_value": "(none)"},
        MANY_INVALID,
    ),
    "zero_unseen": ("chained", {"rankers": "from_zero", "threshold": 0.72}, MANY_INVALID),
    "zero_scores": ("scored", {"rankers": "from_zero", "threshold": 0.72}, FROM_ZERO),
    "strays_unseen": ("chained", {"rankers": ["one_stray", "broken"], "threshold": 0}, PASSES),
    "one_stray": ("means", {"rankers": "one_stray", "threshold": 0}, PASSES),
    "half_invalid": ("means", {"rankers": "clashing", "threshold": 0}, MANY_INVALID),
    "no_match_at_least": ("unmatched", {"rankers": "old", "threshold": 0}, UNMATCHED),
    "no_labels_needed": (
        "unmatched",
        {"rankers": "old", "metric": "zero_results", "threshold": 0},
        PASSES,
    ),
}
ERRORS = {
    "no_baseline": ("no_regression", "scored", {"baseline": "odl"}, "'odl'"),
    "no_comparison": ("no_regression", "means", {}, "needs a comparison"),
    "no_summary": ("metric_at_least", "compared", {"threshold": 0}, "needs a summary"),
    "no_such_group": ("no_regression", "by_device", {"segment": "devcie"}, "'devcie'"),
}
GATES = {name: ("no_regression", *gate) for name, gate in NO_REGRESSION.items()}
GATES |= {name: ("metric_at_least", *gate) for name, gate in AT_LEAST.items()}
PAGE = "guides/compare-rankers.md"


def write_example(project, path):
    project.write(path, example(PAGE, f" {path}\n"))


def declare(project, gates):
    """Adds the gates to the YAML of their models, beside the one that the manual shows."""
    (shown,) = yaml.safe_load(example(PAGE, "# models/live_comparison.yml"))["models"]
    tests = {shown["name"]: shown["data_tests"]}
    for name, (test, model, arguments, _) in gates.items():
        arguments = {"metric": "rr@10"} | arguments
        config = {"where": arguments.pop("where", None)}
        gate = {"name": f"gate_{name}", "arguments": arguments, "config": config}
        tests.setdefault(model, []).append({f"ranking_metrics.{test}": gate})
    models = [{"name": model, "data_tests": listed} for model, listed in tests.items()]
    project.write("models/gates.yml", {"models": models})


@pytest.fixture(scope="module")
def gated(engine, tmp_path_factory):
    settings = {"results": braces(source("results")), "columns": {"ranker": "ranker"}}
    settings |= {"segments": ["device"], "baseline": "old"} | RR
    project = Project(
        engine,
        tmp_path_factory.mktemp("project"),
        vars={f"ranking_metrics__{name}": value for name, value in settings.items()},
        models=MODELS,
    )
    columns = {"query_date": "date", "ranker": "text", "query_id": "integer", "device": "text"}
    project.load(
        "results",
        columns | {"rank": "integer", "is_relevant": "boolean"},
        [
            (date(2024, 3, 1), ranker, key, None if key % 2 else "phone", rank, True)
            for ranker, ranks in RANKS.items()
            for key, rank in enumerate(ranks)
            for _ in range(2 if ranker == "clashing" and key > 1 else 1)
        ],
    )
    write_example(project, "models/live_comparison.sql")
    write_example(project, "tests/live_floor.sql")
    declare(project, GATES | ERRORS)
    project.dbt("run", "--select", "+package:user_project,resource_type:model").check()
    yield project, project.dbt("test", "--select", "package:user_project")
    project.close()


def printed(outcome, name):
    """What a gate logged between its start and its result."""
    start, end = [n for n, line in enumerate(outcome.logs) if f" {name} " in line][:2]
    return "\n".join(outcome.logs[start + 1 : end])


@pytest.mark.xdist_group("gates")
@pytest.mark.parametrize("name", GATES)
def test_gate(gated, name):
    _, outcome = gated
    words, shown = GATES[name][-1], printed(outcome, f"gate_{name}")
    assert outcome.statuses[f"gate_{name}"] == ("pass" if words is PASSES else "fail"), shown
    assert words in shown if words else "ranking_metrics:" not in shown


@pytest.mark.xdist_group("gates")
def test_a_failure_shows_the_numbers(gated):
    shown = dict(re.findall(r"(\w+)=(\S+)", printed(gated[1], "gate_worse")))
    old, new = ([1 / rank for rank in RANKS[ranker]] for ranker in ["old", "worse"])
    (row,) = [row for row in gated[0].rows("compared") if row["ranker"] == "worse"]
    expected = {"baseline_value": sum(old) / 40, "value": sum(new) / 40, "n_units": 40}
    expected |= {
        "delta": (sum(new) - sum(old)) / 40,
        "ci_low": row["ci_low"],
        "ci_high": row["ci_high"],
    }
    assert {name: float(shown[name]) for name in expected} == pytest.approx(expected, abs=1e-4)
    assert (shown["ranker"], shown["baseline"], shown["metric"]) == ("worse", "old", "rr@10")


@pytest.mark.xdist_group("gates")
@pytest.mark.parametrize("model", ["compared", "few_units"])
def test_a_comparison_counts_the_valid_lists_of_each_side(gated, model):
    counts = {
        row["ranker"]: (row["n_lists"], row["n_baseline_lists"], row["n_invalid"])
        for row in gated[0].rows(model)
    }
    assert (counts["broken"], counts["incomplete"]) == ((40, 40, 2), (38, 40, 0))


@pytest.mark.xdist_group("gates")
def test_the_wrong_model_or_baseline_is_an_error(gated):
    results = {each.node.name: each for each in gated[1].result}
    for name, (*_, words) in ERRORS.items():
        assert results[f"gate_{name}"].status == "error", name
        assert words in results[f"gate_{name}"].message


@pytest.mark.xdist_group("gates")
def test_the_manuals_gates_on_the_tables(gated):
    _, outcome = gated
    assert sorted(re.findall(r"ranker=(\w+)", printed(outcome, "live_floor"))) == [
        "clashing",
        "from_zero",
    ]
    assert outcome.statuses["no_device_is_worse"] == "fail"
    assert "ranker=bad_on_phones baseline=old segment=device segment_value=phone" in printed(
        outcome, "no_device_is_worse"
    )


@pytest.mark.parametrize(
    ("test", "arguments", "words"),
    [
        ("no_regression", {"metric": "ndgc@10"}, "unknown metric 'ndgc@10'"),
        ("no_regression", {"margin": -0.1}, "margin is -0.1"),
        ("no_regression", {"strict": "yes"}, "strict is 'yes'"),
        ("no_regression", {"design": "ab"}, "design is 'ab'"),
        ("no_regression", {"max_missing_keys": 0.1}, "max_missing_keys is 0.1"),
        ("no_regression", {"segment_value": "phone"}, "segment must name"),
        ("metric_at_least", {"metric": "ndgc@10", "threshold": 0}, "unknown metric 'ndgc@10'"),
        ("metric_at_least", {}, "threshold is None"),
    ],
)
def test_wrong_arguments(project, test, arguments, words):
    gate = call(f"test_{test}", "some_cte", **{"metric": "rr@10"} | arguments)
    assert words in project.compile_error(gate)


def test_gating_a_model_push(make_project):
    project = make_project(sources=["eval_results", "eval_judgments"])
    write_example(project, "models/push_scores.sql")
    write_example(project, "models/push_scores.yml")
    project.load(
        "eval_judgments",
        {"query_id": "integer", "doc_id": "integer", "grade": "integer"},
        [(key, document, int(document == 0)) for key in KEYS for document in range(4)],
    )

    def push(candidate):
        rows = [
            (name, key, document, -(rank - 0.5 if document == 0 else document))
            for name, ranks in {"production": OLD, "candidate": RANKS[candidate]}.items()
            for key, rank in enumerate(ranks)
            for document in range(4)
        ]
        columns = {"model_name": "text", "query_id": "integer", "doc_id": "integer"}
        project.load("eval_results", columns | {"score": "double"}, rows)
        command = example(PAGE, "push_model.sh").partition("&&")[0]
        return project.dbt(*shlex.split(command)[1:])

    assert push("better").check().statuses["candidate_is_no_worse"] == "pass"
    refused = push("worse")
    assert not refused.success
    assert refused.statuses["results_are_judged"] == "pass"
    assert example(PAGE, "ranking_metrics: no_regression").strip() in refused.text, refused.text
