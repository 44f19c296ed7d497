"""An adapter that inherits dbt-postgres's macros, as dbt-redshift does, run on Postgres itself."""

import sys
from dataclasses import dataclass
from types import SimpleNamespace

import psycopg2
import pytest
from dbt.adapters.base import AdapterPlugin
from dbt.adapters.postgres import PostgresAdapter, PostgresConnectionManager, PostgresCredentials
from dbt.context.providers import BaseDatabaseWrapper

from harness.jinja import braces, call, source
from harness.project import Project

pytestmark = pytest.mark.only_on("postgres")

LOG = {"query_id": "text", "ranker": "text", "rank": "integer", "doc_id": "text", "hit": "integer"}
ROLES = {"ranker": "ranker", "doc_id": "doc_id", "is_relevant": "hit"}
FIRST_HITS = {"old": [2, 4, 4], "new": [1, 1, 2]}
POSTGRES_ONLY = ["array", "bit(", "bit_or", "materialized", "collate", "full join"]
CONFIGURED = {"ranking_metrics__results": braces(source("results"))}


@dataclass
class Credentials(PostgresCredentials):
    type = "offshoot"


class Connections(PostgresConnectionManager):
    TYPE = "offshoot"


class Adapter(PostgresAdapter):
    ConnectionManager = Connections


@pytest.fixture(scope="module")
def project(engine, tmp_path_factory):
    include = tmp_path_factory.mktemp("adapter")
    (include / "dbt_project.yml").write_text("name: dbt_offshoot\nconfig-version: 2\n")
    plugin = AdapterPlugin(Adapter, Credentials, str(include), ["postgres"], "dbt_offshoot")
    profile = engine.profile
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "dbt.adapters.offshoot", SimpleNamespace(Plugin=plugin))
        version = SimpleNamespace(version="1.0.0")
        patch.setitem(sys.modules, "dbt.adapters.offshoot.__version__", version)
        patch.setattr(engine, "profile", lambda schema: profile(schema) | {"type": "offshoot"})
        made = Project(engine, tmp_path_factory.mktemp("project"))
        made.load(
            "results",
            LOG,
            [
                (f"q{number}", ranker, rank, f"d{rank}", int(rank == first_hit))
                for ranker, first_hits in FIRST_HITS.items()
                for number, first_hit in enumerate(first_hits)
                for rank in range(1, 5)
            ],
        )
        yield made
    made.close()


def comparison(baseline="old"):
    scores = call("query_metrics", source("results"), metrics=["rr"], columns=ROLES)
    compared = call("compare", "scores", baseline=baseline, metrics=["rr"], design="unpaired")
    return f"with scores as ({scores}), compared as ({compared}) select * from compared"


def test_the_macros_give_the_same_numbers_in_portable_sql(project):
    portable = project.render(comparison())
    inherited = project.render(comparison(), {"ranking_metrics__inherit_dialect": True})
    assert [word for word in POSTGRES_ONLY if word in portable] == []
    assert "bit_or" in inherited
    (row,) = project.engine.query(portable)
    assert (row["baseline_value"], row["value"]) == pytest.approx((1 / 3, 5 / 6))
    assert [pytest.approx(row)] == project.engine.query(inherited)


def test_ties_are_not_settled_in_the_order_of_a_dictionary(project):
    def scored(doc_id):
        roles = ROLES | {"score": "0", "doc_id": doc_id}
        return project.select(call("query_metrics", source("results"), ["rr"], roles))

    with pytest.raises(psycopg2.Error, match="Map rank instead of score, or give doc_id a binary"):
        scored("doc_id")
    # Descending ids turn each list round.
    expected = [1 / (5 - rank) for ranks in FIRST_HITS.values() for rank in ranks]
    assert sorted(row["rr"] for row in scored('doc_id collate "C"')) == sorted(expected)


def test_a_backslash_is_refused(project):
    message = project.compile_error(comparison(baseline="old\\"))
    assert "free of backslashes: how the adapter offshoot reads them is not known" in message


def test_redshift_is_not_left_to_cut_text_at_256_bytes(project, monkeypatch):
    jinja = braces("ranking_metrics._dialect().text")
    assert project.render(jinja) == "cast({0} as text)"
    monkeypatch.setattr(BaseDatabaseWrapper, "type", lambda _: "redshift", raising=False)
    assert project.render(jinja) == "cast({0} as varchar(max))"


def test_the_models_are_refused_unless_the_user_vouches_for_the_dialect(project):
    refused = project.dbt("parse", vars=CONFIGURED)
    assert not refused.success
    assert "the models do not support the adapter offshoot" in refused.text
    project.dbt("parse", vars=CONFIGURED | {"ranking_metrics__inherit_dialect": True}).check()
