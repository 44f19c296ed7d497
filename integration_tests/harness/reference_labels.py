"""The methods of docs/labels.md in plain Python, to check the SQL against."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats


@dataclass
class Corrected:
    estimate: float
    ci_low: float
    ci_high: float
    p_value: float


def corrected(cheap: Sequence[float], gold: Sequence[float], confidence: float = 0.95) -> Corrected:
    """`gold` holds the trusted scores of the first keys of `cheap`."""
    everywhere, y = np.array(cheap), np.array(gold)
    size, n = len(everywhere), len(y)
    f = everywhere[:n]
    slope = np.clip(stats.linregress(f, y).slope, 0, 1)
    estimate = slope * everywhere.mean() + (y - slope * f).mean()
    unexplained = max((y - slope * f).var(ddof=2), 4 * y.var(ddof=1) / n)
    variance = unexplained * (1 / n - 1 / size) * (1 + 1 / (n - 3)) + y.var(ddof=1) / size
    error = stats.t(n - 2, scale=np.sqrt(variance))
    reach = error.ppf((1 + confidence) / 2)
    return Corrected(estimate, estimate - reach, estimate + reach, 2 * error.sf(abs(estimate)))
