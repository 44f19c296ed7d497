"""Each finding is raised with a figure worked out by hand, and healthy logs raise none."""

import re
from datetime import UTC, datetime, timedelta
from math import log2
from statistics import fmean

import pytest
import yaml

from harness import REPO
from harness.docs import example
from harness.jinja import call, source
from suite.diagnosis.conftest import Surfaces

TODAY = datetime.now(UTC).date()
RANKED = {"ranker": "ranker"}


def ago(days):
    return TODAY - timedelta(days)


def lists(ranker, patterns, day=1, key=None, **more):
    """A list for each pattern: x is relevant, - is not, ? has no label, ! is shown at rank 0."""
    return [
        {
            "query_date": ago(day),
            "ranker": ranker,
            "query_id": f"{day}-{n}",
            "words": key(n) if key else f"q{n}",
            "person": f"{ranker}{n}",
            "doc_id": f"d{rank}",
            "rank": {"!": 0, " ": None}.get(mark, rank),
            "score": -rank,
            "is_relevant": None if mark == "?" else mark == "x",
        }
        | more
        for n, pattern in enumerate(patterns)
        for rank, mark in enumerate(pattern or " ", 1)
    ]


def labels(keys, grades=(1, 0, 1, 0), **more):
    return [
        {"query_id": f"q{n}", "doc_id": f"d{rank}", "grade": grade} | more
        for n in keys
        for rank, grade in enumerate(grades, 1)
    ]


def ab_test():
    """Half the searches get no click, two days in seven are quiet, and today has just begun."""
    searches = ["x-x", "-xx", "--x", "---", "---", "---"] * 5 + [""]
    return [
        row
        for day in range(16)
        for arm in ["old", "new"][: 1 if day < 4 else 2]
        for row in lists(
            arm, searches[:2] if day % 7 in (0, 6) else searches, day, lambda n, a=arm: f"{a}{n}"
        )
    ]


def faulty_clicks():
    good = ["x--", "-x-"] * 20
    return [
        *lists("good", good),
        *lists("invalid", good[:38] + ["!x-"] * 2),
        *lists("empty", good[:30] + [""] * 10),
        *lists("unclicked", good[:4] + ["---"] * 36),
        *lists("shallow", ["-x"] * 38 + ["-x-"] * 2),
        *lists("perfect", ["xx-"] * 40),
        *lists("hopeless", ["---x"] * 40),
        *lists("narrow", good, key=lambda n: f"q{max(n, 29)}"),
        *lists("unlabelled", ["-x?"] * 40),
    ]


def faulty_runs():
    run = ["????"] * 40
    foreign = [
        row | {"doc_id": f"new{row['rank']}"} if row["rank"] > 2 else row
        for row in lists("foreign", run)
    ]
    return [
        *lists("base", run),
        *foreign,
        *lists("partial", run[:19]),
        *lists("tied", run, score=1),
    ]


def chunks(rows):
    return [row | {"doc_id": row["doc_id"] + "-0-512"} for row in rows]


def mismatched_runs():
    """Against labels for d2 alone. `sparse` finds it so seldom that a day without is no news."""
    run = ["???"] * 20
    return [
        *lists("base", run),
        *chunks(lists("chunked", run)),
        *lists("other_keys", run, key=lambda n: f"Q{n}"),
        *lists("switched", run, day=2),
        *chunks(lists("switched", run)),
        *lists("sparse", ["???"] * 9 + ["?"] * 11, day=2),
        *lists("sparse", ["?"] * 20),
    ]


def clicks_from_zero():
    sound = ["-x"] * 100
    return [
        *lists("from_zero", ["!", "x", "-x", "!", ""]),
        *lists("one_stray", ["!", "x", "-x", "x"]),
        *lists("few_strays", sound + ["!"] * 5),
        *[row for day in (2, 3) for row in lists("switched", sound, day)],
        *lists("switched", ["!", "x"] * 10),
    ]


