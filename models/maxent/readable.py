"""The learner as it is defined, by listing every string and every candidate.

This is feasible for a few segments and short forms. The fast learner is tested against it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import inf, prod, sqrt

import numpy as np

from wuglab.forms import Bundle, Features, Form, Tier
from wuglab.models.coding import Floats
from wuglab.models.feature_tables import with_boundary
from wuglab.models.maxent.classes import NaturalClass, natural_classes
from wuglab.models.maxent.grammar import Constraint, tiers_by_name

Grammar = Mapping[Constraint, float]


def upper_limit(observed: float, expected: float) -> float:
    """Return the upper limit of O/E, at 95% confidence."""
    q = (observed + 0.5) / (expected + 1)
    return q + 1.96 * sqrt(q * (1 - q) / expected) if q < 1 and expected > 0 else inf


@dataclass(frozen=True, eq=False)
class Readable:
    counts: Mapping[Form, float]
    features: Features
    tiers: tuple[Tier, ...] = ()

    def members(self, natural_class: NaturalClass, tier: str) -> set[str]:
        """Return a class's symbols on a tier. A complement leaves out the boundary."""
        matching = self._having(natural_class.bundle)
        if natural_class.complement:
            matching = set(self.features.segments) - matching
        return matching & self._seen(tier)

    def violations(self, constraint: Constraint, forms: Sequence[Form]) -> Floats:
        """Return c(x) for each form x."""
        seen = self._seen(constraint.tier)
        classes = [self.members(c, constraint.tier) for c in constraint.classes]

        def count(form: Form) -> int:
            line = [symbol for symbol in ("#", *form, "#") if symbol in seen]
            starts = range(len(line) - len(classes) + 1)
            return sum(all(line[i + j] in c for j, c in enumerate(classes)) for i in starts)

        return np.array([count(form) for form in forms], float)

    def penalties(self, grammar: Grammar, forms: Sequence[Form]) -> Floats:
        """Return Σ wᵢ cᵢ(x) for each form x."""
        terms = (weight * self.violations(c, forms) for c, weight in grammar.items())
        return sum(terms, np.zeros(len(forms)))

    def observed(self, constraint: Constraint) -> float:
        return float(self.violations(constraint, list(self.counts)) @ list(self.counts.values()))

    def expected(self, grammar: Grammar, constraints: Sequence[Constraint]) -> list[float]:
        """Return each E in a lexicon with the same lengths, where P(x | length) ∝ F(x)."""
        lengths: dict[int, float] = defaultdict(float)
        for form, count in self.counts.items():
            lengths[len(form)] += count
        expected = np.zeros(len(constraints))
        for length, count in lengths.items():
            strings = list(product(self.features.segments, repeat=length))
            F = np.exp(-self.penalties(grammar, strings))
            expected += [count * self.violations(c, strings) @ F / F.sum() for c in constraints]
        return list(expected)

    def slopes(self, grammar: Grammar, variance: float) -> Floats:
        """Return the gradient of log likelihood − Σ w²/2σ².

        At the best weights each slope is 0, or below 0 where w = 0.
        """
        observed = [self.observed(constraint) for constraint in grammar]
        weights = np.array(list(grammar.values()))
        return np.subtract(self.expected(grammar, list(grammar)), observed) - weights / variance

    def candidates(
        self, tier: str, length: int, short_list: Sequence[Bundle]
    ) -> Iterator[Constraint]:
        """Yield the constraints with at most one complement and two classes off the short list."""
        classes = natural_classes(self.features, tiers_by_name(self.tiers)[tier]).names
        short = [self.members(NaturalClass(bundle), tier) for bundle in short_list]
        free = {c: c.complement or self.members(c, tier) not in short for c in classes}
        for chosen in product(classes, repeat=length):
            if sum(c.complement for c in chosen) <= 1 and sum(free[c] for c in chosen) <= 2:
                yield Constraint(chosen, tier)

    def generality(self, constraint: Constraint) -> Fraction:
        """Return the share of its tier's n-grams that a constraint bans."""
        sizes = [len(self.members(c, constraint.tier)) for c in constraint.classes]
        return Fraction(prod(sizes), len(self._seen(constraint.tier)) ** len(sizes))

    def selectable(
        self, grammar: Grammar, threshold: float, grams: int, short_list: Sequence[Bundle]
    ) -> dict[Constraint, float]:
        """Return the shortest and then most general accurate new constraints, with their limits."""
        longest = {name: t.grams if t else grams for name, t in tiers_by_name(self.tiers).items()}
        for length in range(1, max(longest.values()) + 1):
            tiers = [tier for tier in longest if length <= longest[tier]]
            new = [
                c for t in tiers for c in self.candidates(t, length, short_list) if c not in grammar
            ]
            limits = map(upper_limit, map(self.observed, new), self.expected(grammar, new))
            accurate = {c: limit for c, limit in zip(new, limits, strict=True) if limit < threshold}
            if accurate:
                most = max(map(self.generality, accurate))
                return {c: limit for c, limit in accurate.items() if self.generality(c) == most}
        return {}

    def _having(self, bundle: Bundle) -> set[str]:
        return {s for s, values in self._values.items() if all(values[f] == v for f, v in bundle)}

    def _seen(self, name: str) -> set[str]:
        tier = tiers_by_name(self.tiers)[name]
        return self._having(tier.selects if tier else ()) | {"#"}

    @cached_property
    def _values(self) -> dict[str, dict[str, int]]:
        table = with_boundary(self.features)
        rows = (dict(zip(table.names, row, strict=True)) for row in table.values.tolist())
        return dict(zip(table.segments, rows, strict=True))
