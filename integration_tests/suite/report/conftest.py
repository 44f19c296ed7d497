"""One browser and one tab for this folder. Every page must raise and request nothing."""

import pytest

from harness.browser import PROGRAM, chromium
from harness.needs import missing
from ranking_metrics.report.contents import contents
from ranking_metrics.report.html import html


@pytest.fixture(scope="package")
def browser():
    """Not for the session, because Playwright holds this thread's event loop while it runs."""
    if not PROGRAM:
        missing("chromium is not on PATH")
    with chromium() as running:
        yield running


@pytest.fixture(scope="package")
def tab(browser):
    # West of Greenwich, a day that was read as local time would show as the day before.
    return browser.new_page(timezone_id="America/Los_Angeles", locale="de-DE")


@pytest.fixture
def open_file(tab):
    opened, faults = set(), []
    listeners = {
        "request": lambda sent: sent.url in opened or faults.append(sent.url),
        "pageerror": lambda error: faults.append(error.stack),
        # The console is where a request that the page's own policy blocked would show.
        "console": lambda message: faults.append(message.text),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_file(file, width=1280, state=""):
        opened.add(file.as_uri())
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto(file.as_uri() + (state and f"#{state}"))
        tab.locator("#loading").wait_for(state="detached")
        return tab

    yield open_file
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []


@pytest.fixture
def show(open_file, tmp_path):
    def show(tables, width=1280, **about):
        file = tmp_path / f"report_{len(list(tmp_path.iterdir()))}.html"
        about = {"with_queries": True, "note": "", "undated": False} | about
        file.write_text(html(contents(tables, **about)), encoding="utf-8")
        return open_file(file, width)

    return show
