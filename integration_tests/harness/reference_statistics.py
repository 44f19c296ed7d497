"""summarize, with `resamples=0`, and compare in plain Python. Slow on purpose: each unit really is
left out in turn. Student's distribution is scipy's."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, permutations
from typing import Any, NamedTuple

import numpy as np
import pytest
from scipy import stats

from harness.engines import Row
from harness.reference import column_name

STATUSES = ["no_relevant", "no_results", "unjudged", "invalid"]
PAIR_COUNTS = ["n_pairs", "n_unmatched", "n_missing", "wins", "ties", "losses"]
TIE = 1e-12
UNTESTED: Row = dict.fromkeys(["ci_low", "ci_high", "p_value", "min_detectable_delta"])


class Score(NamedTuple):
    unit: Any
    weight: float
    value: float
    day: Any = None


def grouped(rows: Iterable[Row], names: Sequence[str]) -> dict[tuple[Any, ...], list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[name] for name in names)].append(row)
    return dict(groups)


def scores_of(lists: Iterable[Row], metric: str, average_over: str = "list") -> list[Score]:
    column = column_name(metric)
    counted = [row for row in lists if row[column] is not None and row["weight"]]
    return [
        Score(
            id(row) if row["unit"] is None else row["unit"],
            row["weight"] / (sum(each["weight"] for each in same) if average_over != "list" else 1),
            row[column],
            row.get("query_date"),
        )
        for same in grouped(counted, ["query_key"]).values()
        for row in same
    ]


def mean(scores: Sequence[Score]) -> Any:
    total = math.fsum(score.weight for score in scores)
    return math.fsum(score.weight * score.value for score in scores) / total if total else None


def unit_weights(scores: Sequence[Score]) -> dict[Any, float]:
    weights: dict[Any, float] = defaultdict(float)
    for score in scores:
        weights[score.unit] += score.weight
    return weights


def effective_units(scores: Sequence[Score]) -> float:
    weights = unit_weights(scores).values()
    return sum(weights) ** 2 / sum(weight**2 for weight in weights)


def freedom(scores: Sequence[Score]) -> float:
    return max(effective_units(scores) - 1, 1)


def shifts(scores: Sequence[Score]) -> dict[Any, float]:
    """How far the mean moves without each unit, scaled so that the squares sum to its variance."""
    units, sums = unit_weights(scores), defaultdict[Any, float](float)
    for score in scores:
        sums[score.unit] += score.weight * score.value
    others = 1 - np.eye(len(units))  # A row for each unit that is left out.
    weights = others * [*units.values()]
    m = weights.sum(1) ** 2 / (weights**2).sum(1)
    means = (others * [*sums.values()]).sum(1) / weights.sum(1)
    return dict(zip(units, np.sqrt(m / (m + 1)) * (means - mean(scores)), strict=True))


def student(estimate: float, error: float, df: float, confidence: float) -> Row:
    t = stats.t.isf((1 - confidence) / 2, df)
    return {
        "ci_low": estimate - t * error,
        "ci_high": estimate + t * error,
        "p_value": 2 * stats.t.sf(abs(estimate) / error, df),
        "min_detectable_delta": (t + stats.t.ppf(0.8, df)) * error,
    }


def unseen_share(n_units: float, confidence: float) -> float:
    """Clopper and Pearson's upper bound after no event in n trials."""
    return float(stats.beta.isf((1 - confidence) / 2, 1, n_units))


def mean_interval(scores: Sequence[Score], metric: str, confidence: float) -> Row:
    if len(unit_weights(scores)) < 2:
        return UNTESTED
    value, error, top = mean(scores), math.hypot(*shifts(scores).values()), upper_bound(metric)
    if error > TIE:
        return cut(student(value, error, freedom(scores), confidence), 0, top)
    unseen = unseen_share(effective_units(scores), confidence)
    high = value + unseen * (top - value) if top < math.inf else None
    return {"ci_low": value - unseen * value, "ci_high": high}


