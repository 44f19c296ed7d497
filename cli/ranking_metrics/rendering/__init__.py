"""Runs the dbt package on DuckDB with plain Jinja, which starts in a fraction of dbt's time.

It serves a first build and nothing else: no hooks, tests, seeds or incremental runs.
"""
