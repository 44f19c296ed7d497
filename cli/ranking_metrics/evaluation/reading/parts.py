"""Reads each source of an input, through the steps of `formats` and `columns`."""

import dataclasses
from collections.abc import Callable
from pathlib import Path

import duckdb

from ranking_metrics.errors import InputError, cause, counted
from ranking_metrics.evaluation.reading.checks import order
from ranking_metrics.evaluation.reading.columns import lists, roles, texts, tidy
from ranking_metrics.evaluation.reading.formats import ways_to_open
from ranking_metrics.evaluation.reading.formats.headerless import refuse_times
from ranking_metrics.evaluation.reading.inputs import Input, Job
from ranking_metrics.evaluation.reading.sheet import Sheet
from ranking_metrics.evaluation.reading.table import SEGMENT, Part, Table
from ranking_metrics.sql import literal


@dataclasses.dataclass(frozen=True)
class Reader:
    db: duckdb.DuckDBPyConnection
    scratch: Path
    segments: dict[str, str]

    def results(self, given: Input, has_judgments: bool) -> tuple[Table, Table]:
        """The results, and the relevant ids that stand beside them, if any do."""
        results, own = Table("results"), Table("judgments")

        def read(sheet: Sheet, index: int) -> None:
            mapped = roles.mapped_roles(sheet, given)
            relevant = not has_judgments and lists.list_column(sheet, given, mapped, "relevant")
            part = self._results_part(sheet, given, mapped, has_judgments or bool(relevant), index)
            _put(results, index, part, given)
            if relevant or index == len(given.sources) - 1:
                results.create_view(self.db)
            if relevant:
                labels = dataclasses.replace(given, table="judgments", is_in_results=True)
                mapped = {"query_key": part.roles[results.key], "relevant": relevant}
                sheet = dataclasses.replace(sheet, notes=[])
                _put(own, index, _labels_part(sheet, labels, mapped, results, index), given)

        self._read_each(given, read)
        if own.parts:
            own.create_view(self.db)
        return results, own

    def labels(self, given: Input, results: Table) -> Table:
        table = Table(given.table)

        def read(sheet: Sheet, index: int) -> None:
            mapped = roles.mapped_roles(sheet, given)
            _put(table, index, _labels_part(sheet, given, mapped, results, index), given)

        self._read_each(given, read)
        table.create_view(self.db)
        return table

    def texts(self, given: Input, scored: list[Table]) -> list[str]:
        """Makes a table of the texts of the ids in `scored`. Returns the notes on its sources."""
        sheets: dict[int, Sheet] = {}

        def read(sheet: Sheet, index: int) -> None:
            texts.store(sheet, given, scored)
            sheets[index] = sheet

        self._read_each(given, read)
        notes = [note for sheet in sheets.values() for note in sheet.notes]
        return notes + texts.check(self.db, given, scored[0])

    def _read_each(self, given: Input, read: Callable[[Sheet, int], None]) -> None:
        names = roles.expected_headers(given, self.segments)
        names = texts.expected_headers(given) if given.is_texts else names
        for index, source in enumerate(given.sources):
            copy = self.scratch / f"{given.table}_{index}"
            ways = ways_to_open(Job(self.db, source, given, names, copy))
            for way in ways:
                try:
                    read(way(), index)
                    break
                except duckdb.Error as error:
                    if way is ways[-1]:
                        reason = cause(error).replace(str(copy), str(source))
                        raise InputError(
                            f"{source} cannot be read. DuckDB says: {reason}"
                        ) from None

    def _results_part(
        self, sheet: Sheet, given: Input, mapped: dict[str, str], has_labels: bool, index: int
    ) -> Part:
        sheet, mapped = lists.by_document(sheet, given, mapped, "retrieved", not has_labels)
        found = roles.result_roles(sheet, given, mapped, has_labels)
        found |= {SEGMENT + name: source for name, source in self.segments.items()}
        # A lone tag is not used, because toolkits write the same one on every run.
        is_tagged = sheet.has_several_tags and "ranker" not in given.columns
        if is_tagged:
            found["ranker"] = "tag"
        part, name = _store(sheet, given, found, index), sheet.source.name
        if "ranker" not in found:
            part.ranker = name
        elif sheet.source.is_named or (is_tagged and len(given.sources) > 1):
            is_one = f"(select min(ranker) = max(ranker) from {part.table})"
            self.db.execute(
                f"update {part.table} "
                f"set ranker = {literal(name)} || if({is_one}, '', ':' || ranker)"
            )
        if "score" in found:
            order.check_scores(part, given)
        elif sheet.column(found["rank"]) and found["rank"] != lists.PLACE:
            order.count_from_one(part)
        return part


def _labels_part(
    sheet: Sheet, given: Input, mapped: dict[str, str], results: Table, index: int
) -> Part:
    sheet, mapped = lists.by_document(sheet, given, mapped, "relevant")
    header, has_keys = results.parts[-1].roles[results.key], results.key == "query_key"
    return _store(sheet, given, roles.judgment_roles(sheet, given, mapped, header, has_keys), index)


def _store(sheet: Sheet, given: Input, found: dict[str, str], index: int) -> Part:
    table = f"{given.table}_{index}"
    stored, n_records = tidy.store(sheet, given, found, table)
    refuse_times(stored, given)
    about = f"{sheet.source} ({sheet.format}, {counted(n_records, 'row')})"
    return Part(sheet, table, stored.rows, found, about)


def _put(table: Table, index: int, part: Part, given: Input) -> None:
    """In place of what a failed read may have left."""
    found = [*part.roles, *["ranker"] * (part.ranker is not None)]
    if index and (differing := {*found} ^ {*table.roles}):
        raise InputError(
            f"{part.sheet.source} and {given.sources[0]} differ in: {', '.join(sorted(differing))}"
            f". Give them the same columns, or choose among them with {given.option('columns')}."
        )
    table.roles, table.parts[index:] = found, [part]
