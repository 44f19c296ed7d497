"""`make evaluate`: gives its NAME=value settings to `ranking-metrics evaluate`, as options."""

import shlex
import sys
from collections.abc import Sequence

from ranking_metrics.evaluation.reading.sources import matches
from ranking_metrics.main import main

READING = ["COLUMNS", "FORMAT", "ENCODING", "DECIMAL", "SHEET"]
NAMES = ["RESULTS", "JUDGMENTS", "BASELINE", "METRICS", "SEGMENTS", "GRADES", "OPTIONS", "OUTPUT"]
NAMES += READING + [f"JUDGMENT_{name}" for name in READING]
OPTIONS = {name: "--" + name.lower().replace("_", "-") for name in NAMES}
OPTIONS |= {"OUTPUT": "--scores", "FORMAT": "--input-format"}
USAGE = """\
Name the files to score, after the word evaluate:

    make evaluate RESULTS=results.csv
    make evaluate RESULTS='runs/*.txt' JUDGMENTS=qrels.txt BASELINE=bm25

docs/evaluate.md describes the files and every setting."""


def files(typed: str) -> list[str]:
    """One name or glob, which may hold spaces; or else several, quoted as in a shell."""
    try:
        words = shlex.split(typed)
    except ValueError:
        return [typed]
    return words if not matches(typed) and any(map(matches, words)) else [typed]


def run(settings: Sequence[str]) -> None:
    """The environment is never read: COLUMNS is also the terminal's width, and OUTPUT anyone's."""
    options, results = [], []
    for setting in settings:
        name, _, value = map(str.strip, setting.partition("="))
        if name not in NAMES:
            sys.exit(f"Unknown setting {name!r}. Allowed: {', '.join(NAMES)}.")
        if name == "JUDGMENTS":
            options += [f"--judgments={file}" for file in files(value)]
        elif name == "RESULTS" and value:
            results = files(value)
        elif value:
            options.append(f"{OPTIONS[name]}={value}")
    if not results:
        sys.exit(USAGE)
    names = {option: name for name, option in OPTIONS.items()}
    main(["evaluate", *options, "--", *results], prog_name="ranking-metrics", obj=names)


if __name__ == "__main__":
    run(sys.argv[1:])
