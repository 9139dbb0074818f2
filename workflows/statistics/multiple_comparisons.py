"""Tests that allow for how many were made, and for picking the best of several before testing."""

from collections.abc import Mapping, Sequence
from math import comb

import numpy as np
from numpy.typing import ArrayLike

from wuglab.workflows.statistics.crossed_estimates import CrossedEstimate, Inference, difference
from wuglab.workflows.statistics.intervals import LEVEL, Interval
from wuglab.workflows.statistics.item_estimates import Floats

SIGNIFICANCE = 1 - LEVEL


def holm(p_values: ArrayLike, tests: int | None = None) -> Floats:
    """Apply Holm's correction. `tests` counts them all, if these were picked from among more.

    NaN is no test, and stays NaN. The version in statsmodels collects garbage, which is slow.
    """
    adjusted = np.array(p_values, dtype=float)
    order = np.argsort(adjusted)[: np.count_nonzero(~np.isnan(adjusted))]
    factors = (tests or len(order)) - np.arange(len(order))
    adjusted[order] = np.maximum.accumulate(factors * adjusted[order]).clip(max=1)
    return adjusted


def leads(
    groups: Mapping[str, Sequence[CrossedEstimate]], subject: str, picked_as_best: bool
) -> dict[str, float]:
    """Return Holm's p for the subject's best setting against the best of each other group.

    If the groups are equally good, the chance that any lead is clear is at most 5%. A subject
    that was picked for being best could have been any group, so every pair counts as a test.
    """
    found = {
        name: best_minus_best(groups[subject], settings).p_value
        for name, settings in groups.items()
        if name != subject
    }
    tests = comb(len(groups), 2) if picked_as_best else None
    return dict(zip(found, holm(list(found.values()), tests).tolist(), strict=True))


def best_minus_best(
    first: Sequence[CrossedEstimate], second: Sequence[CrossedEstimate]
) -> Inference:
    """Estimate how far the truly best of `first` is above the truly best of `second`.

    To be ahead, a side's best must beat every setting of the other side, with Bonferroni's
    correction for the number of settings that it was picked from.
    """
    best, rival = (max(side, key=lambda estimate: estimate.mean) for side in (first, second))
    of_best = [difference(best, other).inference(len(first)) for other in second]
    of_rival = [difference(other, rival).inference(len(second)) for other in first]
    low = np.min([found.interval.low for found in of_best])
    high = np.max([found.interval.high for found in of_rival])
    gap = best.mean - rival.mean
    if np.isnan(low + high):
        return Inference(Interval(gap, np.nan, np.nan))
    p_value = max(found.p_value for found in (of_best if gap > 0 else of_rival))
    return Inference(Interval(gap, float(low), float(high)), p_value)
