"""Only a run writes, and only to its own target: clone, defer, retry, compile, show, docs, test."""

import re
import shlex

import pytest
import yaml

from harness.docs import example
from harness.project import NAME
from harness.scheduled.site import DAILY, QUERY_DAILY, day, days

BOTH = ["--select", QUERY_DAILY, DAILY]
FORGET = "{start: 2025-03-01, end: 2025-03-02}"
WRITES = re.compile(r"^\s*(/\*.*?\*/)?\s*(delete|insert|create|drop|alter)\s", re.I | re.S)


class Targets:
    """Four days in production, of which the source has two, and an empty target `ci`."""

    def __init__(self, site):
        self.site, self.project, self.engine = site, site.project, site.project.engine
        self.schema = f"{self.project.schema}_ci"
        self.engine.create_schema(self.schema)
        outputs = {"test": self.project.schema, "ci": self.schema}
        outputs = {name: self.engine.profile(schema) for name, schema in outputs.items()}
        self.project.write("profiles.yml", {NAME: {"target": "test", "outputs": outputs}})
        for number in range(1, 5):
            site.search(number)
        self.state = str(self.project.path / "production")
        site.run()
        self.project.dbt(
            "parse", "--write-json", f"--target-path={self.state}", vars=site.vars()
        ).check()
        site.remove(query_date=day(1)), site.remove(query_date=day(2))

    def ci(self, *arguments):
        """Run a command in `ci`, and check that production is as it was."""
        self.site.load()
        outcome = self.project.dbt(*arguments, "--target=ci", vars=self.site.vars(), fresh=True)
        self.site.check()
        assert not self.site.written
        return outcome

    def days(self, model):
        return {
            row["query_date"] for row in self.engine.query(f"select * from {self.schema}.{model}")
        }


@pytest.fixture
def targets(make_own_site, engine):
    if engine.name == "spark":
        pytest.skip("dbt-spark clones only Delta tables")
    made = Targets(make_own_site(lookback_days=1))
    yield made
    engine.drop_schema(made.schema)


def test_slim_ci_as_the_manual_shows_it(targets):
    site = targets.site
    site.search(5)
    for line in example("guides/schedule.md", "dbt clone").splitlines():
        arguments = shlex.split(line.replace("production/", targets.state))[1:]
        arguments = [each for each in arguments if each not in ("--target", "ci")]
        # The window tables are slow to build and have tests of their own.
        targets.ci(
            *arguments, "--exclude", "config.materialized:table", "resource_type:test"
        ).check()
    assert targets.days(QUERY_DAILY) == targets.days(DAILY) == days(1, 2, 3, 4, 5)

    targets.ci("run-operation", "ranking_metrics.forget_days", "--args", FORGET).check()
    assert targets.days(QUERY_DAILY) == targets.days(DAILY) == days(3, 4, 5)


@pytest.mark.only_on("duckdb", "postgres")
def test_nothing_is_written_through_a_clone(targets):
    # `daily` is cloned beside a per-query table that has fewer days than production's.
    targets.ci("run", "--select", QUERY_DAILY).check()
    targets.ci("clone", "--state", targets.state, "--select", DAILY).check()
    assert targets.days(DAILY) == days(1, 2, 3, 4)

    outcome = targets.ci("run-operation", "ranking_metrics.forget_days", "--args", FORGET)
    assert not outcome.success and "is a view" in outcome.text
    targets.ci("run", "--select", DAILY).check()
    assert targets.days(DAILY) == days(3, 4)

    site = targets.site
    outcome = site.dbt("clone", "--state", targets.state, "--full-refresh", *BOTH)
    assert not outcome.success and "a view of itself" in outcome.text
    site.check()


