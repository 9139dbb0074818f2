"""Turns a map's expectations into probabilities of the next symbol.

M estimates what came before a node, so the temporal input (S3) is no probability of what follows.
By Bayes's rule it becomes one when it is combined with how common each symbol is. The weights of
the two are fitted to the training forms, by a conditional logit.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from wuglab.models.tsom.inputs import START, Words
from wuglab.models.tsom.marking import Marking

Reals = NDArray[np.float64]

_RIDGE = 1e-4  # keeps the weights finite when the map predicts every training form
_NEWTON_STEPS = 30


class SymbolCalibration(NamedTuple):
    """The next symbol's distribution is a softmax, mixed with a little of a uniform one.

    The uniform part is over the symbols of the training forms and "any other", whose share the
    rest of the map's alphabet divides equally.
    """

    counts: NDArray[np.int64]  # by input, in the training forms; 0 for the start marker
    weights: Reals  # of a symbol's expectation, and of the logarithm of its count
    novelty: float  # the weight of the uniform part

    @classmethod
    def fitted(cls, training: Words, sample: Marking) -> Self:
        """Fit to the training forms, of which the map has read a sample."""
        inputs = sample.reading.expectations.shape[1]
        before, after = training.inputs[:-1], training.inputs[1:]
        before, after = before[after != START], after[after != START]
        counts = np.bincount(after, minlength=inputs)
        # Good and Turing's estimate of the chance that a bigram is new.
        once = (np.unique(before * inputs + after, return_counts=True)[1] == 1).sum()
        cues = _cues(sample, counts)[:, sample.guessed]
        observed = _among_seen(sample.words.inputs[sample.guessed], counts)
        return cls(counts, _logit_weights(cues, observed), (once + 1) / (len(after) + 2))

    def surprisals(self, marks: Marking) -> Reals:
        """Return the surprisal in bits of each input that the map read. A start's means nothing."""
        seen, inputs = self.counts > 0, marks.words.inputs
        shares = softmax(np.tensordot(self.weights, _cues(marks, self.counts), 1), axis=1)
        expected = shares[np.arange(len(inputs)), _among_seen(inputs, self.counts)]
        uniform = self.novelty / (seen.sum() + 1)
        unseen = max((~seen).sum() - 1, 1)  # the start marker is no outcome
        chances = np.where(seen[inputs], (1 - self.novelty) * expected + uniform, uniform / unseen)
        return -np.log2(chances)


def _among_seen(inputs: NDArray[np.int64], counts: NDArray[np.int64]) -> NDArray[np.int64]:
    """Number the inputs among those that the training forms have."""
    return np.cumsum(counts > 0)[inputs] - 1


def _cues(marks: Marking, counts: NDArray[np.int64]) -> Reals:
    """Return 2 × steps × seen inputs: expectation as a share of the greatest, and log count."""
    expectations = marks.reading.expectations[:, counts > 0].astype(np.float64)
    greatest = expectations.max(axis=1, keepdims=True)
    shares = expectations / np.where(greatest > 0, greatest, 1)
    return np.stack(np.broadcast_arrays(shares, np.log(counts[counts > 0])))


def _logit_weights(cues: Reals, observed: NDArray[np.int64]) -> Reals:
    """Maximise the likelihood by Newton's method, halving any step that would lower it."""
    steps = np.arange(len(observed))
    cues = cues - cues[:, steps, observed, None]  # the observed logit is then 0

    def loss_and_chances(weights: Reals) -> tuple[float, Reals]:
        logits = np.tensordot(weights, cues, 1)
        greatest = logits.max(axis=1, keepdims=True)
        odds = np.exp(logits - greatest)
        totals = odds.sum(axis=1, keepdims=True)
        return _RIDGE * weights @ weights / 2 + (greatest + np.log(totals)).sum(), odds / totals

    weights = np.array([0.0, 1.0])  # the unigram
    loss, chances = loss_and_chances(weights)
    for _ in range(_NEWTON_STEPS):
        weighted = chances * cues
        means = weighted.sum(axis=2)
        curvature = weighted.reshape(2, -1) @ cues.reshape(2, -1).T - means @ means.T
        step = np.linalg.solve(curvature + _RIDGE * np.eye(2), means.sum(axis=1) + _RIDGE * weights)
        while (trial := loss_and_chances(weights - step))[0] > loss:
            step /= 2
        weights, (loss, chances) = weights - step, trial
        if np.abs(step).max() < 1e-6:
            break
    return weights
