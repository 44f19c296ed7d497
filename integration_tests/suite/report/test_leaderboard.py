"""The page of `evaluate`, which has every pair of rankers."""

from ranking_metrics import evaluate
from suite.report.reading import PHONE_WIDTH, choose, layout_faults, rows, text, unfold

QRELS = {f"q{query}": {"hit": 1} for query in range(24)}
HITS = {"poor": [2, 4, 3, 4] * 6, "best": [1, 1, 2] * 8, "fair": [2, 2, 2, 3] * 6}
RUNS = {
    name: {
        f"q{query}": ["hit" if rank == hit else f"d{rank}" for rank in range(1, 5)]
        for query, hit in enumerate(ranks)
    }
    for name, ranks in HITS.items()
}


def test_the_page_names_the_winner_of_the_chosen_metric(open_file, tmp_path):
    evaluate(RUNS, QRELS, metrics=["mrr", "hit@4"]).report(tmp_path / "page.html")
    page = open_file(tmp_path / "page.html")
    assert (
        text(page, ".headline") == "best is best on MRR: it beats every other ranker beyond chance."
    )
    board = rows(page, "#leaderboard")
    assert [row.split()[:2] for row in board] == [
        ["best", "0.833"],
        ["fair", "0.458"],
        ["poor", "0.333"],
    ]
    assert board[0].endswith("1.000 fair, poor")
    unfold(page)
    assert len(rows(page, "#leaderboard details")) == 3
    assert layout_faults(page) == []

    choose(page, metric="Hit rate@4")
    assert text(page, ".headline").startswith("There is no clear winner on Hit rate@4")
    assert layout_faults(open_file(tmp_path / "page.html", PHONE_WIDTH)) == []


def test_a_chosen_baseline_leads_the_page(open_file, tmp_path):
    evaluate(RUNS, QRELS, metrics=["mrr"], baseline="fair", output=tmp_path)
    headline = text(open_file(tmp_path / "report.html"), ".headline")
    assert headline == "best is better than fair on MRR. poor is worse."
