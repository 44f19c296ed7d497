"""Writing to a terminal."""

import contextlib
from collections.abc import Iterator


def printable(text: str) -> str:
    """With control characters spelled out, so that a file's text cannot steer the terminal."""
    return "".join(
        each if each.isprintable() or each == "\n" else repr(each)[1:-1] for each in text
    )


@contextlib.contextmanager
def working(task: str) -> Iterator[None]:
    """Shows a spinner on a terminal."""
    from rich.console import Console  # Slow to import, and `evaluate` has no use for it.

    with Console(stderr=True).status(task):
        yield
