"""Trains one group of a c-net's hidden units with Adam, as a net by itself."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from wuglab.models.cnet.model import Cnet
from wuglab.models.cnet.settings import CnetSettings
from wuglab.models.coding import Codes, Floats

STEPS = 100  # an epoch
MEAN_MEMORY, EPSILON = 0.9, 1e-8  # Adam's usual constants


class UnitGroup(ABC):
    """A subclass keeps its weights as views of `state[0]`, which Adam changes in place."""

    square_memory: ClassVar[float] = 0.999
    state: NDArray[Any]  # the weights as one vector, and Adam's two running means
    chains: Codes = np.zeros((0, 0), np.int64)  # Markov chains that persist from step to step

    def __init__(self, settings: CnetSettings, seed: int, number: int) -> None:
        assert settings.epochs and settings.learning_rate and settings.last_rate, "not resolved"
        self._schedule = settings.epochs, settings.learning_rate, settings.last_rate
        self._seed, self._number = seed, number

    @abstractmethod
    def start_from(self, model: Any, units: Codes, groups: int) -> None:
        """Take these units of a trained net, which is to be divided among so many groups."""

    @abstractmethod
    def gradients(self, rng: Generator) -> Iterator[Floats]:
        """Yield the gradient for each step of an epoch, at the weights that the net then has."""

    @abstractmethod
    def curve_point(self) -> dict[str, float]: ...

    @classmethod
    @abstractmethod
    def averaged(cls, groups: Sequence[Self]) -> Cnet:
        """Join the groups into one net, whose G is the mean of theirs."""

    def train_epoch(self, epoch: int) -> None:
        for step, gradient in enumerate(self.gradients(self.random(epoch + 1)), epoch * STEPS):
            self._descend(gradient, step)

    def random(self, epoch: int) -> Generator:
        """Return an epoch's own random stream, so that a snapshot needs no random state."""
        return np.random.default_rng([self._seed, epoch] + [self._number] * (self._number > 0))

    def _descend(self, gradient: Floats, step: int) -> None:
        weights, mean, square = self.state
        mean += (1 - MEAN_MEMORY) * (gradient - mean)
        square += (1 - self.square_memory) * (gradient**2 - square)
        epochs, first_rate, last_rate = self._schedule
        rate = first_rate * last_rate ** (step / (epochs * STEPS))
        spread = np.sqrt(square / (1 - self.square_memory ** (step + 1))) + EPSILON
        weights -= rate / (1 - MEAN_MEMORY ** (step + 1)) * mean / spread
