"""The weights that make a lexicon likeliest, given its lengths and a Gaussian prior."""

import numpy as np
from scipy.optimize import fmin_l_bfgs_b

from wuglab.forms import Features, Tier
from wuglab.models.coding import Coded
from wuglab.models.maxent.automaton import empty_automaton, intersect
from wuglab.models.maxent.classes import visible
from wuglab.models.maxent.expectations import Expectations, Floats
from wuglab.models.maxent.grammar import Constraint, Projections, tiers_by_name


class WeightFit:
    """A grammar that grows, with what the lexicon says of each constraint."""

    def __init__(
        self,
        coded: Coded,
        counts: Floats,
        features: Features,
        tiers: tuple[Tier, ...],
        prior_variance: float,
    ) -> None:
        self.constraints: list[Constraint] = []
        self.weights, self.observed = np.zeros(0), np.zeros(0)
        self._at_start = np.zeros(0)  # violations by the first boundary, which no edge reads
        self._counts, self._features, self._variance = counts, features, prior_variance
        self._tiers = tiers_by_name(tiers)
        self._lengths = np.bincount(coded.lengths, counts).astype(np.float64)
        self._projections = Projections(coded, features, tiers)
        self._automaton = empty_automaton(len(features.segments), len(self._lengths) - 1)

    def add(self, constraint: Constraint, expected: float = 0.0) -> None:
        """Its weight starts near its best, if it is known how many violations to expect now."""
        members = constraint.members(self._features)
        seen = visible(self._features, self._tiers[constraint.tier])
        self._automaton = intersect(self._automaton, members, seen, len(self.constraints))
        self.constraints.append(constraint)

        observed = (self._counts * self._projections.violations(constraint)).sum()
        at_start = self._counts.sum() * (len(members) == 1 and members[0, -1])
        weight = 0.0
        for _ in range(10):  # Newton's method on expected · exp(−w) = observed + w/σ²
            left = expected * np.exp(-weight)
            weight += (left - observed - weight / self._variance) / (left + 1 / self._variance)
            weight = max(weight, 0.0)
        self.observed = np.append(self.observed, observed)
        self._at_start = np.append(self._at_start, at_start)
        self.weights = np.append(self.weights, weight)

    def expectations(self) -> Expectations:
        return Expectations(self._automaton, self.weights, self._lengths)

    def log_likelihood(self) -> float:
        """Of a form given its length, on average."""
        return -self._surprisal(self.weights)[0] / float(self._counts.sum())

    def optimise(self, tolerance: float) -> None:
        """Until no slope is above `tolerance`, with each weight in units of its standard error."""
        if not self.constraints:
            return
        # At the optimum E = O + w/σ², and a count's variance is roughly its mean.
        errors = (self.observed + (1 + self.weights) / self._variance) ** -0.5

        def loss(scaled: Floats) -> tuple[float, Floats]:
            weights = scaled * errors
            surprisal, slopes = self._surprisal(weights)
            prior = (weights**2).sum() / (2 * self._variance)
            return surprisal + prior, (slopes + weights / self._variance) * errors

        bounds = [(0, None)] * len(errors)
        best, *_ = fmin_l_bfgs_b(
            loss, self.weights / errors, bounds=bounds, factr=0, pgtol=tolerance
        )
        self.weights = best * errors

    def _surprisal(self, weights: Floats) -> tuple[float, Floats]:
        """Minus the log likelihood of the lexicon, and its gradient, O − E."""
        expected, log_partition = Expectations(self._automaton, weights, self._lengths).violations()
        observed = self.observed - self._at_start
        return float((weights * observed).sum() + log_partition), observed - expected
