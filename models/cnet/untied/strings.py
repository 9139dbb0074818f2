"""Sums of exp G over all the strings of a length: exact for short ones, and else estimated."""

from typing import NamedTuple, Self

import numpy as np
from numpy.random import Generator
from scipy.special import logsumexp

from wuglab.models.cnet.untied.kernels import Singles, run_chains
from wuglab.models.cnet.untied.network import Network
from wuglab.models.coding import Codes, Floats

PLACES_A_SYMBOL = 8  # in a slot's list of proposals, on average; each symbol has at least one
CHAINS = 96
MOVES_A_SEGMENT = 500


class Proposals(NamedTuple):
    """Draws each slot's segment on its own, about as often as some examples have it there."""

    symbols: Codes  # a list for each slot, to draw from evenly
    log_chances: Floats  # slots × segments

    @classmethod
    def like(cls, examples: Codes, segments: int) -> Self:
        """Follow these rows of slots, in which the code `segments` is the padding."""
        lists = []
        spread = (np.arange(drawn := (PLACES_A_SYMBOL - 1) * segments) + 0.5) / drawn
        for slot in examples.T:
            totals = (np.bincount(slot, minlength=segments + 1)[:-1] + 1).cumsum()
            lists.append(np.append(np.arange(segments), totals.searchsorted(spread * totals[-1])))
        return cls(np.array(lists), np.log([np.bincount(row) / len(row) for row in lists]))

    def redrawn(self, rows: Codes, rng: Generator) -> Codes:
        """Return the rows with every segment drawn anew."""
        places = rng.integers(self.symbols.shape[1], size=rows.shape)
        drawn = self.symbols[np.arange(rows.shape[1]), places]
        return np.where(rows == self.log_chances.shape[1], rows, drawn)


def slot_table(network: Network, vectors: Floats) -> tuple[Singles, Singles]:
    """Return the `table` and the w that the kernels take. `vectors` has each symbol's input."""
    by_slot = network.V.T.reshape(-1, vectors.shape[-1], len(network.w))
    table = vectors.astype(np.float32) @ by_slot.astype(np.float32, order="C")
    table[0] += network.b.astype(np.float32)
    return table, network.w.astype(np.float32)


def all_like(row: Codes, segments: int) -> Codes:
    """List every string that fills the same slots as this row."""
    filled = np.flatnonzero(row != segments)
    rows = np.tile(row, (segments ** len(filled), 1))
    rows[:, filled] = np.arange(len(rows))[:, None] // segments ** np.arange(len(filled)) % segments
    return rows


def estimated_log_sum(
    network: Network, vectors: Floats, row: Codes, proposals: Proposals, rng: Generator
) -> float:
    """Estimate log Σ exp G over the strings like this row, by annealed importance sampling."""
    moves = MOVES_A_SEGMENT * np.count_nonzero(row != len(vectors) - 1)
    chains = proposals.redrawn(np.tile(row, (CHAINS, 1)), rng)
    betas = np.arange(1, moves + 1) / moves
    weights = run_chains(*slot_table(network, vectors), chains, *proposals, betas, rng)
    return float(logsumexp(weights) - np.log(CHAINS) + network.delta[0])
