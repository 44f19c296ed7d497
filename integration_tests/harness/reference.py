"""The scoring rules in plain Python, one list at a time, to check the SQL against.

It shares nothing with the macros. Rows are mappings keyed by role (`query_id`, `rank`, ...) and by
segment name; a role counts as mapped when the rows have its key. Judgments have `query_key`,
`doc_id`, `grade` and perhaps `query_date`.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

Row = dict[str, Any]
Labels = dict[Hashable, float]

DEFAULT_METRICS = ["ap@10", "rr@10", "ndcg@10", "precision@10", "hit@10"]
DEFAULT_JUDGED_METRICS = [*DEFAULT_METRICS, "recall@10", "judged@10"]


@dataclass(frozen=True)
class Options:
    min_grade: float | None = None
    tie_break: str = "doc_id_desc"
    population: str = "results"
    repeated_docs: str = "keep_slot"
    if_no_relevant: str = "zero"
    if_unjudged: str = "exclude"
    max_grade: float = 4
    rbp_persistence: float = 0.8

    def is_relevant(self, grade: float | None) -> bool:
        if grade is None:
            return False
        return grade > 0 if self.min_grade is None else grade >= self.min_grade


@dataclass(frozen=True)
class Slot:
    """One position that was shown. `grade` is its document's label, earned unless `is_repeat`."""

    rank: int
    doc_id: Any
    grade: float | None
    is_repeat: bool


@dataclass(frozen=True)
class Ranking:
    """One list. `faults` name what makes it invalid; `grades` are all the labels known for it."""

    keys: Row
    faults: set[str]
    slots: list[Slot]
    grades: list[float]
    is_unjudged: bool


def column_name(metric: str) -> str:
    return metric.replace("@", "_at_")


def as_text(value: Any) -> str | None:
    if value is None:
        return None
    return str(value).lower() if isinstance(value, bool) else str(value)


def query_metrics(
    results: Sequence[Row],
    metrics: Sequence[str] | None = None,
    judgments: Sequence[Row] | None = None,
    segments: Sequence[str] = (),
    **settings: Any,
) -> list[Row]:
    """The macro's rows, except that `problem` is the set of a list's faults, or None."""
    options = Options(**settings)
    metrics = metrics or (DEFAULT_METRICS if judgments is None else DEFAULT_JUDGED_METRICS)
    return [
        _score(ranking, metrics, options)
        for ranking in rankings(results, judgments, segments, options)
    ]


def rankings(
    results: Sequence[Row],
    judgments: Sequence[Row] | None,
    segments: Sequence[str],
    options: Options,
) -> Iterator[Ranking]:
    lists = defaultdict(list)
    for row in results:
        lists[_day(row), _ranker(row), row["query_id"]].append(row)

    dated = any("query_date" in row for row in judgments or [])
    judged = defaultdict(list)
    for row in judgments or []:
        if None not in row.values():
            judged[_day(row), as_text(row["query_key"])].append(row)

    def judgments_for(day: date | None, key: Any) -> list[Row] | None:
        if judgments is None:
            return None
        return judged.get((day if dated else None, as_text(key)), [])

    answered: dict[tuple[date | None, str], set[str | None]] = defaultdict(set)
    for (day, ranker, _), rows in lists.items():
        answered[day, ranker] |= {as_text(_key(row)) for row in rows}
        yield _read(rows, judgments_for(day, _key(rows[0])), segments, options)

    if options.population == "judgments":
        for (day, ranker), keys in answered.items():
            for (judged_day, text), rows in judged.items():
                if text not in keys and (not dated or judged_day == day):
                    empty = {"ranker": ranker, "query_id": rows[0]["query_key"], "rank": None}
                    empty |= dict.fromkeys(segments)
                    if "query_date" in results[0]:
                        empty["query_date"] = day
                    yield _read([empty], rows, segments, options)


def _day(row: Row) -> date | None:
    moment: date | None = row.get("query_date")
    return moment.date() if isinstance(moment, datetime) else moment


def _ranker(row: Row) -> str:
    text = as_text(row.get("ranker", "default"))
    return "(none)" if text is None else text


