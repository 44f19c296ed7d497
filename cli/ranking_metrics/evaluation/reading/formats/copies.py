"""Each file is read from a copy, which is unpacked and has a name that DuckDB takes literally."""

import gzip
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ranking_metrics.errors import InputError
from ranking_metrics.evaluation.reading.inputs import Input

# Bytes that did not decode, and the NULs of UTF-16 or of a binary file.
NOT_TEXT = re.compile("[\x00\udc80-\udcff]")
CHUNK = 1 << 20


def copy_bytes(file: Path, copy: Path) -> None:
    with _opened(file, "rb") as source, copy.open("wb") as target:
        shutil.copyfileobj(source, target)


def copy_text(file: Path, given: Input, copy: Path) -> None:
    """As plain UTF-8, with one kind of line ending."""
    option = given.option("encoding")
    fix = (
        f"is not {given.encoding} text. Save the file as UTF-8, or name its encoding: "
        f"{option}=cp1252 for Excel's plain CSV in western languages, {option}=utf-16 for its "
        "Unicode Text and for Windows PowerShell's output. A gzip file's name must end in .gz."
    )
    line = 1
    try:
        with (
            _opened(file, "rt", encoding=given.encoding, errors="surrogateescape") as source,
            copy.open("w", encoding="utf-8", newline="") as target,
        ):
            while text := source.read(CHUNK):
                if fault := NOT_TEXT.search(text):
                    line += text.count("\n", 0, fault.start())
                    raise InputError(f"{file}, line {line} {fix}")
                line += text.count("\n")
                # Files that were joined have byte-order marks in the middle too.
                target.write(text.replace("\ufeff", ""))
    except UnicodeError:
        raise InputError(f"{file} {fix}") from None
    except LookupError:
        raise InputError(
            f"{option} is {given.encoding!r}, but must be an encoding such as utf-16 or cp1252."
        ) from None


@contextmanager
def _opened(file: Path, mode: str, **how: Any) -> Iterator[IO[Any]]:
    opener: Any = gzip.open if file.suffix.lower() == ".gz" else open
    try:
        with opener(file, mode, **how) as source:
            yield source
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{file} cannot be read: {error}") from None
