"""The command as a user gets it: installed into an empty environment outside the checkout.

Installing takes the committed HEAD, so commit before you expect this test to see a change.
"""

import json
import os
import re
import shlex
import subprocess
import sys

import pytest

from harness import REPO
from harness.reports import report_contents

UV = max(REPO.glob(".tools/uv-*/bin/uv"), default=None)
# Nothing may be found through the checkout. Without cached bytecode, dbt starts slowly each time.
HIDDEN = ("PYTHONPATH", "VIRTUAL_ENV", "PYTHONDONTWRITEBYTECODE")


def test_the_readmes_install_needs_no_lock_and_no_dbt(tmp_path):
    if UV is None or not (REPO / ".git").exists():
        missing = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        missing("this needs a git checkout, and the uv that `make test-tools` installs")
    environment = {name: value for name, value in os.environ.items() if name not in HIDDEN}

    def run(*command, cwd=tmp_path, status=0):
        done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stderr if status else done.stdout

    def installed_files():
        (package,) = tmp_path.glob("env/lib/*/site-packages/ranking_metrics")
        files = (file for file in package.rglob("*.*") if file.suffix != ".pyc")
        return {file: file.read_bytes() for file in files}

    def rankers(page):
        return {row["ranker"] for row in report_contents(tmp_path / page)["tables"]["summary"]}

    head = run("git", "rev-parse", "HEAD", cwd=REPO).strip()
    (line,) = re.findall(r"^pip install .*", (REPO / "README.md").read_text(), re.MULTILINE)
    line = line.replace("<this repository's URL>", f"{REPO.as_uri()}@{head}")
    run(sys.executable, "-m", "venv", "env")
    run(*shlex.split(f"env/bin/{line}", comments=True))
    from_git = installed_files()
    assert not list(tmp_path.glob("env/lib/*/site-packages/dbt*"))

    run("git", "archive", "--prefix=source/", f"--output={tmp_path}/source.tar", head, cwd=REPO)
    run("tar", "-xf", "source.tar")
    run(UV, "build", "--out-dir=dist", "source")  # by way of a source distribution
    (wheel,) = tmp_path.glob("dist/*.whl")
    run("env/bin/pip", "install", "--force-reinstall", "--no-deps", wheel)
    # Both give the same files, so what follows holds for both.
    assert installed_files() == from_git

    command = tmp_path / "env/bin/ranking-metrics"
    (tmp_path / "run.csv").write_text("qid,docid,docno,rank,score\n1,10,11,0,3.5\n1,11,12,1,2.5\n")
    (tmp_path / "qrels").write_text("1 0 11 1\n")
    files = ["run.csv", "--judgments=qrels", "--metrics=mrr"]
    answer = run(command, "evaluate", *files, "--format=json", "--output=scored")
    assert [row["value"] for row in json.loads(answer)["summary"]] == [1]
    assert rankers("scored/report.html") == {"run"}

    assert "The log is generated" in run(command, "demo")
    assert rankers("ranking_metrics_demo/report.html") == {"bm25", "hybrid", "neural"}

    report = [command, "report", "--project-dir=ranking_metrics_demo", "--surface=app"]
    assert "pip install dbt-core" in run(*report, status=2)
    # Beside dbt-core 1.11. The suite's other reports are written beside 1.12.
    run(UV, "pip", "install", "--python=env", "dbt-core~=1.11.0", "dbt-duckdb")
    quiet = "--no-send-anonymous-usage-stats"
    run(tmp_path / "env/bin/dbt", quiet, "deps", cwd=tmp_path / "ranking_metrics_demo")
    run(*report, "--no-queries")
    assert rankers("report.html") == {"classic", "personal"}
    assert report_contents(tmp_path / "report.html")["about"]["with_queries"] is False
