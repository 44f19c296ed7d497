"""from_events against a hand-written unnest and join, and as the log grows."""

from benchmark.arena import check_agreement, generate, heading, report, slower, time_select
from benchmark.logs import DEPTH, draw, numbers
from benchmark.peers import Timed
from harness.jinja import call, source
from harness.project import Project

SEARCHES = 1_000_000
GRADES = {"click": 1, "add_to_cart": 2, "purchase": 3}
READ_BACK = "sum(grade * rank), sum(amount * rank) from {} group by query_id order by query_id"


def doc_id(search: str, rank: str) -> str:
    """There are a hundred lists. Every tenth search, which is the bot's, shows the same one."""
    return f"case when {search} % 10 = 0 then 0 else {draw(search, 21, 100)} end * 50 + {rank}"


def unit(search: str, n_searches: int, has_bot: bool) -> str:
    person = f"1 + {draw(search, 22, n_searches // 5)}"
    return f"case when {search} % 10 = 0 then 0 else {person} end" if has_bot else person


def searched_at(search: str) -> str:
    return f"timestamp '2024-01-01' + to_seconds({search})"


def load(project: Project, n_searches: int, has_bot: bool) -> tuple[str, str]:
    """Two events for each search, within the hour. A tenth of them are purchases."""
    searches = f"""
        select
            n as query_id,
            {searched_at("n")} as searched_at,
            {unit("n", n_searches, has_bot)} as unit,
            [{doc_id("n", "rank")} for rank in generate_series(1, {DEPTH})] as doc_ids,
            case {draw("n", 23, 2)} when 0 then 'old' else 'new' end as variant
        from {numbers(n_searches)}
    """
    events = f"""
        select
            search as query_id,
            {doc_id("search", f"1 + {draw('n', 24, DEPTH)}")} as doc_id,
            case kind when 0 then 'purchase' when 1 then 'add_to_cart' else 'click' end as action,
            {searched_at("search")} + to_microseconds(n + {draw("n", 25, 3000)} * 1000000)
                as occurred_at,
            {unit("search", n_searches, has_bot)} as unit,
            case kind when 0 then 5 + {draw("n", 26, 90)} end::double as amount
        from (
            select n, {draw("n", 27, n_searches)} as search, {draw("n", 28, 10)} as kind
            from {numbers(2 * n_searches)}
        )
        order by occurred_at
    """
    return generate(project, "searches", searches), generate(project, "events", events)


def by_hand(searches: str, events: str) -> str:
    """The same columns. It handles no repeats, no empty searches and no event without an id."""
    grade = " ".join(f"when '{action}' then {value}" for action, value in GRADES.items())
    return f"""
        with shown as (
            select query_id, searched_at, unit, variant,
                unnest(doc_ids) as doc_id, unnest(generate_series(1, len(doc_ids))) as rank
            from {searches}
        ),
        labels as (
            select query_id, doc_id, max(case action {grade} end)::double as grade,
                sum(amount) as amount, max(occurred_at) as loaded_at
            from {events} join {searches} using (query_id)
            where occurred_at between searched_at and searched_at + interval 24 hours
            group by query_id, doc_id
        )
        select query_id, searched_at::date as query_date, rank, doc_id,
            coalesce(grade, 0) as grade, coalesce(amount, 0) as amount,
            coalesce(loaded_at, searched_at) as loaded_at, unit, variant
        from shown left join labels using (query_id, doc_id)
    """


def ours(project: Project, by_unit: bool) -> str:
    """With `by_unit`, the purchases have no query_id."""
    loose = {"query_id": "case when action <> 'purchase' then query_id end", "unit": "unit"}
    return project.render(
        call(
            "from_events",
            searches=source("searches"),
            search_columns={"unit": "unit"},
            events=source("events"),
            event_columns={"amount": "amount"} | (loose if by_unit else {}),
            grades=GRADES,
            keep=["variant"],
        )
    )


def against_sql(project: Project, scale: float) -> None:
    large = int(SEARCHES * scale)
    cases = {
        "from_events": (False, False),
        "purchases by unit": (True, False),
        "the same, with a bot": (True, True),
    }
    earlier: dict[str, Timed] = {}
    for n_searches in (large // 10, large):
        heading(f"{n_searches:,} searches of {DEPTH} and {2 * n_searches:,} events on duckdb")
        for name, (by_unit, has_bot) in cases.items():
            tables = load(project, n_searches, has_bot)
            timed = time_select(project, ours(project, by_unit), READ_BACK)
            growth = earlier.get(name)
            remark = f"{slower(timed.seconds, growth.seconds, 13)} of a tenth" if growth else ""
            report(name, timed, remark)
            earlier[name] = timed
            if not by_unit:
                peer = time_select(project, by_hand(*tables), READ_BACK)
                check_agreement(timed, peer)
                ratio = slower(timed.seconds, peer.seconds, 1.5 if growth else None)
                report("hand-written unnest and join", peer, f"we take {ratio}")
