"""The experiment models: what ended experiments add to a daily run, and what many units cost."""

from datetime import timedelta
from typing import Any

from benchmark import logs
from benchmark.arena import generate, heading, install, slower
from benchmark.history import FIRST_DAY, LISTS_A_DAY, RUNS, seconds_in_database, write_log
from benchmark.models import PREFIX, ROLES, SETTINGS
from harness.project import Project

N_DAYS, N_ENDED, LENGTH = 120, 50, 14
UNITS, BEFORE, DAYS = 1_000_000, 14, 28
RELEASE = "d8d03be"  # It compared means per list, and nothing else.
SCORE = ["run", "--select", PREFIX + "query_daily"]
RUN = ["run", "--select", PREFIX + "experiments", PREFIX + "experiment_days"]


def experiment(name: str, first: int, length: int) -> dict[str, Any]:
    start, end = (str(FIRST_DAY + timedelta(day)) for day in (first, first + length - 1))
    return {"name": name, "baseline": "old", "arms": ["new"], "start": start, "end": end}


def time_daily_runs(project: Project, experiments: list[dict[str, Any]]) -> float:
    """The fastest of a few runs, each after one new day."""
    columns = ROLES | {"unit": "query_key", "is_relevant": "mod(doc_id, 7) = 0"}
    settings: dict[str, Any] = {name: SETTINGS[name] for name in ["results", "segments"]}
    settings |= {"columns": columns, "experiments": experiments, "discard_history": True}
    project.set_vars({PREFIX + name: value for name, value in settings.items()})
    engine, results = project.engine, project.table("results")
    engine.execute(f"delete from {results} where query_date >= '{FIRST_DAY + timedelta(N_DAYS)}'")
    project.dbt(*SCORE, *RUN[2:], "--full-refresh").check()
    engine.execute(f"vacuum analyze {project.table(PREFIX + 'query_daily')}")

    seconds = []
    for day in (FIRST_DAY + timedelta(N_DAYS + run) for run in range(RUNS)):
        new_day = f"select * from {project.table('coming')} where query_date = '{day}'"
        engine.execute(f"insert into {results} {new_day}")
        project.dbt(*SCORE).check()
        seconds.append(seconds_in_database(project, RUN))
    answered = engine.query(
        f"select count(distinct experiment) as n from {project.table(PREFIX + 'experiments')}"
        " where delta is not null"
    )
    if answered != [{"n": len(experiments)}]:
        raise AssertionError("Not every experiment has an answer.")
    return min(seconds)


def with_ended(project: Project, scale: float) -> None:
    name = project.engine.name
    heading(f"A daily run of 2 running experiments, alone and beside {N_ENDED} ended, on {name}")
    write_log(project, max(int(LISTS_A_DAY[name] * scale), 100), N_DAYS)
    running = [experiment(f"running {n}", N_DAYS - LENGTH + n, 2 * LENGTH) for n in range(2)]
    ended = [experiment(f"ended {n}", 2 * n, LENGTH) for n in range(N_ENDED)]
    alone, beside = (time_daily_runs(project, each) for each in (running, running + ended))
    print(f"  {alone:6.2f} s{beside:7.2f} s  {slower(beside, alone, 2)}")


def time_one_experiment(project: Project, n_units: int) -> float:
    """Both models, with the default metrics, a total and a segment. A unit has 3 lists in it."""
    n_lists, n_days = 3 * n_units * (BEFORE + DAYS) // DAYS, BEFORE + DAYS
    user = logs.draw("n", 1, n_units)
    generate(
        project,
        "results",
        f"""
        select
            n as query_id, date '{FIRST_DAY}' + (n * {n_days} // {n_lists})::integer as query_date,
            {user} as unit,
            if(unit % 2 = 0 or query_date < date '{FIRST_DAY}' + {BEFORE}, 'old', 'new') as ranker,
            {logs.draw("n", 2, 3)} as device, 1 + {logs.draw("n", 3, 10)} as rank,
            {logs.draw("n", 4, 2)} = 0 as is_relevant,
            if({logs.draw("n", 5, 10)} = 0, {logs.draw("n", 6, 100)}, 0) as amount
        from {logs.numbers(n_lists)}
        """,
    )
    settings: dict[str, Any] = {"results": SETTINGS["results"], "segments": ["device"]}
    settings |= {"columns": {"ranker": "ranker", "unit": "unit"}, "discard_history": True}
    settings |= {"measures": {"revenue": {"sql": "sum(amount)"}}}
    settings |= {"experiments": [experiment("large", BEFORE, DAYS)]}
    project.set_vars({PREFIX + name: value for name, value in settings.items()})
    project.dbt(*SCORE, "--full-refresh", fresh=True).check()
    seconds = seconds_in_database(project, [*RUN, "--full-refresh"])
    (found,) = project.engine.query(
        f"select n_units + n_baseline_units as n from {project.table(PREFIX + 'experiments')}"
        " where is_deciding and ci_low is not null"
    )
    if found["n"] < 0.9 * n_units:
        raise AssertionError("The experiment lacks units.")
    return seconds


def many_units(project: Project, scale: float) -> None:
    n_units = max(int(UNITS * scale), 1000)
    heading(f"An experiment of {DAYS} days over {n_units:,} units, on {project.engine.name}")
    tenth, now = (time_one_experiment(project, n) for n in (n_units // 10, n_units))
    earlier = Project(project.engine, project.path / RELEASE)
    install(earlier, RELEASE)
    before = time_one_experiment(earlier, n_units)
    earlier.close()
    print(f"  {'now':<24}{now:8.2f} s")
    print(f"  {'at ' + RELEASE:<24}{before:8.2f} s  now {slower(now, before, 2)}")
    print(f"  {'a tenth of the units':<24}{tenth:8.2f} s  all {slower(now, tenth, 12)}")
