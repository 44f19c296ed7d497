"""Each test runs in an empty folder, and gives options as keywords: columns= for --columns."""

from dataclasses import dataclass
from pathlib import Path

import click
import duckdb
import pytest
from click.testing import CliRunner

from ranking_metrics.errors import InputError
from ranking_metrics.evaluation.arguments import to_keywords
from ranking_metrics.evaluation.reading import load
from ranking_metrics.evaluation.scoring.plan import Plan, make_plan
from ranking_metrics.evaluation.settings import to_settings
from ranking_metrics.main import evaluate_command, main


@dataclass
class Loaded:
    db: duckdb.DuckDBPyConnection
    plan: Plan
    notes: str
    told: str  # what the user is told of the files and their columns

    def results(self, columns):
        return self.db.sql(f"select {columns} from results order by _file, _row").fetchall()

    def judgments(self):
        return self.db.sql(
            "select query_key, doc_id, grade from judgments order by _row"
        ).fetchall()


def arguments(results, options):
    given = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    return [*map(str, results), *given]


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture
def read(tmp_path_factory):
    """Everything that happens before the scoring."""

    def read(*results, **options):
        db = duckdb.connect(config={"threads": 1})
        context = evaluate_command.make_context("evaluate", arguments(results, options))
        settings = to_settings(to_keywords(context.params))
        loaded = load(db, settings, tmp_path_factory.mktemp("scratch"))
        told = "\n".join(loaded.description)
        return Loaded(db, make_plan(settings, loaded), "\n".join(loaded.notes), told)

    return read


@pytest.fixture
def refusal(read):
    def refusal(*results, **options):
        with pytest.raises((InputError, click.UsageError)) as error:
            read(*results, **options)
        return str(error.value)

    return refusal


@pytest.fixture
def evaluate():
    """The whole command, in this process. Returns click's Result."""

    def evaluate(*results, **options):
        given = ["evaluate", *arguments(results, options)]
        return CliRunner().invoke(main, given, catch_exceptions=False)

    return evaluate
