"""`ranking_metrics.evaluate`, and the leaderboard that it prints."""

import gc
import inspect
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean

import pandas
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

import ranking_metrics
from harness.docs import example
from ranking_metrics import GateFailed, InputError, evaluate
from ranking_metrics.evaluation.arguments import PARAMETERS

QRELS = {f"q{query}": {"hit": 1} for query in range(24)}
# The rank at which each ranker shows each query's relevant document.
HITS = {
    "poor": [2, 4, 3, 4] * 6,
    "<best>": [1, 1, 2] * 8,
    "close": [1, 2, 1, 2, 1, 1] * 3 + [1, 2, 2, 1, 2, 1],
}


def run(ranks):
    return {
        f"q{query}": {"hit" if rank == hit else f"d{rank}": -rank / 2 for rank in range(1, 5)}
        for query, hit in enumerate(ranks)
    }


def scored(*names, **keywords):
    keywords = {"metrics": ["mrr", "hit@2"]} | keywords
    return evaluate({name: run(HITS[name]) for name in names or HITS}, QRELS, **keywords)


def test_the_leaderboard_comes_first_and_says_who_beats_whom():
    heading, header, *board, _, winner = str(scored()).splitlines()[:7]
    assert (heading, header.split()[:2]) == ("Leaderboard", ["ranker", "MRR"])
    assert [(*line.split()[:2], line.split()[-1]) for line in board] == [
        (name, f"{fmean(1 / rank for rank in HITS[name]):.4f}", beats)
        for name, beats in [("<best>", "poor"), ("close", "poor"), ("poor", "-")]
    ]
    assert winner == (
        "There is no clear winner on MRR: <best> is first, but it cannot be told from close."
    )
    assert "<best> is best on MRR: it beats poor beyond chance." in str(scored("poor", "<best>"))


def test_the_pairs_of_a_metric_are_one_family_of_tests():
    answer = json.loads(str(scored(format="json")))
    pairs = {(it["ranker"], it["baseline"]): it for it in answer["pairs"] if it["metric"] == "rr"}
    assert set(pairs) == {("<best>", "poor"), ("<best>", "close"), ("close", "poor")}
    plain = [
        stats.ttest_rel(*([1 / rank for rank in HITS[name]] for name in pair)).pvalue
        for pair in pairs
    ]
    adjusted = multipletests(plain, method="holm")[1]
    assert [row["p_adjusted"] for row in pairs.values()] == pytest.approx(adjusted, abs=1e-7)
    assert list(answer["pairs"][0]) == list(answer["comparison"][0])
    assert [(row["ranker"], row["beats"]) for row in answer["leaderboard"]] == [
        ("<best>", ["poor"]),
        ("close", ["poor"]),
        ("poor", []),
    ]


def test_past_30_rankers_a_tie_for_first_goes_to_the_one_that_was_tested():
    ranks = {"zz": HITS["<best>"], "aa": HITS["<best>"]} | {
        f"r{n}": HITS["poor"] for n in range(30)
    }
    rows = [(name, query, hit, 1) for name in ranks for query, hit in enumerate(ranks[name])]
    frame = pandas.DataFrame(rows, columns=["ranker", "query_id", "rank", "grade"])
    result = evaluate(frame, metrics=["mrr"])
    assert len(result.pairs.fetchall()) == 31
    assert "aa is first, but it cannot be told from zz." in str(result)


def test_where_lower_is_better_the_lowest_is_first():
    whole = run(HITS["poor"])
    results = {"gaps": dict(list(whole.items())[:8]), "whole": whole}
    printed = str(evaluate(results, QRELS, metrics=["zero_results"]))
    assert "\n\nwhole is best on" in printed


def test_rankers_with_no_query_in_common_have_no_winner():
    rows = [
        (name, f"{name}{n}", 1, grade) for name, grade in [("a", 1), ("b", 0)] for n in range(9)
    ]
    frame = pandas.DataFrame(rows, columns=["ranker", "query_id", "rank", "grade"])
    assert "a is first, but it cannot be compared with b." in str(evaluate(frame))


def test_a_notebook_gets_html_in_which_names_stay_text():
    page = scored()._repr_html_()
    assert "<tr><td>&lt;best&gt;</td><td>0.8333</td>" in page
    assert "<best>" not in page


def test_a_table_outlives_its_evaluation_and_then_nothing_is_left(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    scores = scored("poor").scores
    gc.collect()
    assert scores.df()["rr"].mean() == pytest.approx(1 / 3)
    del scores
    gc.collect()
    assert list(tmp_path.glob("ranking_metrics_*")) == []


def test_one_ranker_has_no_pairs():
    alone = scored("poor")
    assert (alone.pairs.fetchall(), alone.comparison.fetchall()) == ([], [])
    assert alone.summary.df()["value"].tolist() == pytest.approx([1 / 3, 1 / 4])


def test_the_gate_raises_and_keeps_the_evaluation():
    with pytest.raises(GateFailed, match=r"^poor is worse than close on MRR\.") as failed:
        scored(baseline="close", fail_if_worse=True)
    assert "Comparison with close" in str(failed.value.evaluation)
    assert scored(fail_if_worse=True).comparison.df()["baseline"].unique().tolist() == ["poor"]


def test_the_keywords_are_the_options_of_the_command():
    assert set(inspect.signature(evaluate).parameters) == {each.name for each in PARAMETERS}


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"metrics": ["auc"]}, "unknown metric 'auc'"),
        ({"columns": "rank=place"}, "must be a dict"),
        ({"decimal": "dot"}, "must be one of: point, comma"),
        ({"format": "xml"}, "must be one of: text"),
        ({"options": {"confidence": 95}}, "confidence is '95'"),
        ({"options": {"design": "both"}}, "must be one of: paired, unpaired"),
        ({"baseline": "bm25"}, "must be one of the rankers"),
    ],
)
def test_a_wrong_keyword_raises_at_once(keywords, cause):
    with pytest.raises(InputError, match=cause):
        scored(**keywords)


def test_the_example_of_the_manual(write):
    write("dense.txt", "boots Q0 a 1 0.9 dense\nhats Q0 c 1 0.8 dense\n")
    names = {}
    exec(example("guides/score-files.md", "import ranking_metrics"), names)
    assert names["result"].summary.df()["value"].tolist() == [0.75, 1]
    assert Path("report.html").exists()


def test_nothing_slow_is_imported_for_files(write):
    write("r.csv", "query_id,rank,grade\nq,1,1\n")
    code = (
        "import sys, ranking_metrics.main as it; print(it.evaluate('r.csv', output='out'))\n"
        "print(sorted({'dbt', 'numpy', 'pandas', 'rich', 'yaml'} & set(sys.modules)))"
    )
    source = {"PYTHONPATH": str(Path(ranking_metrics.__file__).parents[1])}
    printed = subprocess.check_output([sys.executable, "-c", code], env=source, text=True)
    assert printed.splitlines()[-1] == "[]"
