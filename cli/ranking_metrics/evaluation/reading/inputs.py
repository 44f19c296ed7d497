"""What there is to read, and how."""

from dataclasses import dataclass
from pathlib import Path

from duckdb import DuckDBPyConnection

from ranking_metrics.errors import InputError, shown
from ranking_metrics.evaluation.reading.sources import Source

# What the options that read each input start with, as in --judgment-columns.
PREFIXES = {"results": "", "judgments": "judgment-", "trusted": "trusted-"}
PREFIXES |= {"queries": "query-", "documents": "document-"}
TEXTS = ["queries", "documents"]
LABELS = ["is_relevant", "grade"]


@dataclass(frozen=True)
class Input:
    """The results, some judgments or some texts: their sources, and how to read them."""

    table: str
    sources: list[Source]
    columns: dict[str, str]
    format: str | None
    encoding: str
    decimal: str | None
    sheet: str | None
    grades: dict[str, float]
    is_in_results: bool = False  # judgments that the results hold, and whose options they share

    @property
    def files(self) -> list[Path]:
        return [source.file for source in self.sources if source.file]

    @property
    def is_judgments(self) -> bool:
        return self.table in ("judgments", "trusted")

    @property
    def is_texts(self) -> bool:
        return self.table in TEXTS

    @property
    def numbered_roles(self) -> list[str]:
        """The roles that are mapped to a bare number. grade=1 says that every row is relevant."""
        return [
            role
            for role, source in self.columns.items()
            if source.isdecimal() and not (role in [*LABELS, "weight"] and source == "1")
        ]

    def option(self, name: str) -> str:
        return option_name("results" if self.is_in_results else self.table, name)


@dataclass(frozen=True)
class Job:
    """One source to open."""

    db: DuckDBPyConnection
    source: Source
    given: Input
    names: set[str]  # headers to expect
    copy: Path  # a free path, with any suffix

    def choose_sheet(self, sheets: list[str], likely: list[str]) -> str:
        """Among a workbook's sheets, or the tables in a JSON file."""
        chosen = likely if self.given.sheet is None else list({self.given.sheet} & {*sheets})
        if len(chosen) != 1:
            raise InputError(
                f"{self.source} has the sheets {', '.join(map(shown, sheets[:50]))}. "
                f"Name the one to read with {self.given.option('sheet')}."
            )
        return chosen[0]


def option_name(table: str, name: str) -> str:
    """What an option such as `columns` is called for one input. --format is the output's."""
    return (
        "--input-format" if (table, name) == ("results", "format") else f"--{PREFIXES[table]}{name}"
    )
