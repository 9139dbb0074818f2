"""The TSOM as the appendix of Marzi, Ferro & Pirrelli (2019) has it, equation by equation.

This form is for reading, and for testing the kernels against. It is dense and slow. A word is a
sequence of input numbers, markers included, and input c has the vector X[c].
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wuglab.models.tsom.inputs import Floats

NEGLIGIBLE = 1e-12
"""A smaller weight becomes 0. It would decay into denormal numbers, which are slow."""


class Neighbourhood(NamedTuple):
    rate: float  # γ
    radius: float  # ν
    sigma: float  # σ

    def gains(self, rows: NDArray[Any], columns: NDArray[Any]) -> Floats:
        """γ·c, for nodes that lie so many rows and columns from the winner."""
        d = np.sqrt(rows**2 + columns**2)  # S7
        bell = np.exp(-(d**2) / max(2 * self.sigma**2, NEGLIGIBLE))
        c = np.where(d <= self.radius, bell, 0)  # S8, S14
        return (self.rate * c).astype(np.float32)


def decayed(initial: float, tau: float, epoch: int) -> float:
    """S16, which stands in for S15, applied `epoch` times."""
    return initial * (1 - 1 / tau) ** epoch if tau else initial


def running_scores(hits: Sequence[bool]) -> list[int]:
    """Compute the prediction score: one more for each hit in a row, and 0 at a miss."""
    scores = [0]
    for hit in hits:
        scores.append(scores[-1] + 1 if hit else 0)
    return scores[1:]


@dataclass(eq=False)
class Map:
    X: Floats  # inputs × D
    W: Floats  # N × D
    M: Floats  # N × N; M[i, h] is the connection from h to i
    alpha: float

    def spatial(self, c: int) -> Floats:
        return 1 - np.sqrt(_sum((self.X[c] - self.W) ** 2) / self.W.shape[1])  # S2

    def temporal(self, y: Floats) -> Floats:
        return _sum(self.M * y)  # S3

    def activate(self, y_s: Floats, y: Floats, alpha: float) -> tuple[int, Floats]:
        """Return the winner and the new activation, from the one before."""
        y_u = alpha * y_s + (1 - alpha) * self.temporal(y)  # S1, S4
        bmu = int(y_u.argmax())  # S5
        return bmu, y_u / y_u[bmu]  # S6

    def learn(
        self, word: Sequence[int], spatial: Neighbourhood, temporal: Neighbourhood, delta: float
    ) -> None:
        y, previous = self._silence(), None
        for c in word:
            bmu, y = self.activate(self.spatial(c), y, self.alpha)
            dw = self._gains(spatial, bmu) * (self.X[c] - self.W)  # S10
            self.W = _clipped(self.W + dw)  # S9
            error = 0 - self.M - delta  # S13
            if previous is not None:
                error[:, previous] = 1 - self.M[:, previous] + delta  # S12
            self.M = _clipped(self.M + self._gains(temporal, bmu) * error)  # S11
            previous = bmu

    def labels(self) -> NDArray[np.intp]:
        return np.argmax([self.spatial(c) for c in range(len(self.X))], axis=0)  # S17

    def recode(self, word: Sequence[int]) -> tuple[list[int], list[Floats]]:
        """Return the winner and the activation at each symbol."""
        bmus, ys = [], [self._silence()]
        for c in word:
            bmu, y = self.activate(self.spatial(c), ys[-1], self.alpha)
            bmus.append(bmu)
            ys.append(y)
        return bmus, ys[1:]

    def predict(self, word: Sequence[int]) -> list[int]:
        """Return the node that is expected at each symbol after the first."""
        return [int(self.temporal(y).argmax()) for y in self.recode(word)[1][:-1]]  # S18

    def pattern(self, word: Sequence[int]) -> Floats:
        return np.max(self.recode(word)[1], axis=0)  # S19

    def recall(self, word: Sequence[int], alpha: float, from_winner: bool) -> list[int]:
        """Return the winners after the first, with the word's pattern in place of its symbols.

        As S21 is printed, the context is the whole activation. `from_winner` makes it the last
        winner alone, as in the prose above S18.
        """
        pattern, bmus = self.pattern(word), []
        bmu, y = self.activate(self.spatial(word[0]), self._silence(), self.alpha)  # S20, t = 1
        for _ in word[1:]:
            if from_winner:
                y = self._silence()
                y[bmu] = 1
            bmu, y = self.activate(pattern, y, alpha)  # S20, S21
            bmus.append(bmu)
        return bmus

    def _silence(self) -> Floats:
        return np.zeros(len(self.W), self.W.dtype)

    def _gains(self, neighbourhood: Neighbourhood, bmu: int) -> Floats:
        rows, columns = np.divmod(np.arange(len(self.W)), isqrt(len(self.W)))
        return neighbourhood.gains(rows - rows[bmu], columns - columns[bmu])[:, None]


def _sum(terms: Floats) -> Floats:
    """Sum each row from left to right. Nodes tie to within rounding, so the order matters."""
    return terms.cumsum(axis=1)[:, -1]


def _clipped(weights: Floats) -> Floats:
    return np.where(weights < NEGLIGIBLE, 0, np.minimum(weights, 1))
