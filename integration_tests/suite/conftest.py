"""Runs each test that uses `engine`, or a project, once for each engine in --engines."""

import gc
import re
from contextlib import ExitStack
from functools import cache, partial

import pytest
from xdist.scheduler import LoadGroupScheduling

from harness import REPO
from harness.engines import EngineUnavailable, start_engine
from harness.needs import missing
from harness.project import Project

pytest.register_assert_rewrite("harness.scheduled.site")

from harness.scheduled.site import Site  # noqa: E402

# These start slowly and take much memory, so all the tests of each go to one xdist worker.
HEAVY = ["spark", "clickhouse", "trino", "bigquery", "snowflake"]

# dbt and the test libraries hold millions of objects, which each full collection would visit.
gc.set_threshold(100_000, 20, 100)


def pytest_addoption(parser):
    parser.addoption("--engines", default="duckdb,postgres", help="engines, separated by commas")
    parser.addoption("--longer", action="store_true", help="also the tests in each longer.txt")
    parser.addoption("--all", action="store_true", help="every test, on the slow engines too")


def pytest_generate_tests(metafunc):
    if "engine" in metafunc.fixturenames:
        cloud = metafunc.definition.get_closest_marker("cloud")
        names = cloud.args if cloud else metafunc.config.getoption("engines").split(",")
        metafunc.parametrize("engine", names, indirect=True, scope="session")


@pytest.hookimpl(tryfirst=True)  # Before -m and xdist read the marks.
def pytest_collection_modifyitems(config, items):
    items[:] = [item for item in items if is_for_its_engine(item)]
    if not config.getoption("all"):
        items[:] = list(filter(is_routine, items))
    for item in filter(engine_of, items):
        item.add_marker("engine")
    # The longest work goes first, so that the workers end together.
    places = {name: place for place, name in enumerate(HEAVY)}
    items.sort(key=lambda item: places.get(engine_of(item), len(HEAVY)))


def engine_of(item):
    return item.callspec.params["engine"] if "engine" in item.fixturenames else None


def is_for_its_engine(item):
    return all(engine_of(item) in mark.args for mark in item.iter_markers("only_on"))


def is_routine(item):
    """Whether a test runs without --all. A slow engine lists those that do."""
    if item.get_closest_marker("on_request"):
        return False
    name = "cloud" if item.get_closest_marker("cloud") else engine_of(item)
    folder = REPO / f"integration_tests/suite/{name}"
    if not (folder / "routine.txt").exists():
        return True
    lists = folder.glob("*.txt" if item.config.getoption("longer") else "routine.txt")
    lines = [line for each in lists for line in each.read_text().splitlines()]
    return any(f"/{line}" in item.nodeid for line in lines if line)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    return ByFixtures(config, log)


class ByFixtures(LoadGroupScheduling):
    """Keeps on one worker the tests that share a build: a file's or a group's, on one engine."""

    def _split_scope(self, nodeid):
        found = re.search(rf"\[(?:.*-)?({'|'.join(HEAVY)}|duckdb|postgres)[-\]]", nodeid)
        engine, group = found and found[1], super()._split_scope(nodeid).partition("::")[0]
        return engine if engine in HEAVY else f"{group} {engine}"


def start(name):
    try:
        return start_engine(name)
    except EngineUnavailable as reason:
        missing(str(reason))


@pytest.fixture(scope="session")
def start_once():
    """Starts an engine on first use. Each xdist worker has its own, up until the session ends."""
    with ExitStack() as running:
        yield cache(lambda name: running.enter_context(start(name)))


@pytest.fixture(scope="session")
def engine(request, start_once):
    if request.param not in HEAVY:
        yield start_once(request.param)
        return
    # Its tests run in a row, and an idle JVM would slow those that follow.
    with start(request.param) as started:
        yield started


@pytest.fixture(scope="session")
def project(engine, tmp_path_factory):
    """An unconfigured project that tests of macros share, to parse it once. Load what you read."""
    shared = Project(engine, tmp_path_factory.mktemp("project"))
    yield shared
    shared.close()


@pytest.fixture
def make_project(engine, tmp_path_factory):
    """Makes projects for one test, from Project's keyword arguments."""
    made = []

    def make(**settings):
        made.append(Project(engine, tmp_path_factory.mktemp("project"), **settings))
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture
def make_site(make_project):
    """Makes a Site, whose `run` checks both tables against the contract."""
    return partial(Site, make_project)


@pytest.fixture(scope="session")
def public_data():
    """Finds a public collection or file, or skips the test. They may not be redistributed."""

    def find(name):
        for folder in [REPO / "public_data", REPO.parent / "shared/data"]:
            if (folder / name).exists():
                return folder / name
        pytest.skip(f"public_data/{name} is missing; CONTRIBUTING.md says how to get it")

    return find
