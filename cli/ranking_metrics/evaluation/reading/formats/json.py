"""JSON and JSON Lines: a record for each row, or one object with an entry for each query."""

import re
from pathlib import Path

import duckdb

from ranking_metrics.errors import InputError, cause
from ranking_metrics.evaluation.reading.inputs import Input
from ranking_metrics.evaluation.reading.sheet import Sheet, name_key
from ranking_metrics.sql import literal, trimmed

MOST_FIELDS = 1000


def read(
    db: duckdb.DuckDBPyConnection, file: Path, copy: Path, given: Input, names: set[str]
) -> Sheet:
    # As plain objects, because guessing types would turn some ids into dates or numbers.
    try:
        db.execute(
            f"""
            create or replace temp table records as
            select row_number() over () as _row, json from read_json_objects(
                {literal(copy)}, format = 'auto', hive_partitioning = false,
                maximum_object_size = {min(copy.stat().st_size + (1 << 20), 1 << 30)}
            )
            """
        )
    except duckdb.InvalidInputException as error:
        # DuckDB's count can be one too high.
        place = re.search(r"in (line|record)\S* (\d+): (.*)", cause(error))
        reason = f"near {place[1]} {place[2]}: {place[3]}" if place else cause(error)
        raise InputError(f"{file} is not valid JSON, {reason.strip()}") from None
    records = Sheet(db, file, "JSON", [], "records", "record {}".format, decimal="point")
    records.refuse("json_type(json) <> 'OBJECT'", "null", lambda _: "it must be a JSON object.")
    keys = [
        key
        for (key,) in db.execute(
            """
            select key from (
                select _row, unnest(keys) as key, generate_subscripts(keys, 1) as place
                from (select _row, json_keys(json) as keys from records)
            )
            group by key order by min((_row, place))
            """
        ).fetchall()
    ]
    if not keys:
        raise InputError(f"{file} has no rows.")
    n_known = len({name_key(name) for name in names} & set(map(name_key, keys)))
    (is_nested,) = records.one(
        "bool_and(list_has_all(['OBJECT', 'ARRAY'], json_type(json, '$.*')))"
    )
    if is_nested and n_known < 2:
        return _by_query(records, "relevant" if given.is_judgments else "retrieved")
    if is_nested and records.one("count(*)") == (1,):
        raise InputError(
            f"{file} has an entry for each column, but must have a record for each row. "
            "In pandas, write it with orient='records'."
        )
    if len(keys) > MOST_FIELDS:
        raise InputError(f"{file} has {len(keys):,} fields, but at most {MOST_FIELDS:,} are read.")

    pointers = ", ".join(literal("/" + key.replace("~", "~0").replace("/", "~1")) for key in keys)
    cells = ", ".join(f"{_as_text(f'fields[{i + 1}]')} as c{i}" for i in range(len(keys)))
    db.execute(
        f"""
        create or replace temp table cells as
        select _row, {cells} from (select _row, json -> [{pointers}] as fields from records)
        """
    )
    return Sheet(db, file, "JSON", keys, "cells", records.place, decimal="point")


def _as_text(value: str) -> str:
    """pandas stores whole numbers as floats once one is missing, and the id 7.0 must match 7."""
    text = f"({value} ->> '$')"
    whole = rf"regexp_replace({text}, '\.0$', '')"
    return f"if(json_type({value}) = 'DOUBLE', {whole}, nullif({trimmed(text)}, ''))"


def _by_query(records: Sheet, role: str) -> Sheet:
    records.db.execute(
        """
        create or replace temp table cells as
        select row_number() over () as _row, nullif(c0, '') as c0, c1 from (
            select unnest(json_keys(json)) as c0, unnest(json ->> '$.*') as c1 from records
        )
        """
    )
    headers, place = ["query_id", role], "entry {}".format
    return Sheet(records.db, records.file, "nested JSON", headers, "cells", place, decimal="point")
