"""The command as a user gets it: installed into an empty environment outside the checkout.

Installing takes the committed HEAD, so commit before you expect this test to see a change.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import zipfile

from harness import REPO
from harness.needs import commit, missing
from harness.releases import unpack
from harness.reports import report_contents

UV = max(REPO.glob(".tools/uv-*/bin/uv"), default=None)
OLDEST_DBT = REPO / ".venv-dbt111"
# Nothing may be found through the checkout. Without cached bytecode, dbt starts slowly each time.
HIDDEN = ("PYTHONPATH", "VIRTUAL_ENV", "PYTHONDONTWRITEBYTECODE")


def files(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.*")}


def test_the_readmes_install_needs_no_lock_and_no_dbt(tmp_path):
    if UV is None or not OLDEST_DBT.exists():
        missing("this needs uv and .venv-dbt111, which `make test` installs")
    environment = {name: value for name, value in os.environ.items() if name not in HIDDEN}

    def run(*command, cwd=tmp_path, status=0):
        done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stderr if status else done.stdout

    def rankers(page):
        return {row["ranker"] for row in report_contents(tmp_path / page)["tables"]["summary"]}

    (line,) = re.findall(r"^pip install .*", (REPO / "README.md").read_text(), re.MULTILINE)
    line = line.replace("<this repository's URL>", f"{REPO.as_uri()}@{commit()}")
    run(UV, "venv", f"--python={sys.executable}", "env")
    run(UV, *shlex.split(line, comments=True), "--python=env")
    (installed,) = tmp_path.glob("env/lib/*/site-packages")
    assert not list(installed.glob("dbt*"))

    unpack(commit(), tmp_path / "source")
    run(UV, "build", "--out-dir=dist", "source")  # by way of a source distribution
    with zipfile.ZipFile(*tmp_path.glob("dist/*.whl")) as wheel:
        wheel.extractall(tmp_path / "wheel")
    # Both give the same files, so what follows holds for both.
    assert files(tmp_path / "wheel/ranking_metrics") == files(installed / "ranking_metrics")

    command = tmp_path / "env/bin/ranking-metrics"
    (tmp_path / "run.csv").write_text("qid,docid,docno,rank,score\n1,10,11,0,3.5\n1,11,12,1,2.5\n")
    (tmp_path / "qrels").write_text("1 0 11 1\n")
    given = ["run.csv", "--judgments=qrels", "--metrics=mrr"]
    answer = run(command, "evaluate", *given, "--format=json", "--output=scored")
    assert [row["value"] for row in json.loads(answer)["summary"]] == [1]
    assert rankers("scored/report.html") == {"run"}

    assert "The log is generated" in run(command, "demo")
    assert rankers("ranking_metrics_demo/report.html") == {"bm25", "hybrid", "neural"}

    report = [command, "report", "--project-dir=ranking_metrics_demo", "--surface=app"]
    assert "pip install dbt-core" in run(*report, status=2)
    # Beside dbt-core 1.11. The suite's other reports are written beside 1.12.
    (with_dbt,) = OLDEST_DBT.glob("lib/*/site-packages")
    (installed / "with_dbt.pth").write_text(str(with_dbt))
    quiet = "--no-send-anonymous-usage-stats"
    run(OLDEST_DBT / "bin/dbt", quiet, "deps", cwd=tmp_path / "ranking_metrics_demo")
    run(*report, "--no-queries")
    assert rankers("report.html") == {"classic", "personal"}
    assert report_contents(tmp_path / "report.html")["about"]["with_queries"] is False
