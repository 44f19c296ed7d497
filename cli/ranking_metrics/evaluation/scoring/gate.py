"""--fail-if-worse. Like the dbt test no_regression, it passes only on evidence."""

from ranking_metrics.evaluation.scoring.tables import Tables


def gate_failures(tables: Tables) -> list[str]:
    failures = []
    for row in tables.rows(tables.plan.final("comparison")):
        ranker, metric, baseline = row["ranker"], row["metric_label"], row["baseline"]
        if row["segment"] != "all" or row["metric"].startswith("judged"):
            continue
        if row["verdict"] == "worse":
            failures.append(f"{ranker} is worse than {baseline} on {metric}.")
        elif row["design"] == "paired" and row["n_invalid"]:
            failures.append(f"Invalid lists are missing from the comparison of {ranker}.")
        elif row["n_missing"]:
            failures.append(f"{ranker} has no score for queries that {baseline} answered.")
        elif row["verdict"] == "invalid":
            failures.append(f"{ranker} cannot be compared with {baseline}. {row['reason']}")
        elif row["p_value"] is None:
            failures.append(f"There are too few queries to compare {ranker} with {baseline}.")
    return list(dict.fromkeys(failures))
