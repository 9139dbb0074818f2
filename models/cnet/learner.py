"""Trains a c-net with Adam, by squared error or by likelihood."""

from dataclasses import replace
from typing import Self

import numpy as np

from wuglab.errors import InputError
from wuglab.forms import Features
from wuglab.models.base import Learner, Lexicon
from wuglab.models.cnet.likelihood import likelihood_for
from wuglab.models.cnet.model import Cnet
from wuglab.models.cnet.network import Floats, Network
from wuglab.models.cnet.objective import STEPS, Objective, SquaredError
from wuglab.models.cnet.settings import CnetSettings
from wuglab.models.feature_tables import features_of, with_boundary
from wuglab.models.saved import Saved
from wuglab.models.weighting import form_weights

INITIAL_SPREAD = 0.1
MEAN_MEMORY, SQUARE_MEMORY, EPSILON = 0.9, 0.999, 1e-8  # Adam's usual constants


class CnetLearner(Learner):
    @staticmethod
    def warm_up() -> None:
        lexicon = Lexicon((("a", "b") * 8,), ("a", "b"))
        settings = CnetSettings.parse({"training": "likelihood", "hidden": 1}).resolved(lexicon)
        next(CnetLearner(settings, lexicon, 0)._objective.gradients(np.random.default_rng(0)))

    def __init__(self, settings: CnetSettings, lexicon: Lexicon, seed: int) -> None:
        assert settings.slots, "the settings are not resolved"
        self.epoch, self.epochs = 0, settings.epochs
        self._settings, self._seed = settings, seed
        features, units = features_of(lexicon), settings.hidden
        inputs = settings.slots * (len(features.names) + 1)

        # The weights are views of one vector, which Adam updates with its two running means.
        self._state = np.zeros((3, units * (inputs + 2) + 1))
        self._state[0] = self._random(0).normal(0, INITIAL_SPREAD, self._state.shape[1])
        V, b, w, delta = np.split(self._state[0], units * np.arange(inputs, inputs + 3))
        network = Network(V.reshape(units, inputs), b, w, delta)

        by_likelihood = settings.training == "likelihood"
        self._net = Cnet(features, network, settings.align, probabilistic=by_likelihood)
        objective: type[Objective] = SquaredError
        if by_likelihood:
            b /= INITIAL_SPREAD  # near 0, tanh is too straight to relate one slot to another
            objective = likelihood_for(set(map(len, lexicon.forms)), len(features.segments))
        data = self._net.slotted(lexicon.forms), form_weights(lexicon, settings.weighting)
        self._objective = objective(settings, self._net, *data, self._random(0).spawn(1)[0])

    @classmethod
    def continuing(cls, model: Cnet, settings: CnetSettings, lexicon: Lexicon, seed: int) -> Self:
        """Start from the model's weights. Further slots and features start with weights of 0."""
        if lexicon.features is None and lexicon.symbols == model.symbols:
            lexicon = replace(lexicon, features=model.features)
        _check_continuable(model, settings, features_of(lexicon))
        learner = cls(settings, lexicon, seed)
        net, old = learner._net, model.network
        names = with_boundary(net.features).names
        columns = [names.index(name) for name in with_boundary(model.features).names]
        first = (net.slots - model.slots) * (net.align == "right")
        net.network.V[:] = 0
        blocks = net.network.V.reshape(len(old.w), net.slots, -1)[:, first : first + model.slots]
        blocks[:, :, columns] = old.V.reshape(len(old.w), model.slots, -1)
        net.network.b[:] = old.b + learner._centring()
        net.network.w[:], net.network.delta[:] = old.w, old.delta
        return learner

    def train_epoch(self) -> None:
        gradients = self._objective.gradients(self._random(self.epoch + 1))
        for step, gradient in enumerate(gradients, self.epoch * STEPS):
            self._descend(np.concatenate(gradient, axis=None), step)
        self.epoch += 1

    def evaluate(self) -> dict[str, float]:
        return self._objective.curve_point()

    def snapshot(self) -> Saved:
        arrays = {"state": self._state.copy(), "chains": self._objective.chains.copy()}
        return Saved(Cnet.kind, {"epoch": self.epoch}, arrays)

    def restore(self, snapshot: Saved) -> None:
        self.epoch = snapshot.details["epoch"]
        self._state[:] = snapshot.arrays["state"]
        if "chains" in snapshot.arrays:  # release 0.1.0 had none
            self._objective.chains = snapshot.arrays["chains"].copy()

    def model(self) -> Cnet:
        network = Network(*(weights.copy() for weights in self._net.network))
        network.b[:] -= self._centring()
        return replace(self._net, network=network, examples=self._objective.examples)

    def _centring(self) -> Floats | float:
        """Return how far the biases in training lie above those of the net on plain inputs."""
        centre = self._objective.centre
        return 0.0 if centre is None else self._net.network.V @ centre

    def _random(self, epoch: int) -> np.random.Generator:
        """Return an epoch's own random stream, so that a snapshot needs no random state."""
        return np.random.default_rng([self._seed, epoch])

    def _descend(self, gradient: Floats, step: int) -> None:
        weights, mean, square = self._state
        mean += (1 - MEAN_MEMORY) * (gradient - mean)
        square += (1 - SQUARE_MEMORY) * (gradient**2 - square)
        rate = self._settings.learning_rate * self._settings.last_rate ** (
            step / (self.epochs * STEPS)
        )
        spread = np.sqrt(square / (1 - SQUARE_MEMORY ** (step + 1))) + EPSILON
        weights -= rate / (1 - MEAN_MEMORY ** (step + 1)) * mean / spread


def _check_continuable(model: Cnet, settings: CnetSettings, features: Features) -> None:
    kept = {"hidden": len(model.network.w), "align": model.align}
    problems = [
        f"a c-net that goes on learning keeps {name} = {value!r}. Leave {name} out."
        for name, value in kept.items()
        if getattr(settings, name) != value
    ]
    if (settings.slots or 0) < model.slots:
        problems.append(f"a c-net cannot lose slots. Set slots to {model.slots} or more.")
    if lacking := [name for name in model.features.names if name not in features.names]:
        problems.append(
            f"the c-net reads features that the new data lacks, such as {lacking[0]!r}. Give the "
            "data a feature table that has all of the net's features."
        )
    if problems:
        raise InputError(*problems)
