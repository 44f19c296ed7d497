"""Sites, whose `run` checks both tables against the contract.

What Jinja decides is tested on DuckDB alone. A test runs on other engines if it has SQL to prove.
"""

import functools

import pytest

pytest.register_assert_rewrite("harness.scheduled.site")

from harness.project import Project  # noqa: E402
from harness.scheduled.site import Site  # noqa: E402

INPUTS = ["ranking_metrics__results", "ranking_metrics__judgments"]


@pytest.fixture(scope="session")
def emptied_project(engine, tmp_path_factory):
    """One project for each set of inputs, so that it is parsed once. Each use starts empty."""
    projects = {}

    def lend(vars, config):
        assert config is None, "use make_own_site"
        inputs = {name: vars[name] for name in INPUTS if name in vars}
        if project := projects.get(tuple(inputs)):
            engine.drop_schema(project.schema)
            engine.create_schema(project.schema)
        else:
            project = Project(engine, tmp_path_factory.mktemp("project"), vars=inputs)
        return projects.setdefault(tuple(inputs), project)

    yield lend
    for project in projects.values():
        project.close()


@pytest.fixture
def make_site(emptied_project):
    """For a test that changes no file of the project. A site gives each command its settings."""
    return functools.partial(Site, emptied_project)


@pytest.fixture
def make_own_site(make_project):
    return functools.partial(Site, make_project)
