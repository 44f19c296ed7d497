"""Seeded random result logs and judgments, full of what real logs get wrong."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from typing import Any
from uuid import UUID

from harness.engines import Row

FIRST_DAY = date(2024, 2, 28)
WHOLE_GRADES = (-2, 0, 0, 0, 1, 1, 2, 3, 4)
FRACTIONAL_GRADES = (-1.5, 0, 0, 0.25, 0.5, 1, 1.5, 2, 3.75, 4)
# Their order by bytes differs from their order in a dictionary.
WORDS = ("a", "B", "_c", "é", "Z", "l'été", 'say "x"', "10", "9", "a b", "A", "100%", "日本")
# Each side of the widths of a bit mask.
EDGE_RANKS = (1, 2, 10, 11, 31, 32, 33, 53, 54, 59, 60, 61, 62, 63, 64, 65, 66, 127, 128, 129, 5000)


@dataclass(frozen=True)
class Shape:
    """The columns of a log, each named for its role or segment, with their types."""

    results: Mapping[str, str]
    judgments: Mapping[str, str] | None = None
    segments: Sequence[str] = ()


@dataclass
class Log:
    results: list[Row] = field(default_factory=list)
    judgments: list[Row] | None = None


def nth(kind: str, n: int) -> Any:
    """The nth value of a type. Those of type `boolean` repeat."""
    match kind:
        case "text":
            return WORDS[n % len(WORDS)] + "x" * (n // len(WORDS) % 3) + "-" * (n // 39)
        case "uuid":
            return str(UUID(int=(n + 1) * 0x9E3779B97F4A7C15F39CC0605CEDC835 % 2**128))
        case "date":
            return FIRST_DAY + timedelta(days=n)
        case "boolean":
            return n % 2 == 0
        case "bigint":
            return 2**53 + n  # Neighbours are equal as doubles.
    return n


def generate(shape: Shape, seed: int | str, n_lists: int = 300) -> Log:
    return _Generator(shape, random.Random(seed), n_lists).log()


@dataclass
class _Generator:
    shape: Shape
    rng: random.Random
    n_lists: int

    def log(self) -> Log:
        n_keys = self.n_lists // 4 if "query_key" in self.shape.results else self.n_lists // 2
        lists: dict[tuple[Any, ...], Row] = {}
        while len(lists) < self.n_lists:
            head = self.head(len(lists), n_keys)
            day = str(head.get("query_date"))[:10]
            lists[day, head.get("ranker"), head["query_id"]] = head
        rows = [row for head in lists.values() for row in self.rows(head)]
        self.rng.shuffle(rows)
        return Log(rows, self.judgments(n_keys + 5) if self.shape.judgments else None)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def identifier(self, role: str, n: int, types: Mapping[str, str]) -> Any:
        """The nth id. Text that must match ids of another type spells them out."""
        results, judgments = self.shape.results, self.shape.judgments or {}
        if role in ("query_key", "query_id") and role == self.key_role(types):
            kinds = {results[self.key_role(results)], judgments.get("query_key", "text")}
        else:
            kinds = {types[role], results.get(role, "text"), judgments.get(role, "text")}
        value = nth(min(kinds - {"text"}, default="text"), n)
        return str(value) if types[role] == "text" else value

    @staticmethod
    def key_role(types: Mapping[str, str]) -> str:
        return "query_key" if "query_key" in types else "query_id"

    def head(self, n: int, n_keys: int) -> Row:
        """The values that a list's rows share."""
        types, rng = self.shape.results, self.rng
        # An id comes back under other rankers and days, where the log has them.
        reused = n > 0 and self.chance(0.5) and not {"ranker", "query_date"}.isdisjoint(types)
        head = {"query_id": self.identifier("query_id", rng.randrange(n) if reused else n, types)}
        if "query_key" in types:
            head["query_key"] = self.identifier("query_key", rng.randrange(n_keys), types)
        if "query_date" in types:
            head["query_date"] = nth("date", rng.randrange(3))
        if "weight" in types:
            head["weight"] = rng.choice(
                [0, 1, 1, 7] if types["weight"] == "integer" else [0, 0.5, 3]
            )
        for name in ("ranker", "unit", *self.shape.segments):
            if name in types:
                head[name] = nth(types[name], rng.randrange(3, 7))
        for name in ("query_date", "ranker", "query_key", "unit", *self.shape.segments):
            if name in types and self.chance(0.03):
                head[name] = None
        return head

    def ranks(self) -> list[int | None]:
        rng = self.rng
        kind = rng.choices(["empty", "page", "clicks", "edges", "deep"], [6, 60, 15, 15, 4])[0]
        shown: Sequence[int] = {
            "empty": [],
            "page": range(1, rng.randint(2, 14)),
            "clicks": rng.sample(range(1, 25), rng.randint(1, 4)),
            "edges": rng.sample(EDGE_RANKS, rng.randint(1, 9)),
            "deep": range(1, rng.randint(58, 75)),
        }[kind]
        unshown = rng.choice([0, 0, 0, 1, 3]) or int(not shown)
        return [*shown, *[None] * unshown]

    def label(self, role: str, kind: str) -> Any:
        if self.chance(0.15):
            return None
        if role == "grade":
            return self.rng.choice(WHOLE_GRADES if kind == "integer" else FRACTIONAL_GRADES)
        truth = self.chance(0.35)
        if kind == "text":
            return self.rng.choice([str(truth).lower(), str(int(truth))])
        return truth if kind == "boolean" else int(truth)

    def rows(self, head: Row) -> list[Row]:
        types, rng = self.shape.results, self.rng
        ranks = self.ranks()
        pool = range(len(ranks) + 6)
        repeats = self.chance(0.3)
        documents = rng.choices(pool, k=len(ranks)) if repeats else rng.sample(pool, len(ranks))
        rows = []
        for rank, document in zip(ranks, documents, strict=True):
            row = dict(head)
            if types.get("query_date") == "timestamp" and row["query_date"]:
                clock = rng.choice([time.min, time(12), time.max])
                row["query_date"] = datetime.combine(row["query_date"], clock)
            if "score" in types:
                row["score"] = None if rank is None else self.score()
            else:
                row["rank"] = rank
            if "doc_id" in types:
                known = not self.chance(0.03)
                row["doc_id"] = self.identifier("doc_id", document, types) if known else None
            for role in {"grade", "is_relevant"} & types.keys():
                row[role] = self.label(role, types[role])
            rows.append(row)
        if "doc_id" in types and self.chance(
            0.2
        ):  # Logged twice, perhaps before and after a click.
            again = dict(rng.choice(rows))
            for role in {"grade", "is_relevant"} & types.keys():
                again[role] = self.label(role, types[role])
            rows.append(again)
        if self.chance(0.2):
            self.spoil(rows)
        return rows

    def score(self) -> float:
        scores: list[float] = [-3, 0, 1, 2, 7, 40]
        if self.shape.results["score"] == "double":
            scores += [-0.0, 0.500000001, 0.500000002, math.inf, -math.inf]
        return self.rng.choice(scores)

    def spoil(self, rows: list[Row]) -> None:
        """Give one row, or the whole list, a value that is likely to make the list invalid."""
        types, rng = self.shape.results, self.rng
        bad: dict[str, list[Any]] = {
            "query_id": [None],
            "rank": [0, -1, -64, *(rng.choice(rows).get("rank") for _ in range(5))],
            "score": [],
            "grade": [4, -1001],
            "is_relevant": {"boolean": [], "text": ["yes", "2", ""]}.get(
                types.get("is_relevant", ""), [2, -1]
            ),
            "weight": [-1, None, 2],
        }
        for role, values in bad.items():
            if types.get(role) in ("double", "float"):
                values += [math.nan, math.inf, -math.inf]
            if types.get(role) in ("double", "float", "decimal"):
                values += [0.5, 2.5]
        for name in ("unit", *self.shape.segments):
            bad[name] = [None, nth(types.get(name, "text"), 0), nth(types.get(name, "text"), 1)]
        if "query_key" in types:
            bad["query_key"] = [None, self.identifier("query_key", 0, types)]
        name = rng.choice([name for name, values in bad.items() if values and name in types])
        value = rng.choice(bad[name])
        whole_list = name in ("query_id", "weight") and self.chance(0.5)
        for row in rows if whole_list else [rng.choice(rows)]:
            row[name] = value

    def judgments(self, n_keys: int) -> list[Row]:
        types, rng = self.shape.judgments or {}, self.rng
        rows = []
        for key in range(n_keys):
            for document in rng.choices(
                range(rng.choice([8, 20, 80])), k=rng.choice([0, 1, 9, 30])
            ):
                row = {
                    "query_key": self.identifier("query_key", key, types),
                    "doc_id": self.identifier("doc_id", document, types),
                    "grade": self.label("grade", types["grade"]),
                }
                if "query_date" in types:
                    row["query_date"] = nth("date", rng.randrange(4))
                if self.chance(0.02):
                    row[rng.choice(list(row))] = None
                if self.chance(0.005):
                    unreal = [math.nan, math.inf, -math.inf] if types["grade"] == "double" else []
                    row["grade"] = rng.choice([4, -1001, *unreal])
                rows.append(row)
        return rows
