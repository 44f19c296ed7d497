"""What the commands say, and how they show that they are at work."""

import contextlib
import re
from collections.abc import Callable, Iterator
from typing import Any

import click
from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn


def say(text: str, aside: bool = False) -> None:
    """Prints a line, to standard error if it is an `aside`.

    A caller with names of its own for the options, as `make evaluate` has, gives them as click's
    `obj`, so that advice can be typed as it stands.
    """
    names = click.get_current_context().obj or {}
    text = re.sub(r"--[a-z-]+", lambda option: names.get(option[0], option[0]), text)
    click.echo(printable(text), err=aside)


def printable(text: str) -> str:
    """With control characters spelled out, so that a file's text cannot steer the terminal."""
    return "".join(
        each if each.isprintable() or each == "\n" else repr(each)[1:-1] for each in text
    )


@contextlib.contextmanager
def working(task: str) -> Iterator[Callable[[Any], None]]:
    """Shows a task and its time on a terminal. Yields a listener that adds the node dbt is at."""
    console = Console(stderr=True)
    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        line = bar.add_task(printable(task))

        def on_event(event: Any) -> None:
            if event.info.name == "LogStartLine":
                node = event.data
                step = f"{node.index} of {node.total}, {node.node_info.node_name}"
                bar.update(line, description=f"{task}: {step}")

        yield on_event
