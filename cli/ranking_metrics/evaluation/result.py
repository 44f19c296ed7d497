"""What `evaluate` returns."""

from os import PathLike
from pathlib import Path

from duckdb import DuckDBPyRelation

from ranking_metrics.errors import InputError
from ranking_metrics.evaluation.reading import Loaded
from ranking_metrics.evaluation.scoring.tables import Tables
from ranking_metrics.evaluation.showing import layout, page, saving, text


class Evaluation:
    """It prints as the leaderboard. A table is computed when it is first asked for.

    `notes` are sentences on the inputs, which a reader of the numbers should know.
    """

    def __init__(self, tables: Tables, loaded: Loaded, format: str) -> None:
        self._tables, self._format, self.notes = tables, format, loaded.notes
        self._doubts = [*text.problems(tables), *(f"Note: {note}" for note in self.notes)]
        self._inputs = text.inputs(loaded.description, tables.plan)
        if not tables.has_scores():
            reasons = layout.as_text([*self._doubts, self._inputs])
            raise InputError(f"No list could be scored.\n\n{reasons}")

    @property
    def scores(self) -> DuckDBPyRelation:
        """A row for each list."""
        return self._tables.db.sql("from scores order by all")

    @property
    def summary(self) -> DuckDBPyRelation:
        """Each ranker's mean of each metric, with its interval."""
        return self._tables.relation("summary")

    @property
    def comparison(self) -> DuckDBPyRelation:
        """Each ranker against the baseline."""
        return self._tables.relation("comparison")

    @property
    def pairs(self) -> DuckDBPyRelation:
        """Each ranker against every other."""
        return self._tables.relation("pairs")

    @property
    def corrected_summary(self) -> DuckDBPyRelation:
        return self._tables.relation("corrected_summary")

    @property
    def corrected_comparison(self) -> DuckDBPyRelation:
        return self._tables.relation("corrected_comparison")

    @property
    def corrected_pairs(self) -> DuckDBPyRelation:
        return self._tables.relation("corrected_pairs")

    def report(self, file: str | PathLike[str]) -> None:
        """Writes one HTML page, which works offline."""
        page.write(self._tables, self.notes, Path(file).expanduser())

    def printed(self) -> tuple[str, str]:
        """The answer in the chosen format, and the remarks for which that format has no place."""
        if self._format == "text":
            return repr(self), ""
        if self._format == "markdown":
            return layout.as_markdown(self._answer()), layout.as_text([self._inputs])
        is_json = self._format == "json"
        answer = (
            saving.as_json(self._tables, self.notes) if is_json else saving.as_csv(self._tables)
        )
        return answer, layout.as_text([*self._doubts, self._inputs])

    def __str__(self) -> str:
        return self.printed()[0]

    def __repr__(self) -> str:
        return layout.as_text([*self._answer(), self._inputs])

    def _repr_html_(self) -> str:
        return layout.as_html([*self._answer(), self._inputs])

    def _answer(self) -> list[layout.Block]:
        return [*text.answer(self._tables), *self._doubts]


class GateFailed(Exception):
    """Under `fail_if_worse`, a ranker is worse than the baseline, or evidence is missing."""

    def __init__(self, reasons: str, evaluation: Evaluation) -> None:
        super().__init__(reasons)
        self.evaluation = evaluation
