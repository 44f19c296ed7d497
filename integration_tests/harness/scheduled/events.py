"""Seeded random sequences of events on a site.

RANKING_METRICS_STEPS is the number of events, and RANKING_METRICS_SEED picks other sequences.
`pytest -s` prints each event.
"""

import os
import random
from datetime import date, datetime
from typing import Any

from harness.engines import Row
from harness.scheduled.site import DAILY, QUERY_DAILY, Site, day

STEPS = int(os.environ.get("RANKING_METRICS_STEPS", 10))
SEED = os.environ.get("RANKING_METRICS_SEED", "0")
CONFIGURATIONS = {
    "clicks": {"labels": "clicks"},
    "clicks-loaded_at": {"labels": "clicks", "loaded_at": True, "lookback_days": 0},
    "judgments": {"labels": "judgments", "lookback_days": 1},
    "left_out-loaded_at": {"labels": "judgments", "loaded_at": True, "population": "judgments"},
    "dated-loaded_at": {"labels": "dated", "loaded_at": True, "lookback_days": 2},
    "dated-left_out": {"labels": "dated", "population": "judgments", "lookback_days": 1},
}
KEYS = ["cats", "dogs", "eels", "fish", "o'hare"]
METRICS = ["ap@3", "ndcg@3", "rr", "recall@2"]


