"""The order of one file's results, once they are in the table `results`."""

from ranking_metrics.errors import counted, shown
from ranking_metrics.evaluation.reading import headers
from ranking_metrics.evaluation.reading.inputs import Input
from ranking_metrics.evaluation.reading.sheet import Sheet
from ranking_metrics.sql import identifier

# Fewer rising scores than this may be chance.
FEWEST_STEPS = 5


def count_from_one(sheet: Sheet, index: int) -> None:
    """Adds 1 to the ranks of a ranker whose lists mostly start at 0, as PyTerrier's do."""
    rankers = sheet.db.execute(
        """
        select ranker, avg((first = 0)::int) > 0.5 from (
            select ranker, min(rank) as first from results where _file = ? group by ranker, query_id
        )
        group by ranker order by ranker
        """,
        [index],
    ).fetchall()
    if not (from_zero := [ranker for ranker, is_from_zero in rankers if is_from_zero]):
        return
    sheet.db.execute(
        "update results set rank = rank + 1 where _file = ? and list_contains(?, ranker)",
        [index, from_zero],
    )
    note = f"{sheet.file}: the ranks start at 0, so 1 was added to each"
    if others := [shown(ranker) for ranker, is_from_zero in rankers if not is_from_zero]:
        note += (
            f", but not for {', '.join(others)}. If those count from 0 too, "
            "set --columns='rank=<column> + 1'"
        )
    sheet.notes.append(f"{note}.")


def check_order(sheet: Sheet, given: Input, index: int, source: str) -> None:
    """Notes scores that cannot be the order that was meant."""
    stated = sheet.any_of(headers.RANK)
    ((n_opposed, n_level, is_ascending),) = sheet.db.execute(
        f"""
        select
            count(*) filter (slope > 0 and not is_level),
            count(*) filter (is_level),
            bool_and(scores = list_sort(scores)) and sum(list_unique(scores) - 1) >= {FEWEST_STEPS}
        from (
            select
                covar_pop(place, turn) as slope,
                count(*) > 1 and min(score) = max(score) as is_level,
                list(score order by _row) as scores
            from (
                select
                    _row, ranker, query_id, score,
                    try_cast({sheet.column(stated) if stated else "null"} as int) as place,
                    dense_rank() over (partition by ranker, query_id order by score) as turn
                from results join {sheet.rows} using (_row)
                where _file = ? and score is not null
            )
            group by ranker, query_id
        )
        """,
        [index],
    ).fetchall()
    option = given.option("columns")
    by_rank = f" {option}=rank={stated} follows the ranks." if stated else ""
    if n_opposed or (is_ascending and not stated and sheet.column(source)):
        fault = (
            f"in {counted(n_opposed, 'list')} the scores oppose the ranks"
            if stated
            else "in every list the scores rise from first to last"
        )
        negated = f"-{identifier(source)}" if sheet.column(source) else f"-({source})"
        sheet.notes.append(
            f"{sheet.file}: {fault}, as distances do. The highest score was put first.{by_rank} "
            f"{option}='score={negated}' puts the lowest first."
        )
    if n_level:
        sheet.notes.append(
            f"{sheet.file}: in {counted(n_level, 'list')} all scores are equal, so the rule for "
            f"ties alone sets the order.{by_rank}"
        )
