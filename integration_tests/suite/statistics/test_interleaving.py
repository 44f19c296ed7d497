"""interleaving, on lists counted by hand."""

import pytest
from scipy import stats

from harness.docs import example
from harness.jinja import call, source

COLUMNS = {"query_id": "integer", "user_id": "integer", "device": "text", "rank": "integer"}
COLUMNS |= {"team": "text", "grade": "double"}
# Each list's teams and grades, by rank.
WIN, LOSS = [("control", 1), ("rerank", 2)], [("rerank", 0), ("control", 1)]
TIE = [("control", 0.1), ("rerank", 0.3), ("control", 0.2), (None, 5)]


def by_rank(shown):
    return shown if isinstance(shown, dict) else dict(enumerate(shown, 1))


def load(project, lists):
    project.load(
        "results",
        COLUMNS,
        [
            (number, user, device, rank, team, grade)
            for number, (user, device, shown) in enumerate(lists)
            for rank, (team, grade) in by_rank(shown).items()
        ],
    )
    return source("results")


def figures(row, names):
    return [row[name] for name in names.split()]


def test_the_manuals_example_clusters_by_user(project):
    """Each user has four lists, so the test is the t-test on the users' own preferences."""
    users = [[WIN] * 4, [WIN, WIN, TIE, LOSS], [WIN, TIE, TIE, TIE], [LOSS, LOSS, WIN, TIE]]
    users += [[[("control", 1)], {None: (None, None)}, WIN, WIN]]  # One team only; no results.
    invalid = {0: ("rerank", 1), 1: ("control", 0)}
    lists = [(user, "phone", shown) for user, own in enumerate(users) for shown in own]
    results = load(project, [*lists, (0, "phone", invalid)])
    select = example("guides/decide-a-test.md", "ranking_metrics.interleaving")
    (row,) = project.select(select.replace("ref('interleaved_results')", results))
    test = stats.ttest_1samp([1, 1 / 4, 1 / 4, -1 / 4, 1 / 4], 0)
    assert figures(row, "ranker baseline device") == ["rerank", "control", "phone"]
    assert figures(row, "wins ties losses n_invalid n_units") == [10, 6, 4, 1, 5]
    assert figures(row, "preference p_value ci_low ci_high") == pytest.approx(
        [6 / 20, test.pvalue, *test.confidence_interval()]
    )


def test_with_several_rankers_a_list_counts_for_those_it_shows(project):
    other = [("other", 0), ("control", 3)]
    lists = [WIN] * 8 + [TIE] + [other] * 9 + [[("control", 1)], [("rerank", 1)]]
    results = load(project, [(0, None, shown) for shown in lists])
    rows = project.select(call("interleaving", results, "control", {"grade": "grade"}))
    assert {row["ranker"]: figures(row, "wins ties losses verdict") for row in rows} == {
        "rerank": [8, 1, 0, "better"],
        "other": [0, 0, 9, "worse"],
    }


def test_ordinary_lists_of_the_baseline_give_no_verdict(project):
    lists = [WIN, LOSS] * 10 + [[("control", 1), ("control", 0)]] * 11
    results = load(project, [(0, None, shown) for shown in lists])
    (row,) = project.select(call("interleaving", results, "control", {"grade": "grade"}))
    assert figures(row, "wins losses verdict") == [10, 21, "invalid"]


def test_a_third_team_in_a_log_of_clicks_must_be_set_aside(project):
    lists = [[("rerank", 1)]] * 3 + [[("control", 1)], [("pinned", 1)]]
    arguments = load(project, [(0, None, shown) for shown in lists]), "control", {"grade": "grade"}
    with pytest.raises(Exception, match="set rankers to one team"):
        project.select(call("interleaving", *arguments))
    (row,) = project.select(call("interleaving", *arguments, rankers=["rerank"]))
    assert figures(row, "ranker wins ties losses") == ["rerank", 3, 1, 1]


def test_an_unknown_baseline_is_named(project):
    results = load(project, [(0, None, WIN)])
    sql = project.render(call("interleaving", results, "contorl", {"grade": "grade"}))
    with pytest.raises(Exception, match=r"'contorl'+ has no lists.*such as (control|rerank)"):
        project.engine.query(sql)
