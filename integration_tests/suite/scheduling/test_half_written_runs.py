"""A run that fails between two days: a transaction undoes it, or the next run completes it."""

from harness.scheduled.site import DAILY, QUERY_DAILY, day

# The package's models, except that with `written` a run writes only those rows, and then fails.
FRAGILE = """
{{ config(post_hook="{{ 'select * from no_such_table' if var('ranking_metrics__written', '') }}") }}
select * from ({{ ranking_metrics.CALL }}) as due
where {{ var('ranking_metrics__written', 'true') }}
"""
CALLS = {QUERY_DAILY: "query_daily_model()", DAILY: f"daily_model(ref('{QUERY_DAILY}'))"}


def fragile_site(make_own_site, *arguments, **settings):
    site = make_own_site(
        *arguments, config={"models": {"ranking_metrics": {"+enabled": False}}}, **settings
    )
    for name, call in CALLS.items():
        site.project.write(f"models/{name}.sql", FRAGILE.replace("CALL", call))
    return site


def fail(site, model, written):
    outcome = site.dbt("run", "--select", model, written=written)
    assert not outcome.success and "no_such_table" in outcome.text, outcome.text


def test_the_next_run_completes_a_half_written_one(make_own_site):
    site = fragile_site(make_own_site, "judgments", loaded_at=True, lookback_days=1)

    def recover():
        site.dbt("run", "--select", QUERY_DAILY).check()
        site.expect([QUERY_DAILY])
        site.check()

    site.judge("cats", "b", 1), site.judge("dogs", "b", 1)
    relabelled, corrected, expired = site.search(1, "dogs"), site.search(2), site.search(2)
    site.search(3), site.search(4)
    fail(site, QUERY_DAILY, f"query_date = '{day(4)}'")
    recover()

    # Only the newest day is written. It has the new watermark and digest, and moves the lookback.
    site.judge("dogs", "b", None), site.judge("dogs", "a", 1)
    site.correct(corrected, "bac")
    site.remove(query_id=expired)
    new = [site.search(number) for number in (5, 6, 7)]
    fail(site, QUERY_DAILY, f"query_date = '{day(7)}'")
    site.dbt("run", "--select", QUERY_DAILY, "--empty").check()
    recover()
    scores = site.scores()
    assert [scores[each] for each in (relabelled, corrected, expired, *new)] == [1, 1, *[0.5] * 4]

    site.run(models=[QUERY_DAILY])
    assert site.written == {day(7)} and "did not finish" not in site.log


def test_a_day_of_rollups_that_was_cut_short_is_completed(make_own_site):
    site = fragile_site(make_own_site)
    site.search(1, ranker="old"), site.search(1, ranker="new")
    site.run(models=[QUERY_DAILY])
    fail(site, DAILY, "ranker = 'old'")
    site.run(models=[DAILY])
    assert {row["ranker"] for row in site.project.rows(DAILY)} == {"old", "new"}
