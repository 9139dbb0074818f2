"""Trains one group of a c-net's hidden units with Adam, as a net by itself."""

from dataclasses import replace

import numpy as np

from wuglab.models.base import Lexicon
from wuglab.models.cnet.likelihood import likelihood_for
from wuglab.models.cnet.model import Cnet
from wuglab.models.cnet.network import Floats, Network
from wuglab.models.cnet.objective import STEPS, Objective, SquaredError
from wuglab.models.cnet.settings import CnetSettings
from wuglab.models.feature_tables import features_of
from wuglab.models.weighting import form_weights

INITIAL_SPREAD = 0.1
MEAN_MEMORY, SQUARE_MEMORY, EPSILON = 0.9, 0.999, 1e-8  # Adam's usual constants


class UnitGroup:
    def __init__(
        self, settings: CnetSettings, lexicon: Lexicon, units: int, seed: int, number: int
    ) -> None:
        assert settings.slots, "the settings are not resolved"
        self._settings, self._seed, self._number = settings, seed, number
        features = features_of(lexicon)
        inputs = settings.slots * (len(features.names) + 1)

        # The weights are views of one vector, which Adam updates with its two running means.
        self.state = np.zeros((3, units * (inputs + 2) + 1))
        self.state[0] = self._random(0).normal(0, INITIAL_SPREAD, self.state.shape[1])
        V, b, w, delta = np.split(self.state[0], units * np.arange(inputs, inputs + 3))
        network = Network(V.reshape(units, inputs), b, w, delta)

        by_likelihood = settings.training == "likelihood"
        self.net = Cnet(features, network, settings.align, probabilistic=by_likelihood)
        objective: type[Objective] = SquaredError
        if by_likelihood:
            b /= INITIAL_SPREAD  # near 0, tanh is too straight to relate one slot to another
            objective = likelihood_for(set(map(len, lexicon.forms)), len(features.segments))
        data = self.net.slotted(lexicon.forms), form_weights(lexicon, settings.weighting)
        self.objective = objective(settings, self.net, *data, self._random(0).spawn(1)[0])

    def train_epoch(self, epoch: int) -> None:
        gradients = self.objective.gradients(self._random(epoch + 1))
        for step, gradient in enumerate(gradients, epoch * STEPS):
            self._descend(np.concatenate(gradient, axis=None), step)

    def model(self) -> Cnet:
        network = Network(*(weights.copy() for weights in self.net.network))
        network.b[:] -= self.centring()
        return replace(self.net, network=network, examples=self.objective.examples)

    def centring(self) -> Floats | float:
        """Return how far the biases in training lie above those of the net on plain inputs."""
        centre = self.objective.centre
        return 0.0 if centre is None else self.net.network.V @ centre

    def _random(self, epoch: int) -> np.random.Generator:
        """Return an epoch's own random stream, so that a snapshot needs no random state."""
        return np.random.default_rng([self._seed, epoch] + [self._number] * (self._number > 0))

    def _descend(self, gradient: Floats, step: int) -> None:
        weights, mean, square = self.state
        mean += (1 - MEAN_MEMORY) * (gradient - mean)
        square += (1 - SQUARE_MEMORY) * (gradient**2 - square)
        rate = self._settings.learning_rate * self._settings.last_rate ** (
            step / (self._settings.epochs * STEPS)
        )
        spread = np.sqrt(square / (1 - SQUARE_MEMORY ** (step + 1))) + EPSILON
        weights -= rate / (1 - MEAN_MEMORY ** (step + 1)) * mean / spread
