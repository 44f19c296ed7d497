"""The macro folders are layers, and calls go one way. docs/architecture.md has the picture."""

import re

import pytest

from harness import REPO

# A folder may call itself and those on earlier lines. Folders on one line may not call each other.
LAYERS = [
    ["base"],
    ["statistics"],
    ["definitions"],
    ["scoring"],
    ["inputs"],
    ["history"],
    ["analysis/rollups"],
    ["analysis/*"],
    ["analysis/diagnosis"],
    ["gates", "self_test", "report"],
    ["models", "tests"],
]
# A fragment asks the dialect how to spell a thing, and a dialect's statements use fragments.
BASE = {"sql": "base", "dialect": "base"}
CALL = re.compile(r"\branking_metrics\.(\w+)|adapter\.dispatch\('(\w+)'")


def folder(path):
    top, *below = path.split("/")
    if top != "macros":
        return top
    return "/".join(below[:2]) if below[0] == "analysis" else BASE.get(below[0], below[0])


def height(name):
    (level, *_) = [n for n, line in enumerate(LAYERS) if name in line] or [
        n for n, line in enumerate(LAYERS) if re.sub("/.*", "/*", name) in line
    ]
    return level


def calls_the_wrong_way(sources):
    homes = {
        name: path for path, text in sources.items() for name in re.findall(r"macro (\w+)\(", text)
    }
    return sorted(
        f"{path} calls {name} in {homes[name]}"
        for path, text in sources.items()
        for name in {
            direct or f"default__{dispatched}" for direct, dispatched in CALL.findall(text)
        }
        if name in homes
        and folder(homes[name]) != folder(path)
        and height(folder(homes[name])) >= height(folder(path))
    )


@pytest.fixture(scope="module")
def sources():
    files = [file for top in ("macros", "models", "tests") for file in (REPO / top).rglob("*.sql")]
    return {file.relative_to(REPO).as_posix(): file.read_text() for file in files}


def test_calls_go_one_way(sources):
    assert calls_the_wrong_way(sources) == []


@pytest.mark.parametrize("caller", ["sql", "statistics", "history", "analysis/another"])
def test_a_call_the_other_way_is_found(sources, caller):
    added = {f"macros/{caller}/new.sql": "{{ ranking_metrics.explain() }}"}
    assert any("new.sql calls explain" in call for call in calls_the_wrong_way(sources | added))


def test_every_private_macro_is_used(sources):
    text = "\n".join(sources.values()) + "".join(
        file.read_text() for top in ("models", "seeds") for file in (REPO / top).rglob("*.yml")
    )
    text += "".join(file.read_text() for file in (REPO / "cli").rglob("*.py"))
    defined = set(re.findall(r"macro (_\w+)\(", text))
    assert defined - set(re.findall(r"\branking_metrics\.(\w+)", text)) == set()
