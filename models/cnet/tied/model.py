"""A trained c-net whose weights repeat along the word."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from wuglab.forms import Bundle, Features, Form, as_bundle
from wuglab.models.cnet.model import Cnet, UnitSample
from wuglab.models.cnet.tied.network import DISTANT, TiedNetwork, Units, distant_pair_count
from wuglab.models.cnet.tied.normaliser import log_sums
from wuglab.models.coding import UNKNOWN, Coded, Codes, Floats
from wuglab.models.feature_tables import extended, with_boundary
from wuglab.models.maxent.classes import NaturalClass
from wuglab.models.saved import Saved

CELLS_AT_ONCE = 4_000_000  # segments × units
LONGER_SUMS = 4  # lengths past the longest training form whose sums are stored with the net
SAMPLED_ROWS = 4096  # by which a unit is interpreted


@dataclass(eq=False, repr=False)
class TiedCnet(Cnet):
    """A unit's penalty is counted from what it usually takes off a form of the same length.

    So training forms of every length score about 0, and length alone makes no form worse.
    """

    features: Features
    windows: Units
    pairs: Units
    pair_tiers: Codes  # for each pair unit, its place among `tiers`, or DISTANT
    tiers: tuple[Bundle, ...]
    examples: Coded  # a sample of its training forms
    usual: Floats = field(default_factory=lambda: np.zeros((3, 1)))  # `_length_terms` × units
    stored_sums: Floats = field(default_factory=lambda: np.zeros(0))  # `log_sums`, by length

    @cached_property
    def network(self) -> TiedNetwork:
        on_tier = tier_members(self.features, self.tiers)
        vectors = input_vectors(self.features)
        return TiedNetwork(vectors, self.windows, self.pairs, self.pair_tiers, on_tier)

    @property
    def unit_weights(self) -> Floats:
        return np.append(self.windows.w, self.pairs.w)

    @property
    def long_distance_units(self) -> Codes:
        return len(self.windows.w) + np.arange(len(self.pairs.w))

    def completed(self, longest: int) -> Self:
        """Return the net with its usual penalties and its sums, after training on forms so long."""
        terms, penalties = _length_terms(self.examples.lengths), self._penalties(self.examples)
        usual = np.zeros((3, penalties.shape[1]))
        usual[:2] = np.linalg.lstsq(terms[:, :2], penalties, rcond=None)[0]
        distant = self.long_distance_units[self.pair_tiers == DISTANT]
        usual[:2, distant] = 0
        usual[2, distant] = penalties[:, distant].sum(axis=0) / max(terms[:, 2].sum(), 1)
        sums = log_sums(self.network, self.examples, longest + LONGER_SUMS)
        return replace(self, usual=usual, stored_sums=sums)

    def unit_penalties(self, forms: Sequence[Form]) -> Floats:
        coded = Coded.of(forms, self.symbols)
        known = Coded(np.maximum(coded.codes, 0), coded.lengths)
        found = self._penalties(known) - _length_terms(coded.lengths) @ self.usual
        found[coded.count(coded.codes == UNKNOWN) > 0] = np.nan
        return found

    def scores(self, forms: Sequence[Form]) -> Floats:
        step = CELLS_AT_ONCE // len(self.unit_weights)
        parts = (self.unit_penalties(forms[i : i + step]) for i in range(0, len(forms) or 1, step))
        return np.concatenate([-part.sum(axis=1) for part in parts])

    def log_partition(self, length: int) -> float:
        sums = self.stored_sums
        if length >= len(sums):  # rounded up, so that one pass serves several lengths
            longest = 1 << length.bit_length()
            if longest not in self._later_sums:
                self._later_sums[longest] = log_sums(self.network, self.examples, longest)
            sums = self._later_sums[longest]
        return float(sums[length] + (_length_terms(np.array([length])) @ self.usual).sum())

    @cached_property
    def _later_sums(self) -> dict[int, Floats]:
        return {}

    def example_penalties(self) -> Floats:
        """Use its sample of training forms, each with one segment drawn anew."""
        rng, codes, lengths = np.random.default_rng(0), self.examples.codes, self.examples.lengths
        changed = codes.copy()
        places = lengths.cumsum() - 1 - rng.integers(lengths)
        changed[places] = rng.choice(np.unique(codes), len(lengths))
        return self._penalties(Coded(changed, lengths)) - _length_terms(lengths) @ self.usual

    def unit_sample(self, unit: int) -> UnitSample:
        """Draw symbols for the unit's places independently, so that banned sequences occur too."""
        own, tier = self._unit(unit)
        boundary, rng = self.network.boundary, np.random.default_rng(0)
        counts = np.append(np.bincount(self.examples.codes, minlength=boundary) + 1, 0)
        counts[boundary] = len(self.examples.lengths) * (tier != DISTANT)
        selects = None
        if tier is not None and tier != DISTANT:
            selects, counts = self.tiers[tier], counts * self.network.on_tier[tier]
        chances = np.sqrt(counts)  # which gives rare segments more of a say
        rows = rng.choice(boundary + 1, (SAMPLED_ROWS, len(own.V)), p=chances / chances.sum())
        if tier is None:
            rows = rows[rows[:, 1] != boundary]
        penalties = own.penalties(self.network.vectors, rows)[:, 0]
        return UnitSample(rows, penalties, tier is not None, selects)

    def unit_inputs(self, unit: int, forms: Sequence[Form]) -> Codes:
        own, tier = self._unit(unit)
        rows, owners = self.network.rows_read(Coded.of(forms, self.symbols), tier)
        order = np.lexsort((-own.penalties(self.network.vectors, rows)[:, 0], owners))
        return rows[order[np.searchsorted(owners, np.arange(len(forms)))]]

    def unit_scope(self, unit: int, places: range) -> str:
        _, tier = self._unit(unit)
        if tier is None:
            return "adjacent" if len(places) > 1 else "anywhere"
        return (
            "at a distance" if tier == DISTANT else f"on the tier {NaturalClass(self.tiers[tier])}"
        )

    def feature_weights(self, unit: int) -> Floats:
        own, tier = self._unit(unit)
        weights = own.V[:, : len(self.features.names) + 1, 0].copy()
        # In a place that never holds the boundary, its weight is only a part of the bias.
        weights[{None: [1], DISTANT: [0, 1]}.get(tier, []), -1] = 0
        return weights

    def with_segments(self, features: Features) -> Self:
        more = extended(self.features, features)
        if more.segments == self.symbols:
            return self
        codes = np.array(list(map(more.segments.index, self.symbols)))
        return replace(
            self,
            features=more,
            windows=for_inputs(self.windows, self.features, more),
            pairs=for_inputs(self.pairs, self.features, more),
            examples=Coded(codes[self.examples.codes], self.examples.lengths),
            stored_sums=np.zeros(0),
            unextended=self.unextended or self,
        )

    def save(self) -> Saved:
        details = {"tied": True, "features": self.features.details(), "tiers": self.tiers}
        arrays = {
            **{f"window_{name}": array for name, array in self.windows._asdict().items()},
            **{f"pair_{name}": array for name, array in self.pairs._asdict().items()},
            "pair_tiers": self.pair_tiers,
            "example_codes": self.examples.codes.astype(np.int16),
            "example_lengths": self.examples.lengths,
            "usual": self.usual,
            "log_sums": self.stored_sums,
            "length_counts": self.length_counts,
        }
        return Saved(self.kind, details, arrays)

    @classmethod
    def load(cls, saved: Saved) -> Self:
        arrays = saved.arrays
        return cls(
            Features.restore(saved.details["features"]),
            Units(*(arrays[f"window_{name}"] for name in Units._fields)),
            Units(*(arrays[f"pair_{name}"] for name in Units._fields)),
            arrays["pair_tiers"],
            tuple(map(as_bundle, saved.details["tiers"])),
            Coded(arrays["example_codes"].astype(np.int64), arrays["example_lengths"]),
            arrays["usual"],
            arrays["log_sums"],
            length_counts=arrays["length_counts"],
        )

    def _unit(self, unit: int) -> tuple[Units, int | None]:
        """Return one unit and its tier, which is None for a window unit."""
        if (pair := unit - len(self.windows.w)) < 0:
            return self.windows.only([unit]), None
        return self.pairs.only([pair]), int(self.pair_tiers[pair])

    def _penalties(self, forms: Coded) -> Floats:
        """Apply the network to some forms at a time, which bounds the memory that it takes."""
        ends = forms.lengths.cumsum()
        cuts = np.flatnonzero(np.diff(ends * len(self.unit_weights) // CELLS_AT_ONCE))
        parts = np.split(forms.codes, ends[cuts]), np.split(forms.lengths, cuts + 1)
        return np.vstack(list(map(self.network.penalties, map(Coded, *parts))))


def input_vectors(features: Features) -> Floats:
    """Give each symbol its features and then an input of its own, for what they leave unsaid."""
    count = len(features.segments)
    return np.hstack([with_boundary(features).values, np.eye(count + 1, count)])


def for_inputs(units: Units, old: Features, new: Features) -> Units:
    """Fit units to a table with further features or segments, which get weights of 0."""
    names = with_boundary(new).names
    kept = [names.index(name) for name in with_boundary(old).names]
    kept += [len(names) + new.segments.index(segment) for segment in old.segments]
    V = np.zeros((len(units.V), len(names) + len(new.segments), len(units.w)))
    V[:, kept] = units.V
    return units._replace(V=V)


def tier_members(features: Features, tiers: Sequence[Bundle]) -> np.ndarray:
    """Mark the symbols on each tier, as tiers × symbols. The boundary is on all of them."""
    members = np.ones((len(tiers), len(features.segments) + 1), np.bool_)
    for row, tier in zip(members, tiers, strict=True):
        row[:-1] = NaturalClass(tier).members(features)[:-1]
    return members


def _length_terms(lengths: Codes) -> Floats:
    """Return what a unit's usual penalty grows with: a constant, segments and distant pairs."""
    return np.column_stack([np.ones(len(lengths)), lengths, distant_pair_count(lengths)])
