"""The macros against hand-written SQL, on the plain log and on awkward shapes of it."""

from typing import Any

from benchmark import logs, peers
from benchmark.arena import (
    check_agreement,
    faster,
    generate,
    heading,
    report,
    slower,
    time_select,
)
from harness.jinja import call, source
from harness.project import Project

LISTS = {"duckdb": 1_000_000, "postgres": 200_000}
TIMES_FASTER = {"duckdb": 2, "postgres": 1.5}


def scoring(project: Project, **arguments: Any) -> str:
    return project.render(call("query_metrics", source("results"), **arguments))


def against_sql(project: Project, scale: float) -> None:
    engine = project.engine.name
    n_lists = int(LISTS[engine] * scale)
    heading(f"AP@10 for {n_lists:,} lists of 20 on {engine}")
    log = generate(project, "results", logs.plain(n_lists))

    ours = time_select(project, scoring(project, metrics=["ap@10"]))
    report("ranking_metrics", ours)
    textbook = time_select(project, peers.textbook(log))
    check_agreement(ours, textbook)
    report("textbook query", textbook, faster(ours.seconds, textbook.seconds, TIMES_FASTER[engine]))
    floor = time_select(project, peers.floor(log))
    limit = 2 if engine == "duckdb" else None
    report("one bare group by", floor, "we take " + slower(ours.seconds, floor.seconds, limit))

    two_columns = f"select query_id, ap_at_10 from ({scoring(project, metrics=['ap@10'])}) as lists"
    narrow = time_select(project, two_columns)
    check_agreement(narrow, textbook)
    report(
        "ours, writing only their 2 columns",
        narrow,
        slower(narrow.seconds, floor.seconds) + " of the group by",
    )

    five = time_select(project, scoring(project))
    check_agreement(five, textbook)
    report("the five default metrics", five, slower(five.seconds, ours.seconds, 2))
    macro = call("query_metrics", source("results"), metrics=["ap@10"])
    portable = time_select(project, project.render(macro, {"ranking_metrics__fast_paths": False}))
    check_agreement(portable, textbook)
    report("without the fast paths", portable, slower(portable.seconds, ours.seconds))


def shapes(project: Project, scale: float) -> None:
    n_lists = int(LISTS[project.engine.name] * scale / 2)
    heading(f"AP@10 on other shapes of about {n_lists * 20:,} rows on {project.engine.name}")
    plain, documents = logs.plain(n_lists), logs.with_documents(n_lists)
    row = "query_id * 20 + rank"
    deep_repeats = logs.with_repeats(n_lists // 50, 1000)
    by_score = "row_number() over (partition by query_id order by score desc, doc_id::text desc)"
    first_showings = (
        "(select query_id, min(rank) as rank, bool_or(is_relevant) as is_relevant "
        "from {} as shown group by query_id, doc_id)"
    )
    half = f"case when {logs.draw('query_id', 12, 2)} = 0 then 0 else query_id end"
    repeats = f"select * from ({documents}) as log where {logs.draw(row, 11, 100)} = 0"
    # Each shape: its rows, our roles, and what the textbook query must do to the log first.
    cases: dict[str, tuple[str, dict[str, str], str]] = {
        "the plain log": (plain, {}, "{}"),
        "with document ids": (documents, {"doc_id": "doc_id"}, "{}"),
        "1,000 deep, by rank": (logs.plain(n_lists // 50, 1000), {}, "{}"),
        "1,000 deep, by score": (
            logs.by_score(logs.with_documents(n_lists // 50, 1000)),
            {"score": "score"},
            f"(select query_id, is_relevant, {by_score} as rank from {{}})",
        ),
        "clicked rows only": (f"select * from ({plain}) as log where is_relevant", {}, "{}"),
        "rows in random order": (f"{plain} order by {logs.draw('n', 13, 10**9)}", {}, "{}"),
        "text ids": (
            f"select md5(query_id::text) as query_id, rank, is_relevant from ({plain}) as log",
            {},
            "{}",
        ),
        "one key with half the traffic": (
            f"select *, {half} as query_key from ({plain}) as log",
            {"query_key": "query_key"},
            "{}",
        ),
        "1% of rows repeated": (
            f"{documents} union all {repeats}",
            {"doc_id": "doc_id"},
            "(select distinct * from {})",
        ),
        "ids that repeat often": (logs.with_repeats(n_lists), {"doc_id": "doc_id"}, first_showings),
        "the same, 1,000 deep by rank": (deep_repeats, {"doc_id": "doc_id"}, first_showings),
        "the same, 1,000 deep by score": (
            logs.by_score(deep_repeats),
            {"score": "score"},
            first_showings.format(f"(select *, {by_score} as rank from {{}})"),
        ),
    }
    for name, (rows, columns, prepared) in cases.items():
        log = generate(project, "results", rows)
        ours = time_select(project, scoring(project, metrics=["ap@10"], columns=columns))
        # Preparing the log once may be quicker than at each of its uses. The peer gets its best.
        forms = [False] if prepared == "{}" else [False, True]
        selects = [peers.textbook(prepared.format(log), stored) for stored in forms]
        textbook = min((time_select(project, each) for each in selects), key=lambda t: t.seconds)
        check_agreement(ours, textbook)
        ratio = textbook.seconds / ours.seconds
        report(name, ours, f"textbook {textbook.seconds:.2f} s, {ratio:.1f}x our time")
