"""The examples of docs/guides/compare-rankers.md."""

import pytest

from harness.docs import examples


def test_the_examples(project, load_scores):
    scores = load_scores(
        {"ranker": ranker, "query_key": key, "region": "north", "ap_at_10": value}
        for ranker, values in {"old": [0.1, 0.3], "new": [0.2, 0.8]}.items()
        for key, value in enumerate(values)
    )
    means, (compared,) = (
        project.select(sql.replace("ref('scores')", scores))
        for sql in examples("guides/compare-rankers.md", "sql")[:2]
    )
    assert {(row["ranker"], row["region"]): row["value"] for row in means} == pytest.approx(
        {("old", "north"): 0.2, ("new", "north"): 0.5}
    )
    assert (compared["delta"], compared["wins"]) == pytest.approx((0.3, 2))
