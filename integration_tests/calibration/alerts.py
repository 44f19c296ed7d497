"""How often alerts are false, and how soon they catch a drop, by simulation through the real SQL.

The log is generated list by list in DuckDB, in the shape of query_daily. It has quiet and worse
weekends, noise from day to day, repeated queries of uneven ease, five metrics and two segments of
five values each. Its labels are clicks, so a list without a hit has no relevant document.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial

from calibration.lab import Lab, Result, Row, Scenario, main

FIRST_DAY, HISTORY = date(2021, 1, 4), 91
N_KEYS, RELEVANT = 2000, 3
MOST_FALSE_DAYS, LEAST_CAUGHT = 6, 0.9


@dataclass(frozen=True)
class Fault:
    """What happens on the last day. `loss` is of MRR, which is usually near 0.36."""

    title: str
    cause: str
    loss: float = 0
    where: str = "true"
    segment_value: str = "all"
    hard_keys: float = 0  # The share of the lists that are moved to a hard key.
    hard_device: float = 0  # The same for the hard device.
    ranker: str = "live"


FAULTS = {
    "drop": Fault("A drop of 0.06", "quality", 0.06),
    "release": Fault("The same, by a ranker with a new name", "quality", 0.06, ranker="next"),
    "segment": Fault(
        "A drop of 0.15 in a fifth of the traffic", "quality", 0.15, "locale = 2", "2"
    ),
    "keys": Fault("A shift towards hard queries", "mix", hard_keys=0.4),
    "device": Fault("A shift towards a hard device", "mix", hard_device=0.4),
}
NO_FAULT = Fault("", "")


def draw(*keys: object) -> str:
    """A uniform number from 0 to 1 that depends on the keys alone."""
    return f"(hash(concat_ws(' ', {', '.join(map(str, keys))})) % 1000003 + 0.5) / 1000003"


def normal(*keys: object) -> str:
    return f"sqrt(-2 * ln({draw(*keys, 1)})) * cos(2 * pi() * {draw(*keys, 2)})"


def select_lists(seed: int, a_day: int, first: int, last: int, fault: Fault = NO_FAULT) -> str:
    """The days from `first` to `last`. The first hit is at rank r with a chance that halves with
    r, so that MRR is ln 2 times the chance of a hit. Every third key is hard, as is device 0."""
    ranks = "least(1 + floor(-log2(for_rank)), 10)"
    return f"""
        with days as (
            select
                day, date '{FIRST_DAY}' + cast(day as integer) as query_date,
                0.005 * {normal(seed, "day")} - case when day % 7 > 4 then 0.03 else 0 end as mood,
                cast({a_day} * case when day % 7 > 4 then 0.8 else 1.08 end as integer) as n_lists
            from range({first}, {last + 1}) as numbers (day)
        ),
        lists as (
            select query_date, mood, hash({seed} * 1000000000000 + day * 10000000 + n) as bits
            from (select *, unnest(range(n_lists)) as n from days)
        ),
        draws as (
            select
                query_date, mood,
                cast(pow({N_KEYS}, bits % 65536 / 65536) as integer) as usual_key,
                (bits >> 16) % 1024 / 1024 as for_shift,
                case when for_shift < {fault.hard_keys} then 3 * (usual_key // 3) else usual_key end
                    as query_key,
                case when for_shift < {fault.hard_device} then 0 else (bits >> 26) % 65536 % 5 end
                    as device,
                (bits >> 42) % 65536 % 5 as locale,
                hash(bits) % 65536 / 65536 as for_hit,
                ((hash(bits) >> 16) % 65536 + 0.5) / 65536 as for_rank
            from lists
        ),
        hits as (
            select *, case when for_hit < (
                case when query_key % 3 = 0 then 0.24 else 0.48 end
                - case when device = 0 then 0.2 else 0 end
                + mood - case when {fault.where} then {fault.loss} else 0 end
            ) / ln(2) then {ranks} end as rank
            from draws
        )
        select
            query_date, '{fault.ranker}' as ranker, query_key, query_key as unit,
            1.0::double as weight, if(rank is null, 'no_relevant', 'scored') as status,
            null as problem, 10 as n_results, {RELEVANT} as n_relevant,
            1 as _format_version, 1 as _run_id,
            0 as query_id, 0 as _is_left_out, ',device,locale,' as _segments, device, locale,
            coalesce(1 / rank, 0) as rr_at_10,
            coalesce(1 / rank, 0) / (1 + query_key % {RELEVANT + 1}) as ap_at_10,
            coalesce(1 / log2(rank + 1), 0) as ndcg_at_10,
            (rank is not null)::integer * (1 + query_key % 2) / 10 as precision_at_10,
            (rank is not null)::integer::double as hit_at_10
        from hits
    """


def alerts(lab: Lab, lists: str, window_days: int) -> list[Row]:
    return lab.model("alerts", lists, segments=["device", "locale"], window_days=window_days)


def false_days(lab: Lab, a_day: int, release_days: int | None, seed: int) -> int:
    """The days of a year on which no_drop would fail."""
    lists = select_lists(seed, a_day, 0, HISTORY + 364)
    if release_days:
        release = f"(query_date - date '{FIRST_DAY}') // {release_days}"
        lists = f"select * replace ('v' || {release} as ranker) from ({lists})"
    return len({row["query_date"] for row in alerts(lab, lists, 365) if row["cause"]})


def causes(lab: Lab, fault: Fault, seed: int) -> str | None:
    """The cause of the alert for MRR on the day of the fault, or None if there is none."""
    day = HISTORY + seed % 7
    lists = f"({select_lists(seed, 2000, 0, day - 1)})"
    lists += f" union all ({select_lists(seed, 2000, day, day, fault)})"
    wanted = (FIRST_DAY + timedelta(day), "rr@10", fault.segment_value)
    for row in alerts(lab, lists, 1):
        if (row["query_date"], row["metric"], row["segment_value"]) == wanted:
            return str(row["cause"])
    return None


def quiet(
    a_day: int, release_days: int | None, share: float, lab: Lab, trials: int, seed: int
) -> Iterator[Result]:
    """A year costs more than a fault, so there are years for only a `share` of the trials."""
    years = max(round(share * trials), 1)
    days = [false_days(lab, a_day, release_days, seed + year) for year in range(years)]
    releases = f", a new ranker every {release_days} days" if release_days else ""
    figures = {"years": years, "false days a year": f"{sum(days) / years:.1f}", "most": max(days)}
    faults = ["false days a year"] * (sum(days) > MOST_FALSE_DAYS * years)
    yield Result(f"Quiet, {a_day:,} lists a day{releases}", figures, faults)


def catch(fault: Fault, lab: Lab, trials: int, seed: int) -> Iterator[Result]:
    found = [causes(lab, fault, 1000 + seed + trial) for trial in range(trials)]
    right = found.count(fault.cause)
    figures = {"runs": trials, "caught": trials - found.count(None), "with its cause": right}
    yield Result(fault.title, figures, ["with its cause"] * (right < LEAST_CAUGHT * trials))


SCENARIOS: dict[str, Scenario] = {
    "quiet_small": partial(quiet, 200, None, 0.5),
    "quiet": partial(quiet, 2000, None, 0.5),
    "quiet_releases": partial(quiet, 2000, 45, 0.25),
    "quiet_large": partial(quiet, 50_000, None, 0.05),
    **{name: partial(catch, fault) for name, fault in FAULTS.items()},
}

if __name__ == "__main__":
    sys.exit(main(__doc__, SCENARIOS, trials=20))
