"""Whether experiments keep their promises, by simulation through the real SQL.

Each trial is a generated shop with days of its own, so that many are the experiments of one query.
Users come back, some far more often than others, and spend log-normal amounts.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats

from calibration.lab import (
    ALPHA,
    MOST_FALSE,
    NEAR_ALPHA,
    Lab,
    Result,
    Scenario,
    batches,
    main,
    outside,
    public_data,
)

BEFORE, DAYS, RAMP_DAYS = 14, 21, 7
USERS, TRIALS_PER_QUERY = 400, 50
FIRST_DAY = pd.Timestamp("1980-01-01")
TOTAL, MEAN = {"sql": "sum(amount)"}, {"sql": "avg(amount)", "direction": "lower"}
GAIN, LIFT, MARGIN = 0.6, 0.1, 20


@dataclass(frozen=True)
class Shop:
    """`shares` is the new arm's in each of three weeks. Drift is what spending gains over them."""

    shares: tuple[float, float, float] = (0.5, 0.5, 0.5)
    moves_users: bool = False  # Whether a ramp moves known users too, or only takes new ones.
    drift: float = 0
    more_searches: float = 0

    def draw(self, rng: np.random.Generator) -> pd.DataFrame:
        """A row for each search, with what it would show under equal arms. Day 0 is the start."""
        chances = 1 - np.exp(-rng.lognormal(-2.4, 0.9, (USERS, 1)))
        is_active = rng.random((USERS, BEFORE + DAYS)) < chances
        entry = is_active[:, BEFORE:].argmax(axis=1)
        unit, day = np.nonzero(is_active)
        day = day - BEFORE
        rise = self.drift * (day + BEFORE) / (BEFORE + DAYS)
        amount = rng.lognormal(3, 0.5, USERS)[unit] * rng.lognormal(0, 0.8, len(unit)) * (1 + rise)
        visits = pd.DataFrame({"unit": unit, "day": day, "rise": rise, "revenue": amount})
        visits["revenue"] *= rng.random(len(visits)) < 0.4
        again = visits.loc[visits.index.repeat(rng.poisson(0.5, len(visits)))]
        lists = pd.concat([visits, again.assign(revenue=0.0)], ignore_index=True)

        when = lists.day.clip(lower=0).to_numpy() if self.moves_users else entry[lists.unit]
        share = np.array(self.shares)[when // RAMP_DAYS]
        lists["is_new"] = (rng.random(USERS)[lists.unit] < share) & (lists.day >= 0)
        extra = lists[lists.is_new & (rng.random(len(lists)) < self.more_searches)]
        extra = extra.assign(revenue=0.0, day=rng.integers(entry[extra.unit], DAYS))
        lists = pd.concat([lists, extra], ignore_index=True)

        lists["ease"] = 0.6 * rng.beta(1, 1, USERS)[lists.unit] + 0.2 * lists.rise
        lists["luck"] = rng.random(len(lists))
        lists["hit_at_10"] = (lists.luck < lists.ease) * 1.0
        usual = rng.lognormal(5, 0.4, USERS)[lists.unit]
        lists["latency"] = usual * rng.lognormal(0, 0.4, len(lists))
        return lists


def with_lift(lists: pd.DataFrame, lift: float) -> pd.DataFrame:
    return lists.assign(hit_at_10=(lists.luck < lists.ease + lift * lists.is_new) * 1.0)


def stored(lab: Lab, trials: list[pd.DataFrame]) -> str:
    """A select in the shape of query_daily."""
    placed = [each.assign(day=each.day + n * (BEFORE + DAYS)) for n, each in enumerate(trials)]
    lab.load("lists", pd.concat(placed))
    return f"""
        select
            *, date '{FIRST_DAY.date()}' + day::integer as query_date,
            if(is_new, 'new', 'old') as ranker, rowid as query_id, hash(rowid) as query_key,
            1.0::double as weight, 'scored' as status, '' as problem, 1 as n_results,
            1 as n_relevant, 0 as _is_left_out, 1 as _run_id, 1 as _format_version, '' as _metrics
        from lists
    """


def run(
    lab: Lab,
    model: str,
    trials: list[pd.DataFrame],
    measures: dict[str, Any],
    split_from: int = 0,
    n_days: int = DAYS,
    **settings: Any,
) -> pd.DataFrame:
    """The model's rows. `experiment` is the trial's place."""

    def date(place: int, day: int) -> str:
        return str((FIRST_DAY + pd.Timedelta(days=place * (BEFORE + DAYS) + day)).date())

    experiments = [
        {"name": str(n), "baseline": "old", "start": date(n, 0), "end": date(n, n_days - 1)}
        | {"split_from": date(n, split_from), **settings}
        for n in range(len(trials))
    ]
    rows = lab.model(
        model,
        stored(lab, trials),
        columns={"ranker": "ranker", "unit": "unit"},
        metrics=["hit@10"],
        measures=measures,
        experiments=experiments,
    )
    found = pd.DataFrame(rows).astype({"experiment": int}).sort_values("experiment")
    assert found.experiment.nunique() == len(trials)
    return found


def ever(looks: pd.DataFrame, happened: "pd.Series[bool]") -> "pd.Series[float]":
    """By metric, the number of experiments in which it happened at some look."""
    return happened.groupby([looks.metric, looks.experiment]).any().groupby("metric").sum()


def equal_arms(
    title: str, shop: Shop, settings: dict[str, Any], lab: Lab, trials: int, seed: int
) -> Iterator[Result]:
    """How often any daily look gives a verdict, `invalid` included."""
    counts = []
    for batch in batches(trials, TRIALS_PER_QUERY, seed):
        drawn = [shop.draw(rng) for rng in batch.values()]
        looks = run(lab, "experiment_days", drawn, {"revenue": TOTAL}, **settings)
        counts.append(ever(looks, looks.verdict != "inconclusive"))
    rates = (pd.concat(counts).groupby("metric").sum() / trials).to_dict()
    equal = [name for name in rates if name != "lists" or not shop.more_searches]
    yield Result(title, rates, outside(rates, dict.fromkeys(equal, (0, MOST_FALSE))))


def regression(lists: pd.DataFrame, metric: str, is_adjusted: bool) -> tuple[float, float]:
    """The arm's coefficient and its error, by statsmodels. Nothing is capped."""
    past, rows = lists[lists.day < 0].groupby("unit")[metric], lists[lists.day >= 0]
    if metric == "revenue":
        rows = rows.groupby("unit", as_index=False).agg(
            {"day": "min", "is_new": "first", metric: "sum"}
        )
    before = past.sum() if metric == "revenue" else past.mean() - past.mean().mean()
    terms = [rows.is_new, pd.get_dummies(rows.day)]
    terms += [rows.unit.map(before).fillna(0)] if is_adjusted else []
    fit = sm.OLS(rows[metric].to_numpy(), pd.concat(terms, axis=1).to_numpy(float)).fit(
        cov_type="cluster", cov_kwds={"groups": rows.unit.to_numpy()}
    )
    return fit.params[0], fit.bse[0]


def true_gain(lab: Lab, trials: int, seed: int) -> Iterator[Result]:
    """Read at the end. A unit's true gain is a share of what it would have spent anyway."""
    found = []
    for batch in batches(trials, TRIALS_PER_QUERY, seed):
        equal = [Shop().draw(rng) for rng in batch.values()]
        spent = np.array([e[e.day >= 0].groupby("unit").revenue.sum().mean() for e in equal])
        drawn = [
            with_lift(e, LIFT).assign(revenue=e.revenue * (1 + GAIN * e.is_new)) for e in equal
        ]
        for before_days in (0, BEFORE):
            rows = run(lab, "experiments", drawn, {"revenue": TOTAL}, before_days=before_days)
            for metric, column, truth in [
                ("revenue", "revenue", GAIN * spent),
                ("hit@10", "hit_at_10", LIFT),
            ]:
                own = rows[rows.metric == metric].assign(truth=truth, before_days=before_days)
                oracle = [regression(each, column, before_days > 0) for each in drawn]
                own[["their_delta", "their_error"]] = oracle
                found.append(own)

    for (metric, before_days), rows in pd.concat(found).groupby(["metric", "before_days"]):
        misses = (rows.delta - rows.truth) / rows.truth.mean()
        # The last look has half of the error rate.
        errors = (rows.ci_high - rows.delta) / stats.t.isf(ALPHA / 4, 2 * rows.n_units)
        figures = {
            "bias": misses.mean(),
            "its error": misses.sem(),
            "power": (rows.verdict == "better").mean(),
            "variance removed": float(rows.variance_reduction.astype(float).fillna(0).mean()),
            "error over statsmodels'": (errors / rows.their_error).median(),
            "same delta": np.isclose(rows.delta, rows.their_delta, rtol=1e-9)[
                rows.n_capped_units == 0
            ].mean(),
        }
        slack = 3 * figures["its error"]
        bounds = {"bias": (-slack, slack), "error over statsmodels'": (0.97, 1.03)}
        title = f"{metric}, {'adjusted' if before_days else 'not adjusted'}"
        yield Result(title, figures, outside(figures, bounds | {"same delta": (0.95, 1)}))


def at_the_margin(lab: Lab, trials: int, seed: int) -> Iterator[Result]:
    """The arm is a clear winner, and slower by exactly the margin."""
    shipped = won = 0
    for batch in batches(trials, TRIALS_PER_QUERY, seed):
        drawn = [with_lift(Shop().draw(rng), 0.2) for rng in batch.values()]
        drawn = [each.assign(latency=each.latency + MARGIN * each.is_new) for each in drawn]
        looks = run(
            lab, "experiment_days", drawn, {"latency": MEAN}, guardrails={"latency": MARGIN}
        )
        won += ever(looks, looks.verdict == "better")["hit@10"]
        shipped += ever(looks, looks.decision == "ship")["hit@10"]
    figures = {"ever better": won / trials, "ever ship": shipped / trials}
    bounds = {"ever better": (0.99, 1.0), "ever ship": (0, ALPHA)}
    yield Result("A guardrail at its margin", figures, outside(figures, bounds))


def as_planned(lab: Lab, trials: int, seed: int) -> Iterator[Result]:
    """Each batch is planned from another shop's past. The difference is added to each user's
    first search, or multiplies all their spending, which also widens its spread."""
    found = []
    for number, batch in enumerate(batches(trials, TRIALS_PER_QUERY, seed)):
        past = stored(lab, [Shop().draw(np.random.default_rng([seed, number, 1]))])
        select = lab.macros.plan_experiment(
            lab.create("past", past), ["hit@10"], {"revenue": TOTAL}, [3]
        )
        plan = {row["metric"]: row for row in lab.query(select)}
        drawn = []
        for rng in batch.values():
            lists = with_lift(Shop().draw(rng), plan["hit@10"]["min_detectable_delta"])
            is_first = lists.is_new & ~lists[["unit", "is_new"]].duplicated()
            added = is_first * plan["revenue"]["min_detectable_delta"]
            factor = 1 + lists.is_new * plan["revenue"]["min_detectable_relative"]
            drawn.append(lists.assign(added=lists.revenue + added, scaled=lists.revenue * factor))
        found.append(run(lab, "experiments", drawn, {"added": TOTAL, "scaled": TOTAL}))
    rows = pd.concat(found).query("metric != 'lists'")
    rates = (rows.verdict == "better").groupby(rows.metric).mean().to_dict()
    bounds = dict.fromkeys(["hit@10", "added"], (0.75, 0.85))
    yield Result("The planned difference is found", rates, outside(rates, bounds))


def news_log(lab: Lab, trials: int, seed: int) -> Iterator[Result]:
    """Ekstra Bladet's clicks, with random arms. The log names no users, so each list is one."""
    log = pd.read_csv(public_data("ebnerd") / "impressions.csv", parse_dates=["impression_time"])
    log["day"] = (log.impression_time - log.impression_time.min().normalize()).dt.days
    log["hit_at_10"] = (log.clicked * (log.list_index <= 10)).astype(float)
    lists = log.groupby("impression_id").agg(
        unit=("impression_id", "first"),
        day=("day", "first"),
        hit_at_10=("hit_at_10", "max"),
        shown=("clicked", "size"),
    )
    counts = []
    for batch in batches(trials, TRIALS_PER_QUERY, seed):
        drawn = [lists.assign(is_new=rng.random(len(lists)) < 0.5) for rng in batch.values()]
        settings = {"n_days": lists.day.max() + 1, "split": {"old": 1, "new": 1}}
        looks = run(lab, "experiment_days", drawn, {"shown": TOTAL}, **settings)
        counts.append(ever(looks, looks.verdict != "inconclusive"))
    rates = (pd.concat(counts).groupby("metric").sum() / trials).to_dict()
    yield Result("A news log", rates, outside(rates, dict.fromkeys(rates, (0, MOST_FALSE))))


def interleave(users: int, lab: Lab, trials: int, seed: int) -> Iterator[Result]:
    """Each user leans to one team, and as many lean one way as the other."""
    lists = []
    for trial, rng in next(batches(trials, trials, seed)).items():
        units = np.repeat(np.arange(users), np.ceil(rng.lognormal(1, 1, users)).astype(int))
        teams = np.where(rng.random(len(units)) < rng.beta(2, 2, users)[units], "new", "old")
        columns = {"unit": units, "team": teams, "is_relevant": rng.random(len(units)) < 0.6}
        lists.append(pd.DataFrame(columns).assign(trial=trial))
    results = lab.load("results", pd.concat(lists, ignore_index=True).reset_index(names="query_id"))
    select = lab.macros.interleaving(results, "old", {"unit": "unit", "rank": "1"}, ["trial"])
    rates = {"false alarm": sum(row["p_value"] < ALPHA for row in lab.query(select)) / trials}
    yield Result(f"Interleaving, {users} users", rates, outside(rates, {"false alarm": NEAR_ALPHA}))


EVEN = {"split": {"old": 1, "new": 1}}
RAMP = Shop(shares=(0.05, 0.2, 0.5), drift=0.5)
SCENARIOS: dict[str, Scenario] = {
    "even": partial(equal_arms, "Equal arms", Shop(), EVEN),
    "ramp": partial(equal_arms, "A ramp of new users, with drift", RAMP, {}),
    "moved": partial(
        equal_arms,
        "A ramp that moves users, with drift",
        replace(RAMP, shares=(0.05, 0.5, 0.5), moves_users=True),
        EVEN | {"split_from": RAMP_DAYS},
    ),
    "searches": partial(equal_arms, "30% more searches", Shop(more_searches=0.3), EVEN),
    "gain": true_gain,
    "guardrail": at_the_margin,
    "planner": as_planned,
    "interleaved": partial(interleave, 200),
    "interleaved_small": partial(interleave, 30),
    "news": news_log,
}

if __name__ == "__main__":
    sys.exit(main(__doc__, SCENARIOS, trials=1000, optional=["news"]))
