"""A tier's candidate constraints, and the shortest, most general one whose O/E is low enough."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product
from math import prod
from typing import NamedTuple

import numpy as np

from wuglab.forms import Bundle, Tier
from wuglab.models.coding import UNKNOWN, Codes, Floats
from wuglab.models.maxent.classes import EDGE, NaturalClass, natural_classes, visible
from wuglab.models.maxent.expectations import Expectations
from wuglab.models.maxent.fitting import LearningData
from wuglab.models.maxent.grammar import DEFAULT_TIER, Constraint
from wuglab.models.maxent.pairs import best_pair, class_arrays
from wuglab.models.maxent.settings import MaxentSettings


@dataclass(frozen=True)
class AccurateCandidate:
    constraint: Constraint
    generality: Fraction  # the share of its tier's n-grams that it bans
    expected: float


class CandidateLayout(NamedTuple):
    """The candidates that have two free classes in the same places, and the same others."""

    length: int
    places: tuple[int, int]  # of the free classes
    anchors: tuple[int, ...]  # the classes from the short list that fill the other places
    observed: Floats  # by the symbols in the two free places
    expected: Floats
    taken: Codes  # the pairs of free classes that the grammar already has


def select(
    searches: Sequence["TierSearch"], expectations: Expectations, threshold: float
) -> AccurateCandidate | None:
    tables = {search: search.expected_ngrams(expectations) for search in searches}
    for length in range(1, max(search.grams for search in searches) + 1):
        found = [s.best(length, tables[s], threshold) for s in searches if length <= s.longest]
        if any(found):
            return max(filter(None, found), key=lambda candidate: candidate.generality)
    return None


class TierSearch:
    """The candidates on one tier. All but two of a candidate's classes are on the short list."""

    def __init__(
        self,
        data: LearningData,
        tier: Tier | None,
        settings: MaxentSettings,
        trigram_classes: Sequence[Bundle],
    ) -> None:
        assert settings.grams, "the settings are not resolved"
        self.name, self.grams = (tier.name, tier.grams) if tier else (DEFAULT_TIER, settings.grams)
        self.longest = self.grams  # the most classes that are still sought in a constraint
        coded, counts, features = data
        seen = visible(features, tier)
        classes = natural_classes(features, tier, settings.complements, settings.max_classes)
        self._names, self._members = classes.names, classes.members[:, seen]
        self._numbers = {name: number for number, name in enumerate(self._names)}
        self._arrays = class_arrays(self._members, np.array([c.complement for c in self._names]))
        self._codes = np.where(seen, np.cumsum(seen) - 1, UNKNOWN)
        self._taken: dict[tuple[int, ...], list[int]] = defaultdict(list)

        listed = {
            NaturalClass(bundle).members(features)[seen].tobytes() for bundle in trigram_classes
        }
        self._anchors = [
            i
            for i, members in enumerate(self._members)
            if members.tobytes() in listed and not self._names[i].complement
        ]

        rows, ends = coded.recoded(self._codes).windows(self.grams, self._codes[-1])
        table = np.zeros((seen.sum(),) * self.grams)
        np.add.at(table, tuple(rows.T), counts[ends.owners])
        self._observed = {n: self._slices(table, n) for n in range(1, self.grams + 1)}

    def expected_ngrams(self, expectations: Expectations) -> Floats:
        return expectations.ngrams(self._codes, max(self.grams, 2))

    def exclude(self, constraint: Constraint) -> None:
        chosen = [self._numbers[natural_class] for natural_class in constraint.classes]
        if len(chosen) == 1:
            chosen.insert(0, self._numbers[EDGE])
        for i, j in combinations(range(len(chosen)), 2):
            anchors = (c for place, c in enumerate(chosen) if place not in (i, j))
            key = (len(constraint.classes), i, j, *anchors)
            self._taken[key].append(chosen[i] * len(self._names) + chosen[j])

    def best(self, length: int, table: Floats, threshold: float) -> AccurateCandidate | None:
        """Return the most general accurate candidate, given the table of `expected_ngrams`."""
        best, generality, limit = None, 0, 0.0
        for layout in self._layouts(length, table):
            *_, anchors, o, e, taken = layout
            scale = prod(int(self._arrays.sizes[anchor]) for anchor in anchors)
            i, j, generality, limit = best_pair(
                o, e, self._arrays, taken, threshold, scale, generality, limit
            )
            if i >= 0:
                expected = e[self._members[i]][:, self._members[j]].sum()
                best = self._constraint(layout, i, j), expected
        if best is None:
            return None
        return AccurateCandidate(best[0], Fraction(generality, len(table) ** length), best[1])

    def _layouts(self, length: int, table: Floats) -> Iterator[CandidateLayout]:
        width = max(length, 2)
        shapes = product(combinations(range(width), 2), product(self._anchors, repeat=width - 2))
        tables = self._observed[length], self._slices(table, length)
        for (places, anchors), observed, expected in zip(shapes, *tables, strict=True):
            taken = np.array(self._taken.get((length, *places, *anchors), ()), np.int64)
            yield CandidateLayout(length, places, anchors, observed, expected, taken)

    def _constraint(self, layout: CandidateLayout, first: int, second: int) -> Constraint:
        chosen = list(layout.anchors)
        chosen.insert(layout.places[0], first)
        chosen.insert(layout.places[1], second)
        return Constraint(tuple(self._names[i] for i in chosen[-layout.length :]), self.name)

    def _slices(self, table: Floats, length: int) -> Floats:
        """Sum the table over the listed classes of each layout, which leaves bigrams."""
        size, table = len(table), table.sum(axis=tuple(range(table.ndim - length)))
        if table.ndim == 1:  # a unigram is a pair whose first class can only be the boundary
            return np.pad(table[None, None], [(0, 0), (size - 1, 0), (0, 0)])
        if table.ndim > 2:
            table[:, -1] = 0  # these start before the first boundary
        anchors, slices = self._members[self._anchors].astype(float), []
        for places in combinations(range(table.ndim), 2):
            summed = np.moveaxis(table, places, (-2, -1))
            for axis in range(table.ndim - 2):
                summed = np.moveaxis(np.tensordot(anchors, summed, (1, axis)), 0, axis)
            slices.append(summed.reshape(-1, size, size))
        return np.concatenate(slices)
