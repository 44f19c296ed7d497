"""What a run cannot prevent or repair, diagnostics reports."""

import pytest

from harness.scheduled.site import QUERY_DAILY

DIAGNOSTICS = "ranking_metrics__diagnostics"


def findings(site, name):
    site.dbt("run", "--select", DIAGNOSTICS).check()
    return [row for row in site.project.rows(DIAGNOSTICS) if row["finding"] == name]


@pytest.mark.only_on("duckdb")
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
