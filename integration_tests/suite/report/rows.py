"""Rows of the package's tables, written by hand, so that a page needs no dbt. All are made up."""

from collections import defaultdict
from datetime import date, timedelta
from urllib.parse import quote

from ranking_metrics.report.tables import Tables

NDCG = {"name": "ndcg@10", "label": "NDCG@10", "direction": "higher", "column": "score_1"}
LATENCY = {"name": "latency", "label": "Latency", "direction": "lower", "column": "score_2"}
NDCG["decimals"], LATENCY["decimals"] = 3, 1
WINDOW = {"window_start": "2025-03-01", "window_end": "2025-03-10"}
OVERALL = {"metric": "ndcg@10", "segment": "all", "segment_value": "all"}
PHONE = {"segment": "device", "segment_value": "phone"}
SLOW = {"metric": "latency"}


def day(number):
    return (date(2025, 2, 28) + timedelta(number)).isoformat()


def around(value, half=0.02):
    return {"ci_low": value - half, "ci_high": value + half}


def mean(ranker, value, **more):
    row = {"ranker": ranker, "value": value, "n_queries": 1200, "metric_label": "NDCG@10"}
    return OVERALL | WINDOW | around(value) | row | more


def daily(ranker, number, value, **more):
    return mean(ranker, value, query_date=day(number), n_queries=120, is_settled=True) | more


def packed(records):
    """As the macro `_packed` joins them."""
    return ";".join("|".join("" if x is None else str(x) for x in record) for record in records)


def trends(days):
    """What is read of the table `daily`."""
    series, names = defaultdict(list), ("ranker", "metric", "segment", "segment_value")
    for row in days:
        scale = 10 ** (LATENCY if row["metric"] == "latency" else NDCG)["decimals"]
        digits = [row[x] and round(row[x] * scale) for x in ["value", "ci_low", "ci_high"]]
        offset = (date.fromisoformat(row["query_date"]) - date(2025, 2, 28)).days
        series[tuple(map(row.get, names))].append([offset, row["n_queries"], *digits])
    return {
        "daily": [
            dict(zip(names, key, strict=True), packed=packed(x)) for key, x in series.items()
        ],
        "days": [{"query_date": x["query_date"], "n_unsettled": not x["is_settled"]} for x in days],
    }


def compared(ranker, value, baseline_value, verdict, **more):
    delta = value - baseline_value
    row = {"baseline": "old", "baseline_value": baseline_value, "delta": delta, "verdict": verdict}
    row |= {"n_pairs": 40}
    return mean(ranker, value, **row, **around(delta), p_adjusted=3e-9, design="paired") | more


def change(ranker, before, after, quality, mix, **more):
    row = {"ranker": ranker, "value_before": before, "value_after": after, "delta": after - before}
    row |= {"quality_effect": quality, "mix_effect": mix, "share_before": 1.0, "share_after": 1.0}
    row |= {
        "before_start": day(1),
        "before_end": day(4),
        "after_start": day(5),
        "after_end": day(8),
        "before_days": 4,
        "after_days": 4,
    }
    return OVERALL | around(after - before) | row | {"verdict": "worse"} | more


def alert(ranker, number, value, **more):
    row = {"ranker": ranker, "query_date": day(number), "value": value, "cause": "quality"}
    row |= {"cause_segment": None, "cause_value": None, "obstacle": None, "is_newest": number == 8}
    row |= {"incident": number, "incident_start": day(number), "is_lead": True}
    row |= {"window_start": day(3), "window_end": day(8)}
    return OVERALL | row | {"expected": 0.6, "expected_low": 0.55, "expected_high": 0.65} | more


def arm(name, delta, **more):
    row = {"experiment": "launch", "arm": name, "baseline": "old", "state": "running"}
    row |= {"metric_label": "NDCG@10", "is_deciding": True, "verdict": "better"}
    row |= {"decision": "ship", "direction": "higher", "margin": None, "guardrail": None}
    row |= {"reason": "Ship it.", "value": 0.5 + delta, "baseline_value": 0.5, "delta": delta}
    row |= {"relative_delta": delta / 0.5, "first_day": day(1), "last_day": day(3)}
    return OVERALL | around(delta) | row | more


def query(ranker, key, value, n_queries, **more):
    row = {"ranker": ranker, "key_text": key, "value": value, "n_queries": n_queries, "place": 1}
    row |= {"lost_share": n_queries * (1 - value) / 1000, "zero_results_share": 0.0}
    return OVERALL | {"previous_value": None, "recent_value": value, "best_value": 1.0} | row | more


def mover(ranker, key, delta, **more):
    row = {"ranker": ranker, "key_text": key, "value": 0.5 + delta, "baseline_value": 0.5}
    return OVERALL | {"baseline": "old", "delta": delta, "contribution": delta / 10} | row | more


def shown(ranker, key, score, *entries, **more):
    """A list's row, and the row of its slots. An entry is a rank, a grade and a document."""
    of_list = {"ranker": ranker, "list_id": f"{day(10)}{score}"}
    row = {"key_text": key, "status": "scored", "n_results": len(entries), "n_relevant": 3}
    row |= {"problem": None, "score_1": score, "score_2": 80.0}
    slots = packed((rank, grade, int(bool(grade)), quote(doc)) for rank, grade, doc in entries)
    return OVERALL | of_list | row | more, of_list | {"packed": slots}


