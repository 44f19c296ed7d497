"""Changed labels score old lists again, and nothing else. Lists show a, b, c unless told."""

import pytest

from harness.scheduled.site import QUERY_DAILY, day, days


def test_judgments_added_changed_and_removed(make_site):
    site = make_site("judgments", lookback_days=1)
    keys = ["added", "changed", "removed", "same", "same"]
    ids = [site.search(number, key) for number, key in enumerate(keys, 1)]
    expired = site.search(1, "added")
    for key in keys:
        site.judge(key, "b", 1)
    site.run()

    site.judge("added", "never shown", 1)
    site.judge("changed", "b", 0)
    site.judge("removed", "b", None)
    site.remove(query_id=expired)
    site.run()
    scores = site.scores()
    assert [scores[each] for each in [*ids, expired]] == [0.25, 0, None, 0.5, 0.5, 0.5]
    assert site.written == days(1, 2, 3, 5)
    assert "2025-03-01 to 2025-03-03 (judgments changed)" in site.log

    site.judgments = site.judgments[::-1] + site.judgments[:1]
    site.judge("nobody asked", "a", 1)
    site.run()
    assert site.written == days(5)


def test_dated_judgments_apply_to_their_day_and_expire(make_site):
    site = make_site("dated", lookback_days=1)
    ids = [site.search(number) for number in range(1, 5)]
    for number in (1, 2, 4):
        site.judge("cats", "b", 1, on=number)
    site.run()

    ids.append(site.search(5))
    site.judge("cats", "a", 1, on=5)
    site.judge("cats", "b", None, on=1)
    site.judge("cats", "a", 1, on=3)
    site.judge("cats", "b", None, on=4)
    site.run()
    scores = site.scores()
    assert [scores[each] for each in ids] == [0.5, 0.5, 1, 0.5, 1]
    assert site.written == days(3, 5)
    assert "2025-03-04, for which the judgments have no rows" in site.log


def test_left_out_keys_on_a_half_expired_day(make_site):
    site = make_site("judgments", population="judgments", lookback_days=1)
    for key in ("cats", "dogs", "eels"):
        site.judge(key, "b", 1)
    site.search(1, "cats")
    expired = site.search(1, "dogs")
    site.search(1, "cats", ranker="gone")
    site.search(2)
    site.run()

    site.remove(query_id=expired)
    site.remove(ranker="gone")
    site.judge("cats", "a", 1)
    site.judge("eels", "b", None)
    site.judge("fish", "b", 1)
    site.run()
    rows = [row for row in site.project.rows(QUERY_DAILY) if row["query_date"] == day(1)]
    assert sorted((row["ranker"], row["query_key"], row["ap_at_3"]) for row in rows) == [
        ("gone", "cats", 0.5),
        ("gone", "dogs", 0),
        ("gone", "eels", 0),
        ("old", "cats", 1),
        ("old", "dogs", 0.5),
        ("old", "fish", 0),
    ]


@pytest.mark.parametrize("labels", ["judgments", "dated"])
@pytest.mark.only_on("duckdb", "postgres")
def test_emptied_judgments_stop_the_run_until_that_is_accepted(make_site, labels):
    site = make_site(labels, lookback_days=1)
    old = site.search(1)
    site.judge("cats", "b", 1, on=1 if labels == "dated" else None)
    site.run()

    new = site.search(2)
    site.judgments = []
    for flags in ([], ["--full-refresh"]):
        outcome = site.run(*flags)
        assert not outcome.success
        assert "ranking_metrics__accept_changes: [no_judgments]" in " ".join(outcome.text.split())
        assert site.scores() == {old: 0.5}

    site.run(accept_changes=["no_judgments"])
    assert site.scores() == {old: 0.5 if labels == "dated" else None, new: None}
    assert site.run(models=[QUERY_DAILY]).success
