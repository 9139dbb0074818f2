"""Intervals that allow for the choice of both items and seeds, and paired differences."""

from collections.abc import Collection, Mapping

import numpy as np

from wuglab.workflows.statistics.intervals import Interval, satterthwaite
from wuglab.workflows.statistics.item_estimates import ItemEstimate

BySeed = Mapping[int, ItemEstimate]


def interval(estimates: Collection[ItemEstimate]) -> Interval:
    """Return the interval of the mean over seeds. With one seed it covers items alone.

    The variances over items and over seeds are added, with Satterthwaite's degrees of freedom.
    Their interaction is in both, so the interval errs on the wide side.
    """
    if not estimates:
        return Interval(np.nan, np.nan, np.nan)
    values = np.array([estimate.value for estimate in estimates])
    squares = np.mean([estimate.deviations for estimate in estimates], axis=0) ** 2
    mean, seeds = float(values.mean()), len(values)
    over_items = squares.sum()
    over_seeds = values.var(ddof=1) / seeds if seeds > 1 else 0.0
    variance = over_items + over_seeds
    if not variance > 1e-24:
        return Interval(mean, mean + variance, mean + variance)  # none, or undefined
    # A few items that carry most of the variance count as few, however many the others are.
    doubt = max((squares**2).sum() / 3, over_items**2 / max(np.count_nonzero(squares) - 1, 1))
    return satterthwaite(mean, variance, doubt + over_seeds**2 / max(seeds - 1, 1))[0]


def bounded_interval(estimates: Collection[ItemEstimate], floor: float) -> Interval:
    """Return the interval of a figure between `floor` and 1, by way of Fisher's scale."""
    mean, low, high = interval(estimates)
    middle, half = (1 + floor) / 2, (1 - floor) / 2
    r = (mean - middle) / half
    if not abs(r) < 1:
        return Interval(mean, low, high)
    margin = (high - mean) / half / (1 - r**2)
    low, high = middle + half * np.tanh(np.arctanh(r) + np.array([-margin, margin]))
    return Interval(mean, float(low), float(high))


def difference(first: BySeed, second: BySeed) -> Interval:
    """First minus second, paired by item and by seed, over the seeds that both have."""
    pairs = [(first[seed], second[seed]) for seed in first if seed in second]
    return interval(
        [ItemEstimate(a.value - b.value, a.deviations - b.deviations) for a, b in pairs]
    )
