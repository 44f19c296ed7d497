"""What only a cluster shows: a coordinator with two workers, of which one dies."""

import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from harness.project import Project
from harness.scheduled.other_process import PATIENCE, OtherProcess
from harness.scheduled.site import QUERY_DAILY, Site, day, days

pytestmark = pytest.mark.on_request

RUN = ["run", "--select", QUERY_DAILY]


@pytest.fixture(scope="module")
def cluster():
    with pytest.importorskip("harness.engines.trino").Trino(workers=2) as engine:
        yield engine


def test_a_daily_run_opens_only_the_due_partitions_of_the_log(cluster, tmp_path):
    """The files of the other days are deleted, so that to open one would fail the run."""
    site = Site(partial(Project, cluster, tmp_path), lookback_days=1)
    log = site.project.table("results")
    for number in range(1, 11):
        site.search(number)
    site.run(models=[QUERY_DAILY])
    site.search(11)
    site.load()
    layout = "with (partitioning = array['query_date'])"
    cluster.execute(f"create or replace table {log} {layout} as select * from {log}")

    files = cluster.path.glob(f"**/{site.project.schema}/results*/data/query_date=*/*.*")
    old = [file for file in files if file.parent.name < f"query_date={day(10)}"]
    assert len({file.parent for file in old}) == 9
    for file in old:
        file.unlink()
    with pytest.raises(Exception, match=r"does not exist|Error opening"):
        cluster.query(f"select max(query_id) from {log}")

    site.run(models=[QUERY_DAILY])
    assert site.written == days(10, 11)


def test_a_killed_run_loses_nothing(cluster, tmp_path):
    """Expiry has reached into a due day, so the stored table is the only copy of one list."""
    site = Site(partial(Project, cluster, tmp_path), loaded_at=True, lookback_days=0)
    site.search(1)
    expired, corrected = site.search(2), site.search(2)
    site.search(3)
    site.run(models=[QUERY_DAILY])
    site.remove(query_date=day(1))
    site.remove(query_id=expired)
    site.correct(corrected, "Abc")
    site.search(4)
    site.load()

    with OtherProcess(site.project) as other:
        # The due days are scored, and dbt is about to merge them in.
        other.start(RUN, site.vars(), hold_after="select distinct query_date from")
        # A stopped worker lets the merge start, and keeps it from finishing.
        cluster.nodes[-1].send_signal(signal.SIGSTOP)
        with ThreadPoolExecutor() as pool:
            run = pool.submit(other.finish)
            merge = running_merge(cluster)
            other.kill()
            cluster.kill_worker()
        assert run.exception()
    # Trino would give the query up by itself, after some minutes.
    cluster.ask("DELETE", f"query/{merge}")
    cluster.wait_for_nodes()
    site.check()

    site.run(models=[QUERY_DAILY])
    assert site.written == days(2, 4) and expired in site.scores()


def running_merge(cluster):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        for query in cluster.ask("GET", "query").json():
            if re.search(r"\bmerge into\b", query["query"]) and query["state"] == "RUNNING":
                return query["queryId"]
        time.sleep(0.05)
    raise AssertionError("no merge was seen")
