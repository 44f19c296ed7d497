"""From files, frames and dicts to the relations `results`, `judgments` and `trusted`.

`sources` finds what to read, `formats` opens each source as a sheet, `columns` gives its columns
their roles and types, `tables` puts the sources together, and `checks` refuses certain mistakes.
"""

from ranking_metrics.evaluation.reading.loaded import Loaded, load

__all__ = ["Loaded", "load"]
