"""Rows of the package's tables, written by hand, so that a page needs no dbt. All are made up."""

from datetime import date, timedelta

from ranking_metrics.report.tables import Tables

NDCG = {"name": "ndcg@10", "label": "NDCG@10", "direction": "higher", "column": "score_1"}
LATENCY = {"name": "latency", "label": "Latency", "direction": "lower", "column": "score_2"}
WINDOW = {"window_start": "2025-03-01", "window_end": "2025-03-10"}
OVERALL = {"metric": "ndcg@10", "segment": "all", "segment_value": "all"}
PHONE = {"segment": "device", "segment_value": "phone"}
SLOW = {"metric": "latency"}


def day(number):
    return (date(2025, 2, 28) + timedelta(number)).isoformat()


def around(value, half=0.02):
    return {"ci_low": value - half, "ci_high": value + half}


def mean(ranker, value, **more):
    row = {"ranker": ranker, "value": value, "n_queries": 1200}
    return OVERALL | WINDOW | around(value) | row | more


def daily(ranker, number, value, **more):
    return mean(ranker, value, query_date=day(number), n_queries=120, is_settled=True) | more


def compared(ranker, value, baseline_value, verdict, **more):
    delta = value - baseline_value
    row = {"baseline": "old", "baseline_value": baseline_value, "delta": delta, "verdict": verdict}
    return mean(ranker, value, **row, **around(delta), p_adjusted=3e-9, design="paired") | more


def change(ranker, before, after, quality, mix, **more):
    row = {"ranker": ranker, "value_before": before, "value_after": after, "delta": after - before}
    row |= {"quality_effect": quality, "mix_effect": mix, "share_before": 1.0, "share_after": 1.0}
    row |= {
        "before_start": day(1),
        "before_end": day(4),
        "after_start": day(5),
        "after_end": day(8),
    }
    return OVERALL | around(after - before) | row | {"verdict": "worse"} | more


def alert(ranker, number, value, **more):
    row = {"ranker": ranker, "query_date": day(number), "value": value, "cause": "quality"}
    row |= {"cause_segment": None, "cause_value": None, "obstacle": None, "is_newest": number == 8}
    return OVERALL | row | {"expected": 0.6, "expected_low": 0.55, "expected_high": 0.65} | more


def arm(name, delta, **more):
    row = {"experiment": "launch", "arm": name, "baseline": "old", "state": "running"}
    row |= {"metric_label": "NDCG@10", "is_deciding": True, "verdict": "better"}
    row |= {"reason": "Ship it.", "value": 0.5 + delta, "baseline_value": 0.5, "delta": delta}
    row |= {"relative_delta": delta / 0.5, "first_day": day(1), "last_day": day(3)}
    return OVERALL | around(delta) | row | more


def query(ranker, key, value, n_queries, **more):
    row = {"ranker": ranker, "key_text": key, "value": value, "n_queries": n_queries}
    row |= {"lost": n_queries * (1 - value), "lost_share": 0.125, "zero_results_share": 0.0}
    return {"metric": "ndcg@10", "previous_value": None} | row | more


def mover(ranker, key, delta, **more):
    row = {"ranker": ranker, "key_text": key, "value": 0.5 + delta, "baseline_value": 0.5}
    return {"metric": "ndcg@10", "delta": delta, "contribution": delta / 10} | row | more


def shown(ranker, key, score, *documents):
    """A list's row, and the rows of its slots. A document is its id and its grade."""
    of_list = {"key_text": key, "ranker": ranker}
    row = {"query_date": day(10), "status": "scored", "n_results": len(documents), "n_relevant": 2}
    slots = [
        of_list | {"rank": rank, "doc_id": doc_id, "grade": grade, "is_relevant": bool(grade)}
        for rank, (doc_id, grade) in enumerate(documents, 1)
    ]
    return of_list | row | {"problem": None, "score_1": score, "score_2": 80.0}, slots


def finding(ranker, observation):
    row = {"finding": "uneven_label_coverage", "ranker": ranker, "query_date": None}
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
    return Tables(about | {"list_days": [day(10)]}, rows)


def shop(old="old", new="new", key="boots", phone="phone"):
    """Every table. `new` is better than `old` except on phones, where it drops on day 8."""
    on_phone, of_old = PHONE | {"segment_value": phone}, {"baseline": old}
    lists = [
        shown(old, key, 0.25, ("a", None), ("b", 0.0), (key, 2.0)),
        shown(new, key, 0.75, (key, 2.0), (key, None), ("c", 1.0)),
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
            change(new, 0.7, 0.2, -0.011, 0.0, segment="query_key", segment_value=key),
            change(new, 170.0, 190.0, 20.0, 0.0, **SLOW),
        ],
        alerts=[
            alert(new, 8, 0.308, **on_phone, cause_segment="query_key", cause_value=key),
            alert(new, 3, 0.543, cause="mix"),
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
        queries=[query(new, key, 0.2, 500), query(old, "Tent", 0.1, 90)]
        + [query(new, f"sock {number}", 0.5, number) for number in range(1, 24)],
        movers=[mover(new, key, 0.3), mover("odd", "hat", -0.2), mover(new, "map", 40.0, **SLOW)],
        lists=[row for row, _ in lists],
        slots=[slot for _, slots in lists for slot in slots],
        diagnostics=[finding(new, "Few results have a label."), finding("odd", "Lists are short.")],
        definitions=[definition(NDCG, "Gain over 2^max_grade."), definition(LATENCY, "The wait.")],
    )
