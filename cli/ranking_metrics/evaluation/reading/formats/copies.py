"""A file is read where it lies if DuckDB can take it as it is, and otherwise from a copy."""

import gzip
import os
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from ranking_metrics.errors import InputError
from ranking_metrics.evaluation.reading.inputs import Input
from ranking_metrics.evaluation.reading.sheet import NOT_ASCII

# Bytes that did not decode, and the NULs of UTF-16 or of a binary file.
NOT_TEXT = "[\x00\udc80-\udcff]"
# To look for these in a whole file is far quicker than to look in each cell.
MARKS = '\x00\r \t\v\f"#+_'
PADDED_QUOTE = ' "'
CHUNK = 1 << 18


@dataclass(frozen=True)
class Text:
    """A file in UTF-8, with one kind of line ending and no byte-order mark."""

    path: Path
    marks: set[str]

    def lines(self) -> Iterator[tuple[int, str]]:
        with self.path.open(encoding="utf-8") as text:
            yield from enumerate(text, 1)

    def last_line(self) -> str:
        with self.path.open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - CHUNK))
            return file.read().rstrip().rpartition(b"\n")[2].decode(errors="replace")


def as_bytes(file: Path, copy: Path) -> Path:
    with _opened(file, "rb") as source:
        if _is_in_reach(file):
            return file.absolute()
        with copy.open("wb") as target:
            shutil.copyfileobj(source, target)
    return copy


def as_text(file: Path, given: Input, copy: Path) -> Text:
    if given.encoding == "utf-8" and _is_in_reach(file):
        marks = _marks(file)
        if marks.isdisjoint("\x00\r" + NOT_ASCII):
            return Text(file.absolute(), marks)
    _decode(file, given, copy)
    return Text(copy, _marks(copy))


def _is_in_reach(file: Path) -> bool:
    """A pipe can be read only once, and DuckDB takes some names for globs or for archives."""
    name = file.absolute().as_posix()
    return file.is_file() and not re.search(r"(?i)[*?\[\\\udc80-\udcff]|\.(gz|zst)$|^/dev/", name)


def _marks(file: Path) -> set[str]:
    found: set[str] = set()
    with _opened(file, "rb") as source:
        while chunk := source.read(CHUNK) + source.readline():
            found |= {mark for mark in MARKS if ord(mark) in chunk}
            if not chunk.isascii():
                found.add(NOT_ASCII)
            if '"' in found and PADDED_QUOTE.encode() in chunk:
                found.add(PADDED_QUOTE)
    return found


def _decode(file: Path, given: Input, copy: Path) -> None:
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
                if ("\x00" in text or not text.isascii()) and (fault := re.search(NOT_TEXT, text)):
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
