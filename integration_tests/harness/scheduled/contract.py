"""What scheduled runs promise, in plain Python. It keeps labels where the macros keep digests."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise
from typing import Any

from harness import reference
from harness.reference import Row

Labels = dict[str, dict[str, float]]  # by key, then by document
STATUSES = ["no_relevant", "no_results", "unjudged", "invalid"]


@dataclass
class Day:
    """A stored day, with what was known when it was written."""

    lists: list[Row]
    labels: Labels
    seen: datetime
    columns: set[str]
    run: int


class History:
    """The scores that query_daily must hold. Settings go by the vars' names, without the prefix."""

    def __init__(self) -> None:
        self.days: dict[date, Day] = {}

    @property
    def lists(self) -> list[Row]:
        return [each for day in self.days.values() for each in day.lists]

    def forget(self, first: date, last: date) -> None:
        self.days = {day: kept for day, kept in self.days.items() if not first <= day <= last}

    def _last_run(self) -> list[Day]:
        newest = max((day.run for day in self.days.values()), default=0)
        return [day for day in self.days.values() if day.run == newest]

    def stops(self, judgments: Sequence[Row] | None, settings: Mapping[str, Any]) -> bool:
        """Whether a run must refuse, because all judgments are gone, or many undated ones."""
        accepted = settings.get("accept_changes", [])
        before = max((_count(day.labels) for day in self._last_run()), default=0)
        if judgments is None or not before or "no_judgments" in accepted:
            return False
        if _is_dated(settings) or "fewer_judgments" in accepted:
            return not judgments
        return _count(_labels(judgments, date.min)) < 0.75 * before

    def run(
        self,
        results: Sequence[Row],
        judgments: Sequence[Row] | None,
        settings: Mapping[str, Any],
        full_refresh: bool = False,
    ) -> set[date]:
        """Apply a run, and return the days that it writes."""
        now = datetime.now(UTC).replace(tzinfo=None)
        last_run = next(iter(self._last_run()), None)
        seen = last_run.seen if last_run and not full_refresh else datetime.min
        stamped = results if "loaded_at" in settings["columns"] else []
        arrivals = [row for row in stamped if row["loaded_at"] > seen]
        seen = max((row["loaded_at"] for row in arrivals if row["loaded_at"] <= now), default=seen)
        late_days = {row["query_date"] for row in arrivals}
        lookback = self._lookback_start(
            max(settings.get("lookback_days", 3), settings.get("settle_days", 0)), now.date()
        )
        backfill = settings.get("backfill_start", date.max), settings.get("backfill_end", date.min)
        columns = {*map(reference.column_name, settings["metrics"]), *settings.get("segments", [])}
        has_other_columns = last_run and last_run.columns != columns

        scored = _score_days(results, judgments, settings)
        held_back = self._short_of_labels(judgments or [], settings)

        asked, due = set(), set()
        for day in scored.keys() - held_back:
            old = self.days.get(day)
            if full_refresh or day >= lookback or backfill[0] <= day <= backfill[1]:
                asked.add(day)
            is_relabelled = old and _is_relabelled(old, _labels(judgments or [], day), settings)
            is_lacking = old and has_other_columns and any(columns - r.keys() for r in old.lists)
            if day in asked or day in late_days or is_relabelled or is_lacking:
                due.add(day)

        outcomes = self._after_expiry(results, scored, due, asked)
        run = last_run.run + 1 if last_run else 1
        for day, lists in outcomes.items():
            self.days[day] = Day(lists, _labels(judgments or [], day), seen, columns, run)
        return set(outcomes)

    def _short_of_labels(self, judgments: Sequence[Row], settings: Mapping[str, Any]) -> set[date]:
        """The days that are left alone, because their dated judgments are going or gone."""
        if not _is_dated(settings):
            return set()
        is_accepted = {"no_judgments", "fewer_judgments"} & {*settings.get("accept_changes", [])}
        oldest = min((row["query_date"] for row in judgments), default=None)
        days = set()
        for day, stored in self.days.items():
            before, now = _count(stored.labels), _count(_labels(judgments, day))
            is_short = now < before if day == oldest else now < 0.75 * before
            if before and (not now or (is_short and not is_accepted)):
                days.add(day)
        return days

    def _after_expiry(
        self,
        results: Sequence[Row],
        scored: Mapping[date, list[Row]],
        due: set[date],
        asked: set[date],
    ) -> dict[date, list[Row]]:
        """The lists of each due day that is written."""
        stored = {day: _sizes(each.lists) for day, each in self.days.items()}
        logged = {day: Counter[tuple[Any, ...]]() for day in stored}
        for row in results:
            if row["query_date"] in logged:
                logged[row["query_date"]][_name(row)] += row["rank"] is not None
        short = {
            day
            for day in due & stored.keys()
            if any(logged[day].get(name, -1) < size for name, size in stored[day].items())
        }
        pairs = list(pairwise(sorted(stored)))
        looked_at = (due & stored.keys()).union(*(pair for pair in pairs if short & {*pair}))
        unmatched = {day for day in looked_at if stored[day].keys().isdisjoint(logged[day])}
        renamed = {day for day in unmatched if len(logged[day]) >= len(stored[day]) / 4}
        swapped = {
            day
            for day in looked_at
            if len(logged[day]) == len(stored[day]) and len(stored[day].keys() - logged[day]) >= 5
        }
        past_expiry = {
            day
            for before, day in pairs
            if (day - before).days <= 31
            and len(logged[before]) >= max(map(len, [stored[before], stored[day], logged[day]])) / 4
        }
        after_expired_ranker = {
            day
            for before, day in pairs
            for ranker, n in _by_ranker(stored[before]).items()
            if _by_ranker(logged[before])[ranker] < n / 4
        }
        rest_of_day = {
            day
            for before, day in pairs
            if renamed == {day} and not logged[before] and len(logged[day]) != len(stored[day])
        }

        outcomes = {day: scored[day] for day in due}
        for day in short - (past_expiry & asked - after_expired_ranker):
            has_new_ids = day in renamed | swapped and len(renamed | swapped) > 1
            if len(logged[day]) >= len(stored[day]) and (day in past_expiry or has_new_ids):
                continue
            if day in unmatched - rest_of_day and renamed:
                del outcomes[day]
            else:
                outcomes[day] = _merge(self.days[day].lists, scored[day])
        return outcomes

    def _lookback_start(self, n_days: int, today: date) -> date:
        past = sorted((day for day in self.days if day <= today), reverse=True)
        if not past:
            return date.min
        return min(past[:n_days]) if n_days else past[0] + timedelta(1)