def finding(ranker, observation):
    row = {"finding": observation, "ranker": ranker, "query_date": None}
    row |= {"observation": observation, "why_it_matters": "It is punished."}
    return row | {"what_to_do": "Label the pairs in label_queue."}


def definition(metric, formula):
    row = {"metric": metric["name"], "metric_label": metric["label"], "formula": formula}
    rules = ["relevance", "r_source", "ordering", "population", "if_no_relevant", "if_unjudged"]
    row |= dict.fromkeys([*rules, "average_over", "repeated_docs"], "keep_slot: a rule.")
    row |= {"tie_break": "doc_id_desc: equal scores are ordered by id.", "max_grade": "4"}
    return row | {"intervals": "90% intervals.", "direction": metric["direction"]}


def tables(**rows):
    about = {"project": "shop", "surface": None, "metrics": [NDCG, LATENCY], "not_built": []}
    about |= {"query_days": [day(1), day(10)], "recent_days": [day(9), day(10)], "has_inputs": True}
    about |= {"first_day": day(0)}
    return Tables(about, rows | (trends(rows["daily"]) if "daily" in rows else {}))


def shop(old="old", new="new", key="boots", phone="phone"):
    """Every table. `new` is better than `old` except on phones, where it drops on day 8."""
    on_phone, of_old = PHONE | {"segment_value": phone}, {"baseline": old}
    lists = [
        shown(
            old, key, 0.25, (1, None, "a"), (2, 0, "b"), (3, 1, key), (14, 3, "c"), (None, 2, "d")
        ),
        shown(new, key, 0.75, (1, 1, key), (2, 1, key), (3, 3, "c"), (None, 2, "d")),
        shown(new, "sandals", 0.1, (1, 0, "b"), **on_phone),
        shown(old, "sandals", 0.6, (1, 3, "c"), **on_phone),
    ]
    parts = {"share_before": 0.25, "share_after": 0.5}
    return tables(
        summary=[
            mean(old, 0.499123456789),
            mean(new, 0.538123456789),
            mean("odd", 0.5),
            mean(old, 0.45, **on_phone),
            mean(new, 0.35, **on_phone),
            mean(old, 120.04, **SLOW),
            mean(new, 180.06, **SLOW),
        ],
        comparison=[
            compared(new, 0.538, 0.502, "better", **of_old),
            compared("odd", 0.5, 0.501, "inconclusive", p_adjusted=0.4, **of_old),
            compared(new, 0.35, 0.45, "worse", **on_phone, **of_old),
            compared(new, 180.06, 120.04, "worse", **SLOW, **of_old),
        ],
        daily=[
            daily(ranker, number, value + number / 1000, is_settled=number <= 8, **where)
            for ranker, value, where in [
                (old, 0.5, {}),
                (new, 0.54, {}),
                (old, 0.45, on_phone),
                (new, 0.3, on_phone),
                (new, 180, SLOW),
            ]
            for number in [1, 2, 3, 4, 6, 7, 8, 9, 10]
        ],
        changes=[
            change(new, 0.56, 0.51, -0.05, 0.0),
            change(new, 0.4, 0.3, -0.0375, -0.02, **on_phone, **parts),
            change(
                new, 0.3, 0.3, 0.0, -0.04, segment="shop", segment_value="AU", cause="mix", **parts
            ),
            change(new, 0.7, 0.2, -0.011, 0.0, segment="query_key", segment_value=key),
            change(new, 170.0, 190.0, 20.0, 0.0, **SLOW),
        ],
        alerts=[
            alert(new, 8, 0.308, **on_phone, incident_start=day(7)),
            alert(new, 7, 0.307, **on_phone, incident=8, is_lead=False),
            alert(new, 8, 0.548, is_lead=False, cause_segment="device", cause_value=phone),
            alert("(all)", 8, 0.52, is_lead=False),
            alert(new, 3, 0.543, cause="mix", incident_start=day(2)),
        ],
        experiments=[
            arm(new, 0.04, **of_old),
            arm(new, -0.1, is_deciding=False, verdict="worse", **on_phone, **of_old),
        ],
        experiment_days=[
            arm(new, 0.01, query_date=day(1), verdict="inconclusive", ci_low=None, ci_high=None),
            arm(new, 0.03, query_date=day(2), verdict="inconclusive", **around(0.03, 0.05)),
            arm(new, 0.04, query_date=day(3)),
        ],
        queries=[
            query(new, key, 0.2, 500),
            query(old, "Tent", 0.1, 90),
            query(new, "sandals", 0.1, 60, recent_value=0.05, **on_phone),
            query(new, "map", 200.0, 9, lost_share=0.5, **SLOW),
            *(query(new, f"sock {number}", 0.5, number) for number in range(1, 24)),
        ],
        movers=[
            mover(new, key, 0.3, **of_old),
            mover("odd", "hat", -0.2, **of_old),
            mover(new, "map", 40.0, **SLOW, **of_old),
            mover(new, "cap", 0.1, **on_phone, **of_old),
            mover(new, "sandals", -0.4, **on_phone, **of_old),
        ],
        unchecked=[OVERALL | {"ranker": old, "packed": day(4)}],
        titles=[{"doc_text": "c", "title": f"Warm {key}"}],
        lists=[row for row, _ in lists],
        slots=[slots for _, slots in lists],
        diagnostics=[finding(new, "Few results have a label."), finding("odd", "Lists are short.")],
        definitions=[definition(NDCG, "Gain over 2^max_grade."), definition(LATENCY, "The wait.")],
    )
