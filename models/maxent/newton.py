"""Refits the weights of a large grammar in a few passes, with a quasi-Newton method.

Selection by gain makes hundreds of overlapping constraints, on which L-BFGS needs hundreds of
passes. The loss's curvature is the covariance of the violations under the grammar. A grammar
that fits has nearly the lexicon's own covariance, so the method starts from that.
"""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from wuglab.forms import Tier
from wuglab.models.coding import Codes, Floats
from wuglab.models.maxent.fitting import LearningData, WeightFit

ROUGH, FINE = 1e-4, 1e-10  # log likelihood a form left to gain between selections, and at the end
MOST_ITERATIONS = 200
MOST_HALVINGS = 30


class NewtonFit(WeightFit):
    def __init__(self, data: LearningData, tiers: tuple[Tier, ...], prior_variance: float) -> None:
        super().__init__(data, tiers, prior_variance)
        self._by_form: list[np.ndarray] = []
        self._by_length = np.zeros((0, len(self._lengths)))
        self._covariance = np.zeros((0, 0))  # within each length, summed over the forms

    def optimise(self, final: bool = False) -> None:
        if not self.constraints:
            return
        tolerance = (FINE if final else ROUGH) * self.data.counts.sum()
        loss, slopes = self._loss(self.weights)
        excess = np.maximum(self.weights / self.variance - slopes, 0)  # of E over O
        curvature = self._covariance + np.diag(excess + 1 / self.variance)
        for _ in range(MOST_ITERATIONS):
            step = _bounded_step(curvature, slopes, self.weights)
            if -(slopes @ step) <= 2 * tolerance:
                return
            for _ in range(MOST_HALVINGS):
                new_loss, new_slopes = self._loss(self.weights + step)
                if new_loss < loss:
                    break
                step /= 2
            else:
                break
            change, foreseen = new_slopes - slopes, curvature @ step
            if change @ step > 0:  # the BFGS update
                curvature += np.outer(change, change / (change @ step))
                curvature -= np.outer(foreseen, foreseen / (foreseen @ step))
            self.weights, loss, slopes = self.weights + step, new_loss, new_slopes
        super().optimise(final)

    def _remember(self, violations: Codes) -> None:
        self._by_form.append(violations.astype(np.min_scalar_type(violations.max())))
        forms = np.flatnonzero(violations)
        weighted = self.data.counts[forms] * violations[forms]
        by_length = np.bincount(self.data.coded.lengths[forms], weighted, len(self._lengths))
        self._by_length = np.vstack([self._by_length, by_length])
        means = by_length / np.where(self._lengths > 0, self._lengths, 1)
        products = np.array([other.take(forms) @ weighted for other in self._by_form])
        self._covariance = np.pad(self._covariance, (0, 1))
        self._covariance[-1] = self._covariance[:, -1] = products - self._by_length @ means


def _bounded_step(curvature: Floats, slopes: Floats, weights: Floats) -> Floats:
    """Return Newton's step, bent so that it stops each weight at 0 and still goes downhill."""
    step, free = np.zeros(len(weights)), (weights > 0) | (slopes < 0)
    while free.any():
        rest = np.zeros(len(weights))
        factor = cho_factor(curvature[np.ix_(free, free)], check_finite=False)
        rest[free] = cho_solve(factor, -(slopes + curvature @ step)[free], check_finite=False)
        room = np.divide(weights + step, -rest, out=np.full(len(rest), np.inf), where=rest < 0)
        share = min(room.min(), 1.0)
        step = np.where(room <= share, -weights, np.maximum(step + share * rest, -weights))
        if share == 1:
            break
        free &= room > share
    return step