class Events:
    """Each public method is one thing that can happen to a site."""

    def __init__(self, site: Site, seed: str) -> None:
        self.site, self.random, self.newest = site, random.Random(seed), 0

    def _docs(self) -> str:
        letters = self.random.choices("abcde", k=self.random.randint(1, 4))
        return "".join(self.random.choice([each, each, each.upper()]) for each in letters)

    def _search(self, on: Any, **more: Any) -> None:
        choose = self.random.choice
        key, ranker, device = choose(KEYS), choose(["old", "new"]), choose(["pc", "phone", None])
        self.site.search(on, key, self._docs(), ranker, device=device, **more)

    def _judge(self, on: int, grade: int) -> None:
        pair = self.random.choice(KEYS), self.random.choice("abcdef")
        self.site.judge(*pair, grade, on if self.site.labels == "dated" else None)

    def _past_day(self) -> int:
        return self.random.randint(max(1, self.newest - 12), self.newest)

    def _past_days(self) -> tuple[date, date]:
        first = self._past_day()
        return day(first), day(first + self.random.randint(0, 2))

    def _logged_row(self) -> Row | None:
        return self.random.choice(self.site.results) if self.site.results else None

    def _oldest_logged_day(self) -> date | None:
        logged = {row["query_date"] for row in self.site.results}
        return min((each for each in logged if each and each >= day(1)), default=None)

    def new_day(self) -> None:
        self.newest += 1
        for _ in range(self.random.randint(2, 5)):
            self._search(self.newest)
        for _ in range(6 if self.site.labels == "dated" or not self.site.judgments else 0):
            self._judge(self.newest, self.random.randint(0, 2))

    def outage(self) -> None:
        for _ in range(4):
            self.new_day()

    def late_list(self) -> None:
        on = day(self._past_day())
        # Without loaded_at, nothing tells a run that an expired day has rows again.
        is_logged = any(row["query_date"] == on for row in self.site.results)
        if is_logged or "loaded_at" in self.site.settings["columns"]:
            self._search(on)

    def corrected_list(self) -> None:
        if row := self._logged_row():
            self.site.correct(row["query_id"], self._docs())

    def invalid_list(self) -> None:
        if row := self._logged_row():
            self.site.results.append(row | {"doc_id": "second at its rank"})

    def retracted_list(self) -> None:
        if row := self._logged_row():
            self.site.remove(query_id=row["query_id"])

    def stray_row(self) -> None:
        on = self.random.choice([date(1970, 1, 1), date(2099, 1, 1), None])
        self._search(on, **self.random.choice([{}, {}, {"loaded_at": datetime(2099, 1, 1)}]))

    def day_expires(self) -> None:
        self.site.remove(query_date=self._oldest_logged_day())

    def part_of_a_day_expires(self) -> None:
        """Of the oldest day's lists, some go whole and some lose rows."""
        oldest = self._oldest_logged_day()
        ids = sorted({row["query_id"] for row in self.site.results if row["query_date"] == oldest})
        for query_id in self.random.sample(ids, len(ids) // 2):
            rows = self.random.choice([{}, {}, {"rank": 1}])
            self.site.remove(query_id=query_id, **rows)

    def ids_change(self) -> None:
        self.site.results = [row | {"query_id": row["query_id"] + "'"} for row in self.site.results]

    def judgment_added(self) -> None:
        self._judge(self._past_day(), self.random.randint(0, 2))

    def judgment_changed(self) -> None:
        if self.site.judgments:
            row = self.random.choice(self.site.judgments)
            row["grade"] = (row["grade"] + 1) % 3

    def judgment_removed(self) -> None:
        if self.site.judgments:
            self.site.judgments.remove(self.random.choice(self.site.judgments))
            if self.site.history.stops(self.site.judgments, self.site.settings):
                self.site.run(accept_changes=["no_judgments"])

    def dated_judgments_expire(self) -> None:
        oldest = min((row["query_date"] for row in self.site.judgments), default=None)
        self.site.judgments = [row for row in self.site.judgments if row["query_date"] != oldest]

    def other_metrics(self) -> None:
        self.site.settings["metrics"] = self.random.sample(METRICS, self.random.randint(1, 2))

    def other_segments(self) -> None:
        segments = self.random.sample(["device", "locale"], self.random.randint(0, 2))
        self.site.settings["segments"] = segments

    def run(self) -> None:
        self.site.run()

    def run_one_model(self) -> None:
        self.site.run(models=[self.random.choice([QUERY_DAILY, DAILY])])

    def run_backfill(self) -> None:
        first, last = self._past_days()
        self.site.run(backfill_start=first, backfill_end=last)

    def run_on_empty_source(self) -> None:
        rows, self.site.results = self.site.results, []
        self.site.run(*self.random.choice([[], ["--full-refresh"]]))
        self.site.results = rows

    def run_on_lost_judgments(self) -> None:
        rows = self.site.judgments
        self.site.judgments = rows[: self.random.choice([0, len(rows) // 2])]
        self.site.run(*self.random.choice([[], ["--full-refresh"]]))
        self.site.judgments = rows

    def run_after_expiry(self) -> None:
        """Whatever the command, the oldest day in the source keeps each list that was logged."""
        self.part_of_a_day_expires()
        oldest = self._oldest_logged_day() or day(1)

        def n_stored() -> int:
            rows = self.site.project.rows(QUERY_DAILY)
            return sum(row["query_date"] == oldest and not row["_is_left_out"] for row in rows)

        before = n_stored()
        commands: list[tuple[list[str], dict[str, Any]]] = [
            ([], {"lookback_days": 99}),
            ([], {"backfill_start": oldest, "backfill_end": day(self.newest + 1)}),
            (["--full-refresh"], {}),
        ]
        flags, once = self.random.choice(commands)
        self.site.run(*flags, **once)
        assert n_stored() >= before

    def run_on_partial_input(self) -> None:
        flag = self.random.choice(["--empty", "--sample=3 days"])
        self.site.run(flag, *self.random.choice([[], ["--full-refresh"]]))

    def run_forget_days(self) -> None:
        self.site.forget(*self._past_days())

    def run_full_refresh(self) -> None:
        self.site.run("--full-refresh")


def _weights(labels: str) -> dict[str, int]:
    logs = {"new_day": 6, "outage": 1, "late_list": 4, "corrected_list": 4, "invalid_list": 1}
    logs |= {"retracted_list": 3, "stray_row": 1, "day_expires": 3, "part_of_a_day_expires": 3}
    logs |= {"ids_change": 1}
    settings = {"other_metrics": 2, "other_segments": 2}
    judgments = {"judgment_added": 4, "judgment_changed": 4, "judgment_removed": 3}
    judgments |= {"run_on_lost_judgments": 1}
    dated = {"dated_judgments_expire": 2}
    runs = {"run": 12, "run_one_model": 3, "run_backfill": 2, "run_forget_days": 2}
    runs |= {"run_on_empty_source": 1, "run_on_partial_input": 1, "run_full_refresh": 2}
    runs |= {"run_after_expiry": 4}
    by_labels = {"clicks": {}, "judgments": judgments, "dated": judgments | dated}
    return logs | settings | by_labels[labels] | runs


def live_at_random(site: Site, seed: str) -> None:
    events, chances = Events(site, f"{SEED} {seed}"), _weights(site.labels)
    drawn = events.random.choices(list(chances), list(chances.values()), k=STEPS)
    for event in ["outage", "outage", "run", *drawn, "run"]:
        print(event, end=" ", flush=True)
        getattr(events, event)()
