"""TREC runs, against what trec_eval and gdeval computed for them and what Pyserini publishes."""

import csv
from statistics import fmean

import pytest

from harness.jinja import call, source
from harness.reference import column_name

WHOLE_LIST = {"map": "ap", "recip_rank": "rr", "ndcg": "ndcg", "set_recall": "recall"}
WHOLE_LIST |= {"Rprec": "rprec", "bpref": "bpref", "num_ret": "n_results", "num_rel": "n_relevant"}
AT_CUTOFF = {"map_cut": "ap", "ndcg_cut": "ndcg", "P": "precision", "recall": "recall"}
AT_CUTOFF |= {"success": "hit"}
FOUR_PLACES = 0.5e-4 + 1e-9


def our_name(measure):
    name, _, k = measure.rpartition("_")
    return f"{AT_CUTOFF[name]}@{k}" if name in AT_CUTOFF else WHOLE_LIST.get(measure)


def fields(path):
    lines = path.read_text().splitlines()
    return [line.split() for line in lines if line.strip() and not line.startswith("#")]


def trec_eval_output(path):
    """{(query or 'all', metric): value}, for the measures that the package has."""
    return {
        (query, our_name(measure)): float(value)
        for measure, query, value in fields(path)
        if our_name(measure)
    }


def load(project, qrels, runs):
    project.load(
        "judgments",
        {"query_id": "text", "doc_id": "text", "grade": "integer"},
        [(query, document, grade) for query, _, document, grade in fields(qrels)],
    )
    project.load(
        "results",
        {"ranker": "text", "query_id": "text", "doc_id": "text", "score": "double"},
        [(run.stem, line[0], line[2], line[4]) for run in runs for line in fields(run)],
    )


def score(project, names, **options):
    return project.select(
        call(
            "query_metrics",
            source("results"),
            judgments=source("judgments"),
            columns={"ranker": "ranker", "score": "score"},
            metrics=sorted(set(names) - {"n_results", "n_relevant"}),
            **options,
        )
    )


def assert_matches(rows, expected, tolerance=FOUR_PLACES):
    judged = {row["query_id"]: row for row in rows if row["status"] != "unjudged"}
    queries = {query for query, _ in expected} - {"all"}
    assert judged.keys() == queries or not queries
    assert len(expected) >= 10

    def value(query, name):
        if query != "all":
            return judged[query][column_name(name)]
        total = sum if name.startswith("n_") else fmean
        return total(row[column_name(name)] for row in judged.values())

    assert {key: value(*key) for key in expected} == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize(
    ("collection", "min_grade", "n_runs", "n_published"),
    [("trec_dl19", 2, 5, 5), ("trec_covid", 1, 3, 2), ("trec_web2012", 1, 4, 0)],
)
def test_every_value_of_every_run(project, public_data, collection, min_grade, n_runs, n_published):
    folder = public_data(collection)
    runs = sorted(folder.glob("runs/*.txt"))
    assert len(runs) == n_runs
    expected = {
        run.stem: trec_eval_output(folder / f"expected/{run.stem}.trec_eval10.l{min_grade}.txt")
        for run in runs
    }
    load(project, folder / "qrels.txt", runs)
    gdeval = {"ndcg@20": "ndcg_exp@20", "err@20": "err@20"} if "web" in collection else {}
    names = [name for _, name in expected[runs[0].stem]] + list(gdeval.values())
    rows = score(project, names, min_grade=min_grade)
    by_run = {run: [row for row in rows if row["ranker"] == run] for run in expected}

    for run, values in expected.items():
        assert_matches(by_run[run], values)
        if gdeval:
            lines = csv.DictReader((folder / f"expected/{run}.gdeval.csv").read_text().splitlines())
            values = {
                (line["topic"].replace("amean", "all"), ours): float(line[theirs])
                for line in lines
                for theirs, ours in gdeval.items()
            }
            assert_matches(by_run[run], values, tolerance=FOUR_PLACES / 10)

    figures = csv.DictReader(public_data("published_figures.csv").read_text().splitlines())
    published = [figure for figure in figures if figure["collection"] == collection]
    assert len(published) == n_published
    for figure in published:
        mean = fmean(row[column_name(our_name(figure["measure"]))] for row in by_run[figure["run"]])
        assert f"{mean:.4f}" == figure["published"], figure


@pytest.mark.parametrize(
    ("output", "qrels", "run", "options"),
    [
        ("out.test.aq", "qrels.test", "results.test", {}),
        ("out.test.meas_params", "qrels.test", "results.test", {}),
        ("out.test.aqc", "qrels.test", "results.trunc", {"population": "judgments"}),
        ("out.test.aql", "qrels.rel_level", "results.test", {"min_grade": 2}),
        ("out.comment.test", "qrels.comment.test", "results.comment.test", {}),
    ],
)
def test_trec_evals_own_tests(project, public_data, output, qrels, run, options):
    folder = public_data("trec_eval_tests")
    expected = trec_eval_output(folder / output)
    load(project, folder / qrels, [folder / run])
    assert_matches(score(project, [name for _, name in expected], **options), expected)
