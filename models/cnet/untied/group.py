"""Trains a group of untied units, by squared error or by likelihood."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Self

import numpy as np
from numpy.random import Generator

from wuglab.models.base import Lexicon
from wuglab.models.cnet.group import UnitGroup
from wuglab.models.cnet.settings import CnetSettings
from wuglab.models.cnet.untied.likelihood import likelihood_for
from wuglab.models.cnet.untied.model import UntiedCnet
from wuglab.models.cnet.untied.network import Network
from wuglab.models.cnet.untied.objective import Objective, SquaredError
from wuglab.models.coding import Codes, Floats
from wuglab.models.feature_tables import features_of, with_boundary
from wuglab.models.weighting import form_weights

INITIAL_SPREAD = 0.1


class UntiedGroup(UnitGroup):
    def __init__(
        self, settings: CnetSettings, lexicon: Lexicon, units: int, seed: int, number: int
    ) -> None:
        super().__init__(settings, seed, number)
        assert settings.slots and settings.align, "the settings are not resolved"
        features = features_of(lexicon)
        inputs = settings.slots * (len(features.names) + 1)

        self.state = np.zeros((3, units * (inputs + 2) + 1))
        self.state[0] = self.random(0).normal(0, INITIAL_SPREAD, self.state.shape[1])
        V, b, w, delta = np.split(self.state[0], units * np.arange(inputs, inputs + 3))
        network = Network(V.reshape(units, inputs), b, w, delta)

        by_likelihood = settings.training == "likelihood"
        self._net = UntiedCnet(features, network, settings.align, probabilistic=by_likelihood)
        objective: type[Objective] = SquaredError
        if by_likelihood:
            b /= INITIAL_SPREAD  # near 0, tanh is too straight to relate one slot to another
            objective = likelihood_for(set(map(len, lexicon.forms)), len(features.segments))
        data = self._net.slotted(lexicon.forms), form_weights(lexicon, settings.weighting)
        self._objective = objective(settings, self._net, *data, self.random(0).spawn(1)[0])
        self.chains = self._objective.chains

    def start_from(self, model: UntiedCnet, units: Codes, groups: int) -> None:
        """Further slots and features start with weights of 0."""
        net, new, old = self._net, self._net.network, model.network
        names = with_boundary(net.features).names
        columns = [names.index(name) for name in with_boundary(model.features).names]
        first = (net.slots - model.slots) * (net.align == "right")
        new.V[:] = 0
        blocks = new.V.reshape(len(units), net.slots, -1)[:, first : first + model.slots]
        blocks[:, :, columns] = old.V[units].reshape(len(units), model.slots, -1)
        new.b[:] = old.b[units] + self._centring()
        new.w[:], new.delta[:] = old.w[units] * groups, old.delta

    def gradients(self, rng: Generator) -> Iterator[Floats]:
        return (np.concatenate(parts, axis=None) for parts in self._objective.gradients(rng))

    def curve_point(self) -> dict[str, float]:
        return self._objective.curve_point()

    @classmethod
    def averaged(cls, groups: Sequence[Self]) -> UntiedCnet:
        plain = [g._net.network._replace(b=g._net.network.b - g._centring()) for g in groups]
        V, b, w, delta = map(np.concatenate, zip(*plain, strict=True))
        network = Network(V, b, w / len(groups), delta.mean(keepdims=True))
        return replace(groups[0]._net, network=network, examples=groups[0]._objective.examples)

    def _centring(self) -> Floats | float:
        """Return how far the biases in training lie above those of the net on plain inputs."""
        centre = self._objective.centre
        return 0.0 if centre is None else self._net.network.V @ centre
