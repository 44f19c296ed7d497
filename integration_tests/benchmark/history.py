"""The time that a daily run spends in the database, after three months and three years."""

import time
from datetime import date, timedelta
from pathlib import Path
from typing import Any
from unittest import mock

from dbt.adapters.sql.connections import SQLConnectionManager

from benchmark import logs
from benchmark.arena import generate, heading, slower
from benchmark.models import PREFIX, SETTINGS
from harness.engines import Engine
from harness.project import Project

HISTORIES = (91, 1095)
RUNS = 3  # Each follows one new day, and the fastest counts.
LISTS_A_DAY = {"duckdb": 10_000, "postgres": 1_000}
FIRST_DAY = date(2024, 1, 1)
RUN = ["run"]


def configurations() -> dict[str, dict[str, Any]]:
    """Vars, by the name of what they measure."""
    columns = {"ranker": "ranker", "query_key": "query_key"}
    clicks = {"results": SETTINGS["results"], "segments": SETTINGS["segments"]}
    found = {
        "clicks": clicks | {"columns": columns | {"is_relevant": "mod(doc_id, 7) = 0"}},
        "judgments and loaded_at": SETTINGS | {"columns": columns | {"loaded_at": "loaded_at"}},
    }
    return {
        labels: {PREFIX + name: value for name, value in settings.items()}
        for labels, settings in found.items()
    }


def measure(engine: Engine, folder: Path, scale: float = 1.0) -> dict[str, dict[int, float]]:
    """Seconds for all the models, by configuration and days of history."""
    lists_a_day = max(int(LISTS_A_DAY[engine.name] * scale / 5), 10)
    seconds: dict[str, dict[int, float]] = {name: {} for name in configurations()}
    for n_days in HISTORIES:
        project = Project(engine, folder / f"history_{n_days}")
        write_log(project, lists_a_day, n_days)
        for name, vars in configurations().items():
            project.set_vars(vars)
            seconds[name][n_days] = time_daily_runs(project, lists_a_day, n_days)
        project.close()
    return seconds


def growth(project: Project, scale: float) -> None:
    short, long = HISTORIES
    heading(f"A daily run after {short} and {long} days of history on {project.engine.name}")
    for name, seconds in measure(project.engine, project.path, scale).items():
        grown = slower(seconds[long], seconds[short], 1.3)
        print(f"  {name:<26}{seconds[short]:6.2f} s{seconds[long]:7.2f} s  {grown}")


def write_log(project: Project, lists_a_day: int, n_days: int) -> None:
    """`results` holds the history, and `coming` the days after it."""
    n_keys, total = max(lists_a_day // 10, 10), n_days + RUNS
    log = logs.searches(lists_a_day * total, n_keys, total)
    select = f"select *, query_date + interval '25 hours' as loaded_at from ({log}) as searches"
    results = generate(project, "results", select)
    is_coming = f"query_date >= '{FIRST_DAY + timedelta(n_days)}'"
    generate(project, "coming", f"select * from {results} where {is_coming}")
    generate(project, "judgments", logs.judgments(n_keys))
    if project.engine.name == "postgres":
        for column in ("query_date", "loaded_at"):
            project.engine.execute(f"create index on {results} ({column})")


def time_daily_runs(project: Project, lists_a_day: int, n_days: int) -> float:
    engine, results = project.engine, project.table("results")
    scores = project.table(PREFIX + "query_daily")
    engine.execute(f"delete from {results} where query_date >= '{FIRST_DAY + timedelta(n_days)}'")
    project.dbt(*RUN, "--full-refresh", "--select", f"+{PREFIX}daily").check()
    for table in (results, scores, project.table(PREFIX + "daily")):
        engine.execute(f"vacuum analyze {table}")  # As autovacuum would have, over the months.

    seconds = []
    for day in (FIRST_DAY + timedelta(n_days + run) for run in range(RUNS)):
        new_day = f"select * from {project.table('coming')} where query_date = '{day}'"
        engine.execute(f"insert into {results} {new_day}")
        seconds.append(seconds_in_database(project, RUN))
    expected = [{"n": lists_a_day * (n_days + RUNS)}]
    if engine.query(f"select count(ap_at_10) as n from {scores}") != expected:
        raise AssertionError("Not every generated list was scored once.")
    return min(seconds)


def seconds_in_database(project: Project, command: list[str]) -> float:
    """Every statement counts: those that choose the days, the writes and the commits."""
    send, spent = SQLConnectionManager.add_query, []

    def timed(*arguments: Any, **options: Any) -> Any:
        start = time.perf_counter()
        answer = send(*arguments, **options)
        spent.append(time.perf_counter() - start)
        return answer

    with mock.patch.object(SQLConnectionManager, "add_query", timed):
        project.dbt(*command).check()
    return sum(spent)