def _score_days(
    results: Sequence[Row], judgments: Sequence[Row] | None, settings: Mapping[str, Any]
) -> dict[date, list[Row]]:
    options = {f.name: settings[f.name] for f in fields(reference.Options) if f.name in settings}
    logged = {_name(row) for row in results}
    days = defaultdict(list)
    for row in reference.query_metrics(
        results, settings["metrics"], judgments, settings.get("segments", []), **options
    ):
        if row["query_date"] is not None:
            days[row["query_date"]].append(row | {"is_left_out": _name(row) not in logged})
    return days


def _is_dated(settings: Mapping[str, Any]) -> bool:
    return "query_date" in settings.get("judgment_columns", {})


def _by_ranker(names: Iterable[tuple[Any, ...]]) -> Counter[Any]:
    return Counter(ranker for _, ranker, _ in names)


def _sizes(lists: Sequence[Row]) -> dict[tuple[Any, ...], int]:
    """The number of results of each list that was logged. An invalid one has none."""
    return {_name(row): row["n_results"] or 0 for row in lists if not row["is_left_out"]}


def _count(labels: Labels) -> int:
    return sum(map(len, labels.values()))


def _name(row: Row) -> tuple[Any, ...]:
    return row["query_date"], row["ranker"], row["query_id"]


def _labels(judgments: Sequence[Row], day: date) -> Labels:
    labels: Labels = {}
    for row in judgments:
        if row.get("query_date", day) == day:
            grades = labels.setdefault(row["query_key"], {})
            grade = float(row["grade"])
            grades[row["doc_id"]] = max(grade, grades.get(row["doc_id"], grade))
    return labels


def _is_relabelled(old: Day, labels: Labels, settings: Mapping[str, Any]) -> bool:
    if settings.get("population") == "judgments":
        return old.labels != labels
    keys = {row["query_key"] for row in old.lists}
    return any(old.labels.get(key) != labels.get(key) for key in keys)


def _merge(stored: list[Row], fresh: list[Row]) -> list[Row]:
    """A logged list that has lost rows stays, and so its key was not left out."""
    sizes, rankers = _sizes(stored), {row["ranker"] for row in fresh}
    fresh = [row for row in fresh if (row["n_results"] or 0) >= sizes.get(_name(row), 0)]
    rescored = {_name(row) for row in fresh}
    kept = [
        row
        for row in stored
        if (row["ranker"] not in rankers if row["is_left_out"] else _name(row) not in rescored)
    ]
    answered = {(row["ranker"], row["query_key"]) for row in kept}
    return kept + [
        row
        for row in fresh
        if not (row["is_left_out"] and (row["ranker"], row["query_key"]) in answered)
    ]


def roll_up(lists: Sequence[Row], metrics: Sequence[str], segments: Sequence[str]) -> list[Row]:
    """The rows of daily, without intervals. A list has only the columns it was scored with."""
    cells = defaultdict(list)
    for row in lists:
        values = {"all": "all"} | {name: row[name] or "(none)" for name in segments if name in row}
        for segment, value in values.items():
            cells[row["query_date"], row["ranker"], segment, value].append(row)

    rows = []
    for cell, members in cells.items():
        statuses = Counter(row["status"] for row in members)
        for metric in metrics:
            scores = [row.get(reference.column_name(metric)) for row in members]
            counted = [score for score in scores if score is not None]
            rows.append(
                dict(zip(["query_date", "ranker", "segment", "segment_value"], cell, strict=True))
                | {"metric": metric, "value": sum(counted) / len(counted) if counted else None}
                | {"n_queries": len(counted), "value_sum": sum(counted), "weight_sum": len(counted)}
                | {f"n_{status}": statuses[status] for status in STATUSES}
            )
    return rows
