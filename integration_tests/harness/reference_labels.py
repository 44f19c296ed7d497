"""The methods for labels in plain Python, to check the SQL against."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from statsmodels.regression.linear_model import WLS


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


def position_bias(
    shown: NDArray[np.float64], clicked: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Propensities and relative errors from rank 2 on. The counts are by document, then rank."""
    k = shown.shape[1]
    pooled = clicked.T @ (shown / shown.sum(axis=1, keepdims=True))
    linked = [(a, b) for a, b in combinations(range(k), 2) if pooled[a, b] and pooled[b, a]]
    design = np.array([np.eye(k)[a] - np.eye(k)[b] for a, b in linked])[:, 1:]
    ratios = [np.log(pooled[a, b] / pooled[b, a]) for a, b in linked]
    weights = [stats.hmean([pooled[a, b], pooled[b, a]]) for a, b in linked]
    fit = WLS(ratios, design, weights).fit()
    return np.exp(fit.params), np.sqrt(np.diag(fit.normalized_cov_params))
