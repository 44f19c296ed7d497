"""What reading hands to scoring."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from ranking_metrics.evaluation.reading.checks import fit, whole_rows
from ranking_metrics.evaluation.reading.formats.headerless import TREC_RUN
from ranking_metrics.evaluation.reading.formats.typed import FRAME
from ranking_metrics.evaluation.reading.parts import Reader
from ranking_metrics.evaluation.reading.table import SEGMENT, Table

if TYPE_CHECKING:
    from ranking_metrics.evaluation.settings import Settings

# Results with one of these are a log, in which a ranker answers only what it was asked.
OF_A_LOG = {"query_date", "query_key"}


@dataclass(frozen=True)
class Loaded:
    notes: list[str]
    rankers: list[str]  # in the order read
    options: dict[str, str]  # that the inputs imply; the user's come first
    columns: dict[str, str]  # this and the next three are arguments of query_metrics
    judgment_columns: dict[str, str] | None
    trusted_columns: dict[str, str] | None
    segments: dict[str, str]
    is_trec_run: bool
    texts: list[str]  # the tables of ids and texts
    description: list[str]  # lines that say how each input was read


def load(db: DuckDBPyConnection, settings: "Settings", scratch: Path) -> Loaded:
    """Makes the views in `db`. `scratch` is an empty folder, which is not needed afterwards."""
    db.execute("set TimeZone = 'UTC'; set enable_progress_bar = false; create schema working")
    reader = Reader(db, scratch, settings.segments)
    results, own = reader.results(settings.results, has_judgments=bool(settings.judgments))
    labels = [own] if own.parts else []
    for given in filter(None, [settings.judgments, settings.trusted]):
        labels.append(reader.labels(given, results))
        fit.refuse_crossed_columns(results, labels[-1], [settings.results, given])
    description = [line for table in [results, *labels] for line in table.describe()]
    is_log, rankers = not OF_A_LOG.isdisjoint(results.roles), _rankers(db, results)

    if labels:
        whole_rows.drop_own_hits(db, results)
    whole_rows.keep_apart(db, results)
    cautions: list[str] = []
    # Ranks show by themselves whether a repeated document has a slot of its own.
    repeats = "rank" in results.roles or "repeated_docs" in settings.options
    for table in labels:
        fit.refuse_respelled_ids(db, results, table)
        cautions += fit.check_matches(db, results, table, rankers, repeats)
    if not labels and not repeats:
        cautions += fit.check_matches(db, results, None, rankers, repeats)
    notes = [note for table in [results, *labels] for it in table.parts for note in it.sheet.notes]
    if own.parts and whole_rows.have_own_truths(db, results):
        notes += whole_rows.take_own_labels(db, results, is_log)
        labels = []
    for table in labels:
        cautions += fit.conflicting_judgments(db, table)
    for given in settings.texts:
        cautions += reader.texts(given, [results, *labels])

    columns = {
        table.name: {role: role for role in table.roles if not role.startswith(SEGMENT)}
        for table in [results, *labels]
    }
    db.unregister(FRAME).execute("drop schema working cascade")
    return Loaded(
        notes=notes + cautions,
        rankers=rankers,
        options={"population": "judgments"} if labels and not is_log else {},
        columns=columns["results"],
        judgment_columns=columns.get("judgments"),
        trusted_columns=columns.get("trusted"),
        segments={name: SEGMENT + name for name in settings.segments},
        is_trec_run=TREC_RUN in results.formats,
        texts=[given.table for given in settings.texts],
        description=description,
    )


def _rankers(db: DuckDBPyConnection, results: Table) -> list[str]:
    found: list[tuple[str]] = []
    for part in results.parts:
        select = f"select ranker from {part.table} group by ranker order by min(rowid)"
        found += db.execute(select).fetchall() if part.ranker is None else [(part.ranker,)]
    return list(dict.fromkeys(ranker for (ranker,) in found))
