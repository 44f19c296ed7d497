"""The released commits, and the names in a version of the package that users may rely on."""

import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import jinja2
from dbt.context.base import Var
from dbt.contracts.graph.manifest import Manifest

from harness import REPO

PACKAGE = "ranking_metrics"


@dataclass(frozen=True)
class Release:
    commit: str
    format_version: int  # of the tables that it stores

    def __str__(self) -> str:
        return self.commit[:7]


# Add each release at the end. None is ever removed.
RELEASES = [
    Release("ae4d26dcc0ea1bd7ca58be81a7aff9563f77fb83", format_version=1),
    Release("d8d03be51015fd0a743b9ff2d92cfe163e9bea42", format_version=1),
]


def unpack(commit: str, folder: Path) -> None:
    """Puts the files of a commit into a new folder, as in a release's archive."""
    folder.mkdir()
    archive = subprocess.check_output(["git", "archive", commit], cwd=REPO)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)


def is_public(macro: str) -> bool:
    """An underscore starts a private name, and two join an engine to a dispatched one."""
    return not macro.startswith("_") and "__" not in macro


def public_macros(manifest: Manifest) -> dict[str, list[str]]:
    """Each public macro's arguments, in order. A generic test is the macro `test_<name>`."""
    found = {}
    for macro in manifest.macros.values():
        if macro.package_name == PACKAGE and is_public(macro.name):
            (signature,) = re.findall(r"\A\s*{%-?\s*\w+(.*?)-?%}", macro.macro_sql, re.DOTALL)
            parsed = jinja2.Environment().parse(f"{{% macro {signature} %}}{{% endmacro %}}")
            (node,) = parsed.find_all(jinja2.nodes.Macro)
            found[macro.name] = [argument.name for argument in node.args]
    return found


def public_names(manifest: Manifest, package: Path) -> set[str]:
    """The macros, arguments, models, tests and make targets of the package in a folder."""
    names = set()
    for macro, arguments in public_macros(manifest).items():
        names.add(f"macro {macro}")
        names |= {f"argument {n} of {macro}, {name}" for n, name in enumerate(arguments, 1)}
    disabled = [node for versions in manifest.disabled.values() for node in versions]
    for node in [*manifest.nodes.values(), *disabled]:
        if node.package_name == PACKAGE and node.resource_type in ("model", "test"):
            names.add(f"{node.resource_type} {node.name}")
    targets = re.findall(r"^([a-z][\w-]*):(?!=)", (package / "Makefile").read_text(), re.MULTILINE)
    return names | {f"make {target}" for target in targets}


def is_announced_as_gone(name: str) -> bool:
    """Whether CHANGELOG.md says "`make evaluate` is gone", or the same of a var, macro or model."""
    shown = re.sub(r"^(?:var|macro|model|test) ", "", name)
    return f"`{shown}` is gone" in " ".join((REPO / "CHANGELOG.md").read_text().split())


@contextmanager
def vars_read(package: Path) -> Iterator[set[str]]:
    """Gathers the vars that dbt is asked for, and those named in code that this run skips."""
    code = "".join(file.read_text() for file in package.glob("macros/**/*.sql"))
    names = set(re.findall(rf"\bvar\('({PACKAGE}__\w+)'", code))
    names |= {f"{PACKAGE}__{name}" for name in re.findall(r"_setting\('(\w+)'", code)}
    look_up = Var.__call__

    def record(self: Var, name: str, *arguments: Any, **keywords: Any) -> Any:
        if name.startswith(f"{PACKAGE}__"):
            names.add(name)
        return look_up(self, name, *arguments, **keywords)

    with patch.object(Var, "__call__", record):
        yield names
