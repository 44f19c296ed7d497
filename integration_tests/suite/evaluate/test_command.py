"""From files to the printed numbers."""

import csv
import io
import json
import os
import random
import re
from pathlib import Path
from statistics import fmean

import duckdb
import pytest

from harness.reports import report_contents


def lines(printed):
    """Each printed line as its cells."""
    return [re.split(r" {2,}", line) for line in printed.splitlines()]


def starts(printed, *cells):
    return any(line[: len(cells)] == list(cells) for line in lines(printed))


def test_names_stay_text_and_bad_lists_are_shown(write, evaluate):
    base, other = "it's {{ 1 + 1 }} {% x %}: #é😀", "=a\\b'); {0} %s"
    european = "\ufeffExport\r\nQuery ID;Rank;Grade;Order\r\n{}\r\n;;;\r\n"
    rows = "007;1;0;x\r\n007;2;0,5;x\r\n-7;1;1;x\r\n\x1b[2J;0;1;x"
    write(f"1/{base}.csv", european.format(rows))
    write(f"2/{other}.csv", european.format("007;1;0,5;x\r\n-7;1;1;x"))
    ran = evaluate(
        "*/*.csv",
        baseline=base,
        metrics="MRR",
        segments="kind=Order",
        scores="o'ut.parquet",
        output="new/folder",
    )
    assert ran.exit_code == 0, ran.output
    assert starts(ran.output, base, "0.7500")
    assert starts(ran.output, "MRR", other, "0.7500", "1.0000", "0.2500")
    assert starts(ran.output, "MRR", "x", other, "0.7500", "1.0000", "0.2500")
    assert "invalid: A rank is below 1." in ran.output
    assert f"{base}, 1 list: '\\x1b[2J'" in ran.output
    saved = duckdb.read_parquet("o'ut.parquet").select("ranker, query_id, rr").fetchall()
    assert set(saved) == {
        (base, "007", 0.5),
        (base, "-7", 1),
        (base, "\x1b[2J", None),
        (other, "007", 1),
        (other, "-7", 1),
    }

    # A spreadsheet must not take the name for a formula, but the number -7 is no danger.
    scores = table(Path("new/folder/scores.csv").read_text())
    assert {(row["ranker"], row["query_id"]) for row in scores} >= {(f"'{other}", "-7")}
    overall = table(Path("new/folder/summary.csv").read_text())[1]
    assert (overall["ranker"], overall["baseline"], overall["delta"]) == (f"'{other}", base, "0.25")
    page = report_contents(Path("new/folder/report.html"))
    (overall,) = [row for row in page["tables"]["comparison"] if row["segment"] == "all"]
    assert (overall["baseline"], overall["delta"]) == (base, 0.25)
    assert page["about"]["undated"]


def test_the_page_has_the_figures_that_were_printed(write, evaluate):
    """The trend comes from the package's models, whose window must reach from 2001 to 2099."""
    draw = random.Random(1)
    rows = [
        f"{day},{'ab'[user % 2]},s{user},u{user},{'xyz'[user % 3]},{draw.randint(1, 5)},2"
        for day in ("2001-01-01", "2024-05-05", "2099-01-01")
        for user in range(30)
    ]
    log = write("log.csv", "\n".join(["query_date,ranker,query_id,unit,shop,rank,grade", *rows]))
    ran = evaluate(
        log,
        columns="unit=unit",
        segments="shop",
        metrics="rr",
        options="confidence=0.8,resamples=200,min_grade=2",
        format="json",
        output=".",
    )
    printed, contents = json.loads(ran.stdout), report_contents(Path("report.html"))
    page = contents["tables"]
    assert contents["trends"]["days"] == ["2001-01-01", "2024-05-05", "2099-01-01"]

    def figures(rows):
        return {
            (row["ranker"], row["segment_value"], name): row.get(name)
            for row in rows
            if row["segment"] in ("all", "shop")
            for name in ("value", "ci_low", "ci_high", "p_adjusted", "n_queries", "n_units")
        }

    assert figures(printed["summary"])["a", "all", "n_queries"] == 45
    for name in ("summary", "comparison"):
        assert figures(page[name]) == pytest.approx(figures(printed[name]))


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def run_with_hits_at(ranks):
    """For each query, the document `hit` is at the given rank."""
    return "".join(
        f"q{query}\t{'hit' if rank == hit else f'd{rank}'}\t{rank}\n"
        for query, hit in enumerate(ranks)
        for rank in range(1, 5)
    )


GOOD, BAD = [1, 1, 2] * 8, [2, 4, 3, 4] * 6


@pytest.fixture
def runs(write):
    write("qrels", "".join(f"q{query} 0 hit 1\n" for query in range(24)))
    return write("good.tsv", run_with_hits_at(GOOD)), write("b|d*.tsv", run_with_hits_at(BAD))


def test_json_alone_is_printed_and_a_worse_ranker_fails_the_gate(runs, evaluate):
    ran = evaluate(*runs, "--fail-if-worse", judgments="qrels", metrics="rr", format="json")
    answer = json.loads(ran.stdout)
    good, bad = (fmean(1 / rank for rank in ranks) for ranks in (GOOD, BAD))
    assert [row["value"] for row in answer["summary"]] == pytest.approx([good, bad])
    assert [row["delta"] for row in answer["comparison"]] == pytest.approx([bad - good])
    assert (ran.exit_code, ran.stderr.splitlines()[-1]) == (1, "b|d* is worse than good on MRR.")