def sign_test(delta: float, n_units: int, confidence: float) -> Row:
    """For units that all differ by `delta`."""
    reach = 2 * abs(delta) * unseen_share(n_units, confidence)
    return {
        "ci_low": delta - reach,
        "ci_high": delta + reach,
        "p_value": stats.binomtest(0, n_units).pvalue if abs(delta) > TIE else 1,
        "min_detectable_delta": None if abs(delta) > TIE else 0,
    }


def cut(test: Row, low: float, high: float) -> Row:
    return test | {"ci_low": max(test["ci_low"], low), "ci_high": min(test["ci_high"], high)}


def upper_bound(metric: str) -> float:
    return math.inf if metric.startswith("dcg") else 1


def summarize(
    lists: Sequence[Row],
    metrics: Sequence[str],
    group_by: Sequence[str] = (),
    average_over: str = "list",
    confidence: float = 0.95,
) -> list[Row]:
    rows, names = [], ["ranker", *group_by]
    for cell, members in grouped(lists, names).items():
        statuses = Counter(row["status"] for row in members)
        for metric in metrics:
            scores = scores_of(members, metric, average_over)
            interval = mean_interval(scores, metric, confidence)
            rows.append(
                dict(zip(names, cell, strict=True))
                | {"metric": metric, "value": mean(scores)}
                | {"ci_low": interval["ci_low"], "ci_high": interval["ci_high"]}
                | {"n_queries": sum(row[column_name(metric)] is not None for row in members)}
                | {"n_units": len(unit_weights(scores))}
                | {f"n_{status}": statuses[status] for status in STATUSES}
            )
    return rows


def by_key(lists: Sequence[Row], metric: str) -> dict[Any, Score]:
    """Each key's total weight and mean."""
    return {
        key: Score(key, sum(score.weight for score in scores), mean(scores))
        for (key,), same in grouped(lists, ["query_key"]).items()
        if (scores := scores_of(same, metric))
    }


