"""One trial's means, AUCs and correlations, each with the error that comes from its items."""

from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from wuglab.workflows.statistics.intervals import CORRELATION, SHARE, UNBOUNDED, Range

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Keys = NDArray[np.uint64]

MOST_SEPARATE_ITEMS = 512
GROUPS = 256
"""More items than that are dealt into this many groups, so that a stored estimate stays small."""


class ItemEstimate(NamedTuple):
    """A metric of one trial: its value, its range, and how it depends on the choice of items.

    An item is whatever was sampled independently, such as a rated form or a whole paradigm.
    A metric that has no items, such as a count of nodes, gives only a value and a range.
    """

    value: float
    range: Range = UNBOUNDED
    items: Keys = np.zeros(0, np.uint64)  # sorted, and the same for an item in every trial
    influences: Floats = np.zeros(0)  # by item. Their squares sum to the value's variance.
    expected_variances: Floats = np.zeros(0)
    """By item, in proportion to its part of the variance if all items were equally noisy.

    They give the degrees of freedom: an AUC with three illegal forms has about two.
    """


UNDEFINED = ItemEstimate(np.nan)


def item_keys(names: Iterable[str]) -> Keys:
    """Give each name a number. Rows with the same name count as one item."""
    keys = np.fromiter((crc32(name.encode()) for name in names), np.uint64)
    return keys if len(np.unique(keys)) <= MOST_SEPARATE_ITEMS else keys % GROUPS


def mean(values: Floats, items: Keys, within: Range, weights: ArrayLike = 1.0) -> ItemEstimate:
    """Estimate the weighted mean of some values, each of which belongs to an item."""
    if not len(values):
        return UNDEFINED
    weights = np.broadcast_to(np.asarray(weights, dtype=float), len(values))
    value = float(np.average(values, weights=weights))
    keys, item = np.unique(items, return_inverse=True)
    shares = np.bincount(item, weights) / weights.sum()
    influences = np.bincount(item, weights * (values - value)) / weights.sum()
    return ItemEstimate(value, within, keys, _unbiased(influences, shares), shares**2)


def _unbiased(influences: Floats, shares: Floats) -> Floats:
    """Make up for each item's pull on the mean. For n equal shares, the factor is √(n/(n − 1))."""
    return influences / np.sqrt(np.where(shares < 1 - 1e-9, 1 - shares, 1))


def shares_below(scores: Floats, others: Floats, weights: Floats) -> Floats:
    """Return the weighted share of the others that each score beats, with ties as half."""
    order = np.argsort(others, kind="stable")
    ranked, totals = others[order], np.concatenate([[0], np.cumsum(weights[order])])
    below, up_to = ranked.searchsorted(scores, "left"), ranked.searchsorted(scores, "right")
    return (totals[below] + totals[up_to]) / (2 * totals[-1])


def auc(scores: Floats, better: Floats, worse: Floats, strata: Ints, items: Keys) -> ItemEstimate:
    """Estimate how often a better form outscores a worse of its stratum, with DeLong's variance.

    `better` and `worse` weight the forms, and are 0 for those that take no part.
    """
    shared = np.intersect1d(strata[better > 0], strata[worse > 0])
    better, worse = better * np.isin(strata, shared), worse * np.isin(strata, shared)
    used = better + worse > 0
    if not len(shared) or np.isnan(scores[used]).any():
        return UNDEFINED
    weights = better / better.sum()
    wins, influences = np.zeros(len(scores)), np.zeros(len(scores))
    for stratum in shared:
        high, low = (np.flatnonzero((strata == stratum) & (w > 0)) for w in (better, worse))
        wins[high] = shares_below(scores[high], scores[low], worse[low])
        losses = 1 - shares_below(scores[low], scores[high], better[high])
        shares = worse[low] / worse[low].sum()
        weights[low] = weights[high].sum() * shares
        influences[low] = _unbiased(weights[low] * (losses - shares @ losses), shares)
    value, high = float(np.clip(weights @ wins, 0, 1)), np.flatnonzero(better)
    influences[high] = _unbiased(weights[high] * (wins[high] - value), weights[high])
    if len(high) < 2 or np.count_nonzero(worse) < 2:
        influences[:] = np.nan  # a single form shows nothing of how its group varies
    keys, item = np.unique(items[used], return_inverse=True)
    by_item = (np.bincount(item, part[used]).astype(float) for part in (influences, weights**2))
    return ItemEstimate(value, SHARE, keys, *by_item)


def correlations(x: Floats, y: Floats, ranked: bool = False) -> Floats:
    """Pearson's, or Spearman's if `ranked`, down each column. NaN marks a row to leave out."""
    frames = pd.DataFrame(x), pd.DataFrame(y)
    a, b = (np.ma.masked_invalid((f.rank() if ranked else f).to_numpy(float)) for f in frames)
    if len(a) < 3:
        return np.full(a.shape[1], np.nan)
    defined = (a.count(0) >= 3) & (a.ptp(0) > 0) & (b.ptp(0) > 0)
    a, b = a.anom(0), b.anom(0)
    r = (a * b).sum(0) / np.ma.sqrt((a * a).sum(0) * (b * b).sum(0))
    return np.where(defined.filled(False), r.filled(np.nan).clip(-1, 1), np.nan)


def root_of_reliability(r: Floats | float) -> Floats:
    """Spearman and Brown's formula gives the reliability of the whole panel from its halves' r."""
    halves = np.clip(r, 0, 1)
    return np.sqrt(2 * halves / (1 + halves))


def correlation(x: Floats, y: Floats, items: Keys, ranked: bool = False) -> ItemEstimate:
    """Estimate a correlation, with the variance of a jackknife that leaves out each item."""
    x, y = x[:, None], y[:, None]
    if not np.isfinite(x).all() or np.isnan(value := float(correlations(x, y, ranked)[0])):
        return UNDEFINED
    if len(x) > 2 * MOST_SEPARATE_ITEMS:
        items = items % (GROUPS // 4)  # leaving out a group costs a pass over all the rows
    keys, sizes = np.unique(items, return_counts=True)
    out = items[:, None] == keys
    without = correlations(np.where(out, np.nan, x), np.where(out, np.nan, y), ranked)
    influences = (without.mean() - without) * np.sqrt(1 - 1 / len(keys))
    return ItemEstimate(value, CORRELATION, keys, influences, sizes / len(x) ** 2)
