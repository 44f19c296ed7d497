"""JSON, JSON Lines and dicts, as a record for each row."""

import itertools
import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from pathlib import Path
from typing import Any

import duckdb

from ranking_metrics.errors import InputError, cause, shown
from ranking_metrics.evaluation.reading.formats import nested
from ranking_metrics.evaluation.reading.inputs import Job
from ranking_metrics.evaluation.reading.sheet import Sheet, stripped
from ranking_metrics.sql import literal


def read(job: Job, path: Path) -> Sheet:
    keys = _parse(job, path, "record")
    is_one = job.db.execute("select count(*) from working.records").fetchall() == [(1,)]
    if not is_one and nested.is_record(job, keys):
        return _as_sheet(job, keys, "JSON", "record")

    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
            raise InputError(f"{job.source}: an object has the key {shown(key)} twice. Keep one.")
        return found

    texts = job.db.execute("select json from working.records").fetchall()
    objects = (json.loads(text, object_pairs_hook=once_each) for (text,) in texts)
    return _read_nested(job, objects, "nested JSON") or _as_sheet(job, keys, "JSON", "record")


def read_dict(job: Job) -> Sheet:
    content = job.source.content
    records = [content] if isinstance(content, Mapping) else content
    return _read_nested(job, records, "dict") or _read_objects(job, records, "dict", "record")


def _read_nested(job: Job, objects: Iterable[Mapping[Any, Any]], kind: str) -> Sheet | None:
    """Unless the objects are records themselves."""
    tables: dict[str, list[Iterable[Any]]] = {}
    for each in objects:
        if not (found := nested.tables(job, each)):
            return None
        for path, records in found.items():
            tables.setdefault(path, []).append(records)
        kind = nested.MTEB if "mteb_model_meta" in each else kind
    if "" in tables and len(tables) == 1:
        return _read_objects(job, itertools.chain(*tables[""]), kind, "entry")
    # Settings such as {"dcg": {"k": 5}} have the shape of a run, but never that of a list.
    listed = [path for path in tables if isinstance(tables[path][0], list)]
    path = job.choose_sheet([*tables], listed or [*tables])
    return _read_objects(job, itertools.chain(*tables[path]), kind, "entry")


def _read_objects(job: Job, records: Iterable[Any], kind: str, noun: str) -> Sheet:
    def plain(value: Any) -> Any:
        """For what `json` does not know, such as NumPy's numbers."""
        if isinstance(value, Set) and job.given.is_judgments:
            return list(value)
        if hasattr(value, "tolist") and not hasattr(value, "iloc"):
            return value.tolist()
        if isinstance(value, Iterable):
            raise TypeError(f"a {type(value).__name__} stands where a list or a dict should")
        return None if str(value) in ("<NA>", "NaT") else str(value)  # Gaps, to pandas.

    path = job.copy.with_suffix(".jsonl")
    with path.open("w", encoding="utf-8") as target:
        try:
            target.writelines(json.dumps(record, default=plain) + "\n" for record in records)
        except TypeError as error:
            raise InputError(f"{job.source} cannot be read: {error}.") from None
    return _as_sheet(job, _parse(job, path, noun), kind, noun)


def _parse(job: Job, path: Path, noun: str) -> list[str]:
    """Fills the table `records`, and returns their keys."""
    db, file = job.db, job.source
    # As plain objects, because guessing types would turn some ids into dates or numbers.
    try:
        db.execute(
            f"""
            create or replace table working.records as
            select row_number() over () as _row, json from read_json_objects(
                {literal(path)}, format = 'auto', hive_partitioning = false,
                maximum_object_size = {min(path.stat().st_size + (1 << 20), 1 << 30)}
            )
            """
        )
    except duckdb.InvalidInputException as error:
        # DuckDB's count can be one too high.
        place = re.search(r"in (line|record)\S* (\d+): (.*)", cause(error))
        reason = f"near {place[1]} {place[2]}: {place[3]}" if place else cause(error)
        raise InputError(f"{file} is not valid JSON, {reason.strip()}") from None
    records = Sheet(db, file, "JSON", [], "working.records", [], f"{noun} {{}}".format)
    records.refuse("json_type(json) <> 'OBJECT'", "null", lambda _: "it must be a JSON object.")
    keys = [
        key
        for (key,) in db.execute(
            """
            select key from (
                select _row, unnest(keys) as key, generate_subscripts(keys, 1) as place
                from (select _row, json_keys(json) as keys from working.records)
            )
            group by key order by min((_row, place))
            """
        ).fetchall()
    ]
    if not keys:
        raise InputError(f"{file} has no rows.")
    return keys


def _as_sheet(job: Job, keys: list[str], kind: str, noun: str) -> Sheet:
    db, file, place = job.db, job.source, f"{noun} {{}}".format
    # One list, so that each record is parsed once however many of its fields are used.
    db.execute(
        f"create or replace table working.fields as "
        f"select _row, json ->> [{', '.join(map(pointer, keys))}] as fields from working.records"
    )
    cells = [stripped(f"fields[{index + 1}]") for index in range(len(keys))]
    return Sheet(db, file, kind, keys, "working.fields", cells, place, decimal="point")


def pointer(key: str) -> str:
    """SQL for the path to one field of a JSON object."""
    return literal("/" + key.replace("~", "~0").replace("/", "~1"))
