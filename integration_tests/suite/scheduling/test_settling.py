"""settle_days: the newest days are scored again, marked, and kept out of experiments."""

import pytest

from harness.jinja import call, ref
from harness.scheduled.site import DAILY, QUERY_DAILY, day, days


def unsettled(site):
    rows = site.project.rows(DAILY)
    assert None not in {row["is_settled"] for row in rows}
    return {row["query_date"] for row in rows if not row["is_settled"]}


def test_a_day_is_scored_once_more_as_it_settles(make_site):
    site = make_site(lookback_days=0, settle_days=2)
    ids = {number: site.search(number, docs="abc") for number in (1, 2, 4)}
    site.run()
    assert unsettled(site) == days(2, 4)

    site.correct(ids[2], "Abc")
    site.search(5)
    site.run()
    assert site.scores()[ids[2]] == 1
    assert unsettled(site) == days(4, 5)

    # A day that the source has lost settles too, though it is not scored again.
    site.remove(query_id=ids[4])
    site.search(6)
    site.run()
    assert unsettled(site) == days(5, 6)
    site.run(models=[DAILY], settle_days=0)
    assert unsettled(site) == set()


@pytest.mark.only_on("duckdb")
def test_an_experiment_waits_for_its_labels(make_site):
    site = make_site(settle_days=2)
    for number in range(1, 5):
        for ranker in ["old", "new"]:
            site.search(number, "cats", ranker=ranker), site.search(number, "dogs", "Ab", ranker)
    site.run(models=[QUERY_DAILY])
    experiments = [
        {"name": name, "baseline": "old", "arms": ["new"], "start": day(start), "end": day(end)}
        for name, start, end in [("over", 1, 2), ("settling", 1, 3), ("young", 3, 9)]
    ]
    model = call("experiments_model", ref(QUERY_DAILY))
    rows = site.project.select(model, site.vars(experiments=experiments))
    assert {row["experiment"]: (row["state"], row["last_day"]) for row in rows} == {
        "over": ("ended", day(2)),
        "settling": ("running", day(2)),
        "young": ("planned", None),
    }
    reasons = {row["experiment"]: row["reason"] for row in rows}
    assert reasons["settling"].startswith("Wait until the labels of 2025-03-03 have settled")
    assert "the labels of its first days are still arriving" in reasons["young"]
