"""Whether the ranks or scores of one source give the order that was meant."""

import itertools

from ranking_metrics.errors import InputError, shown
from ranking_metrics.evaluation.reading.columns import headers
from ranking_metrics.evaluation.reading.columns.lists import PLACE, VALUE
from ranking_metrics.evaluation.reading.inputs import Input
from ranking_metrics.evaluation.reading.table import Part
from ranking_metrics.sql import identifier, literal

# Fewer rising scores than this may be chance.
FEWEST_STEPS = 5


def _list_keys(part: Part) -> str:
    return "ranker, query_id" + ", query_date" * ("query_date" in part.roles)


def count_from_one(part: Part) -> None:
    """Adds 1 to the ranks of a ranker whose lists mostly start at 0, as PyTerrier's do."""
    sheet = part.sheet
    rankers = sheet.db.execute(
        f"""
        select ranker, avg((first = 0)::int) > 0.5, bool_and(is_crowded) from (
            select ranker, min(rank) as first, count(rank) > max(rank) - first + 1 as is_crowded
            from {part.relation} group by {_list_keys(part)}
        )
        group by ranker order by ranker
        """
    ).fetchall()
    if any(is_crowded for *_, is_crowded in rankers):
        sheet.notes.append(
            f"{sheet.source}: every list has a rank more than once. If a column names rankers, "
            "map it: --columns=ranker=<column>."
        )
    if not (from_zero := [literal(ranker) for ranker, is_from_zero, _ in rankers if is_from_zero]):
        return
    which = f"where ranker in ({', '.join(from_zero)})" if part.ranker is None else ""
    sheet.db.execute(f"update {part.table} set rank = rank + 1 {which}")
    note = f"{sheet.source}: the ranks start at 0, so 1 was added to each"
    if others := [shown(ranker) for ranker, is_from_zero, _ in rankers if not is_from_zero]:
        note += (
            f", but not for {', '.join(others)}. If those count from 0 too, "
            "set --columns='rank=<column> + 1'"
        )
    sheet.notes.append(f"{note}.")


def check_scores(part: Part, given: Input) -> None:
    """Refuses a ranker all of whose lists have scores that cannot be the order that was meant."""
    sheet, score = part.sheet, part.roles["score"]
    stated = None if "rank" in given.columns else sheet.any_of(headers.RANK)
    if part.ranker is not None and score != VALUE and _falls_at_once(part, stated):
        return
    option, column = given.option("columns"), sheet.column(score)
    quoted = identifier(score) if column else f"({score})"
    by_rank = f" {option}=rank={stated} follows the ranks." if stated else ""
    if sheet.column(PLACE):
        by_rank = f" {option}='rank={PLACE}' follows the order of the entries."
    lowest = f" {option}='score=-{quoted}' puts the lowest first."
    for ranker, n_steps, is_rising, are_ranks in _trends(part, stated):
        lists = f"{sheet.source}: in every list of {shown(ranker)}"
        if n_steps == 0:
            raise InputError(f"{lists} all scores are equal, so they give no order.{by_rank}")
        if stated and is_rising:
            raise InputError(
                f"{lists} the scores oppose the ranks, as distances do.{by_rank}{lowest} If the "
                f"highest is best and the ranks are wrong, {option}=rank= leaves those out."
            )
        # SQL is taken at its word.
        if column and n_steps >= FEWEST_STEPS and (is_rising or (are_ranks and score == VALUE)):
            look = "are 1, 2, 3 and so on, as ranks are" if are_ranks else "rise, as distances do"
            raise InputError(
                f"{lists} the scores {look}.{lowest} {option}='score=+{quoted}' puts the highest "
                "first."
            )


def _placed(part: Part, stated: str | None, limit: str = "") -> str:
    """The rows with their `place`: the rank that the source states, or else their order in it."""
    if not stated:
        return f"(select *, _row as place from {part.relation} {limit})"
    # DuckDB 2.0 would hand a try_cast to its CSV reader, which then fails on a bad cell.
    places = f"select try({part.sheet.column(stated)}::double) as place"
    return (
        f"(from {part.relation} {limit}) positional join ({places} from {part.sheet.rows} {limit})"
    )


def _falls_at_once(part: Part, stated: str | None) -> bool:
    """One score that falls clears the ranker, and the first rows nearly always hold one."""
    first = _placed(part, stated, "limit 100")
    rows = part.sheet.db.execute(
        f"select ({_list_keys(part)}), place, score from {first}"
    ).fetchall()
    return any(
        one == other and None not in (place, later, high, low) and place < later and high > low
        for (one, place, high), (other, later, low) in itertools.pairwise(rows)
    )


def _trends(part: Part, stated: str | None) -> list[tuple[str, int, bool, bool]]:
    """Over the lists of several scores: how often they change, and whether they look like ranks."""
    return part.sheet.db.execute(
        f"""
        select
            ranker,
            sum(n_steps),
            bool_and(scores = list_sort(scores)),
            bool_and(is_counted) and not bool_and(scores = list_reverse_sort(scores))
        from (
            select
                ranker,
                list(score order by place, score desc) as scores,
                list_unique(scores) - 1 as n_steps,
                bool_and(score = round(score)) and min(score) in (0, 1)
                    and max(score) - min(score) = n_steps and n_steps = count(*) - 1 as is_counted
            from {_placed(part, stated)} where score is not null
            group by {_list_keys(part)} having count(*) > 1
        )
        group by ranker order by ranker
        """
    ).fetchall()