def on_shared_days(lists: Sequence[Row], base: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """Two rankers' lists of the days on which both ran or, if there are none, all as one day."""
    days = {row.get("query_date") for row in lists} & {row.get("query_date") for row in base}
    own, other = (
        [row for row in side if row.get("query_date") in days]
        or [row | {"query_date": None} for row in side]
        for side in (lists, base)
    )
    return own, other


def pairs(lists: Sequence[Row], base: Sequence[Row], metric: str) -> dict[Any, tuple[Score, Score]]:
    """Each key's two means over the days on which both scored it, a day weighing its traffic."""
    days = defaultdict(list)
    for day in {row.get("query_date") for row in lists}:
        new, old = (
            by_key([row for row in side if row.get("query_date") == day], metric)
            for side in (lists, base)
        )
        for key in new.keys() & old.keys() - {None}:
            traffic = new[key].weight + old[key].weight
            days[key].append([Score(key, traffic, side[key].value) for side in (new, old)])
    return {
        key: (
            Score(key, traffic := sum(new.weight for new, _ in both), mean([n for n, _ in both])),
            Score(key, traffic, mean([old for _, old in both])),
        )
        for key, both in days.items()
    }


def sign_flip_p_value(deltas: Sequence[Score]) -> float:
    """The t-test on weighted differences, averaged over both signs of the largest one's excess."""
    n, terms = len(deltas), [delta.weight * delta.value for delta in deltas]
    if_even = max(abs(delta.value) for delta in deltas) * sum(d.weight for d in deltas) / n
    excess = math.sqrt(max(max(term**2 for term in terms) - if_even**2, 0))
    squares = sum(term**2 for term in terms) - excess**2
    totals = [max(abs(sum(terms)) + sign * excess, 0) for sign in (-1, 1)]
    # t^2 / (t^2 + n - 1) = total^2 / (n * squares) has a beta distribution.
    return float(stats.beta.sf([x**2 / (n * squares) for x in totals], 0.5, (n - 1) / 2).mean())


def paired(
    lists: Sequence[Row], base: Sequence[Row], metric: str, average_over: str, confidence: float
) -> Row:
    both = pairs(lists, base, metric)
    new, old = (
        [
            pair[side] if average_over == "list" else pair[side]._replace(weight=1)
            for pair in both.values()
        ]
        for side in (0, 1)
    )
    deltas = [
        own._replace(value=own.value - other.value) for own, other in zip(new, old, strict=True)
    ]
    test, top = UNTESTED, upper_bound(metric)
    if len(deltas) > 1 and (error := math.hypot(*shifts(deltas).values())) > TIE:
        test = student(mean(deltas), error, freedom(deltas), confidence)
        # Fieller's term, on the side away from 0. A shift here is the move without the unit.
        moves = shifts(deltas)
        lean = mean([delta._replace(value=moves[delta.unit]) for delta in deltas])
        if lean * mean(deltas) > 0:
            t = stats.t.isf((1 - confidence) / 2, freedom(deltas))
            test["ci_high" if lean > 0 else "ci_low"] += t**2 * lean
        test = cut(test, -top, top)
        if len(deltas) >= 10:
            test["p_value"] = min(test["p_value"], sign_flip_p_value(deltas))
    elif len(deltas) > 1:
        test = cut(sign_test(mean(deltas), len(deltas), confidence), -top, top)
    keys, base_keys = by_key(lists, metric).keys(), by_key(base, metric).keys()
    return test | {
        "value": mean(new),
        "baseline_value": mean(old),
        "delta": mean(deltas),
        "n_pairs": len(deltas),
        "n_units": len(deltas),
        "n_unmatched": len(keys | base_keys) - len(deltas),
        "n_missing": len(base_keys - keys),
        "wins": sum(delta.value >= TIE for delta in deltas),
        "ties": sum(abs(delta.value) < TIE for delta in deltas),
        "losses": sum(delta.value <= -TIE for delta in deltas),
    }


def day_by_day(
    own: Sequence[Score], other: Sequence[Score]
) -> tuple[list[Score], dict[Any, float]]:
    """An arm's scores with each day weighted by Wa Wb / (Wa + Wb), and its units' shifts."""
    weighted, moved = [], defaultdict[Any, float](float)
    for day in {score.day for score in own} & {score.day for score in other}:
        ours, theirs = ([score for score in arm if score.day == day] for arm in (own, other))
        a, b = (sum(score.weight for score in arm) for arm in (ours, theirs))
        weighted += [score._replace(weight=score.weight * b / (a + b)) for score in ours]
        if len(unit_weights(ours)) > 1:
            found = shifts(ours)
        else:
            spread = math.sqrt(1 + 1 / effective_units(theirs))
            found = {ours[0].unit: (mean(theirs) - mean(ours)) / spread}
        for unit, shift in found.items():
            moved[unit] += shift * a * b / (a + b)
    total = sum(score.weight for score in weighted)
    return weighted, {unit: shift / total for unit, shift in moved.items()}


def arms(
    scores: Sequence[Score], base: Sequence[Score], long_tailed: bool = False
) -> tuple[Row, Any, Any, Any]:
    """Two arms' means, their difference's error, and Welch's and the smaller arm's freedom.
    A user's own measure is `long_tailed`, and is given the pooled spread."""
    (new, own), (old, other) = day_by_day(scores, base), day_by_day(base, scores)
    means = {"value": mean(new), "baseline_value": mean(old)}
    means |= {"delta": mean(new) - mean(old) if new else None}
    means |= {"n_units": len(own), "n_baseline_units": len(other)}
    if len(own) < 2 or len(other) < 2:
        return means, None, None, None
    a, b = (math.hypot(*moved.values()) ** 2 for moved in (own, other))
    variance = sum((own.get(unit, 0) - other.get(unit, 0)) ** 2 for unit in own | other)
    m, n = effective_units(new), effective_units(old)
    pooled = variance - a - b + (a * m**2 + b * n**2) / (m + n) * (1 / m + 1 / n)
    if a < TIE**2:
        variance += (a := b * n / m)
    if b < TIE**2:
        variance += (b := a * m / n)
    variance = max(variance, pooled) if long_tailed else variance
    welch = (a + b) ** 2 / (a**2 / freedom(new) + b**2 / freedom(old))
    return means, math.sqrt(variance), welch, min(freedom(new), freedom(old))


def unpaired(
    lists: Sequence[Row],
    base: Sequence[Row],
    metric: str,
    average_over: str,
    confidence: float,
    pools: bool = False,
) -> Row:
    """Not for arms that both lack any spread."""
    own, other = (scores_of(side, metric, average_over) for side in (lists, base))
    means, error, df, _ = arms(own, other, pools)
    top = upper_bound(metric)
    test = cut(student(means["delta"], error, df, confidence), -top, top) if df else UNTESTED
    return test | means | dict.fromkeys(PAIR_COUNTS)


def holm(p_values: Sequence[float]) -> list[float]:
    """The factor by which Holm's correction raises each p-value, before it is cut at 1."""
    ordered = np.sort(p_values)
    raised = np.maximum.accumulate(ordered * np.arange(len(ordered), 0, -1))
    return [raised[np.searchsorted(ordered, p)] / p if p else len(ordered) for p in p_values]


def compare(
    lists: Sequence[Row],
    baseline: str | None,
    metrics: Sequence[str],
    group_by: Sequence[str] = (),
    design: str = "paired",
    average_over: str = "list",
    confidence: float = 0.95,
    family: Sequence[str] = (),
    n_looks: int = 1,
) -> list[Row]:
    """`family` names the columns that, with the metric, make a family for Holm's correction.
    Not for sides that skip keys, or that are unpaired and share no day."""
    rows, alpha = [], 1 - confidence
    method: Any = paired if design == "paired" else partial(unpaired, pools=n_looks > 1)
    for ((ranker,), own), ((rival,), base) in permutations(grouped(lists, ["ranker"]).items(), 2):
        if baseline not in (None, rival):
            continue
        for group, members in grouped(chain(*on_shared_days(own, base)), group_by).items():
            sides = grouped(members, ["ranker"])
            new, old = sides.get((ranker,), []), sides.get((rival,), [])
            for metric in metrics:
                test = partial(method, new, old, metric, average_over)
                rows.append(
                    {"baseline": rival, "ranker": ranker, "metric": metric, "design": design}
                    | dict(zip(group_by, group, strict=True))
                    | {"n_invalid": sum(row["status"] == "invalid" for row in members)}
                    | test(confidence)
                    | {
                        "p_adjusted": None,
                        "verdict": "inconclusive",
                        "n_looks": n_looks,
                        "test": test,
                    }
                )
    if baseline is None:
        rows = [r for r in rows if (r["delta"] or 0, r["baseline"]) > (0, r["ranker"])]
    tested = [row for row in rows if row["p_value"] is not None]
    for tests in grouped(tested, ["metric", *family]).values():
        for row, factor in zip(tests, holm([row["p_value"] for row in tests]), strict=True):
            row |= row["test"](1 - alpha / factor / n_looks**0.667)
            row["p_adjusted"] = p = min(row["p_value"] * factor * n_looks**0.667, 1)
            if p < alpha:
                row["verdict"] = "better" if row["delta"] > 0 else "worse"
            if p < alpha and row["ci_low"] <= 0 <= row["ci_high"]:
                nearer = row["delta"] * (1 - math.sqrt(math.log(alpha) / math.log(p)))
                row["ci_low" if row["delta"] > 0 else "ci_high"] = nearer
    return [{name: row[name] for name in row.keys() - {"test"}} for row in rows]


def assert_same(
    actual: Sequence[Row], expected: Sequence[Row], keys: Sequence[str], tolerance: float = 1e-7
) -> None:
    """The same rows, one for each value of `keys`, in every column that `expected` has."""
    found, wanted = grouped(actual, keys), grouped(expected, keys)
    assert wanted, "nothing is expected"
    assert found.keys() == wanted.keys(), found.keys() ^ wanted.keys()
    for key, (row,) in wanted.items():
        (given,) = found[key]
        wrong = {
            name: (given[name], value)
            for name, value in row.items()
            if given[name] != pytest.approx(value, abs=tolerance)
        }
        assert not wrong, f"{key}: (found, expected) = {wrong}"
