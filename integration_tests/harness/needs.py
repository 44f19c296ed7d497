"""What a test does without a tool that it needs: it skips, but in CI it fails."""

import os
import subprocess
from typing import NoReturn

import pytest

from harness import REPO


def missing(reason: str) -> NoReturn:
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def commit(name: str = "HEAD") -> str:
    """The full id of a commit of this repository."""
    lookup = ["git", "rev-parse", "--verify", f"{name}^{{commit}}"]
    found = subprocess.run(lookup, cwd=REPO, capture_output=True, text=True)
    if found.returncode:
        missing(
            f"the commit {name} is not in this copy of the repository. Use a git clone with its "
            "history; `git fetch --unshallow` completes a shallow one."
        )
    return found.stdout.strip()