def _key(row: Row) -> Any:
    return row.get("query_key", row["query_id"])


def _list_values(row: Row, segments: Sequence[str]) -> Row:
    """What must be the same on every row of a list."""
    return {
        "query_key": _key(row),
        "unit": row.get("unit", _key(row)),
        "weight": row.get("weight", 1),
        **{name: row[name] for name in segments},
    }


def _label(row: Row) -> float | None:
    """A row's own label. An `is_relevant` that is no truth value is NaN."""
    value = row.get("grade", row.get("is_relevant"))
    if isinstance(value, str):
        return {"true": 1.0, "1": 1.0, "false": 0.0, "0": 0.0}.get(value, math.nan)
    if value is None:
        return None
    return float(value) if "grade" in row or value in (0, 1) else math.nan


def _read(
    rows: list[Row], judgments: list[Row] | None, segments: Sequence[str], options: Options
) -> Ranking:
    first = rows[0]
    keys = {"query_date": _day(first)} if "query_date" in first else {}
    keys = keys | {"ranker": _ranker(first), "query_id": first["query_id"]}
    keys |= _list_values(first, segments)

    # A row without a doc_id is a document of its own.
    documents: list[Hashable] = [as_text(row.get("doc_id")) for row in rows]
    documents = [object() if document is None else document for document in documents]
    if judgments is None:
        labelled = list(zip(documents, map(_label, rows), strict=True))
    else:
        labelled = [(as_text(row["doc_id"]), float(row["grade"])) for row in judgments]

    faults = set(_faults(rows, documents, segments))
    labels: Labels = {}
    for document, grade in labelled:
        if grade is not None:
            labels[document] = max(grade, labels.get(document, grade))
            if not math.isfinite(grade):
                faults.add("is_relevant" if "is_relevant" in first else "grade")

    slots = [] if faults else _slots(rows, documents, labels, options)
    return Ranking(keys, faults, slots, list(labels.values()), judgments == [])


def _faults(rows: list[Row], documents: list[Hashable], segments: Sequence[str]) -> Iterator[str]:
    if rows[0]["query_id"] is None:
        yield "query_id"
    expected = _list_values(rows[0], segments)
    for row in rows:
        yield from (name for name, v in _list_values(row, segments).items() if v != expected[name])
        weight = row.get("weight", 1)
        if weight is None or not 0 <= weight < math.inf:
            yield "weight"

    at_rank: dict[float, Hashable] = {}
    anonymous_scores = set()
    for row, document in zip(rows, documents, strict=True):
        rank, score = row.get("rank"), row.get("score")
        if rank is not None:
            is_position = 1 <= rank < math.inf and rank == int(rank)
            if not is_position or at_rank.setdefault(rank, document) != document:
                yield "rank"
        if score is not None and math.isnan(score):
            yield "score"
        if score is not None and row["doc_id"] is None:
            if score in anonymous_scores:
                yield "doc_id"
            anonymous_scores.add(score)


def _slots(
    rows: list[Row], documents: list[Hashable], labels: Labels, options: Options
) -> list[Slot]:
    role = "score" if "score" in rows[0] else "rank"
    doc_ids = {document: row.get("doc_id") for row, document in zip(rows, documents, strict=True)}
    shown = {(row[role], doc) for row, doc in zip(rows, documents, strict=True)}
    shown = {(position, document) for position, document in shown if position is not None}

    def merit(entry: tuple[float, Hashable]) -> tuple[Any, ...]:
        score, document = entry
        label = labels.get(document, -math.inf)
        by_label = {"doc_id_desc": 0, "best": label, "worst": -label}[options.tie_break]
        return score, by_label, [document.encode()] if isinstance(document, str) else []

    if role == "score":
        ordered = sorted(shown, key=merit, reverse=True)
        positions = [(rank, document) for rank, (_, document) in enumerate(ordered, 1)]
    else:
        positions = sorted((int(rank), document) for rank, document in shown)

    slots, seen, dropped = [], set(), 0
    for rank, document in positions:
        if document in seen and options.repeated_docs == "collapse":
            dropped += 1
        else:
            slot = Slot(rank - dropped, doc_ids[document], labels.get(document), document in seen)
            slots.append(slot)
        seen.add(document)
    return slots


