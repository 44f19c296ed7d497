"""Who is first, and whom each ranker beats. This sorts the tables' rows, and computes no figure."""

from collections import defaultdict
from dataclasses import dataclass

from ranking_metrics.report.tables import Row

MOST_NAMED, MOST_LETTERS = 4, 100


@dataclass(frozen=True)
class Leaderboard:
    """For one metric and one segment value."""

    means: list[Row]  # rows of the summary, best first, each with its `place` and whom it `beats`
    pairs: list[Row]

    def winner(self) -> str:
        """One sentence, or none where there is nothing to win."""
        first, *others = self.means
        if not others or first["value"] is None:
            return ""
        name, metric = first["ranker"], first["metric_label"]
        if len(first["beats"]) == len(others):
            rest = "every other ranker" if len(others) > 1 else others[0]["ranker"]
            return f"{name} is best on {metric}: it beats {rest} beyond chance."
        tested = {
            rival
            for pair in self.pairs
            if pair["p_value"] is not None and pair["verdict"] != "invalid"
            for rival in (pair["ranker"], pair["baseline"])
            if name in (pair["ranker"], pair["baseline"])
        }
        doubts = defaultdict(list)
        for other in others:
            if name in other["beats"]:
                doubts["on the queries that they share it loses to"].append(other["ranker"])
            elif other["ranker"] not in tested:
                doubts["it cannot be compared with"].append(other["ranker"])
            elif other["ranker"] not in first["beats"]:
                doubts["it cannot be told from"].append(other["ranker"])
        reasons = ", and ".join(f"{words} {_listed(rivals)}" for words, rivals in doubts.items())
        return f"There is no clear winner on {metric}: {name} is first, but {reasons}."


def leaderboards(
    summary: list[Row], all_pairs: list[Row], metrics: list[Row]
) -> dict[tuple[str, str, str], Leaderboard]:
    """By metric, segment and segment value, in the order of `summary`."""
    means, pairs = defaultdict(list), defaultdict(list)
    for row in summary:
        means[_subject(row)].append(row)
    for row in all_pairs:
        pairs[_subject(row)].append(row)
    signs = {each["name"]: -1 if each["direction"] == "higher" else 1 for each in metrics}
    return {
        subject: _ranked(rows, pairs[subject], signs[subject[0]])
        for subject, rows in means.items()
        if subject[0] in signs
    }


def _subject(row: Row) -> tuple[str, str, str]:
    return row["metric"], row["segment"], row["segment_value"]


def _ranked(means: list[Row], pairs: list[Row], sign: int) -> Leaderboard:
    # A tie goes to the earlier name, as it does in `compare`.
    ordered = sorted(
        means,
        key=lambda row: (
            row["value"] is None,
            round(sign * (row["value"] or 0), 12),
            row["ranker"],
        ),
    )
    wins = {(pair["ranker"], pair["baseline"]) for pair in pairs if pair["verdict"] == "better"}
    wins |= {(pair["baseline"], pair["ranker"]) for pair in pairs if pair["verdict"] == "worse"}
    names = [row["ranker"] for row in ordered]
    placed = [
        row | {"place": place, "beats": [name for name in names if (row["ranker"], name) in wins]}
        for place, row in enumerate(ordered, 1)
    ]
    return Leaderboard(placed, pairs)


def _listed(names: list[str]) -> str:
    if len(names) > 1 and len("".join(names[:MOST_NAMED])) > MOST_LETTERS:
        return f"{len(names)} others"
    if len(names) > MOST_NAMED:
        names = [*names[: MOST_NAMED - 1], f"{len(names) - MOST_NAMED + 1} others"]
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
