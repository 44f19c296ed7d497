"""Small inputs with values worked out by hand. Each stands for a fault that such tools have had."""

from datetime import date
from math import log2

import pytest
import yaml

from harness import REPO
from harness.jinja import call, source

INVALID = {"status": "invalid", "ap": None, "n_results": None, "n_relevant": None}
BY_SCORE = {"score": "score"}
BY_GRADE = {"grade": "grade"}

# `results` and `judgments` are CSV with ` | ` between rows. `expect` has every output row.
CASES = {
    "order_changes_ap_but_not_precision": {
        "results": "query_id,rank,is_relevant | early,1,1 | early,2,1 | early,3,0 | early,4,0"
        " | late,1,0 | late,2,1 | late,3,0 | late,4,1",
        "call": {"metrics": ["ap@4", "rr@4", "precision@4"]},
        "expect": {
            "early": {"ap_at_4": 1, "rr_at_4": 1, "precision_at_4": 1 / 2},
            "late": {"ap_at_4": (1 / 2 + 2 / 4) / 2, "rr_at_4": 1 / 2, "precision_at_4": 1 / 2},
        },
    },
    "rr_can_be_below_ap": {
        "results": "query_id,rank,is_relevant | q,1,0 | q,2,1 | q,3,1",
        "call": {"metrics": ["MAP", "mrr@3"]},
        "expect": {"q": {"ap": 7 / 12, "rr_at_3": 1 / 2}},
    },
    "each_ap_has_its_own_denominator": {
        "results": "query_id,rank,is_relevant | q,1,0 | q,2,1 | q,3,1 | q,4,0 | q,5,1"
        " | q,,1 | q,,1 | q,,1",
        "call": {"metrics": ["ap@4", "ap_capped@4", "ap_hits@4"]},
        "expect": {
            "q": {
                "n_relevant": 6,
                "n_results": 5,
                "ap_at_4": 7 / 6 / 6,
                "ap_capped_at_4": 7 / 6 / 4,
                "ap_hits_at_4": 7 / 6 / 2,
            }
        },
    },
    "ties_go_by_bytes_for_every_metric": {  # é, b, a, Z
        "results": "query_id,doc_id,score | q,a,2 | q,Z,2 | q,é,2 | q,b,2",
        "judgments": "query_id,doc_id,grade | q,Z,1",
        "call": {"metrics": ["ap", "rr", "ndcg", "hit@3"], "columns": BY_SCORE},
        "expect": {"q": {"ap": 1 / 4, "rr": 1 / 4, "ndcg": 1 / log2(5), "hit_at_3": 0}},
    },
    "tied_numeric_ids_go_as_text": {  # 9, 100, 10
        "results": "query_id,doc_id,score | q,10,1 | q,100,1 | q,9,1",
        "judgments": "query_id,doc_id,grade | q,100,1",
        "call": {"metrics": ["rr"], "columns": BY_SCORE},
        "expect": {"q": {"rr": 1 / 2}},
    },
    "scores_keep_double_precision": {
        "results": "query_id,doc_id,score | q,m,12.0000000000002 | q,n,12.0000000000001",
        "judgments": "query_id,doc_id,grade | q,n,1",
        "call": {"metrics": ["rr"], "columns": BY_SCORE},
        "expect": {"q": {"rr": 1 / 2}},
    },
    "a_repeat_keeps_its_slot_and_earns_nothing": {
        "results": "query_id,rank,doc_id | q,1,m | q,2,m | q,3,m | q,4,n",
        "judgments": "query_id,doc_id,grade | q,m,1 | q,n,1",
        "call": {"metrics": ["ap@4", "recall@4", "ndcg@4", "judged@4"]},
        "expect": {
            "q": {
                "ap_at_4": (1 + 2 / 4) / 2,
                "recall_at_4": 1,
                "ndcg_at_4": (1 + 1 / log2(5)) / (1 + 1 / log2(3)),
                "judged_at_4": 1,
            }
        },
    },
    "collapse_closes_repeats_but_not_gaps": {
        "results": "query_id,rank,doc_id | q,1,m | q,2,m | q,3,m | q,6,n",
        "judgments": "query_id,doc_id,grade | q,n,1",
        "call": {"metrics": ["rr@4"], "repeated_docs": "collapse"},
        "expect": {"q": {"rr_at_4": 1 / 4, "n_results": 2}},
    },
    "a_click_on_a_repeat_counts_at_the_first_position": {
        "results": "query_id,rank,doc_id,is_relevant | q,1,x,0 | q,2,m,0 | q,3,m,1 | q,3,m,1",
        "call": {"metrics": ["ap"], "columns": {"doc_id": "doc_id"}},
        "expect": {"q": {"ap": 1 / 2, "n_results": 3, "n_relevant": 1}},
    },
    "no_search_vanishes": {
        "results": "query_id,rank,is_relevant | found,2,true | nothing,, | hidden,,true"
        " | ignored,1,false | below,4,true",
        "call": {"metrics": ["rr@3"]},
        "expect": {
            "found": {"status": "scored", "rr_at_3": 1 / 2},
            "nothing": {"status": "no_results", "rr_at_3": 0, "n_relevant": 0},
            "hidden": {"status": "no_results", "rr_at_3": 0, "n_relevant": 1},
            "ignored": {"status": "no_relevant", "rr_at_3": 0},
            "below": {"status": "scored", "rr_at_3": 0},
        },
    },
    "the_ideal_holds_what_was_not_retrieved": {
        "results": "query_id,rank,doc_id | q,1,x | q,2,m",
        "judgments": "query_id,doc_id,grade | q,m,1 | q,n,3 | q,o,2",
        "call": {"metrics": ["ndcg@2", "ndcg", "judged@5"]},
        "expect": {
            "q": {
                "ndcg_at_2": 1 / log2(3) / (3 + 2 / log2(3)),
                "ndcg": 1 / log2(3) / (3 + 2 / log2(3) + 1 / 2),
                "judged_at_5": 1 / 2,
            }
        },
    },
    "unjudged_is_not_zero": {
        "results": "query_id,rank,doc_id | good,2,m | bad,1,m | new,1,m",
        "judgments": "query_id,doc_id,grade | good,m,1 | bad,m,0 | unasked,m,1",
        "call": {"metrics": ["ap"]},
        "expect": {
            "good": {"status": "scored", "ap": 1 / 2},
            "bad": {"status": "no_relevant", "ap": 0},
            "new": {"status": "unjudged", "ap": None},
        },
    },
    "a_held_out_set_needs_no_grades": {
        "results": "query_id,rank,doc_id | ann,1,7 | ann,2,8",
        "judgments": "shopper,bought | ann,8 | ann,8 | ann,9 | bob,7",
        "call": {
            "metrics": ["recall@2"],
            "judgment_columns": {"query_key": "shopper", "doc_id": "bought", "grade": "1"},
            "population": "judgments",
        },
        "expect": {
            "ann": {"recall_at_2": 1 / 2},
            "bob": {"status": "no_results", "recall_at_2": 0, "weight": 1, "unit": "bob"},
        },
    },
    "a_left_out_key_of_another_type_has_no_id": {
        "results": "query_id,words,rank,doc_id | 1,shoes,1,m",
        "judgments": "query_id,doc_id,grade | shoes,m,1 | hats,m,1",
        "call": {"metrics": ["ap"], "columns": {"query_key": "words"}, "population": "judgments"},
        "expect": {1: {"ap": 1}, None: {"status": "no_results", "query_key": "hats", "ap": 0}},
    },
    "left_out_keys_may_differ_in_type_from_the_logs": {
        "results": "query_id,rank,doc_id | 1,1,m",
        "judgments": "query_id,doc_id,grade | 1,m,1 | hats,m,1",
        "call": {"metrics": ["ap"], "population": "judgments"},
        "expect": {1: {"ap": 1}, None: {"status": "no_results", "query_key": "hats", "ap": 0}},
    },
    "min_grade_leaves_gains_alone": {
        "results": "query_id,rank,grade | q,1,2 | q,2,0 | q,3,3",
        "call": {"metrics": ["ap", "dcg", "dcg_exp"], "columns": BY_GRADE, "min_grade": 3},
        "expect": {"q": {"ap": 1 / 3, "dcg": 2 + 3 / 2, "dcg_exp": 3 + 7 / 2}},
    },
    "grades_may_be_fractional_or_negative": {
        "results": "query_id,rank,grade | q,1,0.25 | q,2,-1 | q,3,2.5",
        "call": {"metrics": ["ndcg@3", "ap"], "columns": BY_GRADE},
        "expect": {"q": {"ndcg_at_3": (0.25 + 2.5 / 2) / (2.5 + 0.25 / log2(3)), "ap": 5 / 6}},
    },
    "err_stops_at_a_good_result": {
        "results": "query_id,rank,grade | q,1,1 | q,2,2 | broken,0,3",
        "call": {"metrics": ["err@2"], "columns": BY_GRADE, "max_grade": 2},
        "expect": {
            "q": {"err_at_2": 1 / 4 + 3 / 4 * 3 / 4 / 2},
            "broken": {"status": "invalid", "err_at_2": None},
        },
    },
    "bad_ranks_spoil_only_their_list": {
        "results": "query_id,rank,is_relevant | from_0,0,1 | from_0,1,0 | half,1.5,1 | nan,nan,1"
        " | all_3,3,0 | all_3,3,1 | deep,1,1 | deep,900,0 | deep,900,0 | ,1,1 | ,2,1 | good,2,1",
        "call": {"metrics": ["ap"]},
        "expect": dict.fromkeys(["from_0", "half", "nan", "all_3", "deep", None], INVALID)
        | {"good": {"status": "scored", "problem": None, "ap": 1 / 2}},
    },
    "repeated_ranks_cannot_add_up_to_a_clean_list": {  # The sums of 1, 2, 3, 4 and of its bits.
        "results": "query_id,rank,is_relevant | sum,1,1 | sum,1,0 | sum,4,0 | sum,4,0"
        " | bits,1,1 | bits,2,0 | bits,2,0 | bits,2,0 | bits,4,0 | wrap,1,1 | wrap,65,1",
        "call": {"metrics": ["ap@10"]},
        "expect": {
            "sum": {"status": "invalid"},
            "bits": {"status": "invalid"},
            "wrap": {"status": "scored", "ap_at_10": 1 / 2},
        },
    },
    "clicked_rows_keep_their_ranks": {
        "results": "query_id,rank,is_relevant | q,4,true | q,8,true",
        "call": {"metrics": ["rr@8", "precision@8", "ap@8"]},
        "expect": {"q": {"rr_at_8": 1 / 4, "precision_at_8": 1 / 4, "ap_at_8": 1 / 4}},
    },
    "the_largest_cutoff_and_enormous_ranks": {
        "results": "query_id,rank,grade | q,100000,1 | q,3000000000,1 | q,1e18,0",
        "call": {"metrics": ["rr@100000", "recall@100000", "recall", "rbp"], "columns": BY_GRADE},
        "expect": {"q": {"rr_at_100000": 1e-5, "recall_at_100000": 1 / 2, "recall": 1, "rbp": 0}},
    },
    "enormous_ranks_below_a_small_cutoff": {
        "results": "query_id,rank,is_relevant | q,2,1 | q,3000000000,1 | q,1e18,0",
        "call": {"metrics": ["ap@10"]},
        "expect": {"q": {"ap_at_10": 1 / 4, "n_results": 3}},
    },
    "err_survives_a_long_run_of_perfect_results": {  # (1/16) ** 400 is below any double.
        "results": "query_id,rank,grade | " + " | ".join(f"q,{n},4" for n in range(1, 401)),
        "call": {"metrics": ["err@400"], "columns": BY_GRADE},
        "expect": {"q": {"err_at_400": sum(15 / 16**n / n for n in range(1, 20))}},
    },
    "roles_and_segments_are_expressions": {
        "results": "search,page,slot,seconds,place | q,1,0,2,l'été | q,2,1,45,l'été",
        "call": {
            "metrics": ["rr@30"],
            "columns": {
                "query_id": "search",
                "rank": "(page - 1) * 20 + slot + 1",
                "is_relevant": "seconds > 30 or seconds < 0",
                "ranker": "'new'",
                "weight": "1 + 1",
            },
            "segments": {"where_from": "place", "is_short": "cast(search = 'q' as boolean)"},
        },
        "expect": {
            "q": {
                "rr_at_30": 1 / 22,
                "ranker": "new",
                "weight": 2,
                "where_from": "l'été",
                "is_short": True,
            }
        },
    },
    "a_role_may_read_a_column_named_for_another": {
        "results": "query_id,rank,doc_id,score,grade,status | q,0,m,0.9,0,x | q,1,n,0.1,1,x",
        "call": {
            "metrics": ["rr"],
            "columns": {"rank": "rank + 1", "grade": "grade * 2", "unit": "status"},
            "min_grade": 2,
        },
        "expect": {"q": {"rr": 1 / 2, "unit": "x", "status": "scored"}},
    },
    "a_column_may_be_named_for_a_keyword": {  # Unquoted, Postgres reads `user` as the login.
        "results": "query_id,rank,is_relevant,user | q,2,1,ann",
        "call": {"metrics": ["rr"], "columns": {"unit": "user"}},
        "expect": {"q": {"rr": 1 / 2, "unit": "ann"}},
    },
    "a_date_may_be_a_constant": {
        "results": "query_id,rank,is_relevant | q,2,1",
        "call": {"metrics": ["rr"], "columns": {"query_date": "'2024-02-29'"}},
        "expect": {"q": {"rr": 1 / 2, "query_date": date(2024, 2, 29)}},
    },
    "err_on_the_longest_scale": {  # The chance of stopping at the top grade is all but 1.
        "results": "query_id,rank,grade | q,1,48 | q,2,49 | q,3,49",
        "call": {"metrics": ["err@3"], "columns": BY_GRADE, "max_grade": 49},
        "expect": {"q": {"err_at_3": 1 / 2 + 1 / 2 / 2}},
    },
    "whole_scores_keep_every_digit": {  # Newest first, by nanoseconds: equal as doubles.
        "results": "query_id,doc_id,score | q,m,1700000000000000001 | q,n,1700000000000000000",
        "judgments": "query_id,doc_id,grade | q,n,1",
        "call": {"metrics": ["rr"], "columns": BY_SCORE},
        "expect": {"q": {"rr": 1 / 2}},
    },
    "distances_are_negative_scores": {
        "results": "query_id,doc_id,distance,is_relevant | q,m,0.9,0 | q,n,0.1,0 | q,o,0.5,1",
        "call": {"metrics": ["rr"], "columns": {"score": "-distance"}},
        "expect": {"q": {"rr": 1 / 2}},
    },
    "an_empty_log_has_no_rows": {
        "results": "query_id,rank,is_relevant",
        "call": {},
        "expect": {},
    },
}


