"""The unattested forms that a c-net learns to reject. Each keeps an attested form's length."""

from functools import cached_property

import numpy as np
from numpy.random import Generator

from wuglab.errors import InputError
from wuglab.models.cnet.settings import Negatives
from wuglab.models.coding import Codes, Floats

DRAWS = 200
NOISE = 1.0  # on the autoassociator's hidden units, in units of a feature value
BATCH = 1024


class Examples:
    """Draws rows of slots. A row's padding has the last of the `vectors`."""

    def __init__(self, attested: Codes, weights: Floats, vectors: Floats, method: Negatives):
        self._attested = attested
        self._shares = weights / weights.sum()
        self._vectors = vectors
        self._padding = len(vectors) - 1
        self._method = method
        self._known = np.unique(_as_keys(attested))

    def positives(self, count: int, rng: Generator) -> Codes:
        return self._attested[rng.choice(len(self._attested), count, p=self._shares)]

    def negatives(self, count: int, rng: Generator) -> Codes:
        spoil = getattr(self, f"_{self._method}")
        found = self._attested[:0]
        for _ in range(DRAWS):
            rows = spoil(self.positives(count, rng), rng)
            keys = _as_keys(rows)
            nearest = np.searchsorted(self._known, keys).clip(max=len(self._known) - 1)
            found = np.vstack([found, rows[self._known[nearest] != keys]])
            if len(found) >= count:
                break
        if not len(found):
            raise InputError(
                f'negatives = "{self._method}" made only attested forms. Choose other negatives.'
            )
        return np.resize(found, (count, found.shape[1]))

    def _shuffle(self, rows: Codes, rng: Generator) -> Codes:
        """Permute each slot across the forms of one length."""
        lengths = (rows != self._padding).sum(axis=1)
        for length in np.unique(lengths):
            rows[lengths == length] = rng.permuted(rows[lengths == length], axis=0)
        return rows

    def _uniform(self, rows: Codes, rng: Generator) -> Codes:
        """Replace every segment."""
        return np.where(rows == self._padding, rows, rng.integers(self._padding, size=rows.shape))

    def _corrupt(self, rows: Codes, rng: Generator) -> Codes:
        """Replace one segment."""
        slots = (rng.random(rows.shape) + (rows != self._padding)).argmax(axis=1)
        rows[np.arange(len(rows)), slots] = rng.integers(self._padding, size=len(rows))
        return rows

    def _autoassociator(self, rows: Codes, rng: Generator) -> Codes:
        """Reproduce each form through a noisy bottleneck, and read off the nearest segments."""
        mean, axes = self._bottleneck
        segments = self._vectors[:-1]
        for batch in np.array_split(rows, len(rows) // BATCH + 1):
            hidden = (self._vectors[batch].reshape(len(batch), -1) - mean) @ axes
            output = mean + (hidden + rng.normal(0, NOISE, hidden.shape)) @ axes.T
            nearness = output.reshape(*batch.shape, -1) @ segments.T - (segments**2).sum(1) / 2
            np.copyto(batch, nearness.argmax(axis=2), where=batch != self._padding)
        return rows

    @cached_property
    def _bottleneck(self) -> tuple[Floats, Floats]:
        """The mean and the principal axes: the best linear bottleneck of half the width."""
        spread = np.linspace(0, 1, 8 * BATCH, endpoint=False)
        rows = self._attested[np.searchsorted(np.cumsum(self._shares), spread, side="right")]
        inputs = self._vectors[rows].reshape(len(rows), -1)
        _, axes = np.linalg.eigh(np.cov(inputs, rowvar=False))
        return inputs.mean(axis=0), axes[:, len(axes) // 2 :]


def _as_keys(rows: Codes) -> np.ndarray:
    """Return each row as one value that can be sorted."""
    return np.ascontiguousarray(rows, np.int32).view(f"V{4 * rows.shape[1]}").ravel()
