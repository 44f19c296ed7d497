"""The examples and the tables of the manual on `evaluate`."""

import re
import shlex

import pytest

from harness import REPO
from harness.docs import example, examples
from ranking_metrics.evaluation.arguments import PARAMETERS
from ranking_metrics.evaluation.reading.columns import headers

PAGE = "guides/score-files.md"
TEXT = (REPO / "docs/reference.md").read_text(encoding="utf-8")
FILES = {
    "results.csv": "ranker,query_id,rank,is_relevant",
    "runs/bm25.txt": "Q0 d1 1 12.5 bm25",
    "runs/dense.txt": "Q0 d2 1 0.91 dense",
    "qrels.txt": "q1 0 d1",
    "rag.jsonl": "retrieved_ids",
    "dpr.json": "has_answer",
    "log.csv": "Search;",
    "recommended.csv": "user,item,distance",
    "held_out.csv": "user,item\n",
}


def arguments(holding):
    (command,) = [code for code in examples(PAGE, "sh") if holding in code]
    program, name, *rest = shlex.split(command.replace("\\\n", " "))
    assert (program, name) == ("ranking-metrics", "evaluate")
    return rest


@pytest.fixture
def files(write):
    for name, holding in FILES.items():
        write(name, example(PAGE, holding))


def test_the_first_example_prints_what_the_page_shows(files, evaluate):
    ran = evaluate(*arguments("results.csv"))
    assert (ran.exit_code, ran.output) == (0, example(PAGE, "Leaderboard\n"))
    # By hand: (1/2 + 1 + 0) / 3 and (1 + 1 + 1/2) / 3.
    assert "bm25    0.5000" in ran.output
    assert "dense   0.8333" in ran.output


@pytest.mark.parametrize(
    ("holding", "expected"),
    [
        # Only grade 2 is relevant: bm25 has it second for q1 and leaves q2 out.
        ("runs/*.txt", ["bm25 0.2500", "dense 1.0000"]),
        # One of two, and one of one.
        ("rag.jsonl", ["rag 0.7500"]),
        ("dpr.json", ["dpr 0.5000"]),
        ("log.csv", ["queries log 0.7500", "phone log 0.5000"]),
        # The nearest item is one of the user's two.
        ("recommended.csv", ["recommended 0.5000"]),
    ],
)
def test_the_other_examples(files, evaluate, holding, expected):
    assert len(examples(PAGE, "sh")) == 6
    ran = evaluate(*arguments(holding))
    assert ran.exit_code == 0, ran.output
    for line in expected:
        assert line in " ".join(ran.output.split())


def test_every_option_is_described():
    options = [option for each in PARAMETERS[1:] for option in each.opts]
    assert [name for name in options if f"`{name}`" not in TEXT] == []


def test_the_headers_are_those_that_are_known():
    text = TEXT.partition("### Headers")[2]
    rows = re.findall(r"^\| `\w+` \| (.*) \|$", text, re.MULTILINE)
    assert [re.sub("[`,]", "", row).split("; ") for row in rows] == headers.ALL
