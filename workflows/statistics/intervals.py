"""Student's intervals: of a mean over independent units, and of a sum of variances."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

LEVEL = 0.95


class Interval(NamedTuple):
    mean: float
    low: float
    high: float


def mean_interval(values: ArrayLike) -> Interval:
    """Student's interval of the defined values. With fewer than two, its ends are NaN."""
    from scipy.special import stdtrit  # a fraction of the import time of scipy.stats

    sample = np.asarray(values, dtype=float)
    sample = sample[~np.isnan(sample)]
    mean = float(sample.mean()) if len(sample) else np.nan
    if len(sample) < 2:
        return Interval(mean, np.nan, np.nan)
    error = sample.std(ddof=1) / np.sqrt(len(sample))
    margin = float(stdtrit(len(sample) - 1, (1 + LEVEL) / 2) * error)
    return Interval(mean, mean - margin, mean + margin)


def satterthwaite(mean: float, variance: float, doubt: float) -> tuple[Interval, float]:
    """Return the interval and the p-value of a mean whose variance is a sum of estimated parts.

    `doubt` is the sum over the parts of each one's square, divided by its degrees of freedom.
    """
    from scipy.special import stdtr, stdtrit

    freedom, error = max(variance**2 / doubt, 1), np.sqrt(variance)
    margin = float(stdtrit(freedom, (1 + LEVEL) / 2) * error)
    p_value = float(2 * stdtr(freedom, -abs(mean) / error))
    return Interval(mean, mean - margin, mean + margin), p_value
