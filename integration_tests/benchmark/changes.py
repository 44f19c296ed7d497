"""What changes and alerts cost beside summary, with a year of history."""

from benchmark.arena import heading, slower
from benchmark.history import LISTS_A_DAY, RUNS, seconds_in_database, write_log
from benchmark.models import PREFIX, SETTINGS
from harness.project import Project

N_DAYS = 365
# On the last three days, the clicks of one list in two are lost.
CLICKS = {
    "quiet": "mod(doc_id, 7) = 0",
    "three days of alerts": "mod(doc_id, 7) = 0 and (query_date < '{0}' or mod(query_key, 2) = 0)",
}


def against_summary(project: Project, scale: float) -> None:
    engine = project.engine
    a_day = max(int(LISTS_A_DAY[engine.name] * scale), 400)
    heading(f"changes and alerts with {N_DAYS} days of {a_day:,} lists, on {engine.name}")
    write_log(project, a_day, N_DAYS)
    (row,) = engine.query(f"select max(query_date) - 2 as day from {project.table('results')}")
    for story, clicks in CLICKS.items():
        columns = {"ranker": "ranker", "query_key": "query_key"}
        settings = {name: SETTINGS[name] for name in ["results", "segments"]}
        settings["columns"] = columns | {"is_relevant": clicks.format(row["day"])}
        project.set_vars({PREFIX + name: value for name, value in settings.items()})
        engine.execute(f"drop table if exists {project.table(PREFIX + 'query_daily')}")
        project.dbt("run", "--select", PREFIX + "query_daily").check()
        engine.execute(f"vacuum analyze {project.table(PREFIX + 'query_daily')}")
        seconds = {
            model: min(
                seconds_in_database(project, ["run", "--select", PREFIX + model])
                for _ in range(RUNS)
            )
            for model in ["summary", "changes", "alerts"]
        }
        n_alerts = len(project.rows(PREFIX + "alerts"))
        times = ", ".join(f"{model} {each:.2f} s" for model, each in seconds.items())
        ratio = slower(seconds["changes"] + seconds["alerts"], seconds["summary"], 1)
        print(f"  {story} ({n_alerts} rows): {times}  {ratio}", flush=True)
