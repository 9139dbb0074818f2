"""Stores the training forms, in one epoch."""

from collections import Counter
from typing import Self

import numpy as np

from wuglab.models.base import Learner, Lexicon
from wuglab.models.neighbours.model import Neighbours
from wuglab.models.neighbours.settings import NeighboursSettings
from wuglab.models.saved import Saved
from wuglab.models.weighting import form_weights


class NeighboursLearner(Learner):
    epochs = 1

    def __init__(self, settings: NeighboursSettings, lexicon: Lexicon, seed: int) -> None:
        self.epoch = 0
        self._symbols, self._decay = lexicon.symbols, settings.decay
        weights = form_weights(lexicon, settings.weighting)
        self._weights = Counter(dict(zip(lexicon.forms, weights, strict=True)))

    @classmethod
    def continuing(
        cls, model: Neighbours, settings: NeighboursSettings, lexicon: Lexicon, seed: int
    ) -> Self:
        """Add the new forms to the model's. A form that is in both has the sum of its weights."""
        learner = cls(settings, lexicon, seed)
        learner._weights.update(dict(zip(model.forms, model.weights, strict=True)))
        return learner

    def train_epoch(self) -> None:
        self.epoch += 1

    def evaluate(self) -> dict[str, float]:
        return {"stored_forms": float(len(+self._weights))}

    def snapshot(self) -> Saved:
        return Saved(Neighbours.kind, {"epoch": self.epoch}, {})

    def restore(self, snapshot: Saved) -> None:
        self.epoch = snapshot.details["epoch"]

    def model(self) -> Neighbours:
        forms = tuple(sorted(+self._weights))  # + leaves out the forms that have no weight
        weights = np.array([self._weights[form] for form in forms], float)
        return Neighbours(self._symbols, forms, weights, self._decay)
