"""The command as a user gets it: installed into an empty environment outside the checkout.

Installing takes the committed HEAD, so commit before you expect this test to see a change.
"""

import json
import os
import subprocess
import sys

import pytest

from harness import REPO
from harness.reports import report_contents

UV = max(REPO.glob(".tools/uv-*/bin/uv"), default=None)
# Nothing may be found through the checkout. Without cached bytecode, dbt starts slowly each time.
HIDDEN = ("PYTHONPATH", "VIRTUAL_ENV", "PYTHONDONTWRITEBYTECODE")


def test_a_git_url_and_a_wheel_give_the_three_commands(tmp_path):
    if UV is None or not (REPO / ".git").exists():
        missing = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        missing("this needs a git checkout, and the uv that `make test-tools` installs")
    environment = {name: value for name, value in os.environ.items() if name not in HIDDEN}

    def run(*command, cwd=tmp_path):
        done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def install(source):
        run(UV, "pip", "install", "--python=env", "--constraint=locked.txt", source)
        (package,) = tmp_path.glob("env/lib/*/site-packages/ranking_metrics")
        return {file: file.read_bytes() for file in package.rglob("*") if file.is_file()}

    def rankers(page):
        return {row["ranker"] for row in report_contents(tmp_path / page)["tables"]["summary"]}

    # dbt-core 1.11, because a dependency of 1.12 downloads from GitHub while it is built.
    versions = ["--frozen", "--no-default-groups", "--group=dbt111", "--no-emit-project"]
    (tmp_path / "locked.txt").write_text(run(UV, "export", *versions, "--no-hashes", cwd=REPO))
    run(UV, "venv", f"--python={sys.executable}", "env")
    head = run("git", "rev-parse", "HEAD", cwd=REPO).strip()
    from_git = install(f"git+{REPO.as_uri()}@{head}")
    run(UV, "pip", "uninstall", "--python=env", "ranking-metrics")

    run("git", "archive", "--prefix=source/", f"--output={tmp_path}/source.tar", head, cwd=REPO)
    run("tar", "-xf", "source.tar")
    run(UV, "build", "--out-dir=dist", "source")  # by way of a source distribution
    (wheel,) = tmp_path.glob("dist/*.whl")
    # Both give the same files, so what follows holds for both.
    assert install(wheel) == from_git

    command = tmp_path / "env/bin/ranking-metrics"
    (tmp_path / "run.csv").write_text("qid,docid,docno,rank,score\n1,10,11,0,3.5\n1,11,12,1,2.5\n")
    (tmp_path / "qrels").write_text("1 0 11 1\n")
    files = ["run.csv", "--judgments=qrels", "--metrics=mrr"]
    answer = run(command, "evaluate", *files, "--format=json", "--output=scored")
    assert [row["value"] for row in json.loads(answer)["summary"]] == [1]
    assert rankers("scored/report.html") == {"run"}

    assert "The log is generated" in run(command, "demo")
    assert rankers("ranking_metrics_demo/report.html") == {"bm25", "hybrid", "neural"}

    run(command, "report", "--project-dir=ranking_metrics_demo", "--surface=app", "--no-queries")
    assert rankers("report.html") == {"classic", "personal"}
    assert report_contents(tmp_path / "report.html")["about"]["with_queries"] is False