def test_markdown_and_a_gate_that_better_and_equal_rankers_pass(write, runs, evaluate):
    same = write("same.tsv", run_with_hits_at(BAD))
    ran = evaluate(
        same, *runs, "--fail-if-worse", judgments="qrels", metrics="rr", format="markdown"
    )
    assert ran.exit_code == 0, ran.output
    assert ran.stdout.startswith("### Leaderboard\n\n| ranker | MRR | 95% interval |")
    assert "\n| b\\|d\\* | 0.3333 | [" in ran.stdout


def test_a_gate_without_evidence_fails(write, evaluate):
    rows = "ranker,query_id,rank,grade\nold,a,1,1\nold,b,1,1\nnew,a,1,1\n"
    ran = evaluate(write("r.csv", rows), "--fail-if-worse", metrics="rr", format="csv")
    assert [(row["ranker"], row["value"]) for row in table(ran.stdout)] == [
        ("old", "1.0"),
        ("new", "1.0"),
    ]
    assert ran.exit_code == 1
    assert ran.stderr.endswith("new has no score for queries that old answered.\n")


def test_trusted_labels_correct_the_means(write, runs, evaluate):
    """The trusted labels add a second relevant document that nobody found, which halves AP."""
    write("trusted", "".join(f"q{n} 0 hit 1\nq{n} 0 lost 1\n" for n in range(5, 16)))
    ran = evaluate(
        *runs,
        judgments="qrels",
        trusted_judgments="trusted",
        metrics="ap",
        baseline="good",
        output=".",
    )
    assert ran.exit_code == 0, ran.output
    good, bad = (fmean(1 / rank for rank in ranks) for ranks in (GOOD, BAD))
    assert ran.output.startswith("Corrected leaderboard")
    assert starts(ran.output, "good", f"{good / 2:.4f}")
    (detail,) = [line for line in lines(ran.output) if line[:2] == ["MAP", "good"]]
    assert detail[4] == f"{good:.4f}"  # uncorrected
    assert starts(ran.output, "MAP", "b|d*", *(f"{x / 2:.4f}" for x in (good, bad, bad - good)))

    page = report_contents(Path("report.html"))["tables"]
    assert [row["value"] for row in page["summary"]] == pytest.approx([good / 2, bad / 2])
    for table, delta, verdict in [
        ("comparison", bad - good, "worse"),
        ("pairs", good - bad, "better"),
    ]:
        assert [(row["delta"], row["verdict"]) for row in page[table]] == [
            (pytest.approx(delta / 2), verdict)
        ]


def test_the_packages_own_refusal_is_passed_on(write, evaluate):
    ran = evaluate(write("r.csv", "query_id,rank,grade\nq,1,1"), metrics="auc")
    assert ran.exit_code == 2
    assert ran.stderr.startswith("unknown metric 'auc'. Allowed")


@pytest.mark.parametrize("output", ["--scores=./scores.csv", "--output=."])
def test_an_input_is_never_overwritten(write, evaluate, output):
    ran = evaluate(write("scores.csv", "query_id,rank,grade\nq,1,1"), output)
    assert (ran.exit_code, "would overwrite scores.csv" in ran.stderr) == (2, True)


def test_nothing_scored_fails_with_the_reasons(write, evaluate):
    ran = evaluate(write("r.csv", "query_id,rank,grade\nq,1,1\nq,1,0"), metrics="rr", output="out")
    assert (ran.exit_code, ran.stdout) == (2, "")
    assert ran.stderr.startswith("No list could be scored.")
    assert "r, 1 list: 'q'" in ran.stderr
    assert os.listdir() == ["r.csv"]


@pytest.mark.parametrize(("collection", "n_figures"), [("trec_dl19", 5), ("trec_covid", 2)])
def test_published_figures(public_data, evaluate, collection, n_figures):
    folder = public_data(collection)
    ran = evaluate(
        folder / "runs/*.txt",
        judgments=folder / "qrels.txt",
        metrics="ndcg@10,recall@100",
        options="resamples=0",
    )
    assert ran.exit_code == 0, ran.output
    place = {"ndcg_cut_10": 1, "recall_100": 3}
    board = {line[0]: line for line in lines(ran.output)}
    figures = csv.DictReader(public_data("published_figures.csv").read_text().splitlines())
    published = [figure for figure in figures if figure["collection"] == collection]
    assert len(published) == n_figures
    for figure in published:
        assert board[figure["run"]][place[figure["measure"]]] == figure["published"]


def test_a_truncated_run_scores_as_with_trec_eval_c(public_data, evaluate):
    folder = public_data("trec_eval_tests")
    ran = evaluate(folder / "results.trunc", judgments=folder / "qrels.test", metrics="map,ndcg@10")
    assert ran.exit_code == 0, ran.output
    output = map(str.split, Path(folder / "out.test.aqc").read_text().splitlines())
    means = {measure: value for measure, query, value in output if query == "all"}
    assert starts(ran.output, "MAP", "results.trunc", means["map"])
    assert starts(ran.output, "NDCG@10", "results.trunc", means["ndcg_cut_10"])
