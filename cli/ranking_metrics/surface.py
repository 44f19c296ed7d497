"""`ranking-metrics surface`: writes the models and data tests of a further surface.

They are made from the package's own, so a surface has whatever the first one has.
"""

import re
from pathlib import Path
from typing import Any

import click
import yaml

from ranking_metrics.errors import InputError, cause, shown
from ranking_metrics.rendering.macros import DBT_PACKAGE

PREFIX = "ranking_metrics__"
# Postgres cuts names at 63 characters, and a table's name and dbt's suffixes take the rest.
NAME = re.compile(r"(?!.*__)[A-Za-z][A-Za-z0-9_]{0,29}")


def add_surface(name: str, project_dir: Path) -> None:
    if not NAME.fullmatch(name):
        raise InputError(
            f"The surface is called {shown(name)}, but a name has up to 30 letters, digits and "
            "single underscores, and starts with a letter."
        )
    settings = _project_settings(project_dir)
    folders = {
        kind: [project_dir / path for path in settings.get(f"{kind}-paths") or [f"{kind}s"]]
        for kind in ("model", "test")
    }
    files = _missing_files(name, folders["model"], folders["test"])
    if taken := [str(path) for path in files if path.exists()]:
        raise InputError(f"Nothing was written, because these hold other SQL: {', '.join(taken)}.")
    for path, sql in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(sql)
        click.echo(f"Wrote {path}")
    click.echo(
        f"The surface has all its files. It reads the table that the var {PREFIX}{name}__results "
        "names, and `dbt build` builds it."
    )


def _project_settings(project_dir: Path) -> dict[str, Any]:
    file = project_dir / "dbt_project.yml"
    if not file.is_file():
        raise InputError(f"{file} does not exist. Name your dbt project with --project-dir.")
    try:
        return dict(yaml.safe_load(file.read_bytes()))
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise InputError(f"{file} cannot be read: {cause(error)}") from error


def _missing_files(name: str, models: list[Path], tests: list[Path]) -> dict[Path, str]:
    """The tests are singular ones, since dbt lets only one YAML file describe a model."""
    own = _texts(models + tests, "*.sql")
    surface = rf"[^;]*['\"]{name}['\"]\s*,?\s*\)"
    tables = [file.stem.removeprefix(PREFIX) for file in sorted(DBT_PACKAGE.glob("models/*.sql"))]
    found = {
        table: path.stem
        for table in tables
        for path, sql in own.items()
        if re.search(rf"ranking_metrics\.{table}_model\({surface}", sql)
    }
    refs = {table: f"ref('{found.get(table, f'{name}_{table}')}')" for table in tables}

    files = {}
    for table in tables:
        if table not in found:
            scores = "" if table == "query_daily" else f"{refs['query_daily']}, "
            call = f"{table}_model({scores}surface='{name}')"
            files[models[0] / name / f"{name}_{table}.sql"] = call
    for table, test in _data_tests():
        call = f"test_{test}({refs[table]}, surface='{name}')"
        if not any(call in sql for sql in own.values()):
            files[tests[0] / name / f"{name}_{test}.sql"] = call
    return {path: f"{{{{ ranking_metrics.{call} }}}}\n" for path, call in files.items()}


def _data_tests() -> list[tuple[str, str]]:
    """Each generic test that the package's YAML puts on a table, after that table."""
    return [
        (model["name"].removeprefix(PREFIX), test.removeprefix("ranking_metrics."))
        for text in _texts([DBT_PACKAGE / "models"], "*.yml").values()
        for model in yaml.safe_load(text)["models"]
        for entry in model.get("data_tests", [])
        for test in entry
    ]


def _texts(folders: list[Path], pattern: str) -> dict[Path, str]:
    return {
        path: path.read_text(encoding="utf-8", errors="replace")
        for folder in folders
        for path in sorted(folder.rglob(pattern))
    }
