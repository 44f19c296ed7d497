"""What a run cannot prevent or repair, diagnostics reports."""

import pytest

from harness.scheduled.site import QUERY_DAILY, day

DIAGNOSTICS = "ranking_metrics__diagnostics"


def findings(site, name):
    site.dbt("run", "--select", DIAGNOSTICS).check()
    return [row for row in site.project.rows(DIAGNOSTICS) if row["finding"] == name]


@pytest.mark.parametrize("labels", ["judgments", "dated"])
@pytest.mark.only_on("duckdb", "postgres")
def test_a_large_loss_of_judgments(make_site, labels):
    def lost():
        return {row["query_date"]: row["figure"] for row in findings(site, "judgments_lost")}

    def judge(docs, on):
        for doc in "abcdefgh":
            site.judge("cats", doc, 1 if doc in docs else None, on if labels == "dated" else None)

    site = make_site(labels, lookback_days=1)
    site.search(1), site.search(2)
    judge("abcdefgh", on=1), judge("abcdefgh", on=2)
    site.run(models=[QUERY_DAILY])

    # Three of eight go, in two steps that are each too small to report.
    judge("abcdef", on=1)
    site.run(models=[QUERY_DAILY])
    judge("abcde", on=1)
    site.run("--full-refresh", models=[QUERY_DAILY])
    touched = [1] if labels == "dated" else [1, 2]
    assert lost() == {day(number): 3 / 8 for number in touched}

    backfill = {"backfill_start": day(1), "backfill_end": day(2)}
    site.run(models=[QUERY_DAILY], accept_changes=["fewer_judgments"], **backfill)
    if labels == "judgments":
        # No stored list has the key that goes, so only the new day can show the loss.
        for doc in "abcde":
            site.judge("dogs", doc, 1)
        site.run(models=[QUERY_DAILY])
        site.judgments = [row for row in site.judgments if row["query_key"] == "cats"]
        site.search(3, "dogs")
        site.run(models=[QUERY_DAILY], lookback_days=0)
        assert lost() == {day(3): 0.5}

        # Day 4 needs none of the labels that come back.
        site.search(4), site.search(5)
        site.judge("eels", "a", 1), site.judge("eels", "b", 1)
        site.run(models=[QUERY_DAILY])
        site.judge("eels", "a", None), site.judge("eels", "b", None)
        site.run(models=[QUERY_DAILY], backfill_start=day(4), backfill_end=day(4))
        for doc in "abcde":
            site.judge("dogs", doc, 1)
        site.run(models=[QUERY_DAILY])
    assert lost() == {}


def test_columns_that_expired_lists_can_never_have(make_site):
    site = make_site(lookback_days=1)
    expired = site.search(1)
    site.search(2), site.search(3), site.search(3)
    site.run(models=[QUERY_DAILY])
    site.remove(query_id=expired)
    site.settings |= {"metrics": ["ap@3", "rr"], "segments": ["device"]}
    site.run(models=[QUERY_DAILY])
    assert {(row["metric"], row["observation"]) for row in findings(site, "partly_scored")} == {
        ("rr", "1 of 4 lists (25.0%) were scored without rr."),
        (None, "1 of 4 lists (25.0%) were scored without the segment device."),
    }


@pytest.mark.only_on("duckdb", "postgres")
def test_lists_from_before_their_metrics_were_recorded(make_site, engine):
    site = make_site(lookback_days=1, metrics=["ap@3", "judged@3"])
    holed = site.search(1)
    site.search(2, docs="abc"), site.search(3, docs="a")
    site.results[-1] |= {"rank": None, "doc_id": None}
    site.run(models=[QUERY_DAILY])
    table = site.project.table(QUERY_DAILY)
    engine.execute(f"alter table {table} drop column _metrics")
    engine.execute(f"update {table} set ap_at_3 = null where query_id = '{holed}'")
    engine.execute(
        f"update {table} set _settings = replace(_settings, 'column_digest', 'segments.x')"
    )
    assert [row["figure"] for row in findings(site, "partly_scored")] == [pytest.approx(1 / 3)]

    site.dbt("run", "--select", QUERY_DAILY).check()
    assert "2025-03-01 (a metric or segment was added)" in site.log
    site.check()
