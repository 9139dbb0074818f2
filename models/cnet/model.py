"""What the two c-nets share: the tied one for any length, and the untied one with fixed slots."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wuglab.forms import Bundle, Features, Form
from wuglab.models.capabilities import Columns
from wuglab.models.coding import Codes, Floats
from wuglab.models.lengths import NormalisedByLength
from wuglab.models.saved import Saved


class UnitSample(NamedTuple):
    """What one hidden unit does on a sample of its inputs."""

    rows: Codes  # a symbol for each place that the unit reads
    penalties: Floats  # for each row
    is_pair: bool = False  # its two places are not adjacent, so a description must name both
    tier: Bundle | None = None  # picks out the segments that it reads, if not all


class Cnet(NormalisedByLength):
    """A form's score is the supplement's G, as MaxEnt's is, and its output is F = σ(G).

    F saturates, which hides the differences among bad forms.
    """

    kind = "cnet"
    view_module = "wuglab.models.cnet.view"
    features: Features
    squashed: bool = True  # a compiled grammar has no outer σ, and so no output

    def __post_init__(self) -> None:
        self.symbols = self.features.segments

    @classmethod
    def load(cls, saved: Saved) -> "Cnet":
        from wuglab.models.cnet.tied.model import TiedCnet
        from wuglab.models.cnet.untied.model import UntiedCnet

        return (TiedCnet if saved.details["tied"] else UntiedCnet).load(saved)

    def measure(self, forms: Sequence[Form]) -> Columns:
        harmony = self.scores(forms)
        output = {"output": np.tanh(harmony)} if self.squashed else {}
        return {"score": harmony, **output, "surprisal": self.surprisals_from(harmony, forms)}

    @abstractmethod
    def scores(self, forms: Sequence[Form]) -> Floats: ...

    @property
    @abstractmethod
    def unit_weights(self) -> Floats:
        """The size of each hidden unit's weight w."""

    @property
    def long_distance_units(self) -> Codes:
        """The numbers of the units that read two segments however many stand between them."""
        return np.zeros(0, np.int64)

    @abstractmethod
    def unit_penalties(self, forms: Sequence[Form]) -> Floats:
        """Return what each unit takes off each form's score, as forms × units, or else NaN."""

    def excess_penalties(self, forms: Sequence[Form]) -> Floats:
        """Return how much more each unit takes off each form than off a usual one."""
        return self.unit_penalties(forms)

    @abstractmethod
    def example_penalties(self) -> Floats:
        """Return the units' penalties on a sample of strings like those that they learned from."""

    @abstractmethod
    def unit_sample(self, unit: int) -> UnitSample: ...

    @abstractmethod
    def unit_inputs(self, unit: int, forms: Sequence[Form]) -> Codes:
        """Return, for each form, the row of its symbols that the unit penalises most."""

    @abstractmethod
    def unit_scope(self, unit: int, places: range) -> str:
        """Say where in a form these of the unit's places can lie."""

    @abstractmethod
    def feature_weights(self, unit: int) -> Floats:
        """Return a unit's weights as places × features, signed so that a positive input penalises.

        The last feature is the word boundary.
        """