def column_type(cells):
    if cells and cells <= {"true", "false"}:
        return "boolean"
    for kind, parse in [("bigint", int), ("double", float)]:
        try:
            list(map(parse, cells))
        except ValueError:
            continue
        return kind
    return "text"


def load_csv(project, table, text):
    header, *rows = [line.split(",") for line in text.split(" | ")]
    types = {name: column_type({row[i] for row in rows} - {""}) for i, name in enumerate(header)}
    project.load(table, types, [[cell or None for cell in row] for row in rows])


def check(project, each_way, case, tolerance):
    load_csv(project, "results", case["results"])
    arguments = dict(case["call"])
    if "judgments" in case:
        load_csv(project, "judgments", case["judgments"])
        arguments["judgments"] = source("judgments")
    for rows in each_way("query_metrics", cte=False, **arguments):
        assert sorted(str(row["query_id"]) for row in rows) == sorted(map(str, case["expect"]))
        for row in rows:
            expected = case["expect"][row["query_id"]]
            found = {column: row[column] for column in expected}
            assert found == pytest.approx(expected, abs=tolerance), (case["results"], row)


@pytest.mark.parametrize("name", CASES)
def test_case(project, each_way, name):
    check(project, each_way, CASES[name], tolerance=1e-12)


@pytest.mark.parametrize(
    ("metric", "grade", "message"),
    [
        ("err@1", 5, "err@1 takes no grade above 4. Set max_grade"),
        ("dcg_exp", 1001, "dcg_exp takes no grade above 1000. Rescale"),
        ("ndcg_exp@1", 1001, "ndcg_exp@1 takes no grade above 1000. Rescale"),
    ],
)
def test_a_grade_beyond_a_metrics_scale_stops_it_and_spoils_no_list(
    project, metric, grade, message
):
    load_csv(project, "results", f"query_id,rank,grade | q,1,1 | q,2,{grade}")
    (row,) = project.select(call("query_metrics", source("results"), ["dcg"], BY_GRADE))
    assert (row["status"], row["dcg"]) == ("scored", pytest.approx(1 + grade / log2(3)))
    with pytest.raises(Exception, match=message):
        project.select(call("query_metrics", source("results"), ["dcg", metric], BY_GRADE))


