"""Whether the methods for labels keep their promises, by simulation through the real SQL."""

import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from calibration.lab import Array, Lab, Result, Row, Scenario, main, outside, public_data
from harness.reference import column_name
from harness.reference_statistics import grouped
from ranking_metrics.rendering.context import Relation

LEAST_COVERAGE = 0.93
COST_OF_NOISE = 1.1
CURVE_TOLERANCE = 0.03
LEAST_WINS = 0.95

KEYS = 200
SAMPLES = [10, 20, 50]
BASELINE = "bm25"
DEPTH = 10
CURVE = 1 / np.arange(1, DEPTH + 1)
KEY_ROLE = {"query_key": "query_key"}


@dataclass
class Topics:
    """What keys are drawn from: each ranker's score on each topic, under both kinds of labels."""

    cheap: Mapping[str, Array]
    gold: Mapping[str, Array]


def fields(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text().splitlines()]


def dl19_topics(lab: Lab) -> Topics:
    """NDCG@10 of the runs, under GPT-4o's labels and under NIST's, which stay in `judgments`."""
    folder, files = public_data("trec_dl19"), {"nist": "qrels.txt", "gpt-4o": "qrels.gpt4o.txt"}
    votes = [
        {"judge": judge, "query_id": f[0], "doc_id": f[2], "grade": int(f[3])}
        for judge in files
        for f in fields(folder / files[judge])
    ]
    runs = [
        {"ranker": run.stem, "query_id": f[0], "doc_id": f[2], "score": float(f[4])}
        for run in folder.glob("runs/*.txt")
        for f in fields(run)
    ]
    results, judgments = lab.load("results", runs), lab.load("judgments", votes)

    def scored_by(judge: str) -> dict[str, Array]:
        roles = {"ranker": "ranker", "score": "score"}
        grade = {"grade": f"case when judge = '{judge}' then grade end"}
        lists = lab.query(lab.macros.query_metrics(results, ["ndcg@10"], roles, judgments, grade))
        lists.sort(key=lambda row: (row["ranker"], row["query_key"]))
        judged = [row for row in lists if row["status"] != "unjudged"]
        return {
            ranker: np.array([row["ndcg_at_10"] for row in rows])
            for (ranker,), rows in grouped(judged, ["ranker"]).items()
        }

    return Topics(scored_by("gpt-4o"), scored_by("nist"))


def generated_topics(judge: str, seed: int, size: int = 2000) -> Topics:
    """Two rankers under a judge that is `generous`, pure `noise`, or `nearly right` on hits."""
    rng = np.random.default_rng(seed)
    ease = rng.beta(3, 3, size)
    gold = {
        ranker: (ease + gain + rng.normal(0, 0.15, size)).clip(0, 1)
        for ranker, gain in {BASELINE: 0, "new": 0.05}.items()
    }
    if judge == "nearly right":
        gold = {ranker: (scores > 0.5) * 1.0 for ranker, scores in gold.items()}
    judged = {
        "generous": lambda scores: (scores + rng.normal(0.07, 0.08, size)).clip(0, 1),
        "noise": lambda _: rng.random(size),
        "nearly right": lambda scores: np.maximum(scores, rng.random(size) < 0.15),
    }[judge]
    return Topics({ranker: judged(scores) for ranker, scores in gold.items()}, gold)


def draw_keys(lab: Lab, topics: Topics, trials: int, keys: int, seed: int) -> Array:
    """The topic of each trial's keys, drawn with replacement."""
    draws = np.random.default_rng(seed).integers(len(topics.gold[BASELINE]), size=(trials, keys))
    trial, key = np.indices(draws.shape).reshape(2, -1)
    lab.load("searches", {"trial": trial, "query_key": key, "topic": draws.ravel()})
    scores = [
        {"ranker": ranker, "topic": topic, "cheap": topics.cheap[ranker][topic], "gold": score}
        for ranker, gold in topics.gold.items()
        for topic, score in enumerate(gold)
    ]
    lab.load("scores", scores)
    return draws


def corrected(lab: Lab, n_trusted: int, baseline: str | None) -> list[Row]:
    """Every trial is a group of one query. Its first keys are the trusted ones."""
    lists = """
        select trial, ranker, query_key, query_key as unit, 1 as weight, 'scored' as status,
            {0} as ndcg_at_10
        from searches inner join scores using (topic)
    """
    cheap = lab.create("cheap", lists.format("cheap"))
    gold = lab.create("gold", f"{lists.format('gold')} where query_key < {n_trusted}")
    rows = lab.query_apart(lab.macros.corrected(cheap, gold, ["ndcg@10"], baseline, ["trial"]))
    return sorted(rows, key=lambda row: (row["ranker"], row["trial"]))


@dataclass
class Intervals:
    coverage: float  # of the intervals that were given
    width: float  # over that of Student's interval on the trusted keys alone
    given: float


