"""A user's dbt project with the package installed, driven in this process."""

import copy
import json
import re
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import yaml
from dbt.adapters.factory import FACTORY
from dbt.cli.main import dbtRunner
from dbt.clients.jinja import get_rendered
from dbt.context.providers import generate_runtime_macro_context
from dbt.contracts.graph.manifest import Manifest
from dbt.flags import get_flags, set_flags
from dbt_common.events.base_types import EventMsg
from dbt_common.exceptions import CompilationError

from harness import REPO
from harness.engines import Engine, Row
from harness.jinja import SOURCE
from harness.shortcuts import take_shortcuts

NAME = "user_project"
QUIET = ["--log-level=none", "--log-level-file=none", "--no-use-colors"]

take_shortcuts()


def prefixed(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The package's settings under their names as vars."""
    return {f"ranking_metrics__{name}": value for name, value in settings.items()}


@dataclass
class Outcome:
    """What one dbt command did. Nodes go by their names."""

    success: bool = False
    statuses: dict[str, str] = field(default_factory=dict)
    failures: dict[str, int] = field(default_factory=dict)  # the rows that each test returned
    messages: list[str] = field(default_factory=list)  # each node's message, and any fatal error
    warnings: list[str] = field(default_factory=list)
    logs: list[str] = field(default_factory=list)  # what the user sees
    statements: list[str] = field(default_factory=list)  # the SQL that was sent
    result: Any = None  # dbtRunner's own

    @property
    def text(self) -> str:
        return "\n".join(self.logs + self.messages)

    def check(self) -> Self:
        """This outcome, if the command succeeded."""
        if not self.success:
            raise AssertionError(f"dbt failed:\n{self.text}")
        return self

    def hear(self, event: EventMsg) -> None:
        info: Any = event.info
        if info.name == "SQLQuery":
            self.statements.append(event.data.sql)
        elif sent := re.fullmatch(r"dbt_clickhouse adapter: On \S+: (.*)\.\.\.", info.msg, re.S):
            self.statements.append(sent[1])
        elif info.level != "debug":
            self.logs.append(info.msg)
            if info.level == "warn":
                self.warnings.append(info.msg)


@dataclass
class _Parse:
    """A parsed project, with the globals that dbt set up for it."""

    manifest: Manifest
    adapter: Any
    flags: Any


class Project:
    """A project in `path` that builds in a schema of its own, where its source tables live too.

    `vars` go into dbt_project.yml under their full names, and `config` holds that file's other
    keys. `models` maps names to SQL. `sources` names tables of the source `raw`; `load` adds more.
    """

    def __init__(
        self,
        engine: Engine,
        path: Path,
        *,
        vars: Mapping[str, Any] | None = None,
        models: Mapping[str, str] | None = None,
        sources: Iterable[str] = ("results", "judgments", "scores", "searches", "events"),
        config: Mapping[str, Any] | None = None,
    ) -> None:
        self.engine = engine
        self.path = path
        self.schema = f"test_{secrets.token_hex(4)}"
        self._config = dict(config or {})
        self._sources: set[str] = set()
        self._parses: dict[str, _Parse] = {}

        engine.create_schema(self.schema)
        profile = {"target": "test", "outputs": {"test": engine.profile(self.schema)}}
        self.write("profiles.yml", {NAME: profile})
        self.write("packages.yml", {"packages": [{"local": str(REPO)}]})
        # What `dbt deps` does with a local package.
        (path / "dbt_packages").mkdir()
        (path / "dbt_packages/ranking_metrics").symlink_to(REPO)
        self.set_vars(vars or {})
        self._declare(sources)
        for name, content in engine.project_files.items():
            self.write(name, content)
        for name, sql in (models or {}).items():
            self.write(f"models/{name}.sql", sql)

    def write(self, name: str, content: str | Mapping[str, Any]) -> None:
        """Write a file of the project. A mapping is written as YAML."""
        if not isinstance(content, str):
            content = yaml.safe_dump(json.loads(json.dumps(content, default=str)), sort_keys=False)
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        if not file.exists() or file.read_text() != content:
            file.write_text(content)
            self._parses.clear()

    def set_vars(self, vars: Mapping[str, Any]) -> None:
        """Replace the vars in dbt_project.yml."""
        self.vars = dict(vars)
        base = {"name": NAME, "profile": NAME, "config-version": 2, "vars": self.vars}
        self.write("dbt_project.yml", base | self._config)

    def _declare(self, tables: Iterable[str]) -> None:
        self._sources.update(tables)
        listed = [{"name": table} for table in sorted(self._sources)]
        source = {"name": SOURCE, "schema": self.schema, "tables": listed}
        self.write("models/sources.yml", {"sources": [source]})

    def table(self, name: str) -> str:
        """The name in SQL of a model or a source table."""
        return f"{self.schema}.{name}"

    def load(
        self,
        name: str,
        columns: Mapping[str, str],
        rows: Iterable[Sequence[Any] | Mapping[str, Any]],
    ) -> None:
        """Replace the table that `source('raw', name)` refers to. See Engine.load."""
        if name not in self._sources:
            self._declare([name])
        self.engine.load(self.table(name), columns, rows)

    def rows(self, name: str) -> list[Row]:
        return self.engine.query(f"select * from {self.table(name)}")

    def dbt(
        self,
        *arguments: str,
        vars: Mapping[str, Any] | None = None,
        reparse: bool = True,
        fresh: bool = False,
    ) -> Outcome:
        """Run a command, with `vars` as --vars. The project is parsed once for each set of vars.

        `reparse=False` saves that for vars that change no node's config or parents.
        `fresh` parses anew, as another target needs.
        """
        as_json = json.dumps(vars or {}, default=str)
        if fresh or arguments[0] in ("deps", "parse") or "--warn-error" in arguments:
            return self._invoke(arguments, as_json)  # Parsing has warnings of its own.
        parsed = as_json if reparse else "{}"
        if parsed not in self._parses and not (outcome := self._parse(parsed)).success:
            return outcome
        # A run writes its compiled SQL into the nodes, so each one gets fresh copies.
        manifest = copy.copy(self._parses[parsed].manifest)
        manifest.nodes = copy.deepcopy(manifest.nodes)
        return self._invoke(arguments, as_json, manifest)

    @property
    def manifest(self) -> Manifest:
        """The project as dbt parses it."""
        if "{}" not in self._parses:
            self._parse("{}").check()
        return self._parses["{}"].manifest

    def _parse(self, vars: str) -> Outcome:
        outcome = self._invoke(["parse"], vars)
        if outcome.success:
            (adapter,) = FACTORY.adapters.values()
            self._parses[vars] = _Parse(outcome.result, adapter, get_flags())
        return outcome

    def _invoke(
        self, arguments: Sequence[str], vars: str, manifest: Manifest | None = None
    ) -> Outcome:
        outcome = Outcome()
        folders = [f"--project-dir={self.path}", f"--profiles-dir={self.path}"]
        quiet = QUIET if "--write-json" in arguments else [*QUIET, "--no-write-json"]
        ran = dbtRunner(manifest, [outcome.hear]).invoke(
            [*quiet, "--no-partial-parse", *arguments, *folders, f"--vars={vars}"]
        )
        outcome.success, outcome.result = ran.success, ran.result
        if ran.exception:
            outcome.messages.append(str(ran.exception))
        for each in getattr(ran.result, "results", []):
            name = each.node.name if hasattr(each, "node") else each.unique_id  # An operation.
            outcome.statuses[name] = str(each.status)
            if each.failures is not None:
                outcome.failures[name] = each.failures
            if each.message:
                outcome.messages.append(each.message)
        return outcome

    def render(self, jinja: str, vars: Mapping[str, Any] | None = None) -> str:
        """The SQL that `jinja` compiles to, without starting dbt again.

        As in `dbt run-operation`, `execute` is true, `ref` and `source` give real relations and the
        adapter is connected, but there is no `this`. `vars` override the project's.
        """
        manifest, parse = self.manifest, self._parses["{}"]
        set_flags(parse.flags)
        FACTORY.adapters = {parse.adapter.type(): parse.adapter}
        parse.adapter.config.cli_vars = dict(vars or {})
        parse.adapter.cache.clear()
        manifest.build_flat_graph()  # The macros keep things in `graph` for one command.
        # The context needs a macro to stand in as the caller: one of the user's project.
        caller = copy.copy(next(iter(manifest.macros.values())))
        caller.package_name = NAME
        context = generate_runtime_macro_context(caller, parse.adapter.config, manifest, NAME)
        with parse.adapter.connection_named("render"):
            return str(get_rendered(jinja, context))

    def select(self, jinja: str, vars: Mapping[str, Any] | None = None) -> list[Row]:
        """The rows of the select that `jinja` compiles to."""
        return self.engine.query(self.render(jinja, vars))

    def compile_error(self, jinja: str, vars: Mapping[str, Any] | None = None) -> str:
        """The message with which `jinja` stops compilation."""
        try:
            self.render(jinja, vars)
        except CompilationError as error:
            return str(error.msg)
        raise AssertionError(f"Compiled without an error: {jinja}")

    def close(self) -> None:
        self.engine.drop_schema(self.schema)
