"""--full-refresh scores the source again and loses nothing that expiry took."""

import re

import pytest

from harness.scheduled.contract import History
from harness.scheduled.site import DAILY, QUERY_DAILY, RESULTS, day, days

REFRESH = "--full-refresh"


def stored_days(site, model=QUERY_DAILY):
    return {row["query_date"] for row in site.project.rows(model)}


def public(rows):
    return sorted(str({k: v for k, v in row.items() if not k.startswith("_")}) for row in rows)


def archived(site, outcome):
    """The rows of the table that the warning names."""
    (warning,) = [each for each in outcome.warnings if "They move to" in each]
    return site.project.rows(re.search(r"ranking_metrics__query_daily__\d{8}_\d{6}", warning)[0])


def test_twenty_days_stay_when_the_source_has_five(make_site):
    site = make_site(segments=["device"])
    for number in range(1, 21):
        site.search(number)
    expired, retracted, corrected = site.search(16), site.search(17), site.search(17)
    site.run()

    site.results = [row for row in site.results if row["query_date"] >= day(16)]
    site.remove(query_id=expired), site.remove(query_id=retracted)
    site.correct(corrected, "Abc")
    site.settings |= {"metrics": ["ap@3", "rr"], "segments": []}
    site.run(REFRESH)
    assert stored_days(site) == stored_days(site, DAILY) == days(*range(1, 21))
    assert site.written == days(16, 17, 18, 19, 20)
    scores = site.scores()
    assert (scores[expired], scores[corrected], retracted in scores) == (0.5, 1, False)
    assert "keeping the stored scores of 2025-03-01 to 2025-03-15" in site.log

    rows, site.results = site.results, []
    site.run(REFRESH, models=[QUERY_DAILY], if_no_relevant="exclude")
    assert site.scores() == scores

    site.results = rows
    site.run(models=[QUERY_DAILY], discard_history=True)
    assert site.scores() == scores
    site.run(REFRESH, discard_history=True)
    assert stored_days(site) == stored_days(site, DAILY) == days(16, 17, 18, 19, 20)


@pytest.mark.only_on("duckdb")
def test_a_day_whose_judgments_have_expired_keeps_its_scores(make_site):
    site = make_site("dated")
    ids = [site.search(1), site.search(2)]
    site.judge("cats", "b", 1, on=1), site.judge("cats", "a", 1, on=2)
    site.run(models=[QUERY_DAILY])
    site.judge("cats", "b", None, on=1)
    site.run(REFRESH, models=[QUERY_DAILY])
    assert site.scores() == dict(zip(ids, [0.5, 1], strict=True))


@pytest.mark.only_on("duckdb")
def test_days_of_another_meaning_move_to_a_dated_table(make_site):
    site = make_site()
    expired = [site.search(1, docs="abc"), site.search(2)]
    site.search(2), site.search(3, docs="abc")
    site.run()
    before = site.project.rows(QUERY_DAILY)

    for query_id in expired:
        site.remove(query_id=query_id)
    site.settings["if_no_relevant"] = "exclude"
    outcome = site.dbt("run", "--select", QUERY_DAILY, REFRESH, "--warn-error")
    assert not outcome.success and public(site.project.rows(QUERY_DAILY)) == public(before)

    site.history = History()
    outcome = site.run(REFRESH)
    assert "if_no_relevant was 'zero' and is now 'exclude'" in outcome.text
    assert public(archived(site, outcome)) == public(r for r in before if r["query_date"] < day(3))
    assert stored_days(site) == stored_days(site, DAILY) == days(2, 3)


def test_days_of_another_type_move_to_a_dated_table(make_site):
    project = make_site().project
    columns = {name: RESULTS[name] for name in ("query_date", "rank")} | {"is_relevant": "boolean"}
    project.load("results", columns | {"query_id": "integer"}, [(day(1), 1, True, 7)])
    project.dbt("run", "--select", QUERY_DAILY).check()
    project.load("results", columns | {"query_id": "text"}, [(day(2), 1, True, "007")])
    outcome = project.dbt("run", "--select", QUERY_DAILY, REFRESH).check()
    name = re.search(rf"{QUERY_DAILY}__\d{{8}}_\d{{6}}", "".join(outcome.warnings))[0]
    assert [row["query_id"] for row in project.rows(name)] == [7]
    assert [row["query_id"] for row in project.rows(QUERY_DAILY)] == ["007"]


def test_a_failed_refresh_loses_nothing(make_site):
    """On Spark, dbt has dropped the table by the time that the select fails."""
    site = make_site()
    expired = site.search(1)
    site.search(2)
    site.run(models=[QUERY_DAILY])
    site.remove(query_id=expired)

    unreadable = site.settings["columns"] | {"rank": "doc_id"}
    arguments = "run", "--select", QUERY_DAILY, REFRESH
    assert not site.dbt(*arguments, columns=unreadable, accept_changes=["rank"]).success
    site.run(models=[QUERY_DAILY])
    assert expired in site.scores()


@pytest.mark.only_on("duckdb")
def test_discard_history_is_true_or_false(project):
    vars = {"ranking_metrics__discard_history": "no"}
    message = project.compile_error("{{ ranking_metrics._schedule(none) }}", vars)
    assert "ranking_metrics__discard_history is 'no'" in message
