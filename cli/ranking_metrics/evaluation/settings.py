"""The options of `evaluate`, checked."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ranking_metrics.errors import InputError
from ranking_metrics.evaluation.reading.inputs import Input


@dataclass(frozen=True)
class Settings:
    results: Input
    judgments: Input | None
    trusted: Input | None
    baseline: str | None
    metrics: list[str]
    segments: dict[str, str]
    options: dict[str, str]
    format: str
    output: Path | None
    scores: Path | None
    fail_if_worse: bool

    @property
    def files(self) -> list[Path]:
        inputs = filter(None, [self.results, self.judgments, self.trusted])
        return [file for each in inputs for file in each.files]


def pairs(option: str, items: Iterable[str], name_pattern: str = r"\w+") -> dict[str, str]:
    found = {}
    for item in items:
        if not (match := re.fullmatch(rf"({name_pattern})\s*=\s*(.*)", item, re.DOTALL)):
            raise InputError(f"{option} holds {item!r}. Write name=value, with commas between.")
        if (name := match[1].strip().lower()) in found:
            raise InputError(f"{option} sets {name} twice. Keep one.")
        found[name] = match[2]
    return found


def items(texts: Iterable[str]) -> list[str]:
    """Splits at the commas that are outside brackets and quotes."""
    found, depth = [""], 0
    for token in re.findall(r"""'[^']*'|"[^"]*"|.""", ",".join(texts), re.DOTALL):
        depth += (token in ("(", "[")) - (token in (")", "]"))
        if token == "," and depth == 0:
            found.append("")
        else:
            found[-1] += token
    return [item.strip() for item in found if item.strip()]


def segments(texts: Iterable[str]) -> dict[str, str]:
    """A bare column is a segment of the same name."""
    named = (
        item if "=" in item else re.sub(r"\W+", "_", item).strip("_") + "=" + item
        for item in items(texts)
    )
    return pairs("--segments", named)


def grades(texts: Iterable[str]) -> dict[str, float]:
    """The grade of each word, which is in lower case."""
    words = pairs("--grades", items(texts), name_pattern="[^=]+")
    for word, grade in words.items():
        if not re.fullmatch(r"-?\d+(\.\d+)?", grade):
            raise InputError(f"--grades gives {word!r} the grade {grade!r}, which is not a number.")
    return {word: float(grade) for word, grade in words.items()}
