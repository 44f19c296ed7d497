"""A day that expiry may have reached loses no stored list, whatever makes it due."""

from collections import Counter
from datetime import date

import pytest

from harness.scheduled.site import QUERY_DAILY, day

COMMANDS = {
    "lookback": ([], {"lookback_days": 9}),
    "backfill": ([], {"backfill_start": day(1), "backfill_end": day(9), "lookback_days": 0}),
    "refresh": (["--full-refresh"], {}),
}


def run(site, command):
    flags, once = COMMANDS[command]
    return site.run(*flags, models=[QUERY_DAILY], **once)


def lists_by_day(site):
    counts = Counter(row["query_date"] for row in site.project.rows(QUERY_DAILY))
    return [counts[each] for each in sorted(counts)]


@pytest.mark.parametrize("command", COMMANDS)
def test_half_of_the_oldest_day_has_expired(make_site, command):
    site = make_site()
    expired, cut, corrected, whole = (site.search(1) for _ in range(4))
    retracted, shortened = site.search(2), site.search(2)
    stray = site.search(date(1970, 1, 1))
    site.run(models=[QUERY_DAILY])

    site.remove(query_id=expired), site.remove(query_id=cut, rank=2)
    site.remove(query_id=retracted), site.remove(query_id=shortened, rank=2)
    site.correct(corrected, "Abc")
    late, new = site.search(1), site.search(3)
    run(site, command)
    as_logged = dict.fromkeys([stray, expired, cut, whole, late, new], 0.5)
    assert site.scores() == as_logged | {corrected: 1, shortened: 0}
    assert "lost on 2025-03-01, which expiry may have reached" in site.log
    assert "removing 1 stored lists that have left the source, on 2025-03-02" in site.log


@pytest.mark.only_on("duckdb")
def test_only_some_rows_of_one_list_have_expired(make_site):
    site = make_site()
    cut = site.search(1)
    site.run(models=[QUERY_DAILY])
    site.remove(rank=2)
    site.run(models=[QUERY_DAILY])
    assert site.scores() == {cut: 0.5}


@pytest.mark.only_on("duckdb")
def test_what_is_left_of_the_day_before_must_be_more_than_stray_rows(make_site):
    site = make_site()
    # Late rows outlive days 2 and 3. Day 7 is a stray row, and too small a witness for day 8.
    stored_and_left = [(5, 0), (5, 1), (5, 1), (5, 3), (5, 4), (5, 0), (1, 1), (9, 2), (8, 5)]
    ids = [
        [site.search(n) for _ in range(lists)] for n, (lists, _) in enumerate(stored_and_left, 1)
    ]
    site.run(models=[QUERY_DAILY])
    for of_day, (_, left) in zip(ids, stored_and_left, strict=True):
        for query_id in of_day[left:]:
            site.remove(query_id=query_id)
    run(site, "refresh")
    assert lists_by_day(site) == [5, 5, 5, 5, 4, 5, 1, 9, 8]


@pytest.mark.only_on("duckdb")
def test_a_renamed_ranker_is_not_doubled_and_one_whose_log_expired_is_kept(make_site):
    site = make_site()
    for number in (1, 2, 3):
        for ranker in ["old", "new"] * 5:
            site.search(number, ranker=ranker)
    site.run(models=[QUERY_DAILY])
    site.results = [row | {"ranker": row["ranker"].replace("new", "v2")} for row in site.results]
    run(site, "refresh")
    assert lists_by_day(site) == [10, 10, 10]
    site.remove(ranker="v2", query_date=day(1)), site.remove(ranker="v2", query_date=day(2))
    run(site, "backfill")
    assert lists_by_day(site) == [10, 10, 10]


@pytest.mark.only_on("duckdb")
def test_the_stored_morning_expires_during_an_outage(make_site):
    site = make_site()
    site.search(1), site.search(2), site.search(2)
    site.run(models=[QUERY_DAILY])
    site.results = []
    for number in (2, 2, 2, 3):
        site.search(number)
    site.run(models=[QUERY_DAILY])
    assert lists_by_day(site) == [1, 5, 1]


@pytest.mark.only_on("duckdb")
def test_lists_whose_ids_changed_upstream_are_not_counted_twice(make_site):
    site = make_site(lookback_days=0)
    ids = {number: [site.search(number) for _ in range(5)] for number in range(1, 5)}
    site.run(models=[QUERY_DAILY])

    def rename(letter):
        site.results = [row | {"query_id": row["query_id"] + letter} for row in site.results]

    rename("a")
    site.run(models=[QUERY_DAILY], metrics=["ap@3", "rr"])
    assert site.scores("rr") == {row["query_id"]: 0.5 for row in site.results}

    for query_id in ids[1][1:]:
        site.remove(query_id=query_id + "a")
    rename("b")
    outcome = site.run(models=[QUERY_DAILY], backfill_start=day(1), backfill_end=day(1))
    assert "2025-03-01" in outcome.warnings[0] and "forget_days" in outcome.warnings[0]
    run(site, "refresh")
    assert lists_by_day(site) == [5, 5, 5, 5]
    assert {each[-1] for each in site.scores()} == {"a", "b"}
