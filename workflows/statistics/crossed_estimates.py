"""An effect averaged over seeds, with an interval that covers other seeds and other paradigms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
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
    variance: float = np.nan


@dataclass(frozen=True, eq=False)
class CrossedEstimate:
    """Seeds and paradigms are crossed: every seed's map may have learned the same paradigms."""

    seeds: NDArray[np.int64]  # sorted
    paradigms: Keys  # sorted
    values: Floats  # by seed
    shifts: Floats  # seeds × paradigms, and 0 where a map lacks the paradigm
    loads: Floats  # by paradigm: its expected part of the variance, for the degrees of freedom

    def summary(self) -> Summary:
        """Return the mean over seeds. With one seed, or no variation at all, it has no interval."""
        return self._summary

    @cached_property
    def _summary(self) -> Summary:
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
        return Summary(*interval, p_value, variance)

    def on_seeds(self, seeds: NDArray[np.int64]) -> "CrossedEstimate":
        """Return the estimate over fewer seeds, or over more.

        A seed that it lacks gets its mean. The others' deviations are stretched to match, so that
        the mean and its variance stay what they are.
        """
        if np.array_equal(seeds, self.seeds):
            return self
        has = np.isin(seeds, self.seeds)
        rows, count = self.seeds.searchsorted(seeds[has]), has.sum()
        stretch = np.sqrt(len(seeds) * (len(seeds) - 1) / max(count * (count - 1), 1))

        def filled(by_seed: Floats) -> Floats:
            mean = by_seed[rows].mean(axis=0)
            whole = np.full((len(seeds), *by_seed.shape[1:]), mean)
            whole[has] += stretch * (by_seed[rows] - mean)
            return whole

        return CrossedEstimate(
            seeds, self.paradigms, filled(self.values), filled(self.shifts), self.loads
        )


def contrast(
    fits: Mapping[int, RegressionFit | None], weights: ArrayLike
) -> CrossedEstimate | None:
    """Return a weighted sum of the coefficients of each seed's fit.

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
    """Subtract two estimates that are paired by seed, over the seeds that they share."""
    if (
        first is None
        or second is None
        or not len(seeds := np.intersect1d(first.seeds, second.seeds))
    ):
        return None
    return weighted_sum([first.on_seeds(seeds), second.on_seeds(seeds)], [1, -1])


def average(estimates: Sequence[CrossedEstimate]) -> CrossedEstimate:
    return weighted_sum(estimates, [1 / len(estimates)] * len(estimates))


def weighted_sum(estimates: Sequence[CrossedEstimate], weights: Sequence[float]) -> CrossedEstimate:
    """Add up estimates, each over all the seeds that it has.

    A paradigm that several of them have stays one unit.
    """
    seeds = np.unique(np.concatenate([estimate.seeds for estimate in estimates]))
    paradigms = np.unique(np.concatenate([estimate.paradigms for estimate in estimates]))
    values, loads = np.zeros(len(seeds)), np.zeros(len(paradigms))
    shifts = np.zeros((len(seeds), len(paradigms)))
    for estimate, weight in zip(estimates, weights, strict=True):
        whole, columns = estimate.on_seeds(seeds), paradigms.searchsorted(estimate.paradigms)
        values += weight * whole.values
        shifts[:, columns] += weight * whole.shifts
        loads[columns] += weight**2 * estimate.loads
    return CrossedEstimate(seeds, paradigms, values, shifts, loads)
