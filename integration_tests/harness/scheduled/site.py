"""A search site whose logs a test edits. Its tables are held to the contract after each run."""

import copy
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, timedelta
from typing import Any

import pytest

from harness.engines import Row
from harness.project import Outcome, Project
from harness.scheduled.contract import History, roll_up

QUERY_DAILY, DAILY = "ranking_metrics__query_daily", "ranking_metrics__daily"
RESULTS = {
    "query_date": "date",
    "ranker": "text",
    "query_id": "text",
    "query_key": "text",
    "device": "text",
    "locale": "text",
    "rank": "integer",
    "doc_id": "text",
    "loaded_at": "timestamp",
}
JUDGMENTS = {"query_key": "text", "doc_id": "text", "grade": "integer"}
LIST_KEYS = ["query_date", "ranker", "query_id"]
DAILY_KEYS = ["query_date", "ranker", "metric", "segment", "segment_value"]


def day(number: int) -> date:
    """Day 1 is 2025-03-01."""
    return date(2025, 2, 28) + timedelta(number)


def days(*numbers: int) -> set[date]:
    return set(map(day, numbers))


class Site:
    """`labels` is `clicks` (in the results), `judgments` or `dated`."""

    def __init__(
        self,
        make_project: Callable[..., Project],
        labels: str = "clicks",
        loaded_at: bool = False,
        config: dict[str, Any] | None = None,
        **settings: Any,
    ) -> None:
        self.labels = labels
        self.results: list[Row] = []
        self.judgments: list[Row] = []
        self.history = History()
        self.daily: list[Row] = []
        self.written: set[date] = set()  # the days of query_daily that the last run wrote
        self.log = ""  # the package's lines in the last run's log
        self._stamps: dict[date, int] = {}
        self._loaded: dict[str, list[Row]] = {}
        self._built: set[str] = set()
        self._clock = datetime(2025, 6, 1)
        self._n_lists = 0

        columns = {name: name for name in ["ranker", "query_key", "doc_id"]}
        columns |= {"loaded_at": "loaded_at"} if loaded_at else {}
        self.settings: dict[str, Any] = {"columns": columns, "metrics": ["ap@3"], **settings}
        inputs = ["results"]
        if labels != "clicks":
            inputs.append("judgments")
            roles = ["query_key", "query_date"] if labels == "dated" else ["query_key"]
            self.settings["judgment_columns"] = {name: name for name in roles}
        sources = {name: f"{{{{ source('raw', '{name}') }}}}" for name in inputs}
        self.project = make_project(vars=_prefixed(sources | self.settings), config=config)

    def search(
        self, on: int | date, key: str = "cats", docs: str = "aBc", ranker: str = "old", **more: Any
    ) -> str:
        """Log a list and return its id. Each letter is a document; a capital was clicked."""
        self._n_lists += 1
        self._clock += timedelta(seconds=1, microseconds=1)
        shared = {
            "query_date": day(on) if isinstance(on, int) else on,
            "ranker": ranker,
            "query_id": f"search {self._n_lists}",
            "query_key": key,
            "device": "phone",
            "locale": "en",
            "loaded_at": self._clock,
        } | more
        for rank, letter in enumerate(docs, 1):
            click = {"is_relevant": letter.isupper()} if self.labels == "clicks" else {}
            self.results.append(shared | {"rank": rank, "doc_id": letter.lower()} | click)
        return str(shared["query_id"])

    def correct(self, query_id: str, docs: str) -> None:
        """Load a list again, with other documents."""
        old = next(row for row in self.results if row["query_id"] == query_id)
        self.remove(query_id=query_id)
        same = {name: old[name] for name in ["ranker", "query_id", "device", "locale"]}
        self.search(old["query_date"], old["query_key"], docs, **same)

    def remove(self, **values: Any) -> None:
        """Take the rows with these values out of the results."""
        self.results = [row for row in self.results if not values.items() <= row.items()]

    def judge(self, key: str, doc_id: str, grade: int | None, on: int | None = None) -> None:
        """Add or change a judgment, or with no grade remove it."""
        pair = {"query_key": key, "doc_id": doc_id} | ({"query_date": day(on)} if on else {})
        self.judgments = [row for row in self.judgments if not pair.items() <= row.items()]
        if grade is not None:
            self.judgments.append(pair | {"grade": grade})

    def load(self) -> None:
        """Bring the source tables up to date."""
        clicks = {"is_relevant": "boolean"} if self.labels == "clicks" else {}
        dated = {"query_date": "date"} if self.labels == "dated" else {}
        tables = {"results": (RESULTS | clicks, self.results)}
        tables |= {} if clicks else {"judgments": (JUDGMENTS | dated, self.judgments)}
        for name, (columns, rows) in tables.items():
            if self._loaded.get(name) != rows:
                self.project.load(name, columns, rows)
                self._loaded[name] = copy.deepcopy(rows)

    def vars(self, **once: Any) -> dict[str, Any]:
        return _prefixed(self.settings | once)

    def dbt(self, *arguments: str, **once: Any) -> Outcome:
        """Run a command with some settings changed. The expected tables stay as they are."""
        self.load()
        outcome = self.project.dbt(*arguments, vars=self.vars(**once), reparse=False)
        self.log = "\n".join(re.findall(r"^ranking_metrics: (.*)", "\n".join(outcome.logs), re.M))
        return outcome

    def run(
        self, *flags: str, models: Sequence[str] = (QUERY_DAILY, DAILY), **once: Any
    ) -> Outcome:
        """Run the incremental models, and check both tables and which days were written."""
        outcome = self.dbt("run", "--select", *models, *flags, **once)
        is_partial = any(flag.startswith(("--empty", "--sample")) for flag in flags)
        is_refresh = "--full-refresh" in flags and not is_partial
        if is_refresh and QUERY_DAILY in models and (self.settings | once).get("discard_history"):
            self.history = History()
        may_stop = QUERY_DAILY in models and not is_partial
        if may_stop and self.history.stops(self._judgments(), self.settings | once):
            assert not outcome.success and "Load the judgments again" in outcome.text
            models = []
        else:
            outcome.check()
        self._built.update(models)
        due = self.expect([] if is_partial else models, is_refresh, **once)
        self.check()
        assert self.written == due, self.log
        return outcome

    def _judgments(self) -> list[Row] | None:
        return None if self.labels == "clicks" else self.judgments

    def expect(
        self, models: Sequence[str] = (QUERY_DAILY, DAILY), full_refresh: bool = False, **once: Any
    ) -> set[date]:
        """Take these models to have run. Returns the days that were due."""
        settings, due = self.settings | once, set()
        self._built.update(models)
        if QUERY_DAILY in models:
            due = self.history.run(self.results, self._judgments(), settings, full_refresh)
        if DAILY in models:
            self.daily = roll_up(
                self.history.lists, settings["metrics"], settings.get("segments", [])
            )
        return due

    def forget(self, first: date, last: date, models: Sequence[str] | None = None) -> None:
        arguments = f"{{start: {first}, end: {last}, models: {list(models or []) or 'null'}}}"
        self.dbt("run-operation", "ranking_metrics.forget_days", "--args", arguments).check()
        self.history.forget(first, last)
        if not models or DAILY in models:
            self.daily = [row for row in self.daily if not first <= row["query_date"] <= last]
        self.check()

    def check(self) -> None:
        """Both tables hold what is expected of them, and nothing else."""
        stored = self.project.rows(QUERY_DAILY)
        expected = [row | {"problem": bool(row["problem"])} for row in self.history.lists]
        public = {name for row in stored + expected for name in row if not name.startswith("_")}
        found = [row | {"problem": bool(row["problem"])} for row in stored]
        _assert_same(found, expected, LIST_KEYS, public - {"is_left_out"})
        if DAILY in self._built:
            columns = {name for row in self.daily for name in row}
            _assert_same(self.project.rows(DAILY), self.daily, DAILY_KEYS, columns)

        stamps = {row["query_date"]: row["_run_id"] for row in stored}
        self.written = {each for each, run in stamps.items() if self._stamps.get(each) != run}
        self._stamps = stamps

    def scores(self, column: str = "ap_at_3") -> dict[str, Any]:
        """A stored column, by query_id."""
        return {row["query_id"]: row[column] for row in self.project.rows(QUERY_DAILY)}


def _prefixed(settings: dict[str, Any]) -> dict[str, Any]:
    return {f"ranking_metrics__{name}": value for name, value in settings.items()}


def _assert_same(
    found: list[Row], expected: list[Row], keys: list[str], columns: Iterable[str]
) -> None:
    def name(row: Row) -> str:
        return ", ".join(str(row[key]) for key in keys)

    found, expected = sorted(found, key=name), sorted(expected, key=name)
    assert list(map(name, found)) == list(map(name, expected))
    for row, right in zip(found, expected, strict=True):
        for column in set(columns) - set(keys):
            assert row.get(column) == pytest.approx(right.get(column)), (name(row), column)