@pytest.fixture(scope="module")
def built(surfaces):
    def add(surface, results, judgments=None, columns=None, **settings):
        columns = RANKED | {"query_key": "words"} | (columns or {})
        settings.setdefault("metrics", ["ap@3"])
        surfaces.add(surface, results, judgments, ["diagnostics"], columns=columns, **settings)

    add(None, ab_test(), columns={"unit": "person"}, baseline="old")
    add("clicks", faulty_clicks())
    add(
        "runs",
        faulty_runs(),
        labels(range(40)),
        {"score": "score"},
        baseline="base",
        metrics=["hit@4", "ndcg@4", "judged@4"],
    )
    # A run may hold more queries than were judged.
    runs = [
        row for day, name in [(1, "new"), (9, "base")] for row in lists(name, ["???"] * 90, day)
    ]
    meant = {"baseline": "base", "skip_findings": ["many_unjudged_lists"]}
    add("evaluation", runs, labels(range(30)), {"score": "score"}, **meant)
    # Nobody searched for ten of the judged queries, and only relevant documents are listed.
    traffic = lists("live", ["???"] * 60, key=lambda n: f"q{n // 2}")
    add("live", traffic, labels(range(40), (None, 1, None, 1)), metrics=["ap@3", "judged@3"])
    clicked = [
        row for row in lists("live", ["-xx", ""] * 20) if row["is_relevant"] or not row["rank"]
    ]
    add("clicked", clicked)
    labelled = [
        row
        for n in (6, 7, 8)
        for row in lists(f"has{n}", [("-" * (n - 1) + "x").ljust(10, "?")] * 20)
    ]
    add("labelled", labelled, metrics=["judged@10"])
    volumes = {12: 40, 11: 40, 10: 44, 9: 48, 8: 36, 7: 40, 6: 4, 5: 40, 4: 0, 3: 40, 2: 11, 1: 40}
    add(
        "outage",
        [row for day, n in volumes.items() for row in lists("live", ["-xx"] * n, day)],
        metrics=["rr@3"],
    )
    add(
        "dated",
        lists("live", ["???"] * 30, 1) + lists("live", ["???"] * 25, 2),
        [row for day in (1, 2, 3) for row in labels(range(30), query_date=ago(day))],
        judgment_columns={"query_date": "query_date"},
        population="judgments",
    )
    add("mismatched", mismatched_runs(), labels(range(20), (None, 1)), metrics=["recall@5", "rr@5"])
    # Clicks as judgments: the searches that nobody clicked are not in them.
    clicks = [{"query_id": f"q{n}", "doc_id": "d2", "grade": 1} for n in range(26)]
    searches = [row | {"query_id": row["words"]} for row in lists("live", ["???"] * 50)]
    add("events", searches, clicks, {"query_key": None, "unit": "person"}, metrics=["hit@3"])
    add("zero", clicks_from_zero(), metrics=["rr@3"])
    add("nothing", faulty_runs()[:1], labels([0]), {"score": "score"}, baseline="base")
    surfaces.fill("nothing_results", [], like=faulty_runs()[0])
    surfaces.write("models/nothing_queue.sql", surfaces.model("nothing", "label_queue"))
    assert surfaces.dbt("run", "-s", "+*_diagnostics", "nothing_queue").check().warnings == []
    return surfaces


def figures(rows):
    found = {(row["finding"], row["ranker"] or row["query_date"]): row["figure"] for row in rows}
    assert len(found) == len(rows)
    return pytest.approx(found)


def observations(rows):
    return {(row["finding"], row["ranker"]): row["observation"] for row in rows}


@pytest.mark.parametrize("log", ["ranking_metrics_", "evaluation", "live", "clicked"])
def test_healthy_logs_raise_nothing(built, log):
    assert built.rows(f"{log}_diagnostics") == []


def test_events_given_as_judgments(built):
    (row,) = built.rows("events_diagnostics")
    assert (row["finding"], row["figure"]) == ("many_unjudged_lists", pytest.approx(24 / 50))
    assert "nobody found anything" in row["why_it_matters"]
    assert "from_events" in row["what_to_do"]


def test_faults_of_a_click_log(built):
    rows = built.rows("clicks_diagnostics")
    assert figures(rows) == {
        ("one_relevant_document", None): 272 / 312,
        ("many_invalid_lists", "invalid"): 2 / 40,
        ("many_empty_lists", "empty"): 10 / 40,
        ("many_lists_without_relevant", "unclicked"): 36 / 40,
        ("k_deeper_than_lists", "shallow"): 38 / 40,
        ("map_near_one", "perfect"): 1,
        ("map_near_zero", "hopeless"): 0,
        ("few_units", "narrow"): 40**2 / (30**2 + 10),
        ("low_label_coverage", "unlabelled"): 2 / 3,
        ("uneven_label_coverage", "unlabelled"): 1 / 3,
    }
    said = observations(rows)
    assert said["many_invalid_lists", "invalid"] == "2 of 40 lists (5.0%) are invalid."
    assert said["map_near_one", "perfect"] == "MAP@3 is 1.000."
    assert said["low_label_coverage", "unlabelled"].startswith("66.7% of the results in the top 3")
    assert said["k_deeper_than_lists", "shallow"].endswith("fewer than 3. The longest has 3.")
    assert "11 units, which weigh as much as 2 " in said["few_units", "narrow"]
    assert {row["finding"]: row["metric"] for row in rows}.items() >= {
        ("map_near_zero", "ap@3"),
        ("low_label_coverage", "judged@3"),
        ("many_empty_lists", None),
    }
    assert {(row["window_start"], row["window_end"]) for row in rows} == {(ago(30), ago(1))}
    assert all(row["why_it_matters"] and row["what_to_do"] for row in rows)


