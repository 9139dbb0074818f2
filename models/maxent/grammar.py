"""Constraints, and how often forms violate them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np

from wuglab.errors import InputError
from wuglab.forms import Features, Tier, as_bundle
from wuglab.models.coding import UNKNOWN, Coded, Codes
from wuglab.models.feature_tables import BOUNDARY
from wuglab.models.maxent.classes import Mask, NaturalClass, spell, visible
from wuglab.validated import unknown

DEFAULT_TIER = "default"


@dataclass(frozen=True)
class Constraint:
    """A ban on a sequence of classes on a tier, in a form that stands between two boundaries."""

    classes: tuple[NaturalClass, ...]
    tier: str = DEFAULT_TIER

    def __str__(self) -> str:
        return spell(self.classes)

    def members(self, features: Features) -> Mask:
        """Mark the members of each class, in a row for each."""
        return np.array([natural_class.members(features) for natural_class in self.classes])

    def details(self) -> list[Any]:
        return [self.tier, [[c.bundle, c.complement] for c in self.classes]]

    @classmethod
    def restore(cls, details: list[Any]) -> Self:
        tier, classes = details
        return cls(tuple(NaturalClass(as_bundle(b), complement) for b, complement in classes), tier)


def tiers_by_name(tiers: Sequence[Tier]) -> dict[str, Tier | None]:
    return {DEFAULT_TIER: None} | {tier.name: tier for tier in tiers}


def tier_of_class(natural_class: NaturalClass, features: Features) -> Tier:
    """Return the tier of bigrams over a class's segments. Its name is the class: [+high]."""
    return Tier(str(natural_class), natural_class.bundle, features.names, 2)


def check_names(
    constraints: Sequence[Constraint], features: Features, tiers: Sequence[Tier]
) -> None:
    """Report each unknown feature and tier once, with the first constraint that has it."""
    known_features, known_tiers = [*features.names, BOUNDARY], list(tiers_by_name(tiers))
    problems: dict[str, Constraint] = {}
    for constraint in constraints:
        if constraint.tier not in known_tiers:
            remedy = " Tiers are defined in the dataset's `projections`."
            problems.setdefault(unknown("tier", constraint.tier, known_tiers) + remedy, constraint)
        selects = [tier.selects for tier in tiers if tier.name == constraint.tier]
        for name, _ in chain(*(c.bundle for c in constraint.classes), *selects):
            if name not in known_features:
                problems.setdefault(unknown("feature", name, known_features), constraint)
    if problems:
        raise InputError(*(f"{constraint}: {problem}" for problem, constraint in problems.items()))


class Projections:
    """Forms as each tier sees them, laid end to end so that a constraint is one pass over all."""

    def __init__(self, coded: Coded, features: Features, tiers: Sequence[Tier]) -> None:
        self._features, self._forms = features, len(coded.lengths)
        boundary = len(features.segments)
        self._laid = {}
        for name, tier in tiers_by_name(tiers).items():
            table = np.where(visible(features, tier), np.arange(boundary + 1), UNKNOWN)
            # A gap, which is in no class, keeps a match from running into the next form.
            padded = coded.recoded(table).padded([boundary], [boundary, boundary + 1])
            self._laid[name] = padded.codes, padded.owners

    def violations(self, constraint: Constraint) -> Codes:
        """Count each form's violations of the constraint."""
        codes, owners = self._laid[constraint.tier]
        first, *rest = np.pad(constraint.members(self._features), [(0, 0), (0, 1)])
        ends = np.flatnonzero(first.take(codes))
        for members in rest:
            ends = ends[members.take(codes.take(ends + 1))] + 1
        return np.bincount(owners.take(ends), minlength=self._forms)
