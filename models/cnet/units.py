"""Reads a c-net's hidden units as constraints."""

from collections.abc import Sequence
from functools import cache, partial, reduce
from typing import NamedTuple

import numpy as np

from wuglab.forms import Bundle, Form
from wuglab.models.cnet.model import Cnet, UnitSample
from wuglab.models.coding import Codes, Floats
from wuglab.models.maxent.classes import Classes, NaturalClass, natural_classes
from wuglab.models.maxent.grammar import tier_of_class

WIDEST = 3
MOST_CLASSES = 1000  # those with the fewest features; PanPhon gives tens of thousands
CLASS_COST = 0.01  # the correlation that a further class must add
IDLE = 0.005  # weight decay leaves a spare unit with less spread than this


class UnitReading(NamedTuple):
    """The constraint that a unit follows best."""

    effect: str  # "penalises", "favours" or "none"
    constraint: str = ""
    scope: str = ""  # where in a form it applies, such as "on the tier [+syllabic]"
    correlation: float = np.nan


class Match(NamedTuple):
    """A ban on a sequence of classes, at some of a unit's places."""

    constraint: str
    places: range
    correlation: float  # between the sequence's presence and the unit's penalty

    @property
    def merit(self) -> float:
        """It is rounded, so that equally good sequences tie."""
        return round(self.correlation, 9) - CLASS_COST * len(self.places)


class UnitReader:
    """Describes a unit by a sequence of natural classes whose presence correlates with it.

    Each of the unit's places gets the class that best covers the symbols which make the unit fire
    there. Of the runs of up to three places, the one that correlates best is then chosen.
    """

    def __init__(self, net: Cnet) -> None:
        self._net = net
        self._classes_on = cache(self._list_classes)

    def read(self, unit: int) -> UnitReading:
        """Find the sequence that the unit penalises or favours most clearly."""
        sample = self._net.unit_sample(unit)
        if sample.penalties.std() < IDLE:
            return UnitReading("none")
        classes, found = self._classes_on(sample.tier), []
        for signed in (sample, sample._replace(penalties=-sample.penalties)):
            best = _coverage(classes, signed).argmax(axis=1)
            found += _best_matches(classes, signed, best[None])
        ban, preference = found
        if ban.merit >= preference.merit:
            effect, constraint, match = "penalises", ban.constraint, ban
        else:
            effect, constraint, match = "favours", preference.constraint.lstrip("*"), preference
        scope = self._net.unit_scope(unit, match.places)
        return UnitReading(effect, constraint, scope, match.correlation)

    def read_in(self, unit: int, forms: Sequence[Form]) -> list[tuple[str, str, str]]:
        """Give each form's segments at fault, the closest ban that they violate, and its scope."""
        sample, rows = self._net.unit_sample(unit), self._net.unit_inputs(unit, forms)
        classes, symbols = self._classes_on(sample.tier), [*self._net.symbols, "#"]
        coverage = np.where(classes.members, _coverage(classes, sample)[:, :, None], -np.inf)
        best_with_symbol = coverage.argmax(axis=1)  # places × symbols
        chosen = best_with_symbol[np.arange(rows.shape[1]), rows]
        gap = " … " if sample.is_pair else " "
        scope = cache(partial(self._net.unit_scope, unit))
        matches = _best_matches(classes, sample, chosen)
        return [
            (gap.join([symbols[row[i]] for i in places]), constraint, scope(places))
            for row, (constraint, places, _) in zip(rows.tolist(), matches, strict=True)
        ]

    def _list_classes(self, tier: Bundle | None) -> Classes:
        features = self._net.features
        on = tier_of_class(NaturalClass(tier), features) if tier else None
        return natural_classes(features, on, complements=False, most=MOST_CLASSES)


def _coverage(classes: Classes, sample: UnitSample) -> Floats:
    """Tell how well each class covers the rows on which the unit fires, as places × classes.

    The measure is the cosine between being in the class and the penalty, up to a constant factor.
    It is rounded, so that the largest of equally good classes is the first of the best.
    """
    firing, alphabet = sample.penalties - sample.penalties.min(), classes.members.shape[1]
    counts = np.array([np.bincount(place, minlength=alphabet) for place in sample.rows.T], float)
    sums = np.array([np.bincount(place, firing, alphabet) for place in sample.rows.T])
    members = classes.members.T.astype(float)
    return (sums @ members / np.sqrt(np.maximum(counts @ members, 1))).round(9)


def _best_matches(classes: Classes, sample: UnitSample, chosen: Codes) -> list[Match]:
    """For each row of `chosen`, which has a class for every place, find the best run of places."""
    slots, widths = chosen.shape[1], [2] if sample.is_pair else range(1, WIDEST + 1)
    runs = [range(start, start + width) for width in widths for start in range(slots - width + 1)]
    target = (sample.penalties - sample.penalties.mean()) / (sample.penalties.std() or 1)
    name = cache(lambda number: str(classes.names[number]))
    members = cache(lambda place, number: classes.members[number].take(sample.rows[:, place]))

    @cache
    def match(places: range, numbers: tuple[int, ...]) -> tuple[float, Match]:
        present = reduce(np.logical_and, map(members, places, numbers))
        hits = np.count_nonzero(present)
        spread = (hits * (len(target) - hits)) ** 0.5
        correlation = float(target.compress(present).sum() / spread) if spread else 0.0
        found = Match("*" + "".join(map(name, numbers)), places, correlation)
        return found.merit, found

    @cache
    def best(numbers: tuple[int, ...]) -> Match:
        merits, found = zip(
            *(match(run, numbers[run.start : run.stop]) for run in runs), strict=True
        )
        return found[merits.index(max(merits))]

    return list(map(best, map(tuple, chosen.tolist())))
