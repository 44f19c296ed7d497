"""Finds the tables in a nested object, by their shape and not by the tool that wrote them.

A table is a list of records, or an object with an entry for each query. It may stand under other
keys, as under `requests` in Elasticsearch's _rank_eval, or under a subset and a split in MTEB's.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ranking_metrics.errors import InputError
from ranking_metrics.evaluation.reading.columns import headers
from ranking_metrics.evaluation.reading.inputs import Job
from ranking_metrics.evaluation.reading.sheet import name_key
from ranking_metrics.evaluation.reading.sources import is_collection

MTEB = "MTEB predictions"
LISTS = set(map(name_key, " ".join(headers.RETRIEVED + headers.RELEVANT).split()))
QUERIES = set(map(name_key, " ".join(headers.QUERY[:-1]).split()))


def is_record(job: Job, keys: Iterable[Any]) -> bool:
    """One known name is not enough: it may be a query."""
    return len({*map(name_key, job.names)} & {name_key(str(key)) for key in keys}) >= 2


def tables(job: Job, top: Mapping[Any, Any]) -> dict[str, Iterable[Any]]:
    """The records of each table, by the keys that lead to it, with / between."""
    if job.given.is_texts and not is_record(job, top):
        return {"": (_text_record(*entry) for entry in top.items())}
    if not is_record(job, top):
        return dict(_search(job, top, []))
    if all(map(is_collection, top.values())):
        raise InputError(
            f"{job.source} has an entry for each column, but must have a record for each row. "
            "In pandas, write it with orient='records'."
        )
    return {}


def _search(job: Job, node: Any, path: list[str]) -> Iterator[tuple[str, Iterable[Any]]]:
    if _is_list_of_queries(node):
        yield "/".join(path), node
    elif isinstance(node, Mapping):
        answers = [value for value in node.values() if value is not None]
        if answers and all(map(_is_answer, answers)):
            role = "relevant" if job.given.is_judgments else "retrieved"
            yield "/".join(path), (_record(*entry, role) for entry in node.items())
        else:
            for key, value in node.items():
                yield from _search(job, value, [*path, str(key)])


def _is_answer(value: Any) -> bool:
    """What stands under a query: its documents, or a record that holds them."""
    if isinstance(value, Mapping):
        return not is_collection(next(iter(value.values()), None)) or _holds_documents(value)
    return is_collection(value) and not _is_list_of_queries(value)


def _holds_documents(record: Mapping[Any, Any]) -> bool:
    return any(type(it) is list and name_key(str(key)) in LISTS for key, it in record.items())


def _is_list_of_queries(node: Any) -> bool:
    if not (isinstance(node, list) and node and isinstance(node[0], Mapping)):
        return False
    return _holds_documents(node[0]) or any(name_key(str(key)) in QUERIES for key in node[0])


def _text_record(id: Any, text: Any) -> dict[str, Any]:
    return {**text, "id": id} if isinstance(text, Mapping) else {"id": id, "text": text}


def _record(query: Any, answer: Any, role: str) -> dict[str, Any]:
    if isinstance(answer, Mapping):
        if _holds_documents(answer):
            return {**answer, "query_id": query}
        # JSON's keys cannot be NumPy's numbers.
        answer = dict(zip(map(str, answer), answer.values(), strict=True))
    return {"query_id": query, role: answer}
