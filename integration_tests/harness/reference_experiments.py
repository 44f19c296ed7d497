"""Experiments in plain Python, on top of the unpaired comparison of reference_statistics."""

import math
from collections.abc import Mapping, Sequence
from datetime import date
from functools import partial
from typing import Any

from scipy import optimize, stats

from harness import reference_statistics as reference
from harness.engines import Row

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
    return reference.cut(interval, -1, 1) | {"p_value": min(tail / share, 1)}


def srm_p(lists: Sequence[Row], experiment: Mapping[str, Any]) -> float | None:
    split, first = experiment.get("split"), experiment.get("split_from", experiment["start"])
    if not split:
        return None
    counted = [row for row in lists if row["query_date"] >= first]
    units = [len({row["unit"] for row in counted if row["arm"] == arm}) for arm in split]
    expected = [sum(units) * share / sum(split.values()) for share in split.values()]
    return float(stats.chisquare(units, expected).pvalue) if min(expected) >= 5 else None


def answers(
    scores: Sequence[Row],
    experiment: Mapping[str, Any],
    metrics: Sequence[str],
    segments: Sequence[str],
    newest: date,
) -> list[Row]:
    """The rows of one experiment, whose arms all have lists, as they stand after `newest`."""
    start, end, source = experiment["start"], experiment.get("end"), experiment.get("arm", "ranker")
    lists = [
        row | {"arm": row[source], "all": "all"}
        for row in scores
        if start <= row["query_date"] <= min(end or newest, newest) and row[source] is not None
    ]
    planned = (end - start).days + 1 if end else 28
    n_days = len({row["query_date"] for row in lists})
    progress = None if end and newest >= end else n_days / planned
    arms = experiment.get("arms") or {row["arm"] for row in lists} - {experiment["baseline"]}
    split_p, rows = srm_p(lists, experiment), []
    for segment in ["all", *(name for name in segments if name != source)]:
        for (value,), members in reference.grouped(lists, [segment]).items():
            by_arm = reference.grouped(members, ["arm"])
            for arm, metric in [(arm, metric) for arm in arms for metric in metrics]:
                sides = [by_arm[name,] for name in (arm, experiment["baseline"])]
                own, base = (reference.scores_of(side, metric) for side in sides)
                means, error, *dfs = reference.arms(own, base)
                df = dfs[0 if progress is None else 1]
                at = partial(look, means["delta"], error, df, progress, 0.5 if end else 1)
                rows.append(
                    {"experiment": experiment["name"], "arm": arm, "metric": metric}
                    | {"segment": segment, "segment_value": value or "(none)", "srm_p": split_p}
                    | means
                    | {"look": at}
                    | at()
                )
    for tests in reference.grouped(rows, ["metric", "segment"]).values():
        for row, factor in zip(
            tests, reference.holm([row["p_value"] for row in tests]), strict=True
        ):
            row |= row.pop("look")(factor)
            is_shown = row["p_value"] * factor < ALPHA
            shown = "better" if row["delta"] > 0 else "worse"
            is_broken = split_p is not None and split_p < 0.001
            row["verdict"] = "invalid" if is_broken else shown if is_shown else "inconclusive"
    return rows
