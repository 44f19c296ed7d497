"""From files to the printed numbers, through dbt."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from harness import REPO


def lines(printed):
    """Each printed line as its cells."""
    return [re.split(r" {2,}", line) for line in printed.splitlines()]


def starts(printed, *cells):
    return any(line[: len(cells)] == list(cells) for line in lines(printed))


def test_names_stay_text_and_bad_lists_are_shown(write, evaluate):
    base, other = "it's {{ 1 + 1 }} {% x %}: #é😀", "a\\b'); {0} %s"
    european = "\ufeffExport\r\nQuery ID;Rank;Grade;Order\r\n{}\r\n;;;\r\n"
    rows = "007;1;0;x\r\n007;2;0,5;x\r\n7;1;1;x\r\n\x1b[2J;0;1;x"
    write(f"1/{base}.csv", european.format(rows))
    write(f"2/{other}.csv", european.format("007;1;0,5;x\r\n7;1;1;x"))
    status, printed = evaluate(
        RESULTS="*/*.csv",
        BASELINE=base,
        METRICS="MRR",
        SEGMENTS="kind=Order",
        OUTPUT="o'ut.parquet",
    )
    assert status == 0, printed
    assert starts(printed, "MRR", base, "0.7500")
    assert starts(printed, "MRR", other, "0.7500", "1.0000", "0.2500")
    assert starts(printed, "MRR", "x", other, "0.7500", "1.0000", "0.2500")
    assert "invalid: A rank is below 1." in printed
    assert f"{base}, 1 list: '\\x1b[2J'" in printed
    saved = duckdb.read_parquet("o'ut.parquet").select("ranker, query_id, rr").fetchall()
    assert set(saved) == {
        (base, "007", 0.5),
        (base, "7", 1),
        (base, "\x1b[2J", None),
        (other, "007", 1),
        (other, "7", 1),
    }


def test_the_packages_own_refusal_is_passed_on(write, evaluate):
    status, printed = evaluate(RESULTS=write("r.csv", "query_id,rank,grade\nq,1,1"), METRICS="auc")
    assert status == 1
    assert printed.splitlines()[-1].startswith("unknown metric 'auc'. Allowed")


def test_nothing_scored_fails_and_the_environment_is_ignored(write):
    stray = {"COLUMNS": "80", "OUTPUT": "x", "DBT_TARGET": "prod", "DBT_EMPTY": "true"}
    files = [f"RESULTS={write('run', '1 Q0 a 1 1 t')}", f"JUDGMENTS={write('qrels', '2 0 a 1')}"]
    ran = subprocess.run(
        [sys.executable, "-m", "evaluate", *files, "METRICS=rr"],
        env=os.environ | stray | {"PYTHONPATH": str(REPO / "integration_tests")},
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, ran.stderr.strip()) == (
        1,
        "No list could be scored. The reasons are above.",
    )
    assert "unjudged: The judgments have nothing for the query." in ran.stdout
    assert "Summary" not in ran.stdout
    assert sorted(os.listdir()) == ["qrels", "run"]


@pytest.mark.parametrize(("collection", "n_figures"), [("trec_dl19", 5), ("trec_covid", 2)])
def test_published_figures(public_data, evaluate, collection, n_figures):
    folder = public_data(collection)
    labels = {"ndcg_cut_10": "NDCG@10", "recall_100": "Recall@100"}
    status, printed = evaluate(
        RESULTS=folder / "runs/*.txt",
        JUDGMENTS=folder / "qrels.txt",
        METRICS="ndcg@10,recall@100",
        OPTIONS="resamples=0",
    )
    assert status == 0, printed
    summary = printed.partition("\nComparison")[0]
    figures = csv.DictReader(public_data("published_figures.csv").read_text().splitlines())
    published = [figure for figure in figures if figure["collection"] == collection]
    assert len(published) == n_figures
    for figure in published:
        assert starts(summary, labels[figure["measure"]], figure["run"], figure["published"])


def test_a_truncated_run_scores_as_with_trec_eval_c(public_data, evaluate):
    folder = public_data("trec_eval_tests")
    status, printed = evaluate(
        RESULTS=folder / "results.trunc", JUDGMENTS=folder / "qrels.test", METRICS="map,ndcg@10"
    )
    assert status == 0, printed
    output = map(str.split, Path(folder / "out.test.aqc").read_text().splitlines())
    means = {measure: value for measure, query, value in output if query == "all"}
    assert starts(printed, "MAP", "results.trunc", means["map"])
    assert starts(printed, "NDCG@10", "results.trunc", means["ndcg_cut_10"])
