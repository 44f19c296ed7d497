"""The macros on DuckDB against the Python libraries that need an export."""

import numpy as np

from benchmark import logs, peers
from benchmark.arena import (
    check_agreement,
    faster,
    generate,
    heading,
    in_own_process,
    report,
    time_select,
)
from benchmark.queries import scoring
from harness.jinja import call, source
from harness.project import Project
from harness.reference import DEFAULT_METRICS, column_name


def evaluators(project: Project, scale: float) -> None:
    n_lists = int(200_000 * scale)
    for n_keys in [max(n_lists // 10, 1), n_lists]:
        heading(f"Five metrics for {n_lists:,} lists of 20, and {n_keys:,} keys of 10 judgments")
        race_evaluators(project, n_lists, n_keys)


def race_evaluators(project: Project, n_lists: int, n_keys: int) -> None:
    results = generate(project, "results", logs.shown_for_keys(n_lists, f"(query_id % {n_keys})"))
    judgments = generate(project, "judgments", logs.judgments(n_keys, judged=10))
    select = scoring(
        project,
        metrics=DEFAULT_METRICS,
        columns={"query_key": "query_key" if n_keys < n_lists else None},
        judgments=source("judgments"),
        judgment_columns={"query_key": "query_key"},
    )
    columns = ", ".join(map(column_name, DEFAULT_METRICS))
    ours = time_select(project, select, f"{columns} from {{}} order by query_id")
    report("ranking_metrics", ours)
    for name, peer in [("pytrec_eval", peers.with_pytrec_eval), ("ranx", peers.with_ranx)]:
        theirs = in_own_process(project, peer, results, judgments)
        check_agreement(ours, theirs)
        report(f"{name}, evaluation alone", theirs, faster(ours.seconds, theirs.seconds, 4))
        theirs.seconds += theirs.loading
        report(f"{name}, with its loading", theirs, faster(ours.seconds, theirs.seconds))


def bootstrap(project: Project, scale: float) -> None:
    n_lists = int(1_000_000 * scale)
    heading(f"A 1,000-resample interval over {n_lists:,} lists")
    generate(project, "results", logs.plain(n_lists))
    scores = generate(project, "scores", scoring(project, metrics=["ap@10"]))
    select = project.render(call("summarize", source("scores"), metrics=["ap@10"]))
    ours = time_select(project, select, "value, ci_low, ci_high from {}")
    report("ranking_metrics", ours)
    theirs = in_own_process(project, peers.with_scipy, scores)
    # Two bootstraps differ by chance, by a few hundredths of the width at each end.
    check_agreement(ours, theirs, tolerance=0.15 * float(np.ptp(theirs.values)))
    report("scipy.stats.bootstrap", theirs, faster(ours.seconds, theirs.seconds, 10))
