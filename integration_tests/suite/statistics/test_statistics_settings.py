"""A wrong setting of summarize or compare stops compilation, naming what was given and allowed."""

import pytest

from harness.jinja import call

OF_BOTH = [
    ({"metrics": ["ndgc@10"]}, ["ndgc@10", "ndcg"]),
    ({"metrics": ["rr@10"]}, ["no column 'rr_at_10'", "ap_at_10"]),
    ({"group_by": ["regoin"]}, ["no column 'regoin'", "region"]),
    ({"group_by": ["lower(region)"]}, ["lower(region)", "name of a column"]),
    ({"group_by": ["wins"]}, ["'wins'", "other than"]),
    ({"average_over": "unit"}, ["'unit'", "list, query_key"]),
    ({"resamples": -1}, ["resamples is -1", "100,000"]),
    ({"resamples": 10**9}, ["resamples is 1000000000", "100,000"]),
    ({"resamples": 5}, ["resamples is 5", "100 or more"]),
    ({"confidence": 95}, ["confidence is 95", "below 1"]),
    ({"seed": "x"}, ["seed is 'x'", "whole number"]),
    ({"groupby": ["region"]}, ["'groupby'", "group_by"]),
]
OF_COMPARE = [
    ({"baseline": ""}, ["baseline is ''", "name of a ranker"]),
    ({"baseline": ["a", "b"]}, ["baseline is ['a', 'b']", "name of a ranker"]),
    ({"design": "ab"}, ["'ab'", "paired, unpaired"]),
]


@pytest.mark.parametrize(
    ("macro", "needed", "cases"),
    [("summarize", {}, OF_BOTH), ("compare", {"baseline": "old"}, OF_BOTH + OF_COMPARE)],
    ids=["summarize", "compare"],
)
def test_wrong_settings(project, load_scores, macro, needed, cases):
    scores = load_scores([])
    for wrong, words in cases:
        message = project.compile_error(
            call(macro, scores, **{"metrics": ["ap@10"]} | needed | wrong)
        )
        assert all(word in message for word in words), message
