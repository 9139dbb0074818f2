"""Trains a c-net by likelihood, taking P(x | length) to be proportional to exp G(x).

The gradient raises G on training forms, and lowers it on the strings that the net expects. Those
are listed where they are few, and otherwise sampled by chains that persist from step to step.

This leaves the level of G free at each length. A small penalty holds the training forms of every
length to a mean G of 0, so that length alone makes a form neither better nor worse.
"""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from scipy.special import log_softmax, softmax

from wuglab.models.cnet.group import STEPS
from wuglab.models.cnet.settings import CnetSettings
from wuglab.models.cnet.untied.kernels import Singles, harmonies, run_chains, slopes
from wuglab.models.cnet.untied.model import UntiedCnet
from wuglab.models.cnet.untied.network import Network
from wuglab.models.cnet.untied.objective import CURVE_FORMS, Objective
from wuglab.models.cnet.untied.strings import Proposals, all_like, slot_table
from wuglab.models.coding import Codes, Floats

MOST_LISTED = 30_000  # strings, over all the lengths that the training forms have
BATCH = 256  # training forms a step, and as many chains
CHAINS = 512
FEWEST_CHAINS = 4  # for a length
MOVES_A_SLOT = 3  # that a chain makes before it is used, for a form of the mean length
SMALL_WEIGHT = 0.01  # below this, the penalty on |v| is rounded off, so that it has a gradient
LEVELLING = 0.1  # the strength of the penalty on each length's mean G


class Likelihood(Objective):
    """The weights that it trains act on inputs less their mean, which makes steps steadier."""

    def __init__(
        self, settings: CnetSettings, net: UntiedCnet, rows: Codes, weights: Floats, rng: Generator
    ) -> None:
        assert settings.prior_variance and settings.sparsity is not None, "they are not resolved"
        self._net, self._rows, self._shares = net, rows, weights / weights.sum()
        self._segments = len(net.symbols)
        self._lengths = np.count_nonzero(rows != self._segments, axis=1)
        self._length_shares = np.bincount(self._lengths, self._shares)
        self._decay = 1 / (settings.prior_variance * weights.sum())
        self._sparsity = settings.sparsity / weights.sum()
        usual = [np.bincount(slot, self._shares, len(net.vectors)) for slot in rows.T] @ net.vectors
        self.centre, self._vectors = usual.ravel(), net.vectors - usual[:, None]
        attested = rows[rng.choice(len(rows), CURVE_FORMS, p=self._shares)]
        self._proposals = Proposals.like(attested, self._segments)
        self.examples = np.vstack([attested, self._proposals.redrawn(attested, rng)])
        self._prepare(rng)

    @abstractmethod
    def _prepare(self, rng: Generator) -> None:
        """Set up the strings that the training forms are contrasted with."""

    def _tables(self) -> tuple[Singles, Singles]:
        return slot_table(self._net.network, self._vectors)

    def _gradient(self, tables: tuple[Singles, Singles], rows: Codes, factors: Floats) -> Network:
        """Return the gradient of Σ factor · G over the rows, plus that of the prior."""
        network = self._net.network
        at_table, at_w = slopes(*tables, rows, factors)
        at_inputs = self._vectors.astype(np.float32).transpose(0, 2, 1) @ at_table
        shrinking = self._decay + self._sparsity / (abs(network.V) + SMALL_WEIGHT)
        return Network(
            V=shrinking * network.V + at_inputs.reshape(-1, len(at_w)).T,
            b=at_table[0].sum(axis=0),
            w=self._decay * network.w + at_w,
            delta=factors.sum(keepdims=True),
        )

    def _levelling(self, mean_harmony: Floats) -> Floats:
        """Return the factor on the expected strings that pulls a length's mean G towards 0."""
        return 1 + np.tanh(LEVELLING * (mean_harmony + self._net.network.delta))


class ListedLikelihood(Likelihood):
    """Takes each step on the exact gradient, over every string of the attested lengths."""

    def _prepare(self, rng: Generator) -> None:
        self._blocks = []  # for each length, its strings and the share of the lexicon that each is
        for length in np.flatnonzero(self._length_shares):
            rows, shares = (part[self._lengths == length] for part in (self._rows, self._shares))
            strings = all_like(rows[0], self._segments)
            places = rows[:, rows[0] != self._segments] @ self._segments ** np.arange(length)
            self._blocks.append((strings, np.bincount(places, shares, len(strings))))
        self._strings = np.vstack([strings for strings, _ in self._blocks])

    def gradients(self, rng: Generator) -> Iterator[Network]:
        for _ in range(STEPS):
            tables, factors = self._tables(), []
            for strings, shares in self._blocks:
                scores, total = harmonies(*tables, strings), shares.sum()
                factors.append(total * self._levelling(shares @ scores / total) * softmax(scores))
                factors[-1] -= shares
            yield self._gradient(tables, self._strings, np.concatenate(factors))

    def curve_point(self) -> dict[str, float]:
        tables = self._tables()
        parts = (shares @ log_softmax(harmonies(*tables, rows)) for rows, shares in self._blocks)
        return {"log_likelihood": float(sum(parts))}


class SampledLikelihood(Likelihood):
    """Takes each step on a batch of training forms, and on a chain of the same length for each."""

    def _prepare(self, rng: Generator) -> None:
        shares = self._length_shares
        self._counts = np.maximum(CHAINS * shares, FEWEST_CHAINS).astype(np.int64) * (shares > 0)
        self._firsts = self._counts.cumsum() - self._counts
        starts = (
            rng.choice(self._rows[self._lengths == length], self._counts[length])
            for length in np.flatnonzero(shares)
        )
        self.chains = self._proposals.redrawn(np.vstack(list(starts)), rng)
        self._betas = np.ones(round(MOVES_A_SLOT * self._shares @ self._lengths))
        probes = self.examples[:BATCH]
        slots = (rng.random(probes.shape) + (probes != self._segments)).argmax(axis=1)
        self._answers = probes[np.arange(BATCH), slots]
        self._probes = probes.repeat(self._segments, axis=0)
        choices = np.tile(np.arange(self._segments), BATCH)
        self._probes[np.arange(len(choices)), slots.repeat(self._segments)] = choices

    def gradients(self, rng: Generator) -> Iterator[Network]:
        for batch in rng.choice(len(self._rows), (STEPS, BATCH), p=self._shares):
            tables, attested, lengths = self._tables(), self._rows[batch], self._lengths[batch]
            chosen = self._firsts[lengths] + rng.integers(self._counts[lengths])
            expected = self.chains[chosen]
            run_chains(*tables, expected, *self._proposals, self._betas, rng)
            self.chains[chosen] = expected
            sums = np.bincount(lengths, harmonies(*tables, attested))
            levelling = self._levelling(sums[lengths] / np.bincount(lengths)[lengths])
            factors = np.append(np.full(BATCH, -1.0), levelling) / BATCH
            yield self._gradient(tables, np.vstack([attested, expected]), factors)

    def curve_point(self) -> dict[str, float]:
        """Measure the log probability of one segment given the rest, which needs no estimate."""
        scores = harmonies(*self._tables(), self._probes).reshape(BATCH, -1)
        chances = log_softmax(scores, axis=1)[np.arange(BATCH), self._answers]
        return {"segment_log_likelihood": float(chances.mean())}


def likelihood_for(lengths: set[int], segments: int) -> type[Likelihood]:
    is_listed = sum(segments**length for length in lengths) <= MOST_LISTED
    return ListedLikelihood if is_listed else SampledLikelihood
