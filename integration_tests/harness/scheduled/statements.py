"""A way into the middle of a run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from unittest import mock

from dbt.adapters.sql.connections import SQLConnectionManager


@contextmanager
def before_each_statement(act: Callable[[str], None]) -> Iterator[None]:
    send = SQLConnectionManager.add_query

    def intercept(self: Any, sql: str, *arguments: Any, **options: Any) -> Any:
        act(sql)
        return send(self, sql, *arguments, **options)

    with mock.patch.object(SQLConnectionManager, "add_query", intercept):
        yield
