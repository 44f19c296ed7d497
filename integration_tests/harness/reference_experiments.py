"""Experiments in plain Python, on top of the unpaired comparison of reference_statistics.

No unit is capped here.
"""

import math
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from functools import partial
from statistics import fmean
from typing import Any

from scipy import optimize, stats
from statsmodels.regression.linear_model import WLS

from harness import reference_statistics as reference
from harness.engines import Row
from harness.reference_statistics import Score

ALPHA = 0.05


def evidence(t: float, df: float, r: float) -> float:
    """The likelihood of t under a normal mixture of effects, over that under no effect."""
    spread = math.sqrt(1 + r)
    return math.exp(stats.t.logpdf(t / spread, df) - stats.t.logpdf(t, df)) / spread


def look(
    delta: float, error: float, df: float, progress: float | None, share: float, factor: float = 1
) -> Row:
    """The interval and p-value at a look. The last one has no `progress`. `factor` is Holm's."""
    rate = ALPHA * share
    if progress is None:
        bound, tail = stats.t.isf(rate / factor / 2, df), 2 * stats.t.sf(abs(delta) / error, df)
    else:
        r = (-2 * math.log(rate) + math.log(1 - 2 * math.log(rate))) * 2 * progress
        tail = 1 / evidence(delta / error, df, r)
        if evidence(1e6, df, r) <= factor / rate:
            return {"ci_low": None, "ci_high": None, "p_value": min(tail / share, 1)}
        bound = optimize.brentq(lambda t: math.log(evidence(t, df, r) * rate / factor), 0, 1e6)
    interval = {"ci_low": delta - bound * error, "ci_high": delta + bound * error}
    if progress is None:
        interval["min_detectable_delta"] = (bound + stats.t.ppf(0.8, df)) * error
    return interval | {"p_value": min(tail / share, 1)}


def srm_p(lists: Sequence[Row], experiment: Mapping[str, Any]) -> float | None:
    split, first = experiment.get("split"), experiment.get("split_from", experiment["start"])
    if not split:
        return None
    counted = [row for row in lists if row["query_date"] >= first]
    units = [len({row["unit"] for row in counted if row["arm"] == arm}) for arm in split]
    expected = [sum(units) * share / sum(split.values()) for share in split.values()]
    return float(stats.chisquare(units, expected).pvalue) if min(expected) >= 5 else None


def assigned(scores: Sequence[Row], arms: Mapping[Any, tuple[str, date]]) -> list[Row]:
    """The lists with their unit's arm as `ranker`, and one without weight for each assignment."""
    lists = []
    for row in scores:
        arm, since = arms.get(row["unit"], (None, date.max))
        lists.append(row | {"ranker": arm if row["query_date"] >= since else None})
    blank = dict.fromkeys(scores[0]) | {"weight": 0}
    return lists + [
        blank | {"unit": unit, "ranker": arm, "query_date": since}
        for unit, (arm, since) in arms.items()
    ]


def total(lists: Sequence[Row], metric: str) -> float:
    values = (1 if metric == "lists" else row[metric] or 0 for row in lists)
    return float(sum(row["weight"] * value for row, value in zip(lists, values, strict=True)))


def unit_totals(lists: Sequence[Row], cell: Row, metric: str, arm: str) -> list[Score]:
    """The sum within the cell of each unit whose first arm this is, dated by its first day."""
    scores = []
    for (unit,), own in reference.grouped(lists, ["unit"]).items():
        first = min(own, key=lambda row: (row["query_date"], str(row["query_key"])))
        if first["arm"] == arm:
            members = [row for row in own if cell.items() <= row.items()]
            scores.append(Score(unit, 1, total(members, metric), first["query_date"]))
    return scores


def pasts(before: Sequence[Row], metric: str, is_total: bool) -> dict[Any, float]:
    units = reference.grouped(before, ["unit"]).items()
    if is_total:
        return {unit: total(own, metric) for (unit,), own in units}
    means = {unit: reference.mean(reference.scores_of(own, metric)) for (unit,), own in units}
    centre = fmean(means.values()) if means else 0
    return {unit: mean - centre for unit, mean in means.items()}


