"""The one kind of error that a user can mend, and helpers for its messages."""


class InputError(Exception):
    """A fault in the files or the settings. The message names the cause and the fix."""


def shown(text: str) -> str:
    """A value from a file, short enough to quote in a message."""
    return repr(text if len(text) <= 80 else text[:77] + "...")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def cause(error: Exception) -> str:
    """What a library says went wrong, without the SQL or the advice that follows."""
    return str(error).strip().split("\n")[0]
