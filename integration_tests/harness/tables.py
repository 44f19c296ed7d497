"""Holds two DuckDB tables equal, but for the order of their rows and of their additions."""

from duckdb import DuckDBPyRelation

OF_ONE_RUN = {"_run_id", "_inputs"}


def assert_same_rows(ours: DuckDBPyRelation, theirs: DuckDBPyRelation) -> None:
    assert (ours.columns, ours.types) == (theirs.columns, theirs.types)
    # Means of few lists can lie exactly halfway, where the order of additions would decide.
    columns = ", ".join(
        f'round("{name}" + 1e-10, 8) as "{name}"' if kind == "DOUBLE" else f'"{name}"'
        for name, kind in zip(ours.columns, ours.types, strict=True)
        if name not in OF_ONE_RUN
    )
    ours, theirs = ours.select(columns), theirs.select(columns)
    # A relation's except_ counts repeats.
    differing = ours.except_(theirs).limit(3).fetchall(), theirs.except_(ours).limit(3).fetchall()
    assert differing == ([], []), (ours.columns, differing)
