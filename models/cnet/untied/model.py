"""A trained c-net of one hidden layer over the features of a fixed number of slots."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import logsumexp

from wuglab.forms import Features, Form
from wuglab.models.cnet.model import Cnet, UnitSample
from wuglab.models.cnet.settings import Align
from wuglab.models.cnet.untied.network import Network
from wuglab.models.cnet.untied.strings import Proposals, all_like, estimated_log_sum
from wuglab.models.coding import UNKNOWN, Coded, Codes, Floats
from wuglab.models.feature_tables import extended, with_boundary
from wuglab.models.saved import Saved

CELLS_AT_ONCE = 1_000_000
MOST_SUMMED = 100_000  # strings of one length
RANDOM_ROWS = 2048


@dataclass(eq=False, repr=False)
class UntiedCnet(Cnet):
    features: Features
    network: Network
    align: Align
    squashed: bool = True
    examples: Codes = field(default_factory=lambda: np.zeros((0, 0), np.int64))
    """Rows of slots by which its units are interpreted: training forms, then as many negatives."""
    probabilistic: bool = False  # it was trained so that P(x | length) is proportional to exp G

    @cached_property
    def vectors(self) -> Floats:
        """Each symbol's input, and last that of the boundary, which fills the spare slots."""
        return with_boundary(self.features).values.astype(np.float64)

    @property
    def slots(self) -> int:
        return self.network.V.shape[1] // self.vectors.shape[1]

    def slotted(self, forms: Sequence[Form]) -> Codes:
        """Return a row of slots for each form, with UNKNOWN if the net cannot take the form."""
        coded = Coded.of(forms, self.symbols)
        spare = (self.slots - coded.lengths)[coded.owners]
        slots, fits = coded.positions + spare * (self.align == "right"), spare >= 0
        rows = np.full((len(forms), self.slots), len(self.symbols))
        rows[coded.owners[fits], slots[fits]] = coded.codes[fits]
        rows[coded.lengths > self.slots] = UNKNOWN
        return rows

    def inputs(self, rows: Codes) -> Floats:
        return self.vectors.take(rows, axis=0).reshape(len(rows), self.network.V.shape[1])

    def activations(self, rows: Codes) -> Iterator[Floats]:
        """Yield the hidden units' activations, for some rows at a time."""
        step = max(1, CELLS_AT_ONCE // max(self.network.V.shape))
        for start in range(0, max(len(rows), 1), step):
            yield self.network.hidden(self.inputs(rows[start : start + step]))

    def harmonies(self, rows: Codes) -> Floats:
        return np.concatenate([self.network.harmony(hidden) for hidden in self.activations(rows)])

    def scores(self, forms: Sequence[Form]) -> Floats:
        rows = self.slotted(forms)
        return np.where((rows == UNKNOWN).any(axis=1), np.nan, self.harmonies(rows))

    def log_partition(self, length: int, most_listed: int = MOST_SUMMED) -> float:
        """Sum over the strings of a length if they are few, and otherwise estimate the sum."""
        if not self.probabilistic:
            return np.nan
        row, segments = self.slotted([self.symbols[:1] * length])[0], len(self.symbols)
        if segments**length <= most_listed:
            return float(logsumexp(self.harmonies(all_like(row, segments))))
        proposals, rng = Proposals.like(self.examples, segments), np.random.default_rng(length)
        return estimated_log_sum(self.network, self.vectors, row, proposals, rng)

    @property
    def unit_weights(self) -> Floats:
        return abs(self.network.w)

    def unit_penalties(self, forms: Sequence[Form]) -> Floats:
        rows = self.slotted(forms)
        return np.where((rows == UNKNOWN).any(axis=1)[:, None], np.nan, self._penalties(rows))

    def excess_penalties(self, forms: Sequence[Form]) -> Floats:
        attested = self._sample[: len(self._sample) // 2]
        return self.unit_penalties(forms) - self._penalties(attested).mean(axis=0)

    def example_penalties(self) -> Floats:
        return self._penalties(self._sample)

    def unit_sample(self, unit: int) -> UnitSample:
        V, b, w, _ = self.network
        activations = np.tanh(b[unit] + self.inputs(self._sample) @ V[unit])
        return UnitSample(self._sample, w[unit] * activations)

    def unit_inputs(self, unit: int, forms: Sequence[Form]) -> Codes:
        return self.slotted(forms)

    def unit_scope(self, unit: int, places: range) -> str:
        first, last = places[0] + 1, places[-1] + 1
        return f"slots {first}–{last}" if last > first else f"slot {first}"

    def feature_weights(self, unit: int) -> Floats:
        sign = -1 if self.network.w[unit] < 0 else 1
        return sign * self.network.V[unit].reshape(self.slots, -1)

    @cached_property
    def _sample(self) -> Codes:
        """Its examples, or random strings for a compiled grammar, which has none."""
        if len(self.examples):
            return self.examples
        return np.random.default_rng(0).integers(len(self.symbols), size=(RANDOM_ROWS, self.slots))

    def _penalties(self, rows: Codes) -> Floats:
        return np.vstack(list(self.activations(rows))) * self.network.w

    def obstacle(self, form: Form) -> str | None:
        too_long = (
            f"it has {len(form)} segments, and the net has {self.slots} slots; a net with "
            f"slots = {len(form)} would take it"
        )
        return super().obstacle(form) or (too_long if len(form) > self.slots else None)

    def with_segments(self, features: Features) -> Self:
        more = extended(self.features, features)
        codes = np.array([*map(more.segments.index, self.symbols), len(more.segments)])
        trained = self.unextended or self
        return replace(self, features=more, examples=codes[self.examples], unextended=trained)

    def save(self) -> Saved:
        details = {
            "tied": False,
            "features": self.features.details(),
            "align": self.align,
            "squashed": self.squashed,
            "probabilistic": self.probabilistic,
        }
        arrays: dict[str, np.ndarray] = {
            **self.network._asdict(),
            "examples": self.examples.astype(np.int16),
            "length_counts": self.length_counts,
        }
        return Saved(self.kind, details, arrays)

    @classmethod
    def load(cls, saved: Saved) -> Self:
        network = Network(*(saved.arrays[name] for name in Network._fields))
        details, examples = saved.details, saved.arrays["examples"].astype(np.int64)
        return cls(
            Features.restore(details["features"]),
            network,
            details["align"],
            details["squashed"],
            examples,
            details["probabilistic"],
            length_counts=saved.arrays["length_counts"],
        )
