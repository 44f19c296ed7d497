"""The command `ranking-metrics`. It computes no metric: the dbt package that it carries does."""

from pathlib import Path

_HERE = Path(__file__).resolve().parent

# A wheel holds the dbt package in a folder of its own. In a clone, the clone is the package.
DBT_PACKAGE = _HERE / "dbt_package" if (_HERE / "dbt_package").is_dir() else _HERE.parents[1]
