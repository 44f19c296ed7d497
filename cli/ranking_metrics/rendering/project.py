"""A dbt project with the package installed, whose models are built when they are asked for."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from ranking_metrics.errors import InputError, cause
from ranking_metrics.rendering.context import OWN_MESSAGE, Config, Relation, base_context
from ranking_metrics.rendering.macros import DBT_PACKAGE, Macros, render


class Project:
    """`folder` may hold models and macros of the project's own. Vars are taken as they stand."""

    def __init__(
        self,
        db: duckdb.DuckDBPyConnection,
        name: str,
        vars: Mapping[str, Any],
        folder: Path | None = None,
    ) -> None:
        self.db = db
        self._names = base_context(db, vars)
        self.macros = Macros(DBT_PACKAGE / "macros", self._names)
        self._names |= {"ranking_metrics": self.macros, "ref": self.ref, "project_name": name}
        if folder:
            own = Macros(folder / "macros", self._names)
            self._names |= {each: getattr(own, each) for each in dir(own)}
        roots = filter(None, [DBT_PACKAGE, folder])
        self.models = {file.stem: file for root in roots for file in root.glob("models/**/*.sql")}
        self._built: dict[str, Relation | None] = {}

    def create(self, name: str, select: str, kind: str = "table") -> Relation:
        relation = Relation(name)
        with _as_input_error():
            self.db.execute(f"create or replace {kind} {relation} as {select}")
        return relation

    def ref(self, *path: str) -> Relation | None:
        """A model's table, or None if it is disabled. Any other name is a table that exists."""
        name = path[-1]
        if name not in self._built:
            self._built[name] = self._build(name) if name in self.models else Relation(name)
        return self._built[name]

    def _build(self, name: str) -> Relation | None:
        config, model = Config(), {"name": name, "resource_type": "model"}
        # A model's parents are built in the middle of its own rendering.
        outer = dict(self._names)
        self._names |= {"config": config, "model": model, "this": Relation(name)}
        try:
            with _as_input_error():
                select = render(self.models[name], self._names)
        finally:
            self._names |= outer
        if not config.get("enabled", True):
            return None
        return self.create(
            name, select, "view" if config.get("materialized") == "view" else "table"
        )


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        _, is_own, message = cause(error).partition(OWN_MESSAGE)
        raise InputError(message if is_own else f"DuckDB failed: {cause(error)}") from error
