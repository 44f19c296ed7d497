"""Whether the methods for labels keep their promises, by simulation through the real SQL."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from calibration.intervals import select_apart
from harness.engines import Row, start_engine
from harness.jinja import call, source
from harness.project import Project
from harness.reference import column_name
from harness.reference_statistics import grouped

Array = NDArray[Any]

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


def load_dl19_votes(project: Project, folder: Path) -> None:
    files = {"nist": "qrels.txt", "gpt-4o": "qrels.gpt4o.txt"}
    project.load(
        "judgments",
        {"judge": "text", "query_id": "text", "doc_id": "text", "grade": "integer"},
        [(judge, f[0], f[2], f[3]) for judge in files for f in fields(folder / files[judge])],
    )


def dl19_topics(project: Project, folder: Path) -> Topics:
    """NDCG@10 of the runs, under GPT-4o's labels and under NIST's."""
    load_dl19_votes(project, folder)
    project.load(
        "results",
        {"ranker": "text", "query_id": "text", "doc_id": "text", "score": "double"},
        [(run.stem, f[0], f[2], f[4]) for run in folder.glob("runs/*.txt") for f in fields(run)],
    )

    def scored_by(judge: str) -> dict[str, Array]:
        roles = {"ranker": "ranker", "score": "score"}
        grade = {"grade": f"case when judge = '{judge}' then grade end"}
        lists = project.select(
            call("query_metrics", source("results"), ["ndcg@10"], roles, source("judgments"), grade)
        )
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


def draw_keys(project: Project, topics: Topics, trials: int, keys: int, seed: int) -> Array:
    """The topic of each trial's keys, drawn with replacement."""
    draws = np.random.default_rng(seed).integers(len(topics.gold[BASELINE]), size=(trials, keys))
    columns = dict.fromkeys(["trial", "query_key", "topic"], "integer")
    project.load("searches", columns, [(*key, topic) for key, topic in np.ndenumerate(draws)])
    project.load(
        "scores",
        {"ranker": "text", "topic": "integer", "cheap": "double", "gold": "double"},
        [
            (ranker, topic, topics.cheap[ranker][topic], score)
            for ranker, scores in topics.gold.items()
            for topic, score in enumerate(scores)
        ],
    )
    return draws


def corrected(project: Project, n_trusted: int, baseline: str | None) -> list[Row]:
    """Every trial is a group of one query. Its first keys are the trusted ones."""
    lists = f"""
        select trial, ranker, query_key, 1 as weight, 'scored' as status, {{0}} as ndcg_at_10
        from {project.table("searches")} inner join {project.table("scores")} using (topic)
    """
    found = f"""
        with cheap as ({lists.format("cheap")}),
        gold as ({lists.format("gold")} where query_key < {n_trusted}),
        found as ({call("corrected", "cheap", "gold", ["ndcg@10"], baseline, ["trial"])})
        select * from found
    """
    return sorted(select_apart(project, found), key=lambda row: (row["ranker"], row["trial"]))


@dataclass
class Intervals:
    coverage: float  # of the intervals that were given
    width: float  # over that of Student's interval on the trusted keys alone
    given: float


def intervals(
    project: Project, topics: Topics, draws: Array, n_trusted: int, baseline: str | None
) -> dict[str, Intervals]:
    found = {}
    for (ranker,), rows in grouped(corrected(project, n_trusted, baseline), ["ranker"]).items():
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


def check_intervals(
    project: Project, title: str, topics: Topics, trials: int, seed: int
) -> Iterator[str]:
    draws = draw_keys(project, topics, trials, KEYS, seed)
    for estimate, baseline in {"mean": None, "delta": BASELINE}.items():
        for n in SAMPLES:
            found = intervals(project, topics, draws, n, baseline).values()
            coverage, widths = min(i.coverage for i in found), sorted(i.width for i in found)
            print(
                f"| {title} | {estimate} | {n} | {coverage:.1%} | {widths[0]:.2f} "
                f"to {widths[-1]:.2f} | {min(i.given for i in found):.0%} |",
                flush=True,
            )
            if coverage < LEAST_COVERAGE:
                yield f"{title}, {estimate} from {n} trusted keys: the coverage is too low"
            if widths[-1] > (1 if title != "noise" else COST_OF_NOISE if n >= 20 else np.inf):
                yield f"{title}, {estimate} from {n} trusted keys: the intervals are too wide"


