"""Tables as files."""

import shutil
from pathlib import Path

from duckdb import DuckDBPyConnection

from ranking_metrics.sql import identifier, literal

FILE_FORMATS = {".csv": "format csv", ".tsv": "delimiter '\t'", ".parquet": "format parquet"}
# A spreadsheet runs a cell that starts with one of these as a formula, unless it is a number.
AS_TEXT = r"""if(
    regexp_matches({0}, '^[=+\-@\t\r]') and not regexp_full_match({0}, '[+-]\d+(\.\d+)?'),
    '''' || {0},
    {0}
) as {0}"""


def save(db: DuckDBPyConnection, select: str, file: Path, scratch: Path) -> None:
    suffix, relation = file.suffix.lower(), db.sql(select)
    columns = [
        (AS_TEXT if kind == "VARCHAR" and suffix != ".parquet" else "{0}").format(identifier(name))
        for name, kind in zip(relation.columns, relation.types, strict=True)
    ]
    # DuckDB would read a URL or a ~ into the user's own name for the file.
    saved = scratch / "saved"
    db.execute(
        f"copy (select {', '.join(columns)} from ({select})) to {literal(saved)} "
        f"({FILE_FORMATS[suffix]})"
    )
    shutil.copyfile(saved, file)