@pytest.mark.only_on("duckdb")
@pytest.mark.parametrize("differs_by", ["schema", "alias"])
def test_a_deferred_table_is_read_and_never_written(targets, differs_by):
    project, built = targets.project, f"{targets.schema}.{DAILY}"
    if differs_by == "alias":
        alias = "{% macro generate_alias_name(name, node) %}ci_{{ node.name }}{% endmacro %}"
        project.write("macros/alias.sql", alias)
        outputs = {"ci": project.engine.profile(project.schema)}
        project.write("profiles.yml", {NAME: {"target": "ci", "outputs": outputs}})
        built = project.table(f"ci_{DAILY}")
    settings = yaml.safe_load((project.path / "dbt_project.yml").read_text())
    hook = "{{ ranking_metrics.forget_days('2025-03-01', '2025-03-02') }}"
    project.write("dbt_project.yml", settings | {"on-run-start": hook})
    deferred = ["--defer", "--state", targets.state]
    targets.ci("run", "--select", DAILY, *deferred).check()
    rows = project.engine.query(f"select * from {built}")
    assert {row["query_date"] for row in rows} == days(1, 2, 3, 4)


@pytest.mark.only_on("duckdb", "postgres", "clickhouse")
def test_commands_that_only_read(make_own_site, engine):
    """Each would have something to write: a day to remove, days to set aside, a hook."""
    hook = "{{ ranking_metrics.forget_days('2025-03-03', '2025-03-03') }}"
    site = make_own_site()
    for number in range(1, 4):
        site.search(number)
    site.run()
    site.forget(day(2), day(2), models=[QUERY_DAILY])
    site.remove(query_date=day(1))
    settings = yaml.safe_load((site.project.path / "dbt_project.yml").read_text())
    site.project.write("dbt_project.yml", settings | {"on-run-end": hook})

    for arguments, once in [
        (["compile", *BOTH], {}),
        (["compile", *BOTH, "--full-refresh"], {"if_no_relevant": "exclude"}),
        (["show", "--select", DAILY], {}),
        (["docs", "generate", *BOTH], {}),
        (["test", "--select", "test_name:no_invalid_lists"], {}),
    ]:
        outcome = site.dbt(*arguments, **once).check()
        assert outcome.statements and not list(filter(WRITES.match, outcome.statements)), arguments
    site.check()


@pytest.mark.only_on("duckdb")
@pytest.mark.parametrize("flag", ["--full-refresh", "--empty"])
def test_a_retry_is_the_command_that_it_repeats(make_own_site, engine, flag):
    hook = "select * from {{ this.schema }}.is_ready"
    site = make_own_site(
        config={"models": {"ranking_metrics": {"+pre-hook": hook}}}, lookback_days=1
    )
    site.project.load("is_ready", {"yes": "integer"}, [])
    expired = site.search(1)
    site.search(2), site.search(3), site.search(4)
    site.run()
    site.remove(query_id=expired)
    site.forget(day(3), day(3), models=[QUERY_DAILY])

    engine.execute(f"drop table {site.project.table('is_ready')}")
    assert not site.dbt("run", *BOTH, flag, "--write-json").success
    site.project.load("is_ready", {"yes": "integer"}, [])
    site.project.dbt("retry", vars=site.vars(), fresh=True).check()
    site.expect([QUERY_DAILY, DAILY] if flag == "--full-refresh" else [], full_refresh=True)
    site.check()
    assert site.written == (days(2, 3, 4) if flag == "--full-refresh" else set())


@pytest.mark.only_on("duckdb")
def test_daily_follows_its_own_scores_whatever_else_it_depends_on(make_own_site):
    site = make_own_site(config={"models": {"ranking_metrics": {DAILY: {"+enabled": False}}}})
    site.project.write("models/a_calendar.sql", "select cast('2025-03-02' as date) as query_date")
    site.project.write(
        f"models/{DAILY}.sql",
        "-- depends_on: {{ ref('a_calendar') }}\n"
        f"{{{{ ranking_metrics.daily_model(ref('{QUERY_DAILY}')) }}}}",
    )
    site.search(1), site.search(2)
    for _ in range(2):
        site.run(models=["a_calendar", QUERY_DAILY, DAILY])
        assert {row["query_date"] for row in site.project.rows(DAILY)} == days(1, 2)