def check_oracles(project: Project, folder: Path, seed: int) -> Iterator[str]:
    """These two libraries are in the dependency group `oracles`."""
    from ppi_py import ppi_mean_ci
    from sklearn.metrics import cohen_kappa_score

    topics, n = dl19_topics(project, folder), 2000
    (draws,) = draw_keys(project, topics, 1, 10 * n, seed)
    gaps = []
    for baseline in (None, BASELINE):
        for row in corrected(project, n, baseline):
            f, y = (
                (scores[row["ranker"]] - (scores[baseline] if baseline else 0))[draws]
                for scores in (topics.cheap, topics.gold)
            )
            low, high = np.ravel(ppi_mean_ci(y[:n], f[:n], f[n:], alpha=0.05))
            gaps.append(max(abs(row["ci_low"] - low), abs(row["ci_high"] - high)) / (high - low))
    print(f"\nThe ends of an interval are within {max(gaps):.1%} of its width of ppi-python's.")
    if max(gaps) > 0.05:
        yield "the intervals differ from ppi-python's"

    votes = sorted(project.rows("judgments"), key=lambda row: (row["query_id"], row["doc_id"]))
    model, nist = (
        np.array([row["grade"] for row in votes if row["judge"] == judge])
        for judge in ("gpt-4o", "nist")
    )
    theirs = [cohen_kappa_score(model, nist), cohen_kappa_score(model >= 2, nist >= 2)]
    (row,) = project.select(call("judge_agreement", source("judgments"), "nist", min_grade=2))
    print(f"{row}\nscikit-learn's two kappas are {theirs}.")
    if not np.allclose([row["kappa"], row["binary_kappa"]], theirs, rtol=0, atol=1e-12):
        yield "kappa differs from scikit-learn's"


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
    project: Project, rng: np.random.Generator, shop: Shop, n_lists: int, skew: float = 0
) -> None:
    """The live ranker's lists, whose scores wobble. Key n has the traffic 1 / n^skew."""
    traffic = np.arange(1.0, len(shop.appeal) + 1) ** -skew
    keys = rng.choice(len(traffic), n_lists, p=traffic / traffic.sum())
    documents = np.argsort(-rng.normal(shop.scores["live"][keys], 0.08))
    clicks = rng.random(documents.shape) < CURVE * shop.appeal[keys[:, None], documents]
    lists, places = np.indices(documents.shape)
    table = np.stack([lists, keys[lists], places + 1, documents, clicks], axis=-1).reshape(-1, 5)
    names = ["query_id", "query_key", "rank", "doc_id", "is_relevant"]
    project.load("results", dict.fromkeys(names, "integer"), table.tolist())