def intervals(
    lab: Lab, topics: Topics, draws: Array, n_trusted: int, baseline: str | None
) -> dict[str, Intervals]:
    found = {}
    for (ranker,), rows in grouped(corrected(lab, n_trusted, baseline), ["ranker"]).items():
        truth = topics.gold[ranker] - (topics.gold[baseline] if baseline else 0)
        low, high = np.array([[row["ci_low"], row["ci_high"]] for row in rows], dtype=float).T
        given = ~np.isnan(low)
        sampled = truth[draws[given, :n_trusted]]
        own_width = 2 * stats.t.ppf(0.975, n_trusted - 1) * stats.sem(sampled, axis=1)
        found[ranker] = Intervals(
            coverage=((low <= truth.mean()) & (truth.mean() <= high))[given].mean(),
            width=(high - low)[given].mean() / own_width.mean(),
            given=given.mean(),
        )
    return found


def check_intervals(judge: str, lab: Lab, trials: int, seed: int) -> Iterator[Result]:
    topics = dl19_topics(lab) if judge == "GPT-4o on DL19" else generated_topics(judge, seed)
    draws = draw_keys(lab, topics, trials, KEYS, seed)
    for estimate, baseline in {"mean": None, "delta": BASELINE}.items():
        for n in SAMPLES:
            found = intervals(lab, topics, draws, n, baseline).values()
            coverage, widths = min(i.coverage for i in found), sorted(i.width for i in found)
            widest = 1 if judge != "noise" else COST_OF_NOISE if n >= 20 else np.inf
            figures = {"lowest coverage": coverage, "width": f"{widths[0]:.2f} to {widths[-1]:.2f}"}
            yield Result(
                f"{judge}, {estimate} from {n} trusted keys",
                figures | {"given": min(i.given for i in found)},
                ["lowest coverage"] * int(coverage < LEAST_COVERAGE)
                + ["width"] * int(widths[-1] > widest),
            )


def check_oracles(lab: Lab, trials: int, seed: int) -> Iterator[Result]:
    """These two libraries are in the dependency group `oracles`."""
    from ppi_py import ppi_mean_ci
    from sklearn.metrics import cohen_kappa_score

    topics, n = dl19_topics(lab), 2000
    (draws,) = draw_keys(lab, topics, 1, 10 * n, seed)
    gaps = []
    for baseline in (None, BASELINE):
        for row in corrected(lab, n, baseline):
            f, y = (
                (scores[row["ranker"]] - (scores[baseline] if baseline else 0))[draws]
                for scores in (topics.cheap, topics.gold)
            )
            low, high = np.ravel(ppi_mean_ci(y[:n], f[:n], f[n:], alpha=0.05))
            gaps.append(max(abs(row["ci_low"] - low), abs(row["ci_high"] - high)) / (high - low))
    gap = {"an end's distance, over the width": max(gaps)}
    yield Result("Beside ppi-python", gap, outside(gap, dict.fromkeys(gap, (0, 0.05))))

    votes = lab.query("select * from judgments order by query_id, doc_id")
    model, nist = (
        np.array([row["grade"] for row in votes if row["judge"] == judge])
        for judge in ("gpt-4o", "nist")
    )
    theirs = [cohen_kappa_score(model, nist), cohen_kappa_score(model >= 2, nist >= 2)]
    (row,) = lab.query(lab.macros.judge_agreement(Relation("judgments"), "nist", min_grade=2))
    ours = {name: row[name] for name in ["kappa", "binary_kappa"]}
    bounds = {name: (k - 1e-12, k + 1e-12) for name, k in zip(ours, theirs, strict=True)}
    figures = {name: f"{kappa:.4f}" for name, kappa in ours.items()}
    yield Result("As in scikit-learn", figures, outside(ours, bounds))


@dataclass
class Shop:
    """Each key has ten documents. `appeal` is their chance of a click at rank 1."""

    appeal: Array
    scores: Mapping[str, Array]

    @classmethod
    def generate(cls, rng: np.random.Generator, n_keys: int) -> "Shop":
        appeal = rng.uniform(0.1, 0.7, (n_keys, DEPTH))
        errors = {"live": 0.3, "candidate": 0.15}
        return cls(appeal, {name: rng.normal(appeal, error) for name, error in errors.items()})

    def true_ndcg(self, ranker: str) -> float:
        discount = 1 / np.log2(np.arange(DEPTH) + 2)
        shown = np.take_along_axis(self.appeal, np.argsort(-self.scores[ranker]), axis=1)
        return float(np.mean(shown @ discount / (np.sort(self.appeal)[:, ::-1] @ discount)))


def load_clicks(
    lab: Lab, rng: np.random.Generator, shop: Shop, n_lists: int, skew: float = 0
) -> Relation:
    """The live ranker's lists, whose scores wobble. Key n has the traffic 1 / n^skew."""
    traffic = np.arange(1.0, len(shop.appeal) + 1) ** -skew
    keys = rng.choice(len(traffic), n_lists, p=traffic / traffic.sum())
    documents = np.argsort(-rng.normal(shop.scores["live"][keys], 0.08))
    clicks = rng.random(documents.shape) < CURVE * shop.appeal[keys[:, None], documents]
    lists, places = np.indices(documents.shape)
    table = np.stack([lists, keys[lists], places + 1, documents, clicks], axis=-1).reshape(-1, 5)
    names = ["query_id", "query_key", "rank", "doc_id", "is_relevant"]
    return lab.load("results", pd.DataFrame(table, columns=names))


