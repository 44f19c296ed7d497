"""docs/guides/spark.md as it is written: each command is a process, with a metastore on disk."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from harness import REPO
from harness.docs import example
from harness.engines.spark import HOST, SETTINGS, TABLE_FORMATS

PAGE = "guides/spark.md"


@pytest.mark.on_request
def test_from_nothing_to_a_daily_build_on_delta(tmp_path):
    profiles = yaml.safe_load(example(PAGE, "# profiles.yml"))
    settings = profiles["search"]["outputs"]["local"]["server_side_parameters"]
    # The jars that it names are installed already. Spark stays on loopback.
    _, artifact, version = settings.pop("spark.jars.packages").split(":")
    assert f"{artifact}-{version}.jar" in TABLE_FORMATS["spark.jars"]
    settings["spark.jars"] = TABLE_FORMATS["spark.jars"]
    settings |= {name: SETTINGS[name] for name in SETTINGS if not name.startswith("spark.sql")}
    (tmp_path / "models").mkdir()
    for name, text in {
        "profiles.yml": yaml.safe_dump(profiles),
        "packages.yml": yaml.safe_dump({"packages": [{"local": str(REPO)}]}),
        "dbt_project.yml": example(PAGE, "# dbt_project.yml"),
        "models/search_results.sql": example(PAGE, "-- models/search_results.sql"),
    }.items():
        (tmp_path / name).write_text(text)

    def type_in(line):
        program, *arguments = shlex.split(line)
        ran = subprocess.run(
            [Path(sys.executable).with_name(program), *arguments],
            cwd=tmp_path,
            env=os.environ | {"SPARK_LOCAL_IP": HOST},
            capture_output=True,
            text=True,
        )
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout

    *_, daily_build = map(type_in, example(PAGE, "dbt deps").splitlines())
    assert example(PAGE, "lookback and later") in daily_build
    select = "select round(value, 3) from search.ranking_metrics__summary where metric = 'rr@10'"
    assert "0.457" in type_in(f'dbt show --inline "{select}"')
    assert list(tmp_path.glob("spark-warehouse/search.db/*query_daily/_delta_log"))
