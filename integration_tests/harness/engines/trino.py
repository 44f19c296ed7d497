"""A Trino cluster of its own, on loopback, with Iceberg tables in a folder that goes with it."""

import json
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar

import requests
import trino

from harness import REPO
from harness.engines import STANDARD_TYPES, Engine, EngineUnavailable, free_port

HOST, CATALOG, USER = "127.0.0.1", "lake", "tester"
INSTALLED = REPO / ".tools/trino-434"
SERVER = INSTALLED / "opt/trino-server"
STRATEGY = "macros/replace_days.sql"
PATIENCE = 600  # seconds
LONGEST_INSERT = 500_000  # characters; Trino takes a million
FLOATS = (STANDARD_TYPES["float"], STANDARD_TYPES["double"])
NOT_FINITE: dict[str | None, str] = {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN"}
# On tables of a test's size, optimising code takes longer than running it.
JAVA_OPTIONS = [
    "-Xms1g",
    "-Xmx3g",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:ReservedCodeCacheSize=512m",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-Djava.net.preferIPv4Stack=true",
    "-Duser.timezone=UTC",
]
# No limit is raised: what runs here runs on a server as it comes.
SETTINGS = {
    "node.environment": "test",
    "node.bind-ip": HOST,
    "node.internal-address": HOST,
    "http-server.log.enabled": "false",
    "task.concurrency": "1",
}


def write_properties(path: Path, properties: Mapping[str, object]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{name}={value}\n" for name, value in properties.items()))


class Trino(Engine):
    """With no `workers`, the coordinator does the work."""

    name = "trino"
    integer_array = "cast(json_parse({0}) as array(bigint))"
    types = STANDARD_TYPES | {
        "text": "varchar",
        "smallint": "integer",  # Iceberg has nothing smaller.
        "timestamp": "timestamp(6)",
        "timestamptz": "timestamp(6) with time zone",
    }
    project_files: ClassVar = {STRATEGY: (REPO / "integration_tests" / STRATEGY).read_text()}

    def __init__(self, workers: int = 0) -> None:
        if not SERVER.exists():
            raise EngineUnavailable(
                "Trino is not installed. Put micromamba on PATH, and run `make trino`."
            )
        self.port = free_port(HOST)
        self.nodes: list[subprocess.Popen[bytes]] = []
        with ExitStack() as self._cleanup:
            folder = TemporaryDirectory(prefix="ranking_metrics_trino_")
            self.path = Path(self._cleanup.enter_context(folder))
            # The other connectors would take most of the time to start.
            (self.path / "plugin").mkdir()
            (self.path / "plugin/iceberg").symlink_to(SERVER / "plugin/iceberg")
            self._start(self.port, {"node-scheduler.include-coordinator": not workers})
            for _ in range(workers):
                self._start(free_port(HOST), {"coordinator": False})
            self.wait_for_nodes()
            self._cleanup = self._cleanup.pop_all()

    def _start(self, port: int, role: Mapping[str, object]) -> None:
        home = self.path / f"node_{len(self.nodes)}"
        own = {
            "node.id": home.name,
            "http-server.http.port": port,
            "discovery.uri": f"http://{HOST}:{self.port}",
            "plugin.dir": self.path / "plugin",
        }
        write_properties(home / "etc/config.properties", {**SETTINGS, **own, **role})
        catalog = {
            "connector.name": "iceberg",
            "iceberg.catalog.type": "testing_file_metastore",
            "hive.metastore.catalog.dir": (self.path / CATALOG).as_uri(),
        }
        write_properties(home / f"etc/catalog/{CATALOG}.properties", catalog)
        java = [str(INSTALLED / "bin/java"), *JAVA_OPTIONS, f"-Djava.io.tmpdir={home}"]
        server = ["-Dconfig=etc/config.properties", "io.trino.server.TrinoServer"]
        with (home / "server.log").open("w") as log:
            node = subprocess.Popen(
                [*java, "-cp", f"{SERVER}/lib/*", *server], cwd=home, stdout=log, stderr=log
            )
        self.nodes.append(node)
        self._cleanup.callback(node.wait)
        self._cleanup.callback(node.kill)

    def wait_for_nodes(self) -> None:
        """Until the coordinator knows of the nodes that are alive, and of no others."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and all(node.poll() is None for node in self.nodes):
            with suppress(trino.exceptions.Error, trino.exceptions.HttpError):
                active = self.query("select 1 from system.runtime.nodes where state = 'active'")
                if len(active) == len(self.nodes):
                    return
            time.sleep(0.5)
        logs = "".join(log.read_text()[-3000:] for log in self.path.glob("*/server.log"))
        raise RuntimeError(f"Trino did not start:\n{logs}")

    def kill_worker(self) -> None:
        worker = self.nodes.pop()
        worker.kill()
        worker.wait()

    def ask(self, method: str, path: str) -> requests.Response:
        """The coordinator's own interface, which answers without the workers."""
        address = f"http://{HOST}:{self.port}/v1/{path}"
        return requests.request(method, address, headers={"X-Trino-User": USER}, timeout=PATIENCE)

    def profile(self, schema: str) -> dict[str, Any]:
        login = {"host": HOST, "port": self.port, "user": USER, "database": CATALOG}
        login["cert"] = True  # Without it dbt-trino warns, even over plain HTTP.
        return {"type": "trino", **login, "schema": schema, "timezone": "UTC", "threads": 1}

    def execute(self, sql: str) -> None:
        self._fetch(sql)

    def close(self) -> None:
        self._cleanup.close()

    def _fetch(self, sql: str) -> tuple[list[str], Sequence[Sequence[Any]]]:
        with trino.dbapi.connect(
            host=HOST, port=self.port, user=USER, catalog=CATALOG, timezone="UTC"
        ) as connection:
            cursor = connection.cursor()
            rows = cursor.execute(sql).fetchall()
            return [column.name for column in cursor.description or []], rows

    def _create(self, table: str, types: Mapping[str, str], texts: list[list[str | None]]) -> None:
        """Rows travel as JSON, because planning a long `values` takes minutes."""
        casts = ", ".join(
            f'cast(cells[{place}] as {kind}) as "{name}"'
            for place, (name, kind) in enumerate(types.items(), 1)
        )
        columns = [
            [NOT_FINITE.get(text, text) for text in column] if kind in FLOATS else column
            for kind, column in zip(types.values(), texts, strict=True)
        ]
        rows = list(zip(*columns, strict=True))
        n_parts = len(json.dumps(rows)) // LONGEST_INSERT + 1
        for part in range(n_parts):
            text = json.dumps(rows[part::n_parts]).replace("'", "''")
            write = f"insert into {table}" if part else f"create or replace table {table} as"
            self.execute(
                f"{write} select {casts} from unnest(cast(json_parse('{text}')"
                " as array(array(varchar)))) as given (cells)"
            )


ENGINE = Trino