def _score(ranking: Ranking, metrics: Sequence[str], options: Options) -> Row:
    faults = ranking.faults
    n_relevant = sum(map(options.is_relevant, ranking.grades))
    if faults:
        status, excluded = "invalid", True
    elif ranking.is_unjudged:
        status, excluded = "unjudged", options.if_unjudged == "exclude"
    elif not ranking.slots:
        status, excluded = "no_results", False
    elif not n_relevant:
        status, excluded = "no_relevant", options.if_no_relevant == "exclude"
    else:
        status, excluded = "scored", False

    return {
        **ranking.keys,
        "status": status,
        "problem": faults or None,
        "n_results": None if faults else len(ranking.slots),
        "n_relevant": None if faults else n_relevant,
        **{
            column_name(metric): None
            if faults or (excluded and metric != "zero_results")
            else _value(metric, ranking, options)
            for metric in metrics
        },
    }


def _ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else 0.0


def _dcg(ranked_grades: Iterable[tuple[int, float]], k: float, exponential: bool) -> float:
    return sum(
        (2**grade - 1 if exponential else grade) / math.log2(rank + 1)
        for rank, grade in ranked_grades
        if rank <= k and grade > 0
    )


def _value(metric: str, ranking: Ranking, options: Options) -> float | None:
    name, _, cutoff = metric.partition("@")
    k = int(cutoff) if cutoff else math.inf
    top = [slot for slot in ranking.slots if slot.rank <= k]
    earned = [(s.rank, s.grade) for s in top if s.grade is not None and not s.is_repeat]
    hits = [rank for rank, grade in earned if options.is_relevant(grade)]
    relevant = sum(map(options.is_relevant, ranking.grades))
    precisions = sum(found / rank for found, rank in enumerate(hits, 1))
    precision, recall = len(hits) / k, _ratio(len(hits), relevant)

    match name:
        case "ap":
            return _ratio(precisions, relevant)
        case "ap_capped":
            return _ratio(precisions, min(relevant, k))
        case "ap_hits":
            return _ratio(precisions, len(hits))
        case "rr":
            return 1 / hits[0] if hits else 0.0
        case "precision":
            return precision
        case "recall":
            return recall
        case "f1":
            return _ratio(2 * precision * recall, precision + recall)
        case "hit":
            return float(bool(hits))
        case "dcg" | "dcg_exp":
            return _dcg(earned, k, name == "dcg_exp")
        case "ndcg" | "ndcg_exp":
            ideal = enumerate(sorted(ranking.grades, reverse=True), 1)
            return _ratio(_dcg(earned, k, name == "ndcg_exp"), _dcg(ideal, k, name == "ndcg_exp"))
        case "err":
            total, still_looking = 0.0, 1.0
            for rank, grade in earned:
                stop = (2 ** max(grade, 0) - 1) / 2**options.max_grade
                total += still_looking * stop / rank
                still_looking *= 1 - stop
            return total
        case "judged":
            return sum(slot.grade is not None for slot in top) / len(top) if top else None
        case "first_rank":
            return float(hits[0]) if hits else None
        case "zero_results":
            return float(not ranking.slots)
        case "rprec":
            return _ratio(sum(rank <= relevant for rank in hits), relevant)
        case "bpref":
            rejected = sum(g >= 0 and not options.is_relevant(g) for g in ranking.grades)
            misses = [rank for rank, g in earned if g >= 0 and not options.is_relevant(g)]
            above = [min(sum(miss < hit for miss in misses), relevant) for hit in hits]
            return _ratio(sum(1 - _ratio(n, min(rejected, relevant)) for n in above), relevant)
        case "rbp":
            persistence = options.rbp_persistence
            return (1 - persistence) * sum(persistence ** (rank - 1) for rank in hits)
    raise ValueError(f"Unknown metric: {metric}")
