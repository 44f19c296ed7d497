"""A Postgres server of its own, on loopback, that is deleted when it stops."""

import io
import os
import pwd
import secrets
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psycopg2
import pyarrow.csv

from harness.engines import Engine, EngineUnavailable, free_port

HOST = "127.0.0.1"
SETTINGS = {
    "listen_addresses": HOST,
    "unix_socket_directories": "",
    "timezone": "UTC",
    "fsync": "off",
    "synchronous_commit": "off",
    "full_page_writes": "off",
    "jit": "off",  # Compiling takes longer than running, on tables of a test's size.
}


def find_binaries() -> Path:
    """The folder of the server's programs: from PATH, or the newest that Debian installed."""
    debian = sorted(Path("/usr/lib/postgresql").glob("[1-9][0-9]/bin/initdb"), reverse=True)
    initdb = shutil.which("initdb") or next(iter(debian), None)
    if initdb is None:
        raise EngineUnavailable(
            "Postgres is not installed. Install version 15 or later (`apt-get install postgresql`, "
            "or `brew install postgresql@17`) and have its `initdb` on PATH."
        )
    return Path(initdb).resolve().parent


class Postgres(Engine):
    name = "postgres"
    integer_array = "cast(translate({0}, '[]', '{{}}') as bigint[])"

    def __init__(self) -> None:
        self._binaries = find_binaries()
        self.login: dict[str, Any] = {
            "host": HOST,
            "port": free_port(HOST),
            "user": "postgres",
            "password": secrets.token_hex(16),
            "dbname": "postgres",
        }
        with ExitStack() as cleanup:
            folder = cleanup.enter_context(TemporaryDirectory(prefix="ranking_metrics_postgres_"))
            self._folder = Path(folder)
            self._initialise()
            self._run("pg_ctl", "start", "--wait", "--log=server.log")
            cleanup.callback(self._run, "pg_ctl", "stop", "--mode=immediate")
            self.connection = psycopg2.connect(**self.login)
            self.connection.autocommit = True
            cleanup.callback(self.connection.close)
            self._cleanup = cleanup.pop_all()

    def _initialise(self) -> None:
        (self._folder / "password").write_text(self.login["password"])
        self._owner: dict[str, Any] = {}
        if os.geteuid() == 0:  # Postgres refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            self._owner = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (self._folder, self._folder / "password"):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        # A linguistic collation, as in production: under C, text is in byte order by accident.
        locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en-US"]
        login = ["--username=postgres", "--pwfile=password", "--auth=scram-sha-256"]
        self._run("initdb", "--no-sync", *locale, *login)
        settings = SETTINGS | {"port": self.login["port"]}
        with (self._folder / "data/postgresql.conf").open("a") as file:
            file.writelines(f"{name} = '{value}'\n" for name, value in settings.items())

    def _run(self, program: str, *arguments: str) -> None:
        done = subprocess.run(
            [self._binaries / program, "--pgdata=data", *arguments],
            cwd=self._folder,
            env=os.environ | {"LC_ALL": "C"},
            capture_output=True,
            text=True,
            **self._owner,
        )
        if done.returncode:
            logs = "".join(log.read_text() for log in self._folder.glob("*.log"))
            raise RuntimeError(f"{program} failed:\n{done.stdout}{done.stderr}{logs}")

    def profile(self, schema: str) -> dict[str, Any]:
        return {"type": "postgres", **self.login, "schema": schema, "threads": 1}

    def execute(self, sql: str) -> None:
        with self.connection.cursor() as cursor:
            cursor.execute(sql)

    def close(self) -> None:
        self._cleanup.close()

    def _fetch(self, sql: str) -> tuple[list[str], Sequence[Sequence[Any]]]:
        with self.connection.cursor() as cursor:
            cursor.execute(sql)
            return [column.name for column in cursor.description or []], cursor.fetchall()

    def _create(self, table: str, types: Mapping[str, str], texts: list[list[str | None]]) -> None:
        columns = ", ".join(f'"{name}" {kind}' for name, kind in types.items())
        arrays = [pyarrow.array(column, pyarrow.string()) for column in texts]
        csv = io.BytesIO()
        pyarrow.csv.write_csv(pyarrow.table(arrays, names=list(types)), csv)
        csv.seek(0)
        with self.connection.cursor() as cursor:
            cursor.execute(f"drop table if exists {table} cascade")
            cursor.execute(f"create table {table} ({columns})")
            cursor.copy_expert(f"copy {table} from stdin (format csv, header)", csv)
            cursor.execute(f"analyze {table}")


ENGINE = Postgres
