import functools

import pytest

from harness.scheduled.site import Site


@pytest.fixture
def make_site(make_project):
    return functools.partial(Site, make_project)
