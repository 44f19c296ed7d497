"""From files, frames and dicts to the tables `results`, `judgments` and `trusted`."""

from ranking_metrics.evaluation.reading.loaded import Loaded, load

__all__ = ["Loaded", "load"]
