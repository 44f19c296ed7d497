"""How the time of each macro for labels grows with its input."""

from benchmark.arena import generate, heading, report, slower, time_select
from benchmark.logs import draw, numbers
from benchmark.peers import Timed
from harness.jinja import call, source
from harness.project import Project

ROWS = {"duckdb": 10_000_000, "postgres": 2_000_000}
KEY = {"query_key": "query_key"}
# Each call, and the column that is read back from its output.
CALLS = {
    "judgments_from_votes": (call("judgments_from_votes", source("judgments")), "grade"),
    "judge_agreement": (call("judge_agreement", source("judgments"), "0"), "kappa"),
    "sample_keys": (call("sample_keys", source("scores"), 500), "place"),
    "corrected": (call("corrected", source("scores"), source("events"), ["rr"], "0"), "delta"),
    "position_bias": (call("position_bias", source("results"), KEY), "propensity"),
    "judgments_from_clicks": (
        call("judgments_from_clicks", source("results"), [1 / n for n in range(1, 11)], KEY),
        "grade",
    ),
}


def part(n: str, size: int) -> str:
    """Which run of `size` rows the row `n` is in."""
    return f"(({n} - {n} % {size}) / {size})::bigint"


def votes(n_rows: int) -> str:
    """Four judges vote on 25 documents for each key. One vote in three is a guess."""
    grade = f"case when {draw('n', 31, 3)} = 0 then {draw('n', 32, 4)} else {part('n', 4)} % 4 end"
    return f"""
        select {part("n", 100)} as query_key, {part("n", 4)} % 25 as doc_id, n % 4 as judge,
            {grade} as grade
        from {numbers(n_rows)}
    """


def scores(n_rows: int, noise: int) -> str:
    """Two rankers answer each key five times."""
    return f"""
        select n % 2 as ranker, {part("n", 10)} as query_key, n as unit, 1 as weight,
            'scored' as status,
            ({draw(part("n", 10) + " * 2 + n % 2", 33, 70)} + {draw("n", noise, 30)}) / 100.0 as rr
        from {numbers(n_rows)}
    """


def clicks(n_rows: int) -> str:
    """A key has 100 lists of its ten documents, each rotated by up to three places."""
    search = part("n", 10)
    return f"""
        select {search} as query_id, {part("n", 1000)} as query_key, n % 10 + 1 as rank,
            (n + {draw(search, 34, 4)}) % 10 as doc_id,
            {draw("n", 35, 1000)} * (n % 10 + 1) < 500 as is_relevant
        from {numbers(n_rows)}
    """


def growth(project: Project, scale: float) -> None:
    large = int(ROWS[project.engine.name] * scale)
    earlier: dict[str, Timed] = {}
    for n_rows in (large // 10, large):
        heading(f"{n_rows:,} votes, scored lists or results on {project.engine.name}")
        generate(project, "judgments", votes(n_rows))
        generate(project, "scores", scores(n_rows, noise=36))
        generate(project, "events", scores(n_rows // 10, noise=37))  # The trusted tenth.
        generate(project, "results", clicks(n_rows))
        for name, (jinja, column) in CALLS.items():
            timed = time_select(project, project.render(jinja), f"count({column}) from {{}}")
            if not timed.values.any():
                raise AssertionError(f"{name} gave no {column}.")
            tenth = earlier.get(name)
            remark = f"{slower(timed.seconds, tenth.seconds, 13)} of a tenth" if tenth else ""
            report(name, timed, remark)
            earlier[name] = timed