def curve_error(project: Project, n_lists: int, seed: int) -> tuple[float, float]:
    """The largest error of a propensity, and the largest in units of its stated relative error."""
    rng = np.random.default_rng(seed)
    load_clicks(project, rng, Shop.generate(rng, n_lists // 200), n_lists)
    rows = project.select(call("position_bias", source("results"), KEY_ROLE))
    rows.sort(key=lambda row: row["rank"])
    found, stated = np.array([[row["propensity"], row["relative_error"]] for row in rows]).T
    return abs(found - CURVE).max(), (abs(np.log(found / CURVE))[1:] / stated[1:]).max()


# Raw clicks are what a flat curve gives.
CLICK_LABELS: dict[str, dict[str, Any]] = {
    "raw clicks": {"position_bias": [1] * DEPTH},
    "learnt": {"position_bias": source("curve")},
    "min_exposure=1": {"position_bias": source("curve"), "min_exposure": 1},
    "min_exposure=10": {"position_bias": source("curve"), "min_exposure": 10},
}
REPLAYED = ["dcg@10", "ndcg@10"]


def wins_of_the_better(
    project: Project, labels: list[str], trials: int, seed: int, n_keys: int, skew: float
) -> dict[str, dict[str, float]]:
    """By metric and kind of labels. Each trial learns a curve of its own from 5,000 lists."""
    rng, wins = np.random.default_rng(seed), Counter[tuple[str, str]]()
    rendered = cache(project.render)
    for _ in range(trials):
        shop = Shop.generate(rng, n_keys)
        assert shop.true_ndcg("candidate") > shop.true_ndcg("live")
        load_clicks(project, rng, shop, 5000, skew)
        curve = project.engine.query(rendered(call("position_bias", source("results"), KEY_ROLE)))
        project.load("curve", {"rank": "integer", "propensity": "double"}, curve)
        project.load(
            "searches",
            {"ranker": "text", "query_id": "integer", "doc_id": "integer", "score": "double"},
            [(name, *at, s) for name, of in shop.scores.items() for at, s in np.ndenumerate(of)],
        )
        for name in labels:
            candidate, live = project.engine.query(rendered(replay(CLICK_LABELS[name])))
            for metric in REPLAYED:
                wins[metric, name] += candidate[column_name(metric)] > live[column_name(metric)]
    return {metric: {name: wins[metric, name] / trials for name in labels} for metric in REPLAYED}


def replay(arguments: Mapping[str, Any]) -> str:
    """The mean scores of both rankers, each of which answers every key once."""
    roles = {"ranker": "ranker", "score": "score"}
    learnt = call("judgments_from_clicks", source("results"), columns=KEY_ROLE, **arguments)
    scores = call("query_metrics", source("searches"), REPLAYED, roles, "learnt", KEY_ROLE)
    means = ", ".join(f"avg({column}) as {column}" for column in map(column_name, REPLAYED))
    return f"""
        with learnt as ({learnt}), scores as ({scores})
        select {means} from scores group by ranker order by ranker
    """


def check_clicks(project: Project, trials: int, seed: int) -> Iterator[str]:
    errors = np.array([curve_error(project, 100_000, seed + n) for n in range(5)])
    worst, in_errors = errors.max(axis=0)
    print(f"\nIn 5 logs of 100,000 lists, propensities are within {worst:.4f} of the truth,")
    print(f"and within {in_errors:.1f} times their relative_error.")
    if worst > CURVE_TOLERANCE:
        yield "a propensity is too far from the truth"

    print(f"\n| traffic | metric | {' | '.join(CLICK_LABELS)} |")
    print("|---" * (len(CLICK_LABELS) + 2) + "|")
    for title, n_keys, skew in [("50 keys, even", 50, 0), ("1,000 keys, Zipf", 1000, 1)]:
        by_metric = wins_of_the_better(project, list(CLICK_LABELS), trials, seed, n_keys, skew)
        for metric, wins in by_metric.items():
            shares = " | ".join(f"{share:.0%}" for share in wins.values())
            print(f"| {title} | `{metric}` | {shares} |", flush=True)
            is_promised = metric == "dcg@10" or not skew
            if is_promised and min(wins["learnt"], 1 - wins["raw clicks"]) < LEAST_WINS:
                yield f"{title}, {metric}: the learnt judgments do not overturn the raw clicks"


def main() -> int:
    parts = ["generated", "dl19", "oracles", "clicks"]
    parser = argparse.ArgumentParser(prog="python -m calibration.labels", description=__doc__)
    parser.add_argument("--engine", default="duckdb")
    parser.add_argument("--trials", type=int, default=2000, help="for intervals")
    parser.add_argument("--click-trials", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--dl19", type=Path, default=Path("public_data/trec_dl19"))
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    chosen, folder, seed = set(arguments.parts), arguments.dl19, arguments.seed
    if min(arguments.trials, arguments.click_trials) < 1 or seed < 0:
        parser.error("trials must be 1 or more, and --seed 0 or more")
    if chosen & {"dl19", "oracles"} and not (folder / "qrels.gpt4o.txt").exists():
        parser.error(f"{folder} lacks the public data; CONTRIBUTING.md says how to get it")

    failed: list[str] = []
    with start_engine(arguments.engine) as engine, TemporaryDirectory() as path:
        project = Project(engine, Path(path))
        judges = {"GPT-4o on DL19": dl19_topics(project, folder)} if "dl19" in chosen else {}
        if "generated" in chosen:
            judges |= {name: generated_topics(name, seed) for name in ("noise", "nearly right")}
        if judges:
            print("| judge | estimate | trusted keys | lowest coverage | width | given |")
            print("|---" * 6 + "|")
        for title, topics in judges.items():
            failed += check_intervals(project, title, topics, arguments.trials, seed)
        if "oracles" in chosen:
            failed += check_oracles(project, folder, seed)
        if "clicks" in chosen:
            failed += check_clicks(project, arguments.click_trials, seed)
    for line in failed:
        print(line, file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