def only(finding, rows):
    return [row for row in rows if row["finding"] == finding]


def test_a_ranker_whose_documents_match_no_judgment(built):
    assert figures(only("no_judgment_matched", built.rows("mismatched_diagnostics"))) == {
        ("no_judgment_matched", "chunked"): 1,
        ("no_judgment_matched", "other_keys"): 1,
        ("no_judgment_matched", "switched"): 20 / 40,
    }


def test_ranks_that_start_at_zero_are_told_from_strays(built):
    rows = only("ranks_start_at_zero", built.rows("zero_diagnostics"))
    assert figures(rows) == {
        ("ranks_start_at_zero", "from_zero"): 2 / 4,
        ("ranks_start_at_zero", "switched"): 10 / 220,
    }
    assert "start at zero: 2 of 4 lists" in observations(rows)["ranks_start_at_zero", "from_zero"]
    assert "ranking_metrics__zero__columns, map rank to position + 1" in rows[0]["what_to_do"]

    columns = RANKED | {"rank": "rank + 1", "is_relevant": "is_relevant or rank = 0"}
    columns["query_date"] = "query_date"
    mended = call("query_metrics", source("zero_results"), ["rr"], columns)
    scores = [row["rr"] for row in built.select(mended) if row["ranker"] == "from_zero"]
    assert sorted(scores) == pytest.approx([0, 1 / 3, 1 / 2, 1, 1])  # 0.7083 for the four clicks


def test_repeated_judgments_that_disagree(built):
    judgments = labels(range(20), (None, 1))
    # Of these, only the last two contradict an earlier grade.
    repeats = labels([0], (None, 1)) + labels([1], (None, None)) + labels([2, 3], (None, 0))
    built.fill("mismatched_judgments", judgments + repeats)
    try:
        (row,) = only("judgments_disagree", built.again("mismatched", "diagnostics"))
    finally:
        built.fill("mismatched_judgments", judgments)
    assert row["figure"] == pytest.approx(2 / 20)
    assert "judgments_from_votes" in row["what_to_do"]


RUN_FAULTS = {
    ("low_label_coverage", "foreign"): 1 / 2,
    ("uneven_label_coverage", "foreign"): 1 / 2,
    ("missing_judged_queries", "partial"): 21 / 40,
    ("few_units", "partial"): 19,
}
WORST_NDCG = (1 / log2(4) + 1 / log2(5)) / (1 + 1 / log2(3))


def test_faults_of_an_evaluation(built):
    rows = built.rows("runs_diagnostics")
    assert figures(rows) == RUN_FAULTS | {("ties_decide_score", "tied"): 1 - WORST_NDCG}
    (ties,) = [row for row in rows if row["ranker"] == "tied"]
    assert ties["metric"] == "ndcg@4"
    assert re.findall(r"\d\.\d+", ties["observation"]) == ["1.000", f"{WORST_NDCG:.3f}"]


def test_a_collapsed_day_and_a_missing_one(built):
    assert figures(built.rows("outage_diagnostics")) == {
        ("volume_collapsed", ago(6)): 4 / fmean([40, 40, 44, 48, 36, 40]),
        ("volume_collapsed", ago(4)): 0,
    }


@pytest.mark.parametrize("population", ["judgments", "results"])
def test_dated_judgments_are_due_on_the_days_that_the_ranker_ran(built, population):
    rows = built.again("dated", "diagnostics", population=population)
    assert figures(rows) == {("missing_judged_queries", "live"): 5 / 60}


