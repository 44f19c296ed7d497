import pytest

from harness.jinja import braces, call, source


@pytest.fixture
def each_way(project, pytestconfig):
    """Yields a macro's rows with and without fast paths, and over CTEs, whose types it cannot see.

    The tables `results` and, if the call has `judgments`, `judgments` must be loaded.
    DuckDB proves the portable SQL for the engines that have no fast path, so Postgres skips it.
    Spark is slow to plan, and goes the first way alone unless --all is given.
    """
    is_brief = project.engine.name == "spark" and not pytestconfig.getoption("all")

    def run(macro, *, cte=True, **arguments):
        calls = [call(macro, source("results"), **arguments)]
        if cte:
            imports = f"with my_log as (select * from {braces(source('results'))})"
            if "judgments" in arguments:
                imports += f", my_labels as (select * from {braces(arguments['judgments'])})"
                arguments = arguments | {"judgments": "my_labels"}
            body = call(macro, "my_log", **arguments)
            calls.append(f"{imports}, output as ({body}) select * from output")
        selects = [project.render(jinja) for jinja in calls]
        if project.engine.name != "postgres":
            selects.append(project.render(calls[0], {"ranking_metrics__fast_paths": False}))
        for sql in dict.fromkeys(selects[:1] if is_brief else selects):
            yield project.engine.query(sql)

    return run
