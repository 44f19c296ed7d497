"""The scores, and the tables that the package's macros make of them."""

from typing import Any

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from ranking_metrics.errors import InputError
from ranking_metrics.evaluation.scoring.plan import STATISTICS_OPTIONS, Plan
from ranking_metrics.rendering.context import Relation
from ranking_metrics.rendering.project import Project
from ranking_metrics.report.leaderboard import Leaderboard, leaderboards
from ranking_metrics.sql import identifier, literal

Row = dict[str, Any]


class Tables:
    """Scores and summarizes at once, so that a wrong setting raises. The rest is made on demand."""

    def __init__(self, db: DuckDBPyConnection, plan: Plan) -> None:
        self.db, self.plan = db, plan
        self._project = Project(db, "evaluate", {})
        self._macros = self._project.macros
        self._made: set[str] = set()
        try:
            self._score("scores", "judgments", plan.judgment_columns)
        except InputError as error:
            raise InputError(_in_our_terms(str(error))) from None
        if plan.trusted_columns:
            self._score("trusted_scores", "trusted", plan.trusted_columns)
        # Each has a name, a label, and the direction in which it is better.
        self.metrics: list[Row] = self._macros._metrics(plan.metrics)
        self._macros._one_of("design", plan.design, ["paired", "unpaired"])
        self.relation("summary")

    def has_scores(self) -> bool:
        """Whether any list had both results and labels."""
        query = "select 1 from scores where status in ('scored', 'no_relevant') limit 1"
        return bool(self.db.execute(query).fetchall())

    def relation(self, table: str) -> DuckDBPyRelation:
        if table.startswith("corrected_") and not self.plan.trusted_columns:
            raise InputError(f"{table} needs trusted_judgments.")
        if table not in self._made:
            self._project.create(table, self._with_segments(table))
            self._made.add(table)
        return self.db.table(table)

    def rows(self, table: str) -> list[Row]:
        relation = self.relation(table)
        return [dict(zip(relation.columns, row, strict=True)) for row in relation.fetchall()]

    def leaderboards(self) -> dict[tuple[str, str, str], Leaderboard]:
        """The first is the first metric's, over all lists."""
        pairs = self.rows(self.plan.final("pairs")) if "pairs" in self.plan.tables else []
        return leaderboards(self.rows(self.plan.final("summary")), pairs, self.metrics)

    def _score(self, table: str, labels: str, label_columns: dict[str, str] | None) -> None:
        select = self._macros.query_metrics(
            Relation("results"),
            metrics=self.plan.metrics,
            columns=self.plan.columns,
            judgments=Relation(labels) if label_columns else None,
            judgment_columns=label_columns,
            segments=self.plan.segments,
            **self.plan.options,
        )
        self._project.create(table, select)

    def _with_segments(self, table: str) -> str:
        """The overall rows and then each segment's, in the order in which they are shown."""
        parts = [
            "select 0 as _part, 'all' as segment, 'all' as segment_value, * "
            f"from ({self._select(table, [])})"
        ]
        for index, name in enumerate(self.plan.segments, 1):
            parts.append(
                f"select {index} as _part, {literal(name)} as segment, "
                f"coalesce({identifier(name)}, '(none)') as segment_value, "
                f"* exclude ({identifier(name)}) from ({self._select(table, [identifier(name)])})"
            )
        metrics = ", ".join(literal(metric["name"]) for metric in self.metrics)
        rankers = ", ".join(map(literal, self.plan.rankers))
        named = ["ranker"] if table.endswith("summary") else ["ranker", "baseline"]
        return f"""
            select * exclude (_part) from ({" union all by name ".join(parts)})
            order by
                _part, list_position([{metrics}], metric), segment_value,
                {", ".join(f"list_position([{rankers}], {column})" for column in named)}
        """

    def _select(self, table: str, group_by: list[str]) -> str:
        plan, macros, scores = self.plan, self._macros, Relation("scores")
        common = {"metrics": plan.metrics, "group_by": group_by}
        baseline = plan.baseline if table.endswith("comparison") else None
        if table == "summary":
            select = macros.summarize(scores, **common, **plan.statistics)
        elif table in ("comparison", "pairs"):
            select = macros.compare(
                scores, baseline, design=plan.design, **common, **plan.statistics
            )
        else:
            select = macros.corrected(
                scores,
                Relation("trusted_scores"),
                baseline=baseline,
                all_pairs=table == "corrected_pairs",
                confidence=plan.statistics.get("confidence", 0.95),
                **common,
            )
        return str(select)


def _in_our_terms(message: str) -> str:
    if message.startswith("unknown option"):
        return f"{message} For the statistics: {', '.join(STATISTICS_OPTIONS)}, design."
    if "segment name" in message or "segment's name" in message:
        return f"{message.partition('. ')[0]}. Give it another, as in --segments='day=query_date'."
    return message
