"""Scores rankings from files and frames. Every number comes from the dbt package's own SQL."""

from ranking_metrics.errors import InputError
from ranking_metrics.evaluation.function import evaluate
from ranking_metrics.evaluation.result import Evaluation, GateFailed

__all__ = ["Evaluation", "GateFailed", "InputError", "evaluate"]
