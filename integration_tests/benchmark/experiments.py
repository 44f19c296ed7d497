"""What ended experiments add to a daily run of the experiment models."""

from datetime import timedelta
from typing import Any

from benchmark.arena import heading, slower
from benchmark.history import FIRST_DAY, LISTS_A_DAY, RUNS, seconds_in_database, write_log
from benchmark.models import PREFIX, ROLES, SETTINGS
from harness.project import Project

N_DAYS, N_ENDED, LENGTH = 120, 50, 14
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
