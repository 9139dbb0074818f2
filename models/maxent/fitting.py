"""Fits the weights that make a lexicon likeliest, given its lengths and a Gaussian prior."""

from collections.abc import Iterable
from itertools import accumulate
from math import inf
from typing import NamedTuple

import numpy as np
from scipy.optimize import fmin_l_bfgs_b

from wuglab.forms import Features, Tier
from wuglab.models.coding import Coded, Codes, Floats
from wuglab.models.maxent.automaton import Automaton, TooManyStatesError, empty_automaton, intersect
from wuglab.models.maxent.classes import visible
from wuglab.models.maxent.expectations import Expectations
from wuglab.models.maxent.grammar import Constraint, Projections, tiers_by_name

ROUGH, FINE = 1e-2, 1e-6  # the steepest slope that a fit leaves between selections, and at the end


class LearningData(NamedTuple):
    """The training forms, how much each counts, and the features of their segments."""

    coded: Coded
    counts: Floats
    features: Features


class WeightFit:
    """A growing grammar, with its weights and the lexicon's violations of each constraint."""

    def __init__(self, data: LearningData, tiers: tuple[Tier, ...], prior_variance: float) -> None:
        self.data, self.variance = data, prior_variance
        self.constraints: list[Constraint] = []
        self.weights, self.observed = np.zeros(0), np.zeros(0)
        self._at_start = np.zeros(0)  # violations by the first boundary, which no edge reads
        self._lengths = np.bincount(data.coded.lengths, data.counts).astype(np.float64)
        self._automaton = empty_automaton(len(data.features.segments), len(self._lengths) - 1)
        self.use_tiers(tiers)

    def use_tiers(self, tiers: tuple[Tier, ...]) -> None:
        """Accept constraints on these tiers from now on."""
        self._tiers = tiers_by_name(tiers)
        self._projections = Projections(self.data.coded, self.data.features, tiers)

    def add(self, constraint: Constraint, expected: float = 0.0, most_steps: float = inf) -> bool:
        """Add a constraint, and return whether there was room for it.

        There is none if it adds states to the automaton, and a sum over all strings would then
        take more than `most_steps`. Its weight starts near its best if `expected` is given: the
        number of violations that the grammar expects without it.
        """
        try:
            grown = self._intersected(self._automaton, constraint)
        except TooManyStatesError:
            if most_steps == inf:
                raise
            return False
        if grown.steps > max(most_steps, self._automaton.steps):
            return False
        self._automaton = grown
        self.constraints.append(constraint)

        violations = self._projections.violations(constraint)
        self._remember(violations)
        observed = (self.data.counts * violations).sum()
        is_unigram = len(constraint.classes) == 1
        at_start = self.data.counts.sum() * (constraint.classes[0].is_boundary and is_unigram)
        weight = 0.0
        for _ in range(10):  # Newton's method on expected · exp(−w) = observed + w/σ²
            left = expected * np.exp(-weight)
            weight += (left - observed - weight / self.variance) / (left + 1 / self.variance)
            weight = max(weight, 0.0)
        self.observed = np.append(self.observed, observed)
        self._at_start = np.append(self._at_start, at_start)
        self.weights = np.append(self.weights, weight)
        return True

    def has_room(self, constraints: Iterable[Constraint], most_steps: float) -> bool:
        """Tell whether a sum over all strings would stay that short with these constraints too."""
        grown = accumulate(constraints, self._intersected, initial=self._automaton)
        return all(automaton.steps <= most_steps for automaton in grown)

    def expectations(self) -> Expectations:
        return Expectations(self._automaton, self.weights, self._lengths)

    def log_likelihood(self) -> float:
        """Return the mean log probability of a training form, given its length."""
        return -self._surprisal(self.weights)[0] / float(self.data.counts.sum())

    def optimise(self, final: bool = False) -> None:
        """Refit every weight with L-BFGS: roughly, or closely if the fit is final."""
        if not self.constraints:
            return
        # Each weight is measured in units of its standard error. At the optimum E = O + w/σ²,
        # and a count's variance is roughly its mean.
        errors = (self.observed + (1 + self.weights) / self.variance) ** -0.5

        def scaled_loss(scaled: Floats) -> tuple[float, Floats]:
            loss, slopes = self._loss(scaled * errors)
            return loss, slopes * errors

        bounds, tolerance = [(0, None)] * len(errors), FINE if final else ROUGH
        best, *_ = fmin_l_bfgs_b(
            scaled_loss, self.weights / errors, bounds=bounds, factr=0, pgtol=tolerance
        )
        self.weights = best * errors

    def _intersected(self, automaton: Automaton, constraint: Constraint) -> Automaton:
        members = constraint.members(self.data.features)
        seen = visible(self.data.features, self._tiers[constraint.tier])
        return intersect(automaton, members, seen, len(self.constraints))

    def _remember(self, violations: Codes) -> None:
        """Receive each form's violations of a new constraint. L-BFGS has no use for them."""

    def _loss(self, weights: Floats) -> tuple[float, Floats]:
        """Return the surprisal plus the prior's penalty, and its gradient."""
        surprisal, slopes = self._surprisal(weights)
        prior = (weights**2).sum() / (2 * self.variance)
        return surprisal + prior, slopes + weights / self.variance

    def _surprisal(self, weights: Floats) -> tuple[float, Floats]:
        """Return minus the log likelihood of the lexicon, and its gradient, O − E."""
        expected, log_partition = Expectations(self._automaton, weights, self._lengths).violations()
        observed = self.observed - self._at_start
        return float((weights * observed).sum() + log_partition), observed - expected
