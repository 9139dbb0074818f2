"""What a c-net's training lowers, and the first of the two choices: squared error."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from wuglab.models.cnet.group import STEPS
from wuglab.models.cnet.settings import CnetSettings
from wuglab.models.cnet.untied.model import UntiedCnet
from wuglab.models.cnet.untied.negatives import Examples
from wuglab.models.cnet.untied.network import Network
from wuglab.models.coding import Codes, Floats

BATCH = 128  # attested forms a step of squared error, and as many negatives
CURVE_FORMS = 1024


class Objective(ABC):
    """The loss of a net on some weighted rows of slots. The learner changes the net in place."""

    examples: Codes  # rows like those that it trains on, attested and not
    centre: Floats | None = None  # is taken off the inputs, if it is given
    chains: Codes = np.zeros((0, 0), np.int64)  # the state that it carries from step to step

    @abstractmethod
    def __init__(
        self, settings: CnetSettings, net: UntiedCnet, rows: Codes, weights: Floats, rng: Generator
    ) -> None: ...

    @abstractmethod
    def gradients(self, rng: Generator) -> Iterator[Network]:
        """Yield the gradient for each step of an epoch, at the weights that the net then has."""

    @abstractmethod
    def curve_point(self) -> dict[str, float]: ...


class SquaredError(Objective):
    """Draws the output F towards +1 on attested forms, and towards −1 on negatives."""

    def __init__(
        self, settings: CnetSettings, net: UntiedCnet, rows: Codes, weights: Floats, rng: Generator
    ) -> None:
        assert settings.negatives and settings.weight_decay is not None, "they are not resolved"
        self._net, self._decay = net, settings.weight_decay
        self._source = Examples(rows, weights, net.vectors, settings.negatives)
        self.examples = self._draw(CURVE_FORMS, rng).reshape(2 * CURVE_FORMS, -1)

    def gradients(self, rng: Generator) -> Iterator[Network]:
        targets = np.repeat([1.0, -1.0], BATCH)
        for rows in np.split(self._draw(STEPS * BATCH, rng), STEPS, axis=1):
            x = self._net.inputs(rows.reshape(2 * BATCH, -1))
            yield self._net.network.gradient(x, targets, self._decay)

    def curve_point(self) -> dict[str, float]:
        x, targets = self._net.inputs(self.examples), np.repeat([1.0, -1.0], CURVE_FORMS)
        return {"loss": self._net.network.loss(x, targets, self._decay)}

    def _draw(self, count: int, rng: Generator) -> Codes:
        return np.stack([self._source.positives(count, rng), self._source.negatives(count, rng)])
