"""What scheduled runs promise, in plain Python. It keeps labels where the macros keep digests."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import UTC, date, datetime, timedelta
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
    most_labels: int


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
        """Whether a run must refuse, because the judgments are all gone."""
        is_accepted = "no_judgments" in settings.get("accept_changes", [])
        return judgments == [] and any(day.labels for day in self._last_run()) and not is_accepted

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
        is_dated = "query_date" in settings.get("judgment_columns", {})
        accepts_loss = {"no_judgments", "fewer_judgments"} & {*settings.get("accept_changes", [])}
        if is_dated:
            for day, stored in self.days.items():
                if stored.labels and not _labels(judgments or [], day):
                    scored.pop(day, None)  # The day's judgments have expired.
        cut_short = self._reached_by_expiry(scored)
        lacking = [
            day
            for day, stored in self.days.items()
            if has_other_columns and any(columns - row.keys() for row in stored.lists)
        ]
        renamed = self._renamed(scored, list(scored) if full_refresh else lacking)

        written = set()
        for day, fresh in scored.items():
            labels, old = _labels(judgments or [], day), self.days.get(day)
            if full_refresh:
                replaces, merges = day not in cut_short, day not in renamed
                if old and day in renamed:
                    replaces |= len(_logged(fresh)) >= len(_logged(old.lists))
            else:
                replaces = day >= lookback or backfill[0] <= day <= backfill[1]
                merges = day in late_days
                if old:
                    merges |= _is_relabelled(old, labels, settings)
                    seen_labels = old.labels if is_dated or not last_run else last_run.labels
                    reports_a_loss = 4 * _count(old.labels) < 3 * old.most_labels
                    merges |= reports_a_loss and labels != seen_labels
                    merges |= day in lacking and day not in renamed
            if replaces or merges:
                lists = _merge(old.lists, fresh) if old and not replaces else fresh
                inherited = _count(last_run.labels) if last_run and not is_dated else 0
                most = 0 if accepts_loss else old.most_labels if old else inherited
                run = last_run.run + 1 if last_run else 1
                self.days[day] = Day(lists, labels, seen, columns, run, max(most, _count(labels)))
                written.add(day)
        return written

    def _is_remnant(self, day: date, fresh: list[Row]) -> bool:
        return day in self.days and 4 * len(_logged(fresh)) < len(_logged(self.days[day].lists))

    def _renamed(self, scored: Mapping[date, list[Row]], among: list[date]) -> list[date]:
        """The days on which no logged list has a stored one's ids, if there are several."""
        days = [
            day
            for day in scored.keys() & self.days.keys() & set(among)
            if not self._is_remnant(day, scored[day])
            and {*map(_name, _logged(scored[day]))}.isdisjoint(
                map(_name, _logged(self.days[day].lists))
            )
        ]
        return days if len(days) > 1 else []

    def _reached_by_expiry(self, scored: Mapping[date, list[Row]]) -> list[date]:
        """The logged days up to the first whole one after the newest gap."""
        remnants = {day for day, fresh in scored.items() if self._is_remnant(day, fresh)}
        logged = sorted(scored)
        gaps = [day for day in self.days if day not in scored and logged and day < logged[-1]]
        after = [day for day in logged if day > max(gaps, default=date.min)]
        if not gaps:
            return []
        edge = next((day for day in after if day not in remnants), after[-1])
        return [day for day in logged if day <= edge]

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


def _logged(lists: Sequence[Row]) -> list[Row]:
    return [row for row in lists if not row["is_left_out"]]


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
    """A logged list that has left the source stays, and so its key was not left out."""
    rescored, rankers = {_name(row) for row in fresh}, {row["ranker"] for row in fresh}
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
