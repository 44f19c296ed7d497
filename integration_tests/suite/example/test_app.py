"""The example's second surface, from its raw searches and events to what the demo prints."""

import re
from statistics import fmean

import pytest

from harness import reference_events as reference

pytestmark = pytest.mark.xdist_group("demo")


def test_the_printed_means_are_those_of_the_raw_events(demo):
    def records(table, **columns):
        rows = demo.query(f"select {', '.join(columns.values())} from {table}")
        return [dict(zip(columns, row, strict=True)) for row in rows]

    ids = {"query_id": "search_id", "unit": "user_id"}
    searches = records(
        "app_searches", **ids, searched_at="searched_at", doc_ids="skus", ranker="ranker"
    )
    events = records(
        "app_events", **ids, doc_id="sku", action="event_name", occurred_at="occurred_at"
    )
    outcomes = reference.event_outcomes(searches, events, {"click": 1, "purchase": 3})
    assert {outcome for _, _, outcome in outcomes} == {"counted", "repeated", "too_late"}
    rr = {search["query_id"]: 0 for search in searches}
    for event, search, outcome in outcomes:
        if outcome == "counted":
            rank = search["doc_ids"].index(event["doc_id"]) + 1
            rr[search["query_id"]] = max(rr[search["query_id"]], 1 / rank)

    for ranker in ("classic", "personal"):
        own = [search for search in searches if search["ranker"] == ranker]
        mean = fmean(rr[search["query_id"]] for search in own)
        n_empty = sum(not search["doc_ids"] for search in own)
        assert re.search(rf"MRR@10 +{ranker} +{mean:.3f} .* {len(own):,} +{n_empty} ", demo.output)
