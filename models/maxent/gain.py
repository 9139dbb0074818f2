"""Finds the constraints that would raise the likelihood most, with the other weights fixed."""

from collections.abc import Iterator
from functools import cached_property, reduce
from math import inf
from typing import NamedTuple

import numpy as np

from wuglab.models.coding import Floats
from wuglab.models.maxent.automaton import TooManyStatesError
from wuglab.models.maxent.fitting import WeightFit
from wuglab.models.maxent.gainful_pairs import TIE, gain_of, most_gainful_pair
from wuglab.models.maxent.grammar import DEFAULT_TIER, Constraint
from wuglab.models.maxent.search import CandidateLayout, TierSearch


class GainCandidate(NamedTuple):
    constraint: Constraint
    expected: float
    gain: float
    weight: float


class GainSearch(TierSearch):
    """Searches one tier's candidates by gain. It finds what trying every candidate would."""

    def by_gain(self, fit: WeightFit, least: float) -> Iterator[GainCandidate]:
        """Yield the best constraint that gains at least so much, and then the next best.

        After each constraint, its expected n-grams are discounted by its weight, so that the next
        one does not explain the same gap. That only lowers gains, so a layout is searched again
        only when its old best could still win.
        """
        try:
            table = self.expected_ngrams(fit.expectations())
        except TooManyStatesError:
            self.longest = 0
            return
        # A constraint of one class is the same on every tier.
        lengths = range(1 + (self.name != DEFAULT_TIER), self.longest + 1)
        layouts = [layout for length in lengths for layout in self._layouts(length, table)]
        bounds = np.full(len(layouts), inf)
        current: dict[int, GainCandidate] = {}
        while bounds.any():
            k = int(np.argmax(bounds >= bounds.max() * (1 - TIE)))  # of equals, the shortest
            if k in current:
                yield current[k]
                self._discount(table, current[k])
                layouts = [layout for length in lengths for layout in self._layouts(length, table)]
                current = {}
                continue
            floor = max([least, *(found.gain / 2 for found in current.values())])
            if found := self._best_gain(layouts[k], floor, fit.variance):
                current[k] = found
            bounds[k] = found.gain if found else floor * (floor > least)

    @cached_property
    def _member_counts(self) -> Floats:
        return self._members.astype(float)

    def _best_gain(
        self, layout: CandidateLayout, least: float, variance: float
    ) -> GainCandidate | None:
        members, tables = self._member_counts, (layout.observed, layout.expected)
        complement = self._arrays.complement
        i, j = most_gainful_pair(*tables, members, complement, layout.taken, least, variance)
        if i < 0:
            return None
        observed, expected = (float(members[i] @ table @ members[j]) for table in tables)
        gain, weight = gain_of(observed, expected, variance)
        return GainCandidate(self._constraint(layout, i, j), expected, gain, weight)

    def _discount(self, table: Floats, found: GainCandidate) -> None:
        classes = found.constraint.classes
        matches = reduce(np.multiply.outer, (self._members[self._numbers[c]] for c in classes))
        factors = np.where(matches, np.exp(-found.weight), 1.0)
        # Nothing follows the last boundary, so a constraint that ends in it has one place.
        for after in range(1 if classes[-1].is_boundary else table.ndim - len(classes) + 1):
            table *= factors.reshape(factors.shape + (1,) * after)
