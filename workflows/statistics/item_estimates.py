"""Means, AUCs and correlations, each with the error that comes from the choice of items."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wuglab.forms import Form

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

GROUPS = 256
"""Items are dealt into groups, so that an estimate is small however many items it rests on."""


class ItemEstimate(NamedTuple):
    value: float
    deviations: Floats
    """By group. Their squares sum to the value's variance over items, and those of two
    estimates subtract to give the deviations of the paired difference."""


UNDEFINED = ItemEstimate(np.nan, np.full(GROUPS, np.nan))


def groups_of(forms: Sequence[Form]) -> Ints:
    """Assign forms to groups, so that a form has the same group in every trial."""
    return np.fromiter((crc32(" ".join(form).encode()) % GROUPS for form in forms), np.int64)


def mean(values: Floats, groups: Ints) -> ItemEstimate:
    if not len(values):
        return UNDEFINED
    value, count = float(values.mean()), len(values)
    if count < 2:
        return ItemEstimate(value, UNDEFINED.deviations)
    deviations = (values - value) / np.sqrt(count * (count - 1))
    return ItemEstimate(value, np.bincount(groups, deviations, GROUPS).astype(float))


def shares_below(scores: Floats, others: Floats, weights: Floats) -> Floats:
    """Return the weighted share of the others that each score beats, with ties as half."""
    order = np.argsort(others, kind="stable")
    ranked, totals = others[order], np.concatenate([[0], np.cumsum(weights[order])])
    below, up_to = ranked.searchsorted(scores, "left"), ranked.searchsorted(scores, "right")
    return (totals[below] + totals[up_to]) / (2 * totals[-1])


def auc(scores: Floats, better: Floats, worse: Floats, strata: Ints, groups: Ints) -> ItemEstimate:
    """Estimate how often a better item outscores a worse of its stratum, with DeLong's error.

    `better` and `worse` weight the items, and are 0 for those that take no part.
    """
    shared = np.intersect1d(strata[better > 0], strata[worse > 0])
    better, worse = better * np.isin(strata, shared), worse * np.isin(strata, shared)
    if not len(shared) or np.isnan(scores[better + worse > 0]).any():
        return UNDEFINED
    better = better / better.sum()
    wins, deviations = np.zeros(len(scores)), np.zeros(len(scores))
    for stratum in shared:
        high, low = (np.flatnonzero((strata == stratum) & (w > 0)) for w in (better, worse))
        wins[high] = shares_below(scores[high], scores[low], worse[low])
        losses = 1 - shares_below(scores[low], scores[high], better[high])
        shares = worse[low] / worse[low].sum()
        deviations[low] = better[high].sum() * shares * (losses - shares @ losses)
    value, count = float(np.clip(better @ wins, 0, 1)), np.count_nonzero(better)
    if count < 2:
        return ItemEstimate(value, UNDEFINED.deviations)
    deviations += better * (wins - value) * np.sqrt(count / (count - 1))
    return ItemEstimate(value, np.bincount(groups, deviations, GROUPS).astype(float))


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


def correlation(
    x: Floats, y: Floats, among: NDArray[np.bool_], ranked: bool = False
) -> ItemEstimate:
    """Estimate a correlation over the items marked by `among`, with the jackknife's error."""
    count = GROUPS if len(x) <= 4 * GROUPS else GROUPS // 4  # each group costs a whole pass
    groups = (np.random.default_rng(0).permutation(len(x)) % count)[among]
    x, y, used = x[among, None], y[among, None], np.unique(groups)
    value = np.nan if np.isnan(x).any() else float(correlations(x, y, ranked)[0])
    if np.isnan(value):
        return UNDEFINED
    out = groups[:, None] == used
    without = correlations(np.where(out, np.nan, x), np.where(out, np.nan, y), ranked)
    deviations = np.zeros(GROUPS)
    deviations[used] = (without.mean() - without) * np.sqrt(1 - 1 / len(used))
    return ItemEstimate(value, deviations)
