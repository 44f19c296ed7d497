"""Settings that change under stored history."""

import pytest

from harness.scheduled.site import DAILY, QUERY_DAILY, RESULTS, day


def refusal(site, *models, **once):
    """The message of a run that must stop with both tables as they were."""
    outcome = site.dbt("run", "--select", *(models or [QUERY_DAILY, DAILY]), **once)
    assert not outcome.success
    site.check()
    assert not site.written
    return " ".join(outcome.text.split())


def test_metrics_and_segments_come_and_go(make_site):
    site = make_site(loaded_at=True, lookback_days=1, segments=["locale"])
    gone, old, expired = site.search(1), site.search(2), site.search(2)
    recent = site.search(3, device=None)
    site.run()

    site.remove(query_id=gone), site.remove(query_id=expired)
    site.settings |= {"metrics": ["ap@3", "hit@2"], "segments": ["locale", "device"]}
    site.run()
    assert "2025-03-02 (a metric or segment was added)" in site.log
    assert site.scores("hit_at_2") == {gone: None, old: 1, expired: None, recent: 1}
    by_device = [row for row in site.project.rows(DAILY) if row["segment"] == "device"]
    values = {(row["query_date"], row["segment_value"]) for row in by_device}
    assert values == {(day(2), "phone"), (day(3), "(none)")}

    # The list that can never have the new columns does not keep its day due.
    site.run(models=[QUERY_DAILY])
    assert site.written == {day(3)}

    site.settings |= {"metrics": ["hit@2"], "segments": ["device"]}
    site.correct(old, "abC")
    later = site.search(4)
    site.run()
    assert site.scores() == {gone: 0.5, old: None, expired: 0.5, recent: None, later: None}

    site.settings["metrics"] = ["ap@3", "hit@2"]
    site.run(models=[QUERY_DAILY])
    third = pytest.approx(1 / 3)
    assert site.scores() == {gone: 0.5, old: third, expired: 0.5, recent: 0.5, later: 0.5}


@pytest.mark.only_on("duckdb")
def test_a_changed_meaning_stops_the_run_until_it_is_accepted(make_site):
    site = make_site(lookback_days=1, segments=["device"])
    old, recent = site.search(1, docs="abc"), site.search(2, docs="abc")
    site.run()

    site.settings["if_no_relevant"] = "exclude"
    site.settings["columns"] |= {"doc_id": "lower(doc_id)"}
    message = refusal(site, segments={"device": "locale"}, accept_changes=["columns.doc_id"])
    assert "if_no_relevant was 'zero' and is now 'exclude'" in message
    assert "segments.device was 'device' and is now 'locale'" in message
    assert "Revert the change" in message and "--full-refresh" in message
    assert "ranking_metrics__accept_changes: [segments.device, if_no_relevant]" in message

    site.run(accept_changes=["columns.doc_id", "if_no_relevant"])
    assert "as accepted: columns.doc_id was 'doc_id' and is now 'lower(doc_id)'" in site.log
    assert site.scores() == {old: 0, recent: None}
    site.run(models=[QUERY_DAILY])

    site.settings["if_no_relevant"] = "zero"
    site.run("--full-refresh")
    assert site.scores() == {old: 0, recent: 0}


def test_an_id_is_not_converted_to_the_stored_type(make_site):
    project = make_site().project
    columns = {name: RESULTS[name] for name in ("query_date", "rank")} | {"is_relevant": "boolean"}
    project.load("results", columns | {"query_id": "integer"}, [(day(1), 1, True, 7)])
    project.dbt("run", "--select", QUERY_DAILY).check()
    project.load("results", columns | {"query_id": "text"}, [(day(2), 1, True, "007")])
    outcome = project.dbt("run", "--select", QUERY_DAILY)
    assert "query_id is stored as" in outcome.text and "now arrives as text" in outcome.text
    assert [row["query_date"] for row in project.rows(QUERY_DAILY)] == [day(1)]


@pytest.mark.only_on("duckdb")
def test_a_timestamp_is_not_cut_to_the_stored_date(make_site):
    project = make_site().project
    columns = {"query_date": "date", "rank": "integer", "is_relevant": "boolean"}
    project.load("results", columns | {"query_id": "date"}, [(day(1), 1, True, day(1))])
    project.dbt("run", "--select", QUERY_DAILY).check()
    project.load("results", columns | {"query_id": "timestamp"}, [(day(1), 1, True, day(1))])
    assert "now arrives as timestamp" in project.dbt("run", "--select", QUERY_DAILY).text


@pytest.mark.only_on("duckdb", "clickhouse")
def test_a_later_format_is_refused(make_site, engine):
    site = make_site()
    site.search(1)
    site.run()
    site.search(2)
    update = "update {} set _format_version = 2"
    if engine.name == "clickhouse":
        update = "alter table {} update _format_version = 2 where true settings mutations_sync = 1"
    engine.execute(update.format(site.project.table(QUERY_DAILY)))
    for model in (QUERY_DAILY, DAILY):
        assert "written in format 2 by a later release" in refusal(site, model)