def test_cases_reported_against_other_tools(project, each_way):
    file = REPO.parent / "shared/cases.yml"
    if not file.exists():
        pytest.skip("these cases are kept by the maintainers, outside the repository")
    cases = yaml.safe_load(file.read_text())
    assert cases
    for case in cases.values():
        check(project, each_way, case, tolerance=0.5e-4)


def test_the_three_steps_of_average_precision(project):
    load_csv(
        project,
        "results",
        "query_id,rank,is_relevant | q,1,0 | q,2,1 | q,3,1 | q,4,1 | q,,1 | bad,0,1 | empty,,",
    )

    def step(macro, *columns, **arguments):
        rows = project.select(call(macro, source("results"), k=3, **arguments))
        return {tuple(row[column] for column in ("query_id", *columns)) for row in rows}

    assert step("ranked", "rank", "is_relevant", "relevant_so_far") == {
        ("q", 1, False, 0),
        ("q", 2, True, 1),
        ("q", 3, True, 2),
    }
    precisions = step("precision_at_relevant", "rank", "precision_at_rank")
    assert precisions == {("q", 2, 1 / 2), ("q", 3, 2 / 3)}
    assert sorted(step("ap_per_query", "status", "n_relevant", "ap")) == [
        ("bad", "invalid", None, None),
        ("empty", "no_results", 0, 0),
        ("q", "scored", 4, pytest.approx((1 / 2 + 2 / 3) / 4)),
    ]
