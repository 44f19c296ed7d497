"""The arguments for the package's macros, from the settings and what the files turned out to be."""

from dataclasses import dataclass
from typing import Any

from ranking_metrics.errors import InputError
from ranking_metrics.evaluation.reading import Loaded
from ranking_metrics.evaluation.settings import Settings

METRICS = ["ap@10", "rr@10", "ndcg@10", "precision@10", "hit@10"]
STATISTICS_OPTIONS = ["average_over", "resamples", "confidence", "seed"]


@dataclass(frozen=True)
class Plan:
    metrics: list[str]
    columns: dict[str, str]
    judgment_columns: dict[str, str] | None
    trusted_columns: dict[str, str] | None
    segments: dict[str, str]
    options: dict[str, Any]
    statistics: dict[str, Any]
    rankers: list[str]
    baseline: str
    shows_baseline: bool  # whether the user asked how the others stand against it
    design: str
    texts: list[str]  # which of the tables `queries` and `documents` there are

    @property
    def tables(self) -> list[str]:
        """The tables that have rows."""
        plain = ["summary", "comparison", "pairs"] if len(self.rankers) > 1 else ["summary"]
        return plain + [f"corrected_{table}" for table in plain if self.trusted_columns]

    def final(self, table: str) -> str:
        """Trusted labels have the last word."""
        return f"corrected_{table}" if self.trusted_columns else table


def make_plan(settings: Settings, loaded: Loaded) -> Plan:
    metrics, rankers = list(METRICS), loaded.rankers
    if loaded.judgment_columns:
        metrics += ["recall@10", "judged@10"]
    if loaded.is_trec_run:
        metrics += ["ap"]  # trec_eval's map
    options = loaded.options | settings.options
    statistics = {name: options.pop(name) for name in STATISTICS_OPTIONS if name in options}
    design = options.pop("design", "unpaired" if "unit" in loaded.columns else "paired")

    if settings.fail_if_worse and len(rankers) == 1:
        raise InputError(f"--fail-if-worse needs two rankers, but has only {rankers[0]!r}.")
    return Plan(
        metrics=settings.metrics or metrics,
        columns=loaded.columns,
        judgment_columns=loaded.judgment_columns,
        trusted_columns=loaded.trusted_columns,
        segments=loaded.segments,
        options=options,
        statistics=statistics,
        rankers=rankers,
        baseline=_baseline(settings.baseline, rankers),
        shows_baseline=settings.baseline is not None or settings.fail_if_worse,
        design=design,
        texts=loaded.texts,
    )


def _baseline(given: str | None, rankers: list[str]) -> str:
    if len(rankers) > 200:
        raise InputError(
            f"The results hold {len(rankers):,} rankers, such as {rankers[0]!r}, but at most 200 "
            """are compared. If they are one ranker, name it: --columns="ranker='mine'"."""
        )
    if given is not None and given not in rankers:
        raise InputError(
            f"--baseline is {given!r}, but must be one of the rankers: "
            f"{', '.join(map(repr, rankers))}. "
            "If a column names them, map it: --columns=ranker=<column>."
        )
    if given is not None and len(rankers) == 1:
        raise InputError(
            f"--baseline is {given!r}, but there is no other ranker to compare with it."
        )
    return given or rankers[0]
