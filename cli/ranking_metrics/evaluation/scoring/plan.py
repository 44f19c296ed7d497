"""The arguments for the package's macros, from the settings and what the files turned out to be."""

from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from ranking_metrics.errors import InputError
from ranking_metrics.evaluation.reading.formats.headerless import QRELS, RUNS, TREC_RUN
from ranking_metrics.evaluation.reading.load import SEGMENT, Table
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
    baseline: str | None
    design: str

    @property
    def tables(self) -> list[str]:
        """What is built from the scores, for all lists and again for each segment."""
        plain = ["summary"] if self.baseline is None else ["summary", "comparison"]
        return plain + [f"corrected_{table}" for table in plain if self.trusted_columns]

    def final(self, table: str) -> str:
        """Trusted labels have the last word."""
        return f"corrected_{table}" if self.trusted_columns else table


def make_plan(db: DuckDBPyConnection, settings: Settings, tables: dict[str, Table]) -> Plan:
    results, judgments = tables["results"], tables.get("judgments")
    columns = {
        name: {role: role for role in table.roles if not role.startswith(SEGMENT)}
        for name, table in tables.items()
    }
    metrics, options = list(METRICS), {}
    if judgments:
        metrics += ["recall@10", "judged@10"]
        if QRELS in judgments.formats:
            options["min_grade"] = "1"  # trec_eval's -l
    if TREC_RUN in results.formats:
        metrics += ["ap"]  # trec_eval's map
    if judgments and results.formats & RUNS.keys():
        options["population"] = "judgments"  # trec_eval's -c, and the rule of MS MARCO's script
    options |= settings.options
    statistics = {name: options.pop(name) for name in STATISTICS_OPTIONS if name in options}
    design = options.pop("design", "unpaired" if "unit" in results.roles else "paired")

    in_order = "select ranker from results group by ranker order by min((_file, _row))"
    rankers = [ranker for (ranker,) in db.execute(in_order).fetchall()]
    if settings.fail_if_worse and len(rankers) == 1:
        raise InputError(f"--fail-if-worse needs two rankers, but has only {rankers[0]!r}.")
    return Plan(
        metrics=settings.metrics or metrics,
        columns=columns["results"],
        judgment_columns=columns.get("judgments"),
        trusted_columns=columns.get("trusted"),
        segments={name: SEGMENT + name for name in settings.segments},
        options=options,
        statistics=statistics,
        rankers=rankers,
        baseline=_baseline(settings.baseline, rankers),
        design=design,
    )


def _baseline(given: str | None, rankers: list[str]) -> str | None:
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
    return (given or rankers[0]) if len(rankers) > 1 else None
