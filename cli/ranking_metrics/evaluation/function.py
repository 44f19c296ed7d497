"""The function `evaluate`, which the command calls too."""

import shutil
import tempfile
import weakref
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Protocol

import duckdb

from ranking_metrics.evaluation.reading import load
from ranking_metrics.evaluation.result import Evaluation, GateFailed
from ranking_metrics.evaluation.scoring.gate import gate_failures
from ranking_metrics.evaluation.scoring.plan import make_plan
from ranking_metrics.evaluation.scoring.tables import Tables
from ranking_metrics.evaluation.settings import REPORT, SCORES, SUMMARY, to_settings
from ranking_metrics.evaluation.showing.saving import save, select_flat


class Frame(Protocol):
    """A pandas, Polars or Arrow frame."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


File = str | PathLike[str]
Source = File | Frame | Mapping[Any, Any]
Columns = Mapping[str, str | int | None]
FileFormat = Literal["trec", "csv", "tsv", "parquet", "json", "xlsx"]
DecimalMark = Literal["point", "comma"]


def evaluate(
    results: Source | Sequence[Source] | Mapping[str, Source],
    judgments: Source | Sequence[Source] | None = None,
    *,
    trusted_judgments: Source | Sequence[Source] | None = None,
    queries: Source | Sequence[Source] | None = None,
    documents: Source | Sequence[Source] | None = None,
    metrics: Sequence[str] | None = None,
    baseline: str | None = None,
    segments: Sequence[str] | Mapping[str, str] | None = None,
    grades: Mapping[str, float] | None = None,
    options: Mapping[str, str | float] | None = None,
    format: Literal["text", "json", "csv", "markdown"] = "text",
    output: File | None = None,
    scores: File | None = None,
    fail_if_worse: bool = False,
    columns: Columns | None = None,
    input_format: FileFormat | None = None,
    encoding: str | None = None,
    decimal: DecimalMark | None = None,
    sheet: str | None = None,
    judgment_columns: Columns | None = None,
    judgment_format: FileFormat | None = None,
    judgment_encoding: str | None = None,
    judgment_decimal: DecimalMark | None = None,
    judgment_sheet: str | None = None,
    trusted_columns: Columns | None = None,
    trusted_format: FileFormat | None = None,
    trusted_encoding: str | None = None,
    trusted_decimal: DecimalMark | None = None,
    trusted_sheet: str | None = None,
    query_columns: Columns | None = None,
    query_format: FileFormat | None = None,
    query_encoding: str | None = None,
    query_sheet: str | None = None,
    document_columns: Columns | None = None,
    document_format: FileFormat | None = None,
    document_encoding: str | None = None,
    document_sheet: str | None = None,
) -> Evaluation:
    """Scores ranked results, and says which ranker is best.

        evaluate({"bm25": frame, "dense": "dense.txt"}, judgments=qrels, metrics=["ndcg@10"])

    An input is a path, a pandas, Polars or Arrow frame, or a dict {query: {document: number}}.
    `results` is one input, a list of them, or a mapping of ranker to input. `queries` and
    `documents` hold an id and a text for the report, and may be a dict {id: text}. The keywords
    are the options of `ranking-metrics evaluate`. Bad input raises InputError, and a worse ranker
    under `fail_if_worse` raises GateFailed.
    """
    settings = to_settings(locals())
    # DuckDB puts here what does not fit in memory, for as long as the tables live.
    scratch = Path(tempfile.mkdtemp(prefix="ranking_metrics_"))
    db = duckdb.connect(config={"temp_directory": str(scratch / "spilled")})
    weakref.finalize(db, shutil.rmtree, scratch, ignore_errors=True)

    loaded = load(db, settings, scratch)
    tables = Tables(db, make_plan(settings, loaded))
    evaluation = Evaluation(tables, loaded, settings.format)

    if settings.scores:
        save(evaluation.scores, settings.scores)
    if settings.output:
        evaluation.report(settings.output / REPORT)
        save(evaluation.scores, settings.output / SCORES)
        save(select_flat(tables), settings.output / SUMMARY)
    if fail_if_worse and (failures := gate_failures(tables)):
        raise GateFailed("\n".join(failures), evaluation)
    return evaluation
