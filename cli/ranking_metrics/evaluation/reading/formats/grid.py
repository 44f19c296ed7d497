"""The table `grid`: each line's number as `_row`, and its cells as the list `fields`."""

import json
from collections.abc import Iterable
from pathlib import Path

from duckdb import DuckDBPyConnection

from ranking_metrics.sql import literal


def split_lines(db: DuckDBPyConnection, copy: Path, delimiter: str) -> None:
    """Quotes are left as they are. A space stands for any run of white space."""
    fields = f"string_split(line, {literal(delimiter)})"
    if delimiter == " ":
        spaced = "line"
        for blank in "\t\v\f\xa0":
            spaced = f"replace({spaced}, chr({ord(blank)}), ' ')"
        fields = f"list_filter(string_split({spaced}, ' '), lambda field: field <> '')"
    # No copy holds a NUL, so with that as the delimiter each line is one cell, blank lines too.
    db.execute(
        rf"""
        create or replace temp table grid as
        select row_number() over () as _row, {fields} as fields
        from read_csv(
            {literal(copy)}, columns = {{line: varchar}}, delim = ?, quote = '', escape = '',
            new_line = '\n', header = false, auto_detect = false, hive_partitioning = false
        )
        """,
        ["\0"],
    )


def load_records(
    db: DuckDBPyConnection, copy: Path, records: Iterable[tuple[int, list[str]]]
) -> None:
    """From the rows that a Python library has parsed, each with its number."""
    file = copy.with_suffix(".jsonl")
    with file.open("w", encoding="utf-8") as target:
        target.writelines(
            f'{{"_row":{row},"fields":{json.dumps(cells)}}}\n' for row, cells in records
        )
    db.execute(
        f"""
        create or replace temp table grid as
        from read_ndjson(
            {literal(file)}, columns = {{_row: bigint, fields: 'varchar[]'}},
            hive_partitioning = false
        )
        """
    )