@pytest.mark.only_on("duckdb")
def test_a_further_surface_reads_its_own_experiments(engine, tmp_path):
    """`new` has 10 of 110 searches, where half were meant, and `nwe` has none."""
    common = {"baseline": "old", "start": str(ago(1)), "split_by": "list"}
    experiments = [
        common | {"name": "uneven", "arms": ["new"], "split": {"old": 1, "new": 1}},
        common | {"name": "misspelt", "arms": ["nwe"]},
    ]
    project = Surfaces(engine, tmp_path)
    results = lists("old", ["-x-"] * 100) + lists("new", ["-x-"] * 10)
    models = ["experiments", "diagnostics"]
    project.add("ab", results, None, models, columns=RANKED, experiments=experiments)
    project.dbt("run", "-s", "+ab_diagnostics").check()
    said = {row["finding"]: row["observation"] for row in project.rows("ab_diagnostics")}
    project.close()
    assert "experiment uneven do not" in said["broken_split"]
    assert "misspelt has begun" in said["experiment_without_lists"]


def test_a_baseline_without_lists_stops_nothing(built):
    assert built.again("evaluation", "diagnostics", baseline="it's gone") == []


def test_a_window_without_lists_is_not_healthy(built):
    rows = built.again("evaluation", "diagnostics", window_end="2001-01-01")
    assert figures(rows) == {("no_lists", None): 0}


def test_an_empty_source_and_a_dry_run(built):
    assert figures(built.rows("nothing_diagnostics")) == {("no_lists", None): 0}
    assert built.rows("nothing_queue") == []
    dry = built.dbt("run", "--empty", "-s", "nothing_diagnostics", "nothing_queue").check()
    assert list(dry.statuses.values()) == ["success"] * 2


def test_stored_scores_outlive_the_raw_rows(built):
    built.fill("runs_results", [], like=faulty_runs()[0])
    try:
        assert figures(built.again("runs", "diagnostics")) == RUN_FAULTS
    finally:
        built.fill("runs_results", faulty_runs())


def test_a_log_that_holds_its_labels_needs_no_raw_rows_for_stored_coverage(built):
    # has7 is exactly at the threshold of low coverage, which floating point would put it past.
    assert figures(built.rows("labelled_diagnostics")) == {
        ("low_label_coverage", "has6"): 0.6,
        ("uneven_label_coverage", "has6"): 0.2,
        ("uneven_label_coverage", "has7"): 0.1,
    }


def test_raw_rows_are_read_only_where_they_are_needed(built):
    def sql(surface, **settings):
        return built.render(built.model(surface, "diagnostics"), built.named(surface, settings))

    assert "labelled_results" not in sql("labelled")
    assert "live_results" not in sql("live")
    assert "runs_results" not in sql("runs", skip_findings=["ties_decide_score"])
    after = sql("outage").partition("outage_results")[2]
    assert re.match(
        rf"\W*where \W*query_date\W*>= '{ago(3)}' and \W*query_date\W*< '{TODAY}'", after
    )


def test_a_small_sample_is_a_part_of_each_rankers_lists(built):
    sql = built.render(
        built.model("clicks", "diagnostics"), built.named("clicks", {"diagnostics_sample": 10})
    )
    count = "select count(distinct query_id) as n from rm_sampled_lists"
    ctes, _, last = sql.rpartition("\nselect\n")
    clickhouse_settings = "".join(last.partition("\nsettings\n")[1:])
    (row,) = built.engine.query(f"{ctes}\n{count}{clickhouse_settings}")
    assert 10 <= row["n"] <= 20  # Ten of 40 ids, and others for a ranker that lacks some of those.


def test_findings_can_be_turned_off(built):
    ((name, skipped),) = yaml.safe_load(example("guides/find-a-cause.md", "skip_findings"))[
        "vars"
    ].items()
    rows = built.again("clicks", "diagnostics", **{name.rpartition("__")[2]: skipped})
    before = {row["finding"] for row in built.rows("clicks_diagnostics")}
    assert before - {row["finding"] for row in rows} == set(skipped) != set()

    wrong = built.named("clicks", {"skip_findings": ["few_unit"]})
    message = built.compile_error(built.model("clicks", "diagnostics"), wrong)
    assert "'few_unit'" in message
    assert "few_units" in message


def test_the_manual_has_every_finding(built):
    plan = "ranking_metrics._model_plan(none, reads_inputs=false)"
    names = built.render(
        f"{{{{ ranking_metrics._finding_definitions({plan}) | join(' ') }}}}"
    ).split()
    section = (REPO / "docs/reference.md").read_text().partition("## Findings")[2]
    assert re.findall(r"^\| `(\w+)`", section.partition("\n## ")[0], re.M) == names