def curve_error(lab: Lab, n_lists: int, seed: int) -> tuple[float, float]:
    """The largest error of a propensity, and the largest in units of its stated relative error."""
    rng = np.random.default_rng(seed)
    clicks = load_clicks(lab, rng, Shop.generate(rng, n_lists // 200), n_lists)
    rows = lab.query(lab.macros.position_bias(clicks, KEY_ROLE))
    rows.sort(key=lambda row: row["rank"])
    found, stated = np.array([[row["propensity"], row["relative_error"]] for row in rows]).T
    return abs(found - CURVE).max(), (abs(np.log(found / CURVE))[1:] / stated[1:]).max()


# Raw clicks are what a flat curve gives.
CLICK_LABELS: dict[str, dict[str, Any]] = {
    "raw clicks": {"position_bias": [1] * DEPTH},
    "learnt": {"position_bias": Relation("curve")},
    "min_exposure=1": {"position_bias": Relation("curve"), "min_exposure": 1},
    "min_exposure=10": {"position_bias": Relation("curve"), "min_exposure": 10},
}
REPLAYED = ["dcg@10", "ndcg@10"]


def wins_of_the_better(
    lab: Lab, labels: list[str], trials: int, seed: int, n_keys: int, skew: float
) -> dict[str, dict[str, float]]:
    """By metric and kind of labels. Each trial learns a curve of its own from 5,000 lists."""
    rng, wins = np.random.default_rng(seed), Counter[tuple[str, str]]()
    for _ in range(trials):
        shop = Shop.generate(rng, n_keys)
        assert shop.true_ndcg("candidate") > shop.true_ndcg("live")
        clicks = load_clicks(lab, rng, shop, 5000, skew)
        lab.create("curve", lab.macros.position_bias(clicks, KEY_ROLE))
        answers = [
            {"ranker": name, "query_id": key, "doc_id": document, "score": score}
            for name, scores in shop.scores.items()
            for (key, document), score in np.ndenumerate(scores)
        ]
        runs = lab.load("runs", answers)
        for name in labels:
            candidate, live = replay(lab, clicks, runs, CLICK_LABELS[name])
            for metric in REPLAYED:
                wins[metric, name] += candidate[column_name(metric)] > live[column_name(metric)]
    return {metric: {name: wins[metric, name] / trials for name in labels} for metric in REPLAYED}


def replay(lab: Lab, clicks: Relation, runs: Relation, arguments: Mapping[str, Any]) -> list[Row]:
    """The mean scores of both rankers, each of which answers every key once."""
    roles, macros = {"ranker": "ranker", "score": "score"}, lab.macros
    learnt = lab.create(
        "learnt", macros.judgments_from_clicks(clicks, columns=KEY_ROLE, **arguments)
    )
    scores = lab.create("scores", macros.query_metrics(runs, REPLAYED, roles, learnt, KEY_ROLE))
    means = ", ".join(f"avg({column}) as {column}" for column in map(column_name, REPLAYED))
    return lab.query(f"select {means} from {scores} group by ranker order by ranker")


def check_clicks(lab: Lab, trials: int, seed: int) -> Iterator[Result]:
    """Each trial scores a log, so there are only a twentieth as many."""
    worst, in_errors = np.max([curve_error(lab, 100_000, seed + n) for n in range(5)], axis=0)
    figures = {"largest miss": f"{worst:.4f}", "over relative_error": f"{in_errors:.1f}"}
    faults = ["largest miss"] * int(worst > CURVE_TOLERANCE)
    yield Result("Propensities, in 5 logs of 100,000 lists", figures, faults)

    for title, n_keys, skew in [("50 keys, even", 50, 0), ("1,000 keys, Zipf", 1000, 1)]:
        found = wins_of_the_better(lab, [*CLICK_LABELS], max(trials // 20, 1), seed, n_keys, skew)
        for metric, wins in found.items():
            bounds = {"learnt": (LEAST_WINS, 1.0), "raw clicks": (0.0, 1 - LEAST_WINS + 1e-9)}
            is_promised = metric == "dcg@10" or not skew
            yield Result(f"{title}, `{metric}`", wins, outside(wins, bounds) if is_promised else [])


SCENARIOS: dict[str, Scenario] = {
    "dl19": partial(check_intervals, "GPT-4o on DL19"),
    "noise": partial(check_intervals, "noise"),
    "nearly_right": partial(check_intervals, "nearly right"),
    "oracles": check_oracles,
    "clicks": check_clicks,
}

if __name__ == "__main__":
    sys.exit(main(__doc__, SCENARIOS, trials=2000))
