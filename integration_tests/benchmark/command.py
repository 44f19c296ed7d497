"""What a user waits for: the whole process, from the files, beside the usual evaluators."""

import json
import os
import subprocess
import sys
from pathlib import Path

import duckdb
import numpy as np

from benchmark.arena import check_agreement, faster, heading, report, slower, verdict
from benchmark.logs import draw
from benchmark.peers import Timed
from harness.project import Project

OURS = [sys.executable, "-c", "from ranking_metrics.main import main; main()"]
PYTREC_EVAL = """
import statistics, sys, pytrec_eval
qrels, run = pytrec_eval.parse_qrel(open(sys.argv[1])), pytrec_eval.parse_run(open(sys.argv[2]))
names = ["ndcg_cut_10", "map", "recall_1000"]
scores = pytrec_eval.RelevanceEvaluator(qrels, names).evaluate(run).values()
for name in names:
    print(name, statistics.fmean(each[name] for each in scores))
"""
# A child's peak memory starts at its parent's, so a small process stands in between.
STOPWATCH = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
printed = subprocess.run(sys.argv[1:], capture_output=True, text=True, check=True).stdout
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024
print(json.dumps([time.perf_counter() - start, peak, printed]))
"""


def against_evaluators(project: Project, scale: float) -> None:
    folder = project.path
    source = {"PYTHONPATH": str(folder / "dbt_packages/ranking_metrics/cli")}

    def timed(*command: str, rounds: int = 2) -> tuple[Timed, str]:
        stopwatch, environment = [sys.executable, "-c", STOPWATCH, *command], os.environ | source
        seconds, peak, printed = min(
            json.loads(subprocess.check_output(stopwatch, cwd=folder, env=environment))
            for _ in range(rounds)
        )
        return Timed(seconds, np.array([]), peak_bytes=peak), printed

    def ours(*arguments: str, rounds: int = 2) -> Timed:
        result, printed = timed(*OURS, "evaluate", *arguments, "--format=csv", rounds=rounds)
        header, *rows = (line.split(",") for line in printed.splitlines())
        result.values = np.array([float(row[header.index("value")]) for row in rows])
        return result

    def theirs(*arguments: str, rounds: int = 2) -> Timed:
        result, printed = timed(sys.executable, *arguments, rounds=rounds)
        result.values = np.array([float(line.split()[-1]) for line in printed.splitlines()])
        return result

    n_queries = int(6980 * scale)
    heading(f"The command on a TREC run of {n_queries:,} queries by 1,000, with three metrics")
    sized = []
    for size in (n_queries // 10, n_queries):
        write_run(folder / "run", size, depth=1000)
        write_qrels(folder / "qrels", size, n_judged=1, grades="1")
        sized.append(ours("run", "--judgments=qrels", "--metrics=ndcg@10,map,recall@1000"))
    (tenth, whole), peer = sized, theirs("-c", PYTREC_EVAL, "qrels", "run")
    check_agreement(whole, peer)
    report(
        "ranking-metrics", whole, "memory" + verdict(whole.peak_bytes <= peer.peak_bytes, "no more")
    )
    report("pytrec_eval", peer, faster(whole.seconds, peer.seconds, 3))
    report(
        "a tenth of the run", tenth, f"the whole takes {slower(whole.seconds, tenth.seconds, 10)}"
    )

    heading("The command on runs of the size of TREC Deep Learning 2019, with eight metrics")
    runs = [f"run{number}" for number in range(5)]
    for salt, run in enumerate(runs):
        write_run(folder / run, 43, depth=100, salt=salt)
    write_qrels(folder / "qrels", 43, n_judged=215, grades=draw("query * 215 + n", 3, 4))
    one = ours(runs[0], "--judgments=qrels", rounds=5)
    measures = "AP@10 RR@10 nDCG@10 P@10 Success@10 R@10 Judged@10 AP"
    peer = theirs("-m", "ir_measures", "qrels", runs[0], measures, "--places=12", rounds=5)
    check_agreement(one, peer)
    report("one run", one, slower(one.seconds, peer.seconds, 2))
    report("ir_measures, without intervals", peer)
    report("five runs", ours(*runs, "--judgments=qrels"))
    report("five runs, with --output", ours(*runs, "--judgments=qrels", "--output=out"))
    report("demo", timed(*OURS, "demo")[0])


def document(place: str) -> str:
    """Seven digits, as in MS MARCO. Each query has 1,201 documents of its own."""
    return f"1000000 + ({draw('query', 1, 7_000_000)} + ({place}) % 1201 * 5821) % 7000000"


def write_run(file: Path, n_queries: int, depth: int, salt: int = 0) -> None:
    score = f"printf('%.6f', 30 - n * 0.02 - {draw('query * 1000 + n', 2, 1000)} / 1e5)"
    fields = f"'Q0', {document(f'n * {salt + 1}')}, n + 1, {score}, 'generated'"
    _write(file, n_queries, depth, fields)


def write_qrels(file: Path, n_queries: int, n_judged: int, grades: str) -> None:
    place = f"floor(pow(1200, {draw('query', 4, 1000)} / 1000))::bigint - 1 + n * 5"
    _write(file, n_queries, n_judged, f"0, {document(place)}, {grades}")


def _write(file: Path, n_queries: int, rows_each: int, fields: str) -> None:
    duckdb.connect().sql(
        f"select 1000000 + query, {fields} "
        f"from range({n_queries}) as queries (query), range({rows_each}) as places (n) "
        "order by query, n"
    ).write_csv(str(file), sep=" ", header=False)
