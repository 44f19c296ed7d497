"""Prints what the package's tables say about the example's log."""

import duckdb
from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

VERDICT_STYLES = {"better": "green", "worse": "bold red", "invalid": "yellow"}
VERDICT_STYLES |= {"ship": "green", "do_not_ship": "bold red", "fix": "yellow"}

LOG = """
    select count(distinct search_id), count(distinct query_text), count(distinct searched_at::date)
    from search_results
"""
WINDOW = "select distinct window_start, window_end from ranking_metrics__summary"
# As on the page, no gain counts while that ranker's experiment is invalid.
VERDICTS = """
    with spoiled as (
        select arm from ranking_metrics__experiments where is_deciding and verdict = 'invalid'
    )
    select
        ranker,
        segment_value as device,
        format('{:+.3f}', delta) as delta,
        format('{:+.3f} to {:+.3f}', ci_low, ci_high) as "95% interval",
        if(p_adjusted < 0.001, '<0.001', format('{:.3f}', p_adjusted)) as "adjusted p",
        if(verdict = 'better' and ranker in (from spoiled), 'invalid', verdict) as verdict
    from ranking_metrics__comparison
    where metric = 'ndcg@10' and segment in ('all', 'device')
    order by ranker, segment, segment_value
"""
MOVERS = """
    select
        ranker,
        query_key as query,
        format('{:.3f}', baseline_value) as bm25,
        format('{:+.3f}', delta) as delta,
        format('{:,.0f}', traffic) as traffic
    from ranking_metrics__movers
    where metric = 'ndcg@10' and place <= 3
    order by ranker, contribution desc
"""
EXPERIMENTS = """
    select
        experiment,
        format('{:+.3f}', delta) as delta,
        format('{:+.3f} to {:+.3f}', ci_low, ci_high) as "95% interval",
        verdict,
        decision
    from ranking_metrics__experiments
    where is_deciding
    order by experiment
"""
REASONS = "select experiment, reason from ranking_metrics__experiments where is_deciding order by 1"
ALERTS = """
    select cause, arg_max(message, (query_date, ranker)) as "newest alert"
    from ranking_metrics__alerts
    where metric = 'ndcg@10' and segment = 'all'
    group by cause
    order by cause
"""
FINDINGS = """
    select finding, concat_ws(', ', ranker, metric, query_date), observation, what_to_do
    from ranking_metrics__diagnostics
    order by all
"""


def means(summary: str, count: str, heading: str) -> str:
    """A summary's overall rows, with one more of its counts under `heading`."""
    return f"""
        select
            metric_label as metric,
            ranker,
            format('{{:.3f}}', value) as mean,
            format('{{:.3f}} to {{:.3f}}', ci_low, ci_high) as "95% interval",
            format('{{:,}}', n_queries) as searches,
            format('{{:,}}', {count}) as "{heading}"
        from {summary}
        where segment = 'all'
        order by metric_label desc, ranker
    """


def table(result: duckdb.DuckDBPyConnection) -> Table:
    shown = Table(*(column[0] for column in result.description), box=box.SIMPLE_HEAD)
    for row in result.fetchall():
        # As Text, so that brackets in a query are not read as rich's markup.
        shown.add_row(*map(Text, row), style=VERDICT_STYLES.get(row[-1]))
    return shown


def print_summary(tables: duckdb.DuckDBPyConnection) -> None:
    console = Console(markup=False, highlight=False)
    ((searches, queries, days),) = tables.execute(LOG).fetchall()
    ((start, end),) = tables.execute(WINDOW).fetchall()
    console.print(
        f"\nThe log is generated: {searches:,} searches for {queries} queries in {days} days."
        "\nIt has a planted regression: the ranker neural is worse on mobile.\n"
    )
    for title, sql in {
        f"Ranking quality, {start} to {end}": means(
            "ranking_metrics__summary", "n_units", "queries"
        ),
        "NDCG@10 against the baseline, bm25": VERDICTS,
        "The queries that moved NDCG@10 the most": MOVERS,
        "Experiments, decided by NDCG@10": EXPERIMENTS,
        "Why": REASONS,
        "Drops in NDCG@10": ALERTS,
        "The app, scored from its generated clicks and purchases": means(
            "app_summary", "n_no_results", "no results"
        ),
    }.items():
        console.print(title, style="bold")
        console.print(table(tables.execute(sql)))

    findings = tables.execute(FINDINGS).fetchall()
    console.print(f"Diagnostics: {len(findings)} found\n", style="bold")
    for finding, about, observation, remedy in findings:
        console.print(f"  {finding} ({about})" if about else f"  {finding}", style="yellow")
        console.print(Padding(Text(f"{observation} {remedy}"), (0, 0, 1, 4), expand=False))
