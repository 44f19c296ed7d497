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
    assert "2025-03-04, for which judgments are gone" in site.log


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


@pytest.mark.only_on("duckdb")
@pytest.mark.parametrize("labels", ["judgments", "dated"])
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


def judge_twenty(site, n_left, on=None):
    """Two keys have ten relevant documents each, of which the first `n_left` are loaded."""
    for key in ("cats", "dogs"):
        for place, doc_id in enumerate("abcdefghij"):
            site.judge(key, doc_id, 1 if place < n_left else None, on)


@pytest.mark.parametrize("is_counted", [True, False], ids=["counted", "as_the_first_release"])
@pytest.mark.only_on("duckdb", "postgres")
def test_a_loss_of_over_a_quarter_stops_the_run(make_site, engine, is_counted):
    site = make_site("judgments", lookback_days=1, metrics=["recall@3"])
    ids = [site.search(1, "cats"), site.search(2, "dogs")]
    judge_twenty(site, 8)
    site.run(models=[QUERY_DAILY])
    if not is_counted:
        engine.execute(f"alter table {site.project.table(QUERY_DAILY)} drop column _n_labels")

    judge_twenty(site, 5)
    outcome = site.run(*["--full-refresh"] * is_counted, models=[QUERY_DAILY])
    assert "ranking_metrics__accept_changes: [fewer_judgments]" in " ".join(outcome.text.split())
    assert site.scores("recall_at_3") == dict.fromkeys(ids, 3 / 8)

    judge_twenty(site, 6)
    site.run(models=[QUERY_DAILY])
    assert site.scores("recall_at_3") == dict.fromkeys(ids, 3 / 6)

    if is_counted:
        judge_twenty(site, 3)
        site.run(models=[QUERY_DAILY], accept_changes=["fewer_judgments"])
        assert site.scores("recall_at_3") == dict.fromkeys(ids, 1)
        assert site.run(models=[QUERY_DAILY]).success


@pytest.mark.only_on("duckdb")
def test_a_day_keeps_its_scores_when_its_dated_judgments_are_partly_gone(make_site):
    site = make_site("dated", metrics=["recall@3"])
    ids = [site.search(number) for number in (1, 2, 3)]
    for number in (1, 2, 3):
        judge_twenty(site, 8, on=number)
    site.run(models=[QUERY_DAILY])

    # The oldest day is expiring, the next was revised, and the load of the last failed.
    for number, n_left in [(1, 6), (2, 6), (3, 4)]:
        judge_twenty(site, n_left, on=number)
    site.run(models=[QUERY_DAILY])
    assert site.scores("recall_at_3") == dict(zip(ids, [3 / 8, 3 / 6, 3 / 8], strict=True))
    site.run(models=[QUERY_DAILY], accept_changes=["fewer_judgments"])
    assert site.scores("recall_at_3") == dict(zip(ids, [3 / 6, 3 / 6, 3 / 4], strict=True))