def adjusted(sides: list[list[Score]], past: Mapping[Any, float]) -> list[list[Score]]:
    """The scores less the part that statsmodels' regression puts down to each unit's past."""

    def with_values(value: Any) -> list[list[Score]]:
        return [[Score(s.unit, s.weight, value(s), s.day) for s in side] for side in sides]

    if not past:
        return sides
    means = reference.arms(*with_values(lambda score: past.get(score.unit, 0)))[0]  # type: ignore[arg-type]
    n, base_n = means["n_units"], means["n_baseline_units"]
    if n + base_n < 30:
        return sides
    scores, days = sides[0] + sides[1], {score.day for side in sides for score in side}
    terms = [
        [past.get(score.unit, 0), arm, *(score.day == day for day in days)]
        for arm, side in enumerate(sides)
        for score in side
    ]
    slope = WLS([s.value for s in scores], terms, [s.weight for s in scores]).fit().params[0]
    centre = (n * means["value"] + base_n * means["baseline_value"]) / (n + base_n)
    return with_values(lambda score: score.value - slope * (past.get(score.unit, 0) - centre))


def answers(
    scores: Sequence[Row],
    experiment: Mapping[str, Any],
    metrics: Sequence[str],
    segments: Sequence[str],
    newest: date,
    totals: Sequence[str] = (),
) -> list[Row]:
    """The rows of one experiment, whose arms all have lists, as they stand after `newest`.
    Of the metrics, only `latency` has no bounds, and is better when lower."""
    start, end, source = experiment["start"], experiment.get("end"), experiment.get("arm", "ranker")
    lists = [
        row | {"arm": row[source], "all": "all"}
        for row in scores
        if start <= row["query_date"] <= min(end or newest, newest) and row[source] is not None
    ]
    planned = (end - start).days + 1 if end else 28
    n_days = len({row["query_date"] for row in lists})
    progress = None if end and newest >= end else n_days / planned
    baseline, split_p, rows = experiment["baseline"], srm_p(lists, experiment), []
    arms = experiment.get("arms") or {row["arm"] for row in lists} - {baseline}
    lists = [row for row in lists if row["arm"] in {baseline, *arms, *experiment.get("split", [])}]
    summed = [row for row in lists if row["query_date"] >= experiment.get("split_from", start)]
    past_from = start - timedelta(experiment.get("before_days", 14))
    recent = [row for row in scores if row["query_date"] >= past_from]
    live_from = min([start, *(row["query_date"] for row in recent if row[source] in arms)])
    before = [row for row in recent if row["query_date"] < live_from]

    def compared(cell: Row, metric: str, arm: str) -> Row:
        if metric in totals:
            raw = [unit_totals(summed, cell, metric, name) for name in (arm, baseline)]
        else:
            by_arm = reference.grouped([r for r in lists if cell.items() <= r.items()], ["arm"])
            raw = [reference.scores_of(by_arm[name,], metric) for name in (arm, baseline)]
        own, base = sides = adjusted(raw, pasts(before, metric, metric in totals))
        is_long_tailed = metric in ("latency", *totals)
        means, error, *dfs = reference.arms(own, base, is_long_tailed)
        left = None if sides is raw else reference.arms(own, base)[1] / reference.arms(*raw)[1]  # type: ignore[arg-type]
        df = dfs[0 if progress is None else 1]
        at = partial(look, means["delta"], error, df, progress, 0.5 if end else 1)
        more = {
            "variance_reduction": left and 1 - left**2,
            "top": math.inf if is_long_tailed else 1,
        }
        return means | more | {"per": "unit" if metric in totals else "list", "look": at} | at()

    for segment in ["all", *(name for name in segments if name != source)]:
        for value in {row[segment] for row in lists if row["weight"]}:
            rows += [
                {"experiment": experiment["name"], "arm": arm, "metric": metric}
                | {"segment": segment, "segment_value": value or "(none)", "srm_p": split_p}
                | compared({segment: value}, metric, arm)
                for arm in arms
                for metric in [*metrics, *(totals if summed else [])]
            ]
    for tests in reference.grouped(rows, ["metric", "segment"]).values():
        for row, factor in zip(
            tests, reference.holm([row["p_value"] for row in tests]), strict=True
        ):
            row |= row.pop("look")(factor)
            top = row.pop("top")
            row |= reference.cut(row, -top, top) if row["ci_low"] is not None else {}
            is_shown = row["p_value"] * factor < ALPHA
            shown = "better" if (row["delta"] > 0) != (row["metric"] == "latency") else "worse"
            is_broken = split_p is not None and split_p < 0.001
            row["verdict"] = "invalid" if is_broken else shown if is_shown else "inconclusive"
    return rows
