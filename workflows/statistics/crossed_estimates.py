"""An effect averaged over seeds, with an interval that covers other seeds and other paradigms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wuglab.workflows.statistics.intervals import satterthwaite
from wuglab.workflows.statistics.regression import NOTHING, Floats, Keys, RegressionFit


class Summary(NamedTuple):
    estimate: float
    low: float
    high: float
    p_value: float


@dataclass(frozen=True, eq=False)
class CrossedEstimate:
    """Seeds and paradigms are crossed: every seed's map may have learned the same paradigms."""

    seeds: NDArray[np.int64]  # sorted
    paradigms: Keys  # sorted
    values: Floats  # by seed
    shifts: Floats  # seeds × paradigms, and 0 where a map lacks the paradigm
    loads: Floats  # by paradigm: its expected part of the variance, for the degrees of freedom

    def summary(self) -> Summary:
        """With one seed, or no variation at all, there is no interval."""
        seeds, mean = len(self.seeds), float(self.values.mean())
        if seeds < 2:
            return Summary(mean, np.nan, np.nan, np.nan)
        of_paradigms = (self.shifts.mean(axis=0) ** 2).sum()
        of_seeds = self.values.var(ddof=1) / seeds
        in_both = self.shifts.var(axis=0, ddof=1).sum() / seeds
        variance = of_paradigms + max(of_seeds - in_both, 0)
        if variance < NOTHING**2:
            return Summary(mean, np.nan, np.nan, np.nan)

        # Satterthwaite's rule. An effect that rests on few paradigms has few degrees of freedom.
        paradigms = self.loads.sum() ** 2 / (self.loads**2).sum()
        doubt = of_paradigms**2 / max(paradigms - 1, 1)
        if of_seeds > in_both:
            doubt += of_seeds**2 / (seeds - 1)
        interval, p_value = satterthwaite(mean, variance, doubt)
        return Summary(*interval, p_value)


def contrast(
    fits: Mapping[int, RegressionFit | None], weights: ArrayLike
) -> CrossedEstimate | None:
    """A weighted sum of the coefficients of each seed's fit.

    If a seed has no fit there is no estimate: the seeds that are left would be no fair sample.
    """
    seeds = sorted(fits)
    found = [fit for seed in seeds if (fit := fits[seed]) is not None]
    if not found or len(found) < len(seeds):
        return None
    c = np.asarray(weights, dtype=float)
    paradigms = np.unique(np.concatenate([fit.paradigms for fit in found]))
    shifts, loads = np.zeros((len(seeds), len(paradigms))), np.zeros(len(paradigms))
    for row, fit in zip(shifts, found, strict=True):
        columns = paradigms.searchsorted(fit.paradigms)
        row[columns] = fit.shifts @ c
        loads[columns] += fit.loads @ c @ c / len(seeds)
    values = np.array([fit.coefficients @ c for fit in found])
    return CrossedEstimate(np.array(seeds), paradigms, values, shifts, loads)


def difference(
    first: CrossedEstimate | None, second: CrossedEstimate | None
) -> CrossedEstimate | None:
    return None if first is None or second is None else _sum([first, second], [1, -1])


def average(estimates: Sequence[CrossedEstimate]) -> CrossedEstimate | None:
    return _sum(estimates, [1 / len(estimates)] * len(estimates))


def _sum(estimates: Sequence[CrossedEstimate], weights: Sequence[float]) -> CrossedEstimate | None:
    """Return the weighted sum of the estimates, over the seeds that they share.

    A paradigm that several of them have stays one unit.
    """
    seeds = reduce(np.intersect1d, (estimate.seeds for estimate in estimates))
    if not len(seeds):
        return None
    paradigms = np.unique(np.concatenate([estimate.paradigms for estimate in estimates]))
    values, loads = np.zeros(len(seeds)), np.zeros(len(paradigms))
    shifts = np.zeros((len(seeds), len(paradigms)))
    for estimate, weight in zip(estimates, weights, strict=True):
        rows = estimate.seeds.searchsorted(seeds)
        columns = paradigms.searchsorted(estimate.paradigms)
        values += weight * estimate.values[rows]
        shifts[:, columns] += weight * estimate.shifts[rows]
        loads[columns] += weight**2 * estimate.loads
    return CrossedEstimate(seeds, paradigms, values, shifts, loads)
